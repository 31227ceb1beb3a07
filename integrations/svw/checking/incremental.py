"""Check successive versions of one document, repeating only the work that an edit can affect.

An edit replaces some sections. Those and their neighbors are checked again, and the other findings only move.
"""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from svw.checking.checker import MAX_FINDINGS, Checker
from svw.checking.exempting import LANGUAGE_CONTEXT_LENGTH
from svw.checking.findings import DocumentWarning, FileResult, Finding, Span
from svw.checking.sections import Section, Splitter
from svw.markup.probing import SECTION_SYNTAX, format_definitions


class _Version(NamedTuple):
    """One version of the document. Item i of `offsets` and `lines` is where section i starts; the last is the end."""

    sections: list[Section]
    offsets: list[int]
    lines: list[int]
    labels: frozenset[str] | None  # Those that the document defines. None unless all of it is in closed sections.

    @classmethod
    def from_sections(cls, sections: list[Section]) -> _Version:
        offsets = list(accumulate([len(section.source) for section in sections], initial=0))
        lines = list(accumulate([section.line_count for section in sections], initial=0))
        labels = frozenset([label for section in sections for label in section.labels])
        return cls(sections, offsets, lines, labels if sections and sections[-1].is_closed else None)


class IncrementalChecker:
    """Gives the findings and warnings of `checker.check_document(text, format, path, rewrites=False)`.

    Only their `span` refers to the document. `prose_range`, the spans of cues and `sentence_count` refer to the part
    that was checked.
    """

    def __init__(self, checker: Checker, format: str, path: str = "") -> None:
        self.checker, self.format, self.path = checker, format, path
        self._read = partial(checker.read_document, format=format)
        self._check = partial(checker.check_document, format=format, path=path, rewrites=False)
        self._version, self._result = _Version.from_sections([]), FileResult(path)

    def check_text(self, text: str) -> FileResult:
        if self.format not in SECTION_SYNTAX:
            return self._check(text)
        sections, changed = Splitter(text, self.format, self._read).update_sections(self._version.sections)
        version = _Version.from_sections(sections)
        is_local_edit = version.labels is not None and version.labels == self._version.labels
        result = self._splice_result(text, version, changed) if is_local_edit else None
        if result is None or len(result.findings) > MAX_FINDINGS:  # A full check enforces that limit.
            result = self._check(text)
        self._version, self._result = version, result
        return result

    def _splice_result(self, text: str, version: _Version, changed: range) -> FileResult:
        """Return the last result, with new findings for the sections that those in `changed` can affect."""
        sections, offsets, lines, labels = version
        affected = _add_language_context(changed, sections)
        window = _add_language_context(affected, sections)
        result = self._check(text[offsets[window.start] : offsets[window.stop]] + format_definitions(labels or ()))
        start, end = offsets[affected.start], offsets[affected.stop]
        offset_change, line_change = offsets[-1] - self._version.offsets[-1], lines[-1] - self._version.lines[-1]

        def splice_items[Item: (Finding, DocumentWarning)](old: Sequence[Item], new: Sequence[Item]) -> list[Item]:
            before = [item for item in old if item.span.start < start]
            after = [item for item in old if item.span.start >= end - offset_change]
            moved = _move_items(new, offsets[window.start], lines[window.start])
            replacements = [item for item in moved if start <= item.span.start < end]
            return before + replacements + _move_items(after, offset_change, line_change)

        findings = splice_items(self._result.findings, result.findings)
        return result._replace(findings=findings, warnings=splice_items(self._result.warnings, result.warnings))


def _add_language_context(indices: range, sections: Sequence[Section]) -> range:
    """Extend `indices` on each side by the prose that can determine the language of a sentence."""
    before, after = sections[: indices.start][::-1], sections[indices.stop :]
    return range(indices.start - _count_context_sections(before), indices.stop + _count_context_sections(after))


def _count_context_sections(sections: Sequence[Section]) -> int:
    lengths = enumerate(accumulate(section.min_prose_length for section in sections), 1)
    return next((count for count, length in lengths if length >= LANGUAGE_CONTEXT_LENGTH), len(sections))


def _move_items[Item: (Finding, DocumentWarning)](items: Iterable[Item], offset: int, line_count: int) -> list[Item]:
    def move_span(span: Span) -> Span:
        start, end, line, column, end_line, end_column = span
        return Span(start + offset, end + offset, line + line_count, column, end_line + line_count, end_column)

    return [item._replace(span=move_span(item.span)) for item in items]
