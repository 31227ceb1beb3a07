"""The exempt stage: decide which candidates are not reported, and set their status."""

import re
from collections.abc import Iterable, Sequence

from svw.checking.document import Candidate, Document
from svw.checking.findings import DocumentWarning, Finding, Span, Status
from svw.checking.masking import find_quotations, mask_ranges
from svw.checking.phrases import PhraseMatcher
from svw.checking.ranges import RangeSet
from svw.checking.scoring import Scorer, reaches_threshold
from svw.checking.style import HouseStyle
from svw.checking.suppression import ALL_RULES, Suppressions, parse_directives
from svw.markup import Prose
from svwcore.text.placeholders import has_letters
lazy from svwcore.text.english import is_english

LANGUAGE_CONTEXT_LENGTH = 300  # Characters on each side of a sentence that is too short to identify its language.
_WORD = r"[\w'’-]++(?:[./][\w-]++)*+"


class Exempter:
    def __init__(
        self, scorer: Scorer, style: HouseStyle, allow: Iterable[str], check_quotes: bool, obeys_directives: bool
    ) -> None:
        self._scorer, self._style, self.allowed_phrases = scorer, style, PhraseMatcher(allow)
        self._check_quotes, self._obeys_directives = check_quotes, obeys_directives

    def apply_exemptions(self, documents: Sequence[Document], threshold: float) -> None:
        """Set the candidates of all `documents`. Those with masked text are scored again in one batch."""
        for document in documents:
            self._select_candidates(document, threshold)
        self._rescore_masked_texts(documents, threshold)
        self._rescore_without_quotations(documents, threshold)

    def mask_sentence(self, sentence: str) -> str:
        """Mask the allowed phrases and the matches of rules that are off."""
        masked = self.allowed_phrases.find_ranges(sentence, 0, len(sentence))
        if self._style.disabled_rules:
            masked += self._style.find_disabled_ranges(sentence, self._style.find_required_matches(sentence), ())
        return mask_ranges(sentence, 0, len(sentence), masked)

    def review_findings(self, document: Document, findings: Iterable[Finding]) -> list[Finding]:
        """Return the findings that have evidence, with their severities, and mark the other sentences "passed"."""
        reviewed = []
        for candidate, finding in zip(document.flagged, findings, strict=True):
            # Masking leaves such a cue if only the model finds it.
            disabled_rules = self._style.disabled_rules | candidate.ignored_rules
            finding = finding._replace(cues=tuple(cue for cue in finding.cues if cue.rule not in disabled_rules))
            if finding.rule in disabled_rules or not _has_evidence(finding):
                candidate.mark_passed()
            elif self._style.warning_rules.issuperset([finding.rule, *(cue.rule for cue in finding.cues)]):
                reviewed.append(finding._replace(severity="warning"))
            else:
                reviewed.append(finding)
        return reviewed

    def _select_candidates(self, document: Document, threshold: float) -> None:
        prose = document.prose
        document.warnings = [
            DocumentWarning(message, Span.from_offsets(start, end, prose.lines))
            for message, start, end in prose.warnings
        ]
        if self._obeys_directives and prose.comments:
            document.directives, warnings = parse_directives(prose, document.sentence_ranges)
            document.warnings = sorted([*document.warnings, *warnings], key=lambda warning: warning.span)
        is_over_threshold = reaches_threshold(document.probabilities, threshold)
        indices = {*is_over_threshold.nonzero()[0].tolist(), *document.required_matches}
        if not indices:
            return
        suppressions = Suppressions(document.directives)
        block_quotes = RangeSet(() if self._check_quotes else prose.quoted_ranges)
        document.candidates = [self._create_candidate(document, index, suppressions) for index in sorted(indices)]
        for candidate in document.candidates:
            is_candidate = candidate.required_matches or is_over_threshold[candidate.index]
            candidate.status = _determine_status(candidate, prose, block_quotes) if is_candidate else "passed"

    def _create_candidate(self, document: Document, index: int, suppressions: Suppressions) -> Candidate:
        text, (start, end) = document.prose.text, document.sentence_ranges[index]
        ignored_rules, matches = suppressions.get_rules(start), document.required_matches.get(index, ())
        masked = self.allowed_phrases.find_ranges(text, start, end)
        disabled = self._style.find_disabled_ranges(text[start:end], matches, ignored_rules - {ALL_RULES})
        masked += ((start + first, start + last) for first, last in disabled)
        quotations = [] if self._check_quotes else find_quotations(text, start, end)
        masked_text = mask_ranges(text, start, end, masked)
        unquoted_text = mask_ranges(text, start, end, masked + quotations) if quotations else masked_text
        candidate = Candidate(index, start, end, masked_text, unquoted_text, ignored_rules)
        candidate.required_matches = [
            match
            for match in matches
            if unquoted_text[match.start : match.end] == text[start + match.start : start + match.end]
        ]
        return candidate

    def _rescore_masked_texts(self, documents: Sequence[Document], threshold: float) -> None:
        rows = [
            (document, candidate)
            for document in documents
            for candidate in document.candidates
            if candidate.masked_text != document.prose.text[candidate.start : candidate.end]
        ]
        if rows:
            scores, probabilities = self._scorer.score_texts([candidate.masked_text for _, candidate in rows])
            for (document, candidate), score, probability in zip(rows, scores, probabilities, strict=True):
                document.scores[candidate.index], document.probabilities[candidate.index] = score, probability
                if probability < threshold and not candidate.required_matches:
                    candidate.mark_passed()

    def _rescore_without_quotations(self, documents: Sequence[Document], threshold: float) -> None:
        """Update the status only: the reported score includes the quotations."""
        flagged = (candidate for document in documents for candidate in document.flagged)
        candidates = [item for item in flagged if item.unquoted_text != item.masked_text]
        if candidates:
            _, probabilities = self._scorer.score_texts([candidate.unquoted_text for candidate in candidates])
            for candidate, probability in zip(candidates, probabilities, strict=True):
                if probability < threshold and not candidate.required_matches:
                    candidate.status = "quoted"


def _has_evidence(finding: Finding) -> bool:
    """Unknown text reaches a low threshold. Function words, as in "It is, it is.", are evidence but never cues."""
    return bool(finding.cues or (finding.explanation.contributions and finding.confidence > 0.5))


def _determine_status(candidate: Candidate, prose: Prose, block_quotes: RangeSet) -> Status:
    """Return the first exemption that applies, or "flagged"."""
    start, end = candidate.start, candidate.end
    if ALL_RULES in candidate.ignored_rules:
        return "suppressed"
    if candidate.required_matches:  # The other exemptions correct errors of the model.
        return "quoted" if start in block_quotes else "flagged"
    if not has_letters(candidate.masked_text) or _is_bare_name(prose, start, end):
        return "fragment"
    if start in block_quotes or not has_letters(candidate.unquoted_text):
        return "quoted"
    context = prose.text[max(start - LANGUAGE_CONTEXT_LENGTH, 0) : end + LANGUAGE_CONTEXT_LENGTH]
    return "flagged" if is_english(candidate.masked_text, context) else "foreign"


def _is_bare_name(prose: Prose, start: int, end: int) -> bool:
    """Return whether the range is an entire heading, item or cell of one or two words, such as "wow.js"."""
    if not re.fullmatch(rf"{_WORD}(?:\s++{_WORD})?", prose.text[start:end]):
        return False
    block = prose.get_block_at(start)
    return block.kind in ("heading", "item", "cell") and (block.start, block.end) == (start, end)
