"""Inline markup of AsciiDoc."""

import re
from html import unescape

from svw.markup.builder import ProseBuilder
from svw.markup.offsets import Span

_BRACKETED = r"\[(?P<label>(?:[^\[\]\\]++|\\\]?+|\[[^\[\]\\]*+\\?\]){0,100}+)\]"
_MACRO_NAME = re.compile(r"(?<![^\W_])[a-z][a-z0-9]{1,19}+$")
# Every alternative starts with a literal, so that the search can skip plain text quickly.
_MARKUP = re.compile(
    rf"""``(?P<cited>(?:[^`']++|'(?!'))++)''(?![^`]*+``(?!\w))(?P<old_quotes>)
      | ``(?:[^`]++|`(?!`))++``(?P<unconstrained_code>)
      | "`(?P<double_quote>) | `(?<=\S`)["'](?![^\s`]*+`)(?P<closing_quote>) | '`(?<!\w'`)(?P<single_quote>)
      | `(?<!\w`)(?=\S)[^`]++(?<=\S)`(?!\w)(?P<code>)
      | \+\+\+(?:[^+]++|\+(?!\+\+))++\+\+\+(?P<raw>)
      | \+(?<=[ ]\+)$(?P<line_break>)
      | \+(?<![\w+]\+)(?P<plus>\+?+)(?=\S)[^+]++(?<=\S)\+(?P=plus)(?!\w)(?P<passthrough>)
      | :(?<=[a-z0-9]:)(?P<target>[^\s\[\]]{{0,500}}+){_BRACKETED}(?P<macro>)
      | <<(?=[\w#./:{{])[^<>,]++(?:,\s*+(?P<title>[^<>]*+))?>>(?P<reference>)
      | \{{[\w:-]++\}}(?:[^\s\[\]{{]*+\[(?P<link_label>[^\[\]]*+)\])?(?P<attribute>)
      | \[(?:\[\[?[^\[\]]++\]\]\]?|[\w.#% -]++\](?=[#*_`]))(?P<anchor>)
      | \(\(\([^()]++\)\)\)(?P<index_entry>) | \(\((?P<term>[^()]++)\)\)(?P<index_term>)
      | \^(?<=[.!?"”)]\^)[^\s^]{{1,20}}+\^(?P<footnote_mark>)
      | \*(?P<bold>\*?) | _(?P<italic>_?) | \#(?P<marked>\#?)
      | &(?:\#[0-9]{{1,7}}|\#x[0-9a-fA-F]{{1,6}}|[A-Za-z]{{2,31}});(?P<entity>)
      | \\(?P<escape>[*_`#+{{\[<|]|(?=[a-z]++:))""",
    re.VERBOSE | re.MULTILINE,
)
_LINK_MACROS = frozenset({"ftp", "http", "https", "irc", "link", "mailto", "xref"})
_HIDDEN_MACROS = frozenset({"anchor", "indexterm"})
_LINK_LABEL = re.compile(r'"(?P<quoted>[^"]*+)"|(?P<unquoted>(?:[^,^=]++|,(?!\s*+[\w-]++=)|\^(?!$))*+)(?!=)')
_CHARACTER_ATTRIBUTES = {"{nbsp}": " ", "{sp}": " ", "{empty}": "", "{zwsp}": "", "{apos}": "'", "{quot}": '"'}


def read_inline(builder: ProseBuilder, start: int, end: int, footnotes: list[Span] | None = None) -> None:
    """Add the prose of `start:end`, within one block, and append the ranges of its footnotes to `footnotes`."""
    text = builder.frame.text
    for match in _MARKUP.finditer(text, start, end):
        first, last = match.span()
        kind = match.lastgroup
        if kind == "macro":
            name = _MACRO_NAME.search(text, max(start, first - 20), first)
            if not name:
                continue
            first = name.start()
        elif kind in ("bold", "italic", "marked") and not _is_formatting(match):
            continue
        builder.add_text(text[start:first], start, first)
        start = last
        match kind:
            case "macro" if (macro := text[first : match.start()]) in _LINK_MACROS:
                _read_link_label(builder, first, last, *match.span("label"))
            case "macro" if macro == "footnote":
                if footnotes is not None:
                    footnotes.append(match.span("label"))
            case "macro" if macro not in _HIDDEN_MACROS:
                builder.add_placeholder(first, last)
            case "double_quote" | "single_quote" | "closing_quote":
                builder.add_text(match[0].strip("`"), first, last)
            case "old_quotes":
                builder.add_text('"', first, first + 2)
                builder.copy_range(*match.span("cited"))
                builder.add_text('"', last - 2, last)
            case "reference" if match["title"]:
                builder.copy_range(*match.span("title"))
            case "attribute" if match[0] in _CHARACTER_ATTRIBUTES:
                builder.add_text(_CHARACTER_ATTRIBUTES[match[0]], first, last)
            case "attribute" if match["link_label"]:
                _read_link_label(builder, first, last, *match.span("link_label"))
            case "index_term" | "escape":
                builder.copy_range(*match.span("term" if kind == "index_term" else "escape"))
            case "entity":
                builder.add_text(unescape(match[0]).replace("\n", " "), first, last)
            case "code" | "unconstrained_code" | "raw" | "passthrough" | "reference" | "attribute" | "footnote_mark":
                builder.add_placeholder(first, last)
    builder.add_text(text[start:end], start, end)


def _is_formatting(mark: re.Match[str]) -> bool:
    """Return whether `mark` is formatting: a double mark anywhere, a single mark only at a word boundary."""
    text, (start, end) = mark.string, mark.span()
    before, after = text[start - 1 : start] or " ", text[end : end + 1] or " "
    if before.isspace() and after.isspace():
        return False
    if mark[0] == "#":  # Usually a number sign, unless it is paired or follows a role.
        return before == "]" or text.find("#", max(start - 200, 0), start) >= 0 or text.find("#", end, end + 200) >= 0
    return end - start == 2 or not (before.isalnum() and after.isalnum())


def _read_link_label(builder: ProseBuilder, start: int, end: int, label_start: int, label_end: int) -> None:
    """Add a link's label without its trailing attributes, or a placeholder if the label is empty."""
    label = _LINK_LABEL.match(builder.frame.text, label_start, label_end)
    if label and label.lastgroup and label[label.lastgroup]:
        read_inline(builder, *label.span(label.lastgroup))  # Brackets nest once, which bounds the recursion.
    else:
        builder.add_placeholder(start, end)
