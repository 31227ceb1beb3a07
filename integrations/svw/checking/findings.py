"""The result types of a check. A named tuple takes a tenth of a dataclass's time to define at start-up."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from svw.markup import LineIndex, Prose
from svwcore.explanation import Explanation
lazy from svw.rules.catalog import DEFAULT_RULE, RULES
lazy from svw.rules.edits import Match

# "passed" is under the threshold. The others reach it, and all but "flagged" name an exemption;
# a "fragment" has no letters, or is a bare name in a heading, item or cell.
type Status = Literal["flagged", "passed", "suppressed", "quoted", "fragment", "foreign"]
type CueMatch = Match  # A named tuple evaluates its annotations, and the alias keeps the import lazy.
type Severity = Literal["error", "warning"]


class Span(NamedTuple):
    """A range of the source, end exclusive, in code points: as offsets from 0, and as lines and columns from 1."""

    start: int
    end: int
    line: int
    column: int
    end_line: int
    end_column: int

    @classmethod
    def from_offsets(cls, start: int, end: int, lines: LineIndex) -> Span:
        return cls(start, end, *lines.get_position(start), *lines.get_position(end))

    @classmethod
    def from_prose_range(cls, prose: Prose, start: int, end: int) -> Span:
        return cls.from_offsets(*prose.get_source_range(start, end), prose.lines)

    def to_dict(self) -> dict[str, int]:
        return {"line": self.line, "column": self.column, "end_line": self.end_line, "end_column": self.end_column}


class Cue(NamedTuple):
    """A phrase that contributes to the flagged class, or that the settings always report."""

    text: str
    value: float
    span: Span
    offset: int  # Of `text` in `Finding.text`.
    rule: str
    message: str  # What is wrong, and what to do about it.
    match: CueMatch  # Its offsets index the sentence, and may include adjacent punctuation.

    def to_dict(self) -> dict[str, Any]:
        return {"text": self.text, "rule": self.rule, "value": self.value, **self.span.to_dict()}


class Edit(NamedTuple):
    """Replace `span` of the source with `replacement`, which is escaped for the source's format."""

    span: Span
    replacement: str

    @property
    def start(self) -> int:
        return self.span.start

    @property
    def end(self) -> int:
        return self.span.end

    def to_dict(self) -> dict[str, Any]:
        return {"replacement": self.replacement, **self.span.to_dict()}


class Fix(NamedTuple):
    """All the edits that a sentence needs. The fixes of one document never overlap."""

    safe: bool  # Whether the edits can change neither meaning nor grammar.
    text: str  # The new sentence, as display text.
    edits: tuple[Edit, ...]  # Ascending and disjoint.
    title: str  # Such as: Drop "Well" (then 31% spoken)
    safe_subset: Fix | None = None  # For an unsafe fix, the fix that makes only its safe edits.

    def to_dict(self) -> dict[str, Any]:
        return {"safe": self.safe, "text": self.text, "edits": [edit.to_dict() for edit in self.edits]}


class Rewrite(NamedTuple):
    """A fix as a single edit: replace `span` of the source with `replacement`."""

    title: str
    span: Span
    replacement: str

    def to_dict(self) -> dict[str, Any]:
        return {"title": self.title, "replacement": self.replacement, **self.span.to_dict()}


class Finding(NamedTuple):
    """A flagged sentence. The fields of its `span` are also attributes of the finding."""

    path: str
    span: Span
    text: str  # Display text: on one line, without markup, with its code, math and URLs.
    label: str
    score: float
    confidence: float  # The probability of `label`.
    cues: tuple[Cue, ...]  # By descending value.
    explanation: Explanation  # Of the masked sentence, truncated if it is very long.
    prose_range: tuple[int, int]  # In the text of the document's `Prose`.
    cell: int | None = None  # In a notebook, counted from 1.
    unquoted_text: str = ""  # `explanation.text`, with the exempt quotations masked as well.
    severity: Severity = "error"
    fix: Fix | None = None
    rewrites: tuple[Rewrite, ...] = ()  # `fix`, then its safe subset.

    @property
    def start(self) -> int:
        return self.span.start

    @property
    def end(self) -> int:
        return self.span.end

    @property
    def line(self) -> int:
        return self.span.line

    @property
    def column(self) -> int:
        return self.span.column

    @property
    def end_line(self) -> int:
        return self.span.end_line

    @property
    def end_column(self) -> int:
        return self.span.end_column

    @property
    def headline(self) -> str:
        return f"{self.label}-style sentence ({self.confidence:.0%})"

    @property
    def rule(self) -> str:
        """The rule of the cue with the highest value."""
        return self.cues[0].rule if self.cues else DEFAULT_RULE

    @property
    def message(self) -> str:
        """What is wrong and what to do, on one line. It does not depend on whether the fix stage ran."""
        messages = dict.fromkeys(cue.message for cue in self.cues)
        return " ".join(messages) or f"This is a {self.label}-style sentence: {RULES[DEFAULT_RULE].advice}."

    def get_fix(self, unsafe: bool = False) -> Fix | None:
        """Return the fix that `--fix` applies, or with `unsafe` the one that `--fix --unsafe-fixes` applies."""
        return self.fix if self.fix is None or self.fix.safe or unsafe else self.fix.safe_subset

    def to_dict(self) -> dict[str, Any]:
        return {
            "path": self.path,
            **({} if self.cell is None else {"cell": self.cell}),
            **self.span.to_dict(),
            "text": self.text,
            "label": self.label,
            "score": self.score,
            "confidence": self.confidence,
            "rule": self.rule,
            "severity": self.severity,
            "message": self.message,
            "cues": [cue.to_dict() for cue in self.cues],
            "fix": self.fix.to_dict() if self.fix else None,
            "rewrites": [rewrite.to_dict() for rewrite in self.rewrites],
        }


class DocumentWarning(NamedTuple):
    """A warning about a range of a document, such as a misspelt directive."""

    message: str
    span: Span


class Sentence(NamedTuple):
    """Any scored sentence, flagged or not."""

    span: Span
    text: str
    prose: str  # The model's input: `model.explain(prose)` gives `score`.
    score: float
    probability: float
    status: Status


class FileResult(NamedTuple):
    """The result of checking one document."""

    path: str
    findings: Sequence[Finding] = ()  # In the order of the source.
    warnings: Sequence[DocumentWarning] = ()
    sentence_count: int = 0
    model_version: str = ""
    baselined: Sequence[Finding] = ()  # Omitted from `findings` because a baseline accepts them.
    stale_sentences: Sequence[str] = ()  # Sentences that the baseline accepts and the document no longer has.

    @property
    def finding_rate(self) -> float:
        """The fraction of the sentences that are findings."""
        return len(self.findings) / self.sentence_count if self.sentence_count else 0.0
