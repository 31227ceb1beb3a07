"""The explain stage, and the explanation of a raw string for `svw explain` and the web tool."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from svw.arguments import resolve_class_index
from svw.checking.document import Candidate, Document
from svw.checking.findings import Cue, Finding, Span
from svw.checking.masking import get_display_text, mask_ranges
from svw.checking.phrases import PhraseMatcher
from svw.checking.scoring import Scorer
from svw.markup import Prose
from svwcore.decision import Label
from svwcore.errors import LimitError
from svwcore.explanation import Explanation
from svwcore.model import Model
lazy from svw.rules.edits import Match
lazy from svw.rules.naming import format_message, select_cues, trim_match

MAX_TEXT_LENGTH = 100_000  # A longer raw string is rejected.
MAX_SENTENCE_LENGTH = 10_000  # A longer sentence, such as an unpunctuated transcript, is truncated to bound memory.

type MatchFinder = Callable[[str], Sequence[Match]]


class Policy(NamedTuple):
    """The settings of a checker that the explain and fix stages depend on."""

    threshold: float
    # Masks what is no evidence (allowed phrases, rules that are off) in an edited sentence. It must preserve offsets.
    mask_text: Callable[[str], str]
    # Returns the matches in a masked sentence that are reported at any score: denied phrases and `always` rules.
    find_required_matches: MatchFinder


def build_findings(
    documents: Sequence[Document], model: Model, label: Label, policy: Policy
) -> Iterator[list[Finding]]:
    """Yield the findings of each document. All flagged sentences are explained in one batch.

    Masked text never becomes a cue. A flagged sentence under the threshold has only its required matches as cues.
    """
    texts = (candidate.masked_text[:MAX_SENTENCE_LENGTH] for document in documents for candidate in document.flagged)
    explanations = iter(model.explain_many(texts, label=label))
    for document in documents:
        findings = []
        for candidate in document.flagged:
            explanation = next(explanations)
            required_matches = policy.find_required_matches(candidate.unquoted_text)
            probability = document.probabilities[candidate.index]
            if required_matches and candidate.unquoted_text != candidate.masked_text:
                probability = min(probability, Scorer(model, label).score_texts([candidate.unquoted_text])[1][0])
            is_flagged_by_model = probability >= policy.threshold
            cues = select_cues(explanation, candidate.unquoted_text, required_matches, is_flagged_by_model)
            findings.append(_build_finding(document, candidate, explanation, cues))
        yield findings


def _build_finding(
    document: Document, candidate: Candidate, explanation: Explanation, cues: Sequence[tuple[Match, float]]
) -> Finding:
    prose, start, end = document.prose, candidate.start, candidate.end
    return Finding(
        path=document.path,
        span=Span.from_prose_range(prose, start, end),
        text=get_display_text(prose, start, end),
        label=str(explanation.label),
        score=float(document.scores[candidate.index]),
        confidence=float(document.probabilities[candidate.index]),
        cues=tuple(_locate_cue(prose, candidate, match, value, str(explanation.label)) for match, value in cues),
        explanation=explanation,
        prose_range=(start, end),
        cell=prose.get_cell_number(start),
        unquoted_text=candidate.unquoted_text,
    )


def _locate_cue(prose: Prose, candidate: Candidate, match: Match, value: float, label: str) -> Cue:
    start, end = (candidate.start + offset for offset in trim_match(candidate.unquoted_text, match))
    text, offset = get_display_text(prose, start, end), len(get_display_text(prose, candidate.start, start))
    span = Span.from_prose_range(prose, start, end)
    return Cue(text, value, span, offset, match.rule, format_message(text, match, label), match)


def explain_text(model: Model, text: str, label: str | None = None, allow: Iterable[str] = ()) -> Explanation:
    """Explain `text` as the checker would score it, with the phrases of `allow` masked."""
    if len(text) > MAX_TEXT_LENGTH:
        raise LimitError(f"the text has {len(text):,} characters; the limit is {MAX_TEXT_LENGTH:,}")
    masked_text = mask_ranges(text, 0, len(text), PhraseMatcher(allow).find_ranges(text, 0, len(text)))
    return model.explain(masked_text, label=None if label is None else resolve_label(label, model))


def resolve_label(name: str, model: Model) -> Label:
    return model.classes[resolve_class_index(name, model, "svw inspect lists a model's classes")]
