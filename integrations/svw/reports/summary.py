"""The totals that end a run, and the tables of --stats."""

from collections import Counter

from svw.output.formatting import format_count, format_line, format_path
from svw.runner.result import RunResult

MAX_PHRASES = 30
MAX_PHRASE_LENGTH = 60


def format_summary(run: RunResult) -> str:
    lines = [
        f"{format_path(result.path)}: {rate:.1%} of its sentences are flagged, over the limit of {limit:.1%}\n"
        for result in run.sort_by_finding_rate()
        if (limit := run.get_max_rate(result)) is not None and (rate := run.compute_error_rate(result)) > limit
    ]
    findings = format_count(len(run.findings), "finding") if run.findings else "no findings"
    if warning_count := sum(finding.severity == "warning" for finding in run.findings):
        findings += f", including {format_count(warning_count, 'warning')}"
    baselined = f" ({run.baselined_count:,} in the baseline)" if run.baselined_count else ""
    errors = f", {format_count(len(run.errors), 'error')}" if run.errors else ""
    return "".join([*lines, f"{format_totals(run)}: {findings}{baselined}{errors}.\n"])


def format_totals(run: RunResult) -> str:
    model = f" with model {' and '.join(run.model_versions)}" if run.model_versions else ""
    files = format_count(len(run.file_results), "file")
    return f"Checked {files} and {format_count(run.sentence_count, 'sentence')}{model}"


def format_statistics(run: RunResult) -> str:
    """Return the tables by file, by rule and by phrase. The longest is first, so that the others stay on screen."""
    return _format_file_table(run) + (_format_rule_table(run) + _format_phrase_table(run) if run.findings else "")


def _format_rule_table(run: RunResult) -> str:
    finding_counts = Counter(finding.rule for finding in run.findings)
    fix_counts = Counter(finding.rule for finding in run.findings if finding.fix)
    rows = (f"{count:8,}  {fix_counts[rule]:7,}  {rule}\n" for rule, count in finding_counts.most_common())
    return "".join(["Findings  Fixable  Rule\n", *rows, "\n"])


def _format_phrase_table(run: RunResult) -> str:
    """Count the findings that have each cue. A lower-case phrase in `allow` or `deny` matches in any case."""
    finding_counts = Counter(
        key for finding in run.findings for key in dict.fromkeys((cue.rule, cue.text.lower()) for cue in finding.cues)
    )
    rows = [
        f"{count:8,}  {rule:12}  {format_line(phrase, MAX_PHRASE_LENGTH)}\n"
        for (rule, phrase), count in finding_counts.most_common(MAX_PHRASES)
    ]
    if len(finding_counts) > MAX_PHRASES:
        rows.append(f"{'':24}and {len(finding_counts) - MAX_PHRASES:,} more\n")
    return "".join(["Findings  Rule          Phrase\n", *rows, "\n"])


def _format_file_table(run: RunResult) -> str:
    rows = (
        f"{result.finding_rate:6.1%}  {len(result.findings):8,}  {result.sentence_count:9,}  "
        f"{format_path(result.path)}\n"
        for result in run.sort_by_finding_rate()
    )
    return "".join([" Share  Findings  Sentences  File\n", *rows, "\n"])
