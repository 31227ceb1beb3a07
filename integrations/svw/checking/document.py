"""The state of one document as it passes through the pipeline."""

from collections.abc import Sequence

from svw.checking.findings import DocumentWarning, Sentence, Span, Status
from svw.checking.masking import get_display_text
from svw.checking.ranges import Range
from svw.checking.suppression import Directive
from svw.markup import Prose
from svwcore.arrays import Floats
lazy from svw.rules import Match


class Candidate:
    """A sentence that reached the threshold or has a required match. Only these are processed one by one in Python."""

    status: Status = "flagged"
    required_matches: Sequence[Match] = ()  # Of denied phrases and `always` rules in `unquoted_text`.

    def __init__(
        self, index: int, start: int, end: int, masked_text: str, unquoted_text: str, ignored_rules: frozenset[str]
    ) -> None:
        self.index = index  # In `Document.sentence_ranges`.
        self.start, self.end = start, end  # In `prose.text`.
        self.masked_text = masked_text  # With allowed phrases and the matches of disabled rules masked.
        self.unquoted_text = unquoted_text  # With quotations masked as well.
        self.ignored_rules = ignored_rules  # By directives.

    def mark_passed(self) -> None:
        self.status = "suppressed" if self.ignored_rules else "passed"


class Document:
    """The score stage sets `scores` and `probabilities`, and the exempt stage the other class attributes."""

    scores: Floats
    probabilities: Floats
    candidates: Sequence[Candidate] = ()
    directives: Sequence[Directive] = ()
    warnings: Sequence[DocumentWarning] = ()

    def __init__(self, path: str, prose: Prose, sentence_ranges: Sequence[Range]) -> None:
        self.path, self.prose, self.sentence_ranges = path, prose, sentence_ranges
        self.required_matches: dict[int, Sequence[Match]] = {}  # By sentence index, before any masking.

    @property
    def flagged(self) -> list[Candidate]:
        return [candidate for candidate in self.candidates if candidate.status == "flagged"]

    def build_sentences(self) -> list[Sentence]:
        prose = self.prose
        rows = zip(self.sentence_ranges, self.scores.tolist(), self.probabilities.tolist(), strict=True)
        sentences = []
        for (start, end), score, probability in rows:
            span, text = Span.from_prose_range(prose, start, end), get_display_text(prose, start, end)
            sentences.append(Sentence(span, text, prose.text[start:end], score, probability, "passed"))
        for candidate in self.candidates:
            index = candidate.index
            sentences[index] = sentences[index]._replace(prose=candidate.masked_text, status=candidate.status)
        return sentences
