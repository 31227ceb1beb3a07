"""The JSON form of a document's sentences."""

from collections.abc import Iterator, Sequence

from svw.checking.document import Document
from svw.checking.findings import Cue, Finding, Fix, Sentence
from svw.checking.ranges import Range
from svw.markup import Prose
from svw.web.fields import Json
from svwcore.text.placeholders import PLACEHOLDER, has_letters

_NO_FINDING = frozendict(rule=None, severity=None, message=None, cues=(), fix=None)


def serialize_sentences(document: Document, findings: Sequence[Finding]) -> list[Json]:
    finding_by_range = {finding.prose_range: finding for finding in findings}
    sentences = document.build_sentences()
    overlapping_indices = _find_overlapping_indices(sentences)
    unquoted_texts = {item.index: item.unquoted_text for item in document.candidates if has_letters(item.unquoted_text)}
    rows = []
    for index, (sentence, prose_range) in enumerate(zip(sentences, document.sentence_ranges, strict=True)):
        row = sentence._asdict()
        span, finding = row.pop("span"), finding_by_range.get(prose_range)
        # Locating words is slow, and the page needs it only to mark a sentence or to tell it from another.
        has_ranges = sentence.status != "passed" or index in overlapping_indices
        row["ranges"] = find_word_ranges(document.prose, *prose_range) if has_ranges else None
        row["unquoted"] = unquoted_texts.get(index)
        finding_fields = _serialize_finding(finding) if finding else _NO_FINDING
        rows.append({"start": span.start, "end": span.end, "line": span.line, **row, **finding_fields})
    return rows


def find_word_ranges(prose: Prose, start: int, end: int) -> list[Range]:
    """Return the source ranges of `prose.text[start:end]`, without markup, code, comments and other sentences."""
    ranges: list[Range] = []
    for first, last in _iter_copied_ranges(prose, start, end):
        if ranges and ranges[-1][1] <= first and not prose.source[ranges[-1][1] : first].strip():
            first = ranges.pop()[0]
        ranges.append((first, last))
    return ranges


def _iter_copied_ranges(prose: Prose, start: int, end: int) -> Iterator[Range]:
    """Bisect a range of the prose until each part is a copy of the source, or one character such as an entity."""
    text = prose.text[start:end]
    start += len(text) - len(text := text.lstrip(f" \t\n{PLACEHOLDER}"))
    if not (text := text.rstrip(f" \t\n{PLACEHOLDER}")):
        return
    end = start + len(text)
    first, last = prose.get_source_range(start, end)
    if len(text) == 1 or (last - first == len(text) and prose.source[first:last].split() == text.split()):
        yield first, last
    else:
        yield from _iter_copied_ranges(prose, start, (start + end) // 2)
        yield from _iter_copied_ranges(prose, (start + end) // 2, end)


def _find_overlapping_indices(sentences: Sequence[Sentence]) -> set[int]:
    """Return the indices of the sentences that nest or interleave in the source, as footnotes and table cells do."""
    indices: set[int] = set()
    max_end = max_end_index = 0
    for span, index in sorted((sentence.span, index) for index, sentence in enumerate(sentences)):
        if span.start < max_end:
            indices.update((index, max_end_index))
        if span.end > max_end:
            max_end, max_end_index = span.end, index
    return indices


def _serialize_finding(finding: Finding) -> Json:
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "message": finding.message,
        "cues": list(map(_serialize_cue, finding.cues)),
        "fix": finding.fix and _serialize_fix(finding.fix),
    }


def _serialize_cue(cue: Cue) -> Json:
    location = {"start": cue.span.start, "end": cue.span.end, "offset": cue.offset}
    return {"text": cue.text, **location, "value": cue.value, "rule": cue.rule, "message": cue.message}


def _serialize_fix(fix: Fix) -> Json:
    edits = [{"start": edit.start, "end": edit.end, **edit.to_dict()} for edit in fix.edits]
    return {**fix.to_dict(), "edits": edits}
