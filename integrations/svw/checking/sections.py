"""A document as a list of sections, each of which has the same prose and directives alone as in the document."""

import re
from collections.abc import Container, Sequence
from typing import NamedTuple

from svw.checking.suppression import parse_directives
from svw.markup import LineIndex, Prose
from svw.markup.probing import SECTION_SYNTAX, ReadFunction, find_defined_labels, read_with_probe
from svwcore.errors import SvwError
from svwcore.text.sentences import split_sentences

MIN_SECTION_LENGTH = 500  # In characters. Each section has a fixed cost, and an edit checks about five.
MAX_SECTION_FRACTION = 1 / 8  # Of the document. Probing a longer section saves no time over a full check.
# The scope of `svw ignore` before such a character may end at a closing tag or fence in any later section.
_DELIMITED_CONSTRUCT = re.compile(r"\s*+[<\\{:`~$]")


class Section(NamedTuple):
    source: str
    is_closed: bool = False  # If not, it is the rest of the document, and the other fields are unset.
    line_count: int = 0
    min_prose_length: int = 0  # Whichever labels the document defines.
    labels: frozenset[str] = frozenset()  # Those that it defines, which apply to the entire document.


class Splitter:
    """Splits the text of one of the formats in `SECTION_SYNTAX`."""

    def __init__(self, text: str, format: str, read: ReadFunction) -> None:
        self._text, self._boundary, self._read = text, SECTION_SYNTAX[format].boundary, read

    def update_sections(self, old_sections: Sequence[Section]) -> tuple[list[Section], range]:
        """Return the sections of the text, and the indices of those that are not from `old_sections`."""
        text, sections, start = self._text, [], 0
        for section in old_sections[:-1]:
            # `startswith` is four times slower if `text` has wider characters than the section, such as one emoji.
            if text[start : start + len(section.source)] != section.source:
                break
            sections.append(section)
            start += len(section.source)
        if sections and not self._is_boundary(start):  # A boundary depends on the first characters after it.
            start -= len(sections.pop().source)
        first_changed = len(sections)

        end, old_indices = len(text), {len(text): len(old_sections)}  # By the offset of each unchanged suffix.
        for index in reversed(range(first_changed, len(old_sections))):
            source = old_sections[index].source
            if text[max(end - len(source), start) : end] != source:
                break
            end -= len(source)
            old_indices[end] = index

        while start not in old_indices:
            sections.append(self._read_next_section(start, old_indices))
            start += len(sections[-1].source)
        return [*sections, *old_sections[old_indices[start] :]], range(first_changed, len(sections))

    def _is_boundary(self, offset: int) -> bool:
        return self._boundary.match(self._text, self._text.rfind("\n", 0, offset - 1)) is not None

    def _find_boundary(self, start: int) -> int:
        match = self._boundary.search(self._text, start)
        return match.end() if match else len(self._text)

    def _read_next_section(self, start: int, old_starts: Container[int]) -> Section:
        end = self._find_boundary(start)
        while end - start < MIN_SECTION_LENGTH and end not in old_starts:
            end = self._find_boundary(end)
        while end - start <= MAX_SECTION_FRACTION * len(self._text):
            if section := self._read_closed_section(self._text[start:end]):
                return section
            if end == len(self._text):
                break
            end = self._find_boundary(2 * end - start)  # Doubling the length keeps the time linear.
        return Section(self._text[start:])

    def _read_closed_section(self, source: str) -> Section | None:
        try:
            prose = self._read(source)
            probed = read_with_probe(prose, self._read)
            if not probed or _has_open_directive(probed, len(prose.text)):
                return None
            labels = find_defined_labels(prose, self._read)
        except SvwError:  # A full check reports it, with the line number in the document.
            return None
        if labels is None:
            return None
        min_prose_length = len(re.sub(r"\[(?:.*\]|.*)", "", prose.text))
        return Section(source, True, len(LineIndex(source).starts) - 1, min_prose_length, labels)


def _has_open_directive(probed: Prose, prose_length: int) -> bool:
    """Return whether a directive may apply to the probe, which follows `prose_length` characters."""
    if not probed.comments:
        return False
    directives, _ = parse_directives(probed, split_sentences(probed.text))
    probe_start = len(probed.text) - len(probed.text[prose_length:].lstrip())
    block_comments = [item.comment for item in directives if item.name == "ignore" and not item.comment.is_inline]
    has_delimited_scope = any(_DELIMITED_CONSTRUCT.match(probed.source, comment.end) for comment in block_comments)
    return has_delimited_scope or any(directive.end > probe_start for directive in directives)
