"""Find the directives and allowed phrases that suppress nothing, for `--report-unused`."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from svw.checking.findings import DocumentWarning, Finding
from svw.checking.phrases import PhraseMatcher
from svw.checking.suppression import ALL_RULES, Directive, build_comment_warning
from svw.markup import Prose


class Usage(NamedTuple):
    """The effect of the exemptions on one document. An `allow` entry is unused if no document uses it."""

    unused_directives: Sequence[DocumentWarning] = ()  # In source order. Each span is that of the entire comment.
    used_phrases: frozenset[str] = frozenset()  # As `allow` spells them.


def find_unused_directives(
    prose: Prose, directives: Sequence[Directive], unexempted_findings: Sequence[Finding]
) -> Iterator[DocumentWarning]:
    """Yield a warning for each directive whose scope has no finding of its rule, even without any exemption."""
    offsets_by_rule: dict[str, list[int]] = {}
    for finding in unexempted_findings:
        for rule in {ALL_RULES, finding.rule, *(cue.rule for cue in finding.cues)}:
            offsets_by_rule.setdefault(rule, []).append(finding.prose_range[0])
    for offsets in offsets_by_rule.values():
        offsets.sort()
    for directive in sorted(directives, key=lambda directive: directive.comment.start):
        offsets = offsets_by_rule.get(directive.rule, [])
        if bisect_left(offsets, directive.start) >= bisect_left(offsets, directive.end):
            rule_list = "" if directive.rule == ALL_RULES else f"[{directive.rule}]"
            message = f'unused directive "svw {directive.name}{rule_list}": it suppresses no finding'
            yield build_comment_warning(message, directive.comment, prose)


def find_used_phrases(
    prose: Prose, phrases: PhraseMatcher, unexempted_findings: Sequence[Finding], findings: Sequence[Finding]
) -> Iterator[str]:
    """Yield each allowed phrase that is in a sentence that is no longer a finding, or that overlaps a former cue."""
    reported_ranges = {finding.prose_range for finding in findings}
    for finding in unexempted_findings:
        offset = finding.prose_range[0]
        for start, end, phrase in phrases.find_phrases(prose.text, *finding.prose_range):
            overlaps_cue = any(
                cue.match.start < end - offset and start - offset < cue.match.end for cue in finding.cues
            )
            if overlaps_cue or finding.prose_range not in reported_ranges:
                yield phrase
