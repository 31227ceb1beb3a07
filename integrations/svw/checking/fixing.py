"""The fix stage: edit the cues of each finding, and attach the result if the checker scores it better."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from svw.checking.explaining import Policy
from svw.checking.findings import Cue, Edit, Finding, Fix, Rewrite, Span
from svw.checking.masking import find_quotations, get_display_text
from svw.checking.scoring import Scorer
from svw.markup import Prose
from svw.rules.catalog import DEFAULT_RULE, DENIED_RULE
from svw.rules.clauses import is_answer
from svw.rules.edits import Match, Replacement, apply_edits
from svw.rules.grammar import build_replacements
from svw.rules.locating import locate_replacements
from svw.rules.naming import describe_edit, select_cues
from svwcore.model import Model

MAX_SENTENCE_LENGTH = 2000  # Editing a sentence takes time quadratic in its length.
_CONTEXT_LENGTH = 20  # Characters before a sentence in which to find the end of the previous one.
_UNCLOSED_QUOTATION = re.compile(r'["“](?<![^\s(].)\w[^"“”]*+\Z')

type FixesByFindingId = dict[int, dict[bool, Fix]]  # The inner key is `Fix.safe`.


class _Proposal(NamedTuple):
    """Edits of some cues of a finding, not yet scored."""

    prose: Prose
    finding: Finding
    cues: list[Cue]
    replacements: list[Replacement]  # In the sentence.
    edits: list[Replacement]  # In the source.
    masked_text: str  # The edited counterparts of `finding.explanation.text` and `finding.unquoted_text`.
    unquoted_text: str

    @property
    def is_safe(self) -> bool:
        return all(cue.match.is_safe for cue in self.cues)


def find_fixes(documents: Iterable[tuple[Sequence[Finding], Prose]], model: Model, policy: Policy) -> FixesByFindingId:
    """Return the fixes for the findings of all `documents`, whose proposals are scored in one batch."""
    proposals = [
        proposal
        for findings, prose in documents
        for finding in findings
        for proposal in _Proposer(prose, policy).propose_edits(finding)
    ]
    fixes: FixesByFindingId = defaultdict(dict)
    for proposal, confidence in _select_improvements(proposals, model, policy):
        fixes[id(proposal.finding)].setdefault(proposal.is_safe, _build_fix(proposal, confidence))
    return fixes


def attach_rewrites(findings: Sequence[Finding], prose: Prose, fixes: FixesByFindingId) -> list[Finding]:
    """Return the findings of one document with their `fix` and `rewrites`."""
    results, edited_end = [], -1
    for finding in findings:
        # Edits that touch could change each other's context, so the second sentence waits for the next pass.
        alternatives = [fix for _, fix in sorted(fixes[id(finding)].items()) if fix.edits[0].start > edited_end]
        if alternatives:
            edited_end = max(fix.edits[-1].end for fix in alternatives)
            fix = alternatives[0]._replace(safe_subset=alternatives[1] if len(alternatives) > 1 else None)
            finding = finding._replace(fix=fix, rewrites=tuple(_build_rewrite(item, prose) for item in alternatives))
        results.append(finding)
    return results


class _Proposer(NamedTuple):
    prose: Prose
    policy: Policy

    def propose_edits(self, finding: Finding) -> Iterator[_Proposal]:
        """Yield a proposal for all the cues that can be edited, then one for the safe cues if they differ."""
        start, end = finding.prose_range
        cues = [cue for cue in finding.cues if cue.match.replacement is not None]
        if not cues or end - start > MAX_SENTENCE_LENGTH:
            return
        quotations = find_quotations(self.prose.text, start, end)  # Never edited, even by a checker that reports them.
        if unclosed := _UNCLOSED_QUOTATION.search(self.prose.text, start, end):
            quotations.append(unclosed.span())
        preceding_text = self.prose.text[max(start - _CONTEXT_LENGTH, 0) : start]
        cues = [
            cue
            for cue in sorted(cues, key=lambda cue: cue.match.start)
            if not any(first < start + cue.match.end and start + cue.match.start < last for first, last in quotations)
            and not self._is_replacement_denied(cue)
            and not (cue.match.start == 0 and not cue.match.replacement and is_answer(cue.text, preceding_text))
        ]
        if proposal := self._propose_editable(finding, cues):
            yield proposal
        safe_cues = [cue for cue in cues if cue.match.is_safe]
        if proposal and not proposal.is_safe and (safe_proposal := self._propose_editable(finding, safe_cues)):
            yield safe_proposal

    def _is_replacement_denied(self, cue: Cue) -> bool:
        matches = self.policy.find_required_matches(cue.match.replacement) if cue.match.replacement else ()
        return any(match.rule == DENIED_RULE for match in matches)

    def _propose_editable(self, finding: Finding, cues: list[Cue]) -> _Proposal | None:
        """Propose edits of all `cues`, or else of those whose markup allows an edit."""
        if (proposal := self.propose_all(finding, cues)) or len(cues) < 2:
            return proposal
        for cue in cues:
            proposal = self.propose_all(finding, [*(proposal.cues if proposal else ()), cue]) or proposal
        return proposal

    def propose_all(self, finding: Finding, cues: list[Cue]) -> _Proposal | None:
        start, end = finding.prose_range
        sentence = self.prose.text[start:end]
        replacements = build_replacements(sentence, [cue.match for cue in cues])
        if not replacements or not (edits := locate_replacements(self.prose, start, end, replacements)):
            return None

        def edit_masked_text(text: str) -> str:
            # A capital or an article may be inside an allowed phrase, whose mask must remain.
            unmasked = [item for item in replacements if text[item.start : item.end] == sentence[item.start : item.end]]
            return self.policy.mask_text(apply_edits(text, unmasked))

        masked_text = edit_masked_text(finding.explanation.text)
        has_quotations = finding.unquoted_text != finding.explanation.text
        unquoted_text = edit_masked_text(finding.unquoted_text) if has_quotations else masked_text
        return _Proposal(self.prose, finding, cues, replacements, edits, masked_text, unquoted_text)


def _select_improvements(
    proposals: Sequence[_Proposal], model: Model, policy: Policy
) -> Iterator[tuple[_Proposal, float]]:
    """Yield each proposal that improves its sentence and adds no cue, with the confidence after it.

    A proposal whose replacement would become a cue is tried again without that edit.
    """
    if not proposals:
        return
    label = proposals[0].finding.explanation.label
    # Without quotations, the two texts of a proposal are equal.
    texts = dict.fromkeys(text for proposal in proposals for text in (proposal.masked_text, proposal.unquoted_text))
    scores, probabilities = Scorer(model, label).score_texts(texts.keys())
    score_by_text = dict(zip(texts, scores.tolist(), strict=True))
    probability_by_text = dict(zip(texts, probabilities.tolist(), strict=True))
    reported = []
    for proposal in proposals:
        probability = probability_by_text[proposal.masked_text]
        min_probability = min(probability, probability_by_text[proposal.unquoted_text])
        is_flagged = bool(proposal.masked_text) and min_probability >= policy.threshold
        required_matches = policy.find_required_matches(proposal.unquoted_text)
        if not _is_improvement(
            proposal, policy, score_by_text[proposal.masked_text], is_flagged, len(required_matches)
        ):
            continue
        if is_flagged or required_matches:
            reported.append((proposal, probability if is_flagged else min_probability, required_matches, is_flagged))
        else:
            yield proposal, min_probability
    retries = []
    explanations = model.explain_many([proposal.masked_text for proposal, *_ in reported], label=label)
    for (proposal, confidence, required_matches, is_flagged), explanation in zip(reported, explanations, strict=True):
        new_cues = select_cues(explanation, proposal.unquoted_text, required_matches, is_flagged)
        if not (new_cue_words := _find_new_cue_words(proposal, (match for match, _ in new_cues))):
            yield proposal, confidence
            continue
        cues = [cue for cue in proposal.cues if new_cue_words.isdisjoint(_split_words(cue.match.replacement or ""))]
        if len(cues) < len(proposal.cues) and (
            retry := _Proposer(proposal.prose, policy).propose_all(proposal.finding, cues)
        ):
            retries.append(retry)
    yield from _select_improvements(retries, model, policy)


def _is_improvement(proposal: _Proposal, policy: Policy, score: float, is_flagged: bool, required_count: int) -> bool:
    finding = proposal.finding
    previous_required_count = len(policy.find_required_matches(finding.unquoted_text))
    if required_count != previous_required_count:
        # Removing a denied phrase is an improvement at any score, unless the model then flags the sentence.
        is_newly_flagged = is_flagged and finding.confidence < policy.threshold
        return required_count < previous_required_count and not is_newly_flagged
    sign = 1 if finding.explanation.label == finding.explanation.positive_label else -1
    return not proposal.masked_text or sign * (finding.score - score) > 0


def _find_new_cue_words(proposal: _Proposal, matches: Iterable[Match]) -> set[str]:
    """Return the words of each cue of the edited sentence that has a word or a rule that the original lacks."""
    finding, text = proposal.finding, proposal.unquoted_text
    old_words = _split_words(finding.unquoted_text) | {"a", "an"}
    old_rules = {cue.rule for cue in finding.cues} | {DEFAULT_RULE}
    new_cue_words = set()
    for match in matches:
        phrase = text[match.start : match.end]
        if match.rule not in old_rules or not _split_words(phrase) <= old_words:
            new_cue_words |= _split_words(phrase) or {phrase}
    return new_cue_words


def _split_words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))


def _build_fix(proposal: _Proposal, confidence: float) -> Fix:
    prose, finding = proposal.prose, proposal.finding
    start, end = finding.prose_range
    segments: list[str] = []
    offset = start
    for replacement in proposal.replacements:
        segments += get_display_text(prose, offset, start + replacement.start), replacement.replacement
        offset = start + replacement.end
    text = "".join([*segments, get_display_text(prose, offset, end)])
    actions = ", ".join(dict.fromkeys(describe_edit(cue.text, cue.match) for cue in proposal.cues))
    title = actions[0].upper() + actions[1:]
    if text:
        title += f" (then {confidence:.0%} {finding.label})"
    edits = (Edit(Span.from_offsets(edit.start, edit.end, prose.lines), edit.replacement) for edit in proposal.edits)
    return Fix(proposal.is_safe, text, tuple(edits), title)


def _build_rewrite(fix: Fix, prose: Prose) -> Rewrite:
    start, end = fix.edits[0].start, fix.edits[-1].end
    edits = (Replacement(edit.start - start, edit.end - start, edit.replacement) for edit in fix.edits)
    return Rewrite(fix.title, Span.from_offsets(start, end, prose.lines), apply_edits(prose.source[start:end], edits))
