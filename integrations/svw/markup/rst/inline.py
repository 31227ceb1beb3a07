"""Inline markup of reStructuredText."""

import re

from svw.markup.builder import ProseBuilder
from svw.markup.directives import get_title_length

# Every alternative starts with a literal, so that the search can skip plain text quickly.
_MARKUP = re.compile(
    r"""``(?<!\w``)(?=\S)(?:[^`]++|`(?!`))*+``++(?P<code>)
      | :(?<!\w:)(?P<role>\w[\w.+-]{0,40}+(?::\w[\w.+-]{0,40}+){0,3}):`(?P<content>(?:[^`\\]++|\\.)++)`(?P<in_role>)
      | `(?<![^\W_]`)(?=\S)(?P<phrase>[^`]++)`(?:(?P<link>__?)|:[\w.+-]++:)?(?P<interpreted>)
      | \*(?<![\w*]\*)(?P<strong>\*?+)(?=[^\s*])(?P<inner>(?:[^*\\]++|\\.)++)(?<=\S)\*(?P=strong)(?!\w)(?P<emphasis>)
      | \|(?<!\w\|)(?=\S)[^|]++(?<=\S)\|_{0,2}+(?!\w)(?P<substitution>)
      | \[(?<!\w\[)[\w#*.-]++\]_(?!\w)(?P<footnote>)
      | _(?<!\w_)(?=`)(?P<target>)
      | _(?<=[^\W_]_)_?+(?![^\s.,;:!?)\]'"-])(?P<reference>)
      | \\(?P<escape>.?)
      | \{(?:\{[^{}]*+\}\}|%[^{}]*+(?<=%)\})(?P<template>)""",
    re.VERBOSE | re.DOTALL,
)


def read_inline(builder: ProseBuilder, start: int, end: int) -> None:
    """Add the prose of `start:end`, which must lie within one block."""
    text = builder.frame.text
    for match in _MARKUP.finditer(text, start, end):
        first, last = match.span()
        builder.add_text(text[start:first], start, first)
        start = last
        kind = match.lastgroup
        if kind == "in_role":
            _read_label(builder, match, "content", get_title_length(match["role"], match["content"]))
        elif kind == "interpreted":
            _read_label(builder, match, "phrase", _get_phrase_length(match))
        elif kind == "emphasis":
            read_inline(builder, *match.span("inner"))  # Contains no asterisk, which bounds the recursion.
        elif kind == "escape":
            builder.add_text(match["escape"].strip(), first + 1, last)
        elif kind in ("code", "substitution", "template"):
            builder.add_placeholder(first, last)
    builder.add_text(text[start:end], start, end)


def _get_phrase_length(match: re.Match[str]) -> int:
    """Return the length of the prose in a backtick phrase: a link's label, or an inline target's name."""
    phrase = match["phrase"]
    if match["link"]:
        return get_title_length("", phrase) or (0 if phrase.startswith("<") else len(phrase))
    return len(phrase) if match.string.endswith("_", 0, match.start()) else 0


def _read_label(builder: ProseBuilder, match: re.Match[str], group: str, length: int) -> None:
    if length:
        # The label contains no unescaped backtick, which bounds the recursion.
        read_inline(builder, match.start(group), match.start(group) + length)
    else:
        builder.add_placeholder(*match.span())
