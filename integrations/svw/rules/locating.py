"""Map the replacements of a sentence to edits of its source, preserving line breaks and inline markup.

The source of a phrase is its characters and the gaps around and between them. An edit replaces the characters, and
chooses which parts of the gaps remain. Anything in a gap that is not whitespace or emphasis must remain where it is.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from svw.markup import Block, Prose
from svw.rules.edits import Replacement
from svw.rules.syntax import can_start_line, escape_text, has_bare_reference, is_editable_block, is_inside_link
from svwcore.text.placeholders import PLACEHOLDER

_OPENER = r"\*{1,3}+|_{1,3}+|~~|<(?:em|strong|[biu])>|\\\\?(?:emph|textbf|textit)\{"
_CLOSER = r"\*{1,3}+|_{1,3}+|~~|</(?:em|strong|[biu])>|\}"
_DELIMITER = re.compile(f"{_OPENER}|{_CLOSER}")
_TRAILING_OPENERS = re.compile(rf"(?:{_OPENER})+\Z")
_LEADING_CLOSERS = re.compile(f"(?:{_CLOSER})*+")
_MAX_OPENERS_LENGTH = 40
_LINE_BREAK = re.compile(r"[\r\n]|\\n(?![a-z]*+\{)")  # Escaped in a notebook or a Python string.
_LINE_PREFIX = re.compile(r'(?:",\s*+")?[ \t]*+(?:>[ \t]*+)*+')  # A notebook has one JSON string for each line.
_DELETABLE_SPACE = re.compile(r'(?:(?!  \r?\n|  \\n)[\s>~]|&nbsp;|\\[nr]|\\u00a0|",\s*+")*+')  # Not a hard break.


class _UneditableError(Exception):
    """The edit would change the markup."""


class _Gap(NamedTuple):
    """The source between two consecutive non-whitespace characters of the prose."""

    closers: str
    space: str  # A line break includes the prefix of the next line.
    openers: str

    def __str__(self) -> str:
        return "".join(self)

    @property
    def has_line_break(self) -> bool:
        return _LINE_BREAK.search(self.space) is not None


def locate_replacements(
    prose: Prose, start: int, end: int, replacements: Sequence[Replacement]
) -> list[Replacement] | None:
    """Return the source edits for the sentence `prose.text[start:end]`, or None if one cannot be made."""
    block = prose.get_block_at(start)
    if not is_editable_block(prose, block, prose.get_source_range(start, start)[0]):
        return None
    edits: list[Replacement] = []
    try:
        for first, last, text in replacements:
            phrase = prose.text[start + first : start + last].rstrip()
            if phrase.endswith("!") and _closes_label(prose, start, start + first + len(phrase)):
                return None
            edits.append(_locate_replacement(prose, block, Replacement(start + first, start + last, text)))
    except _UneditableError:
        return None
    return None if any(left.end > right.start for left, right in pairwise(edits)) else edits


def _closes_label(prose: Prose, start: int, end: int) -> bool:
    """Return whether emphasis closes at `end` and is not open at `start`, as in "Click **Got it!**"."""
    source_start, source_end = prose.get_source_range(start, end)
    return bool(_read_closing_gap(prose, source_end).closers) and not _read_opening_gap(prose, source_start).openers


def _locate_replacement(prose: Prose, block: Block, replacement: Replacement) -> Replacement:
    start, end, padded_text = replacement
    offsets = [offset for offset in range(start, end) if not prose.text[offset].isspace()]
    source_start, source_end = prose.get_source_range(offsets[0], offsets[-1] + 1)
    text = escape_text(padded_text.strip(), prose.format)
    if text is None or PLACEHOLDER in prose.text[start:end] or is_inside_link(prose, block, source_end):
        raise _UneditableError
    if has_bare_reference(prose, source_start, source_end):
        raise _UneditableError
    previous = next((index for index in range(offsets[0] - 1, block.start - 1, -1) if prose.text[index].strip()), None)
    following = next((index for index in range(offsets[-1] + 1, block.end) if prose.text[index].strip()), None)
    left = _read_opening_gap(prose, source_start) if previous is None else _read_gap(prose, previous, offsets[0])
    right = _read_closing_gap(prose, source_end) if following is None else _read_gap(prose, offsets[-1], following)
    source_phrase = prose.source[source_start:source_end]
    is_verbatim = source_phrase == prose.text[start:end].strip() and "\n" not in source_phrase
    inner = [] if is_verbatim else [_read_gap(prose, *pair) for pair in pairwise(offsets)]
    # Whitespace outside the range of the replacement separates sentences or words that it does not change.
    keeps_left_space = padded_text.startswith(" ") or start == offsets[0]
    keeps_right_space = padded_text.endswith(" ") or end == offsets[-1] + 1
    if text:
        new_source = _replace_phrase(left, inner, right, padded_text, text, keeps_left_space, keeps_right_space)
    elif previous is None and following is None:
        raise _UneditableError  # The block would disappear.
    else:
        is_separated = padded_text or (start == offsets[0] and left.space)
        needs_space = previous is not None and following is not None and bool(is_separated)
        follows_word = previous is not None and prose.text[previous] != "("
        new_source = _delete_phrase(left, inner, right, needs_space, follows_word)

    edit = Replacement(source_start - len(str(left)), source_end + len(str(right)), new_source)
    _validate_boundaries(prose, edit, starts_block=previous is None and not text, followed_break=right.has_line_break)
    return _trim_edit(edit, left, right)


def _read_gap(prose: Prose, previous: int, following: int) -> _Gap:
    source, text = prose.source, prose.text[previous : following + 1]
    if text[1:-1] in ("", " ") and source[slice(*prose.get_source_range(previous, following + 1))] == text:
        return _Gap("", text[1:-1], "")  # The common case needs a third of the offset lookups.
    start, end = prose.get_source_range(previous, previous + 1)[1], prose.get_source_range(following, following + 1)[0]
    if start > end:
        raise _UneditableError  # Both characters come from one entity or macro.
    if following == previous + 1:
        is_closing = prose.text[previous].isalnum() or not prose.text[following].isalnum()
        return _Gap(source[start:end], "", "") if is_closing else _Gap("", "", source[start:end])
    space_start, space_end = prose.get_source_range(previous + 1, following)
    if not start <= space_start <= space_end <= end:
        raise _UneditableError
    space_start = start + len(source[start:space_start].rstrip(" \t"))
    if _LINE_BREAK.search(source, space_start, space_end) and (prefix := _LINE_PREFIX.match(source, space_end, end)):
        space_end = prefix.end()
    return _Gap(source[start:space_start], source[space_start:space_end], source[space_end:end])


def _read_opening_gap(prose: Prose, offset: int) -> _Gap:
    openers = _TRAILING_OPENERS.search(prose.source, max(offset - _MAX_OPENERS_LENGTH, 0), offset)
    return _Gap("", "", openers[0] if openers else "")


def _read_closing_gap(prose: Prose, offset: int) -> _Gap:
    closers = _LEADING_CLOSERS.match(prose.source, offset)
    return _Gap(closers[0] if closers else "", "", "")


def _replace_phrase(
    left: _Gap, inner: list[_Gap], right: _Gap, padded_text: str, text: str, keeps_left: bool, keeps_right: bool
) -> str:
    """Return the source from `left` to `right`. A line break inside the phrase moves to one of its sides."""
    closers, openers = _cancel_delimiters(inner)
    left_space = (left.space or " " * padded_text.startswith(" ")) if keeps_left else ""
    right_space = (right.space or " " * padded_text.endswith(" ")) if keeps_right else ""
    line_break = next((gap.space for gap in inner if gap.has_line_break), None)
    if line_break and right_space == " ":
        right_space = line_break
    elif line_break and left_space == " " and can_start_line(text):
        left_space = line_break
    _validate_deleted_spaces([left, *inner, right], (left_space, right_space))
    if (closers and openers) or ((left.openers or openers) and text[0] in ".,?"):
        raise _UneditableError
    return "".join(
        [left.closers, left_space, left.openers, openers, text, closers, right.closers, right_space, right.openers]
    )


def _delete_phrase(left: _Gap, inner: list[_Gap], right: _Gap, needs_space: bool, follows_word: bool) -> str:
    """Return the source from `left` to `right`. The space that remains is a line break if there is one."""
    gaps = [left, *inner, right]
    space = (
        (next((gap.space for gap in gaps if gap.has_line_break), left.space or right.space or " "))
        if needs_space
        else ""
    )
    _validate_deleted_spaces(gaps, (space,))
    closers, openers = _cancel_delimiters([left._replace(closers=""), *inner, right._replace(openers="")])
    if (openers or right.openers) and not space and follows_word:
        raise _UneditableError  # The emphasis would open directly after a word.
    return "".join([left.closers, closers, space, openers, right.openers])


def _validate_deleted_spaces(gaps: Iterable[_Gap], retained_spaces: tuple[str, ...]) -> None:
    if not all(gap.space in retained_spaces or _DELETABLE_SPACE.fullmatch(gap.space) for gap in gaps):
        raise _UneditableError


def _cancel_delimiters(gaps: Iterable[_Gap]) -> tuple[str, str]:
    """Return the closers and the openers of emphasis that remain once the pairs inside `gaps` are removed."""
    closers: list[str] = []
    openers: list[str] = []
    for gap in gaps:
        for closer in _split_delimiters(gap.closers):
            if not openers:
                closers.append(closer)
            elif _get_closer(openers.pop()) != closer:
                raise _UneditableError
        openers += _split_delimiters(gap.openers)
    return "".join(closers), "".join(openers)


def _split_delimiters(markup: str) -> list[str]:
    delimiters = _DELIMITER.findall(markup)
    if "".join(delimiters) != markup:
        raise _UneditableError
    return delimiters


def _get_closer(opener: str) -> str:
    return "}" if opener.endswith("{") else opener.replace("<", "</")


def _validate_boundaries(prose: Prose, edit: Replacement, starts_block: bool, followed_break: bool) -> None:
    """Reject an edit after which the neighboring source would mean something else."""
    following_source = prose.source[edit.end : edit.end + _MAX_OPENERS_LENGTH]
    *previous_lines, last_line = _LINE_BREAK.split(edit.replacement)
    if starts_block or (previous_lines and not followed_break):
        prefix = _LINE_PREFIX.match(last_line)
        if not can_start_line(last_line + following_source, prefix.end() if prefix else 0):
            raise _UneditableError
    previous_character, next_character = prose.source[edit.start - 1 : edit.start], following_source[:1]
    if not edit.replacement and next_character in ('"', "'") and previous_character in (next_character, "\\"):
        raise _UneditableError  # Two quotes would change where a Python string ends.


def _trim_edit(edit: Replacement, left: _Gap, right: _Gap) -> Replacement:
    """Exclude each outer gap that the edit leaves as it is. A space that becomes a line break has changed."""
    start, end, text = edit
    if text.startswith(left_source := str(left)) and not text.removeprefix(left_source)[:1].isspace():
        start, text = start + len(left_source), text.removeprefix(left_source)
    if text.endswith(right_source := str(right)) and (right.has_line_break or not _LINE_BREAK.search(text)):
        end, text = end - len(right_source), text.removesuffix(right_source)
    return Replacement(start, end, text)
