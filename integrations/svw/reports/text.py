"""Findings for a terminal: the location and message, the sentence with its cues underlined, and the fix."""

import sys
from collections.abc import Iterator, Sequence
lazy import shutil

from svw.checking.findings import Finding
from svw.output.formatting import format_count, format_line
from svw.output.terminal import supports_colour
from svw.reports.common import format_fix_label, format_location
from svw.reports.excerpts import excerpt_fix, excerpt_sentence, measure_characters, wrap_text
from svw.runner.result import RunResult
from svwcore.text.escaping import escape_terminal
lazy from svw.rules.catalog import DENIED_RULE

DEFAULT_WIDTH = 120
MIN_WIDTH = 40
MAX_NOTES = 8
_GUTTER, _NOTE_GUTTER = "  | ", "  = "
_BOLD, _GREEN, _BLUE = "1", "1;32", "1;34"
_SEVERITY_STYLES = frozendict(error="1;31", warning="1;33")


def render_report(run: RunResult) -> str:
    width = shutil.get_terminal_size((DEFAULT_WIDTH, 0)).columns if sys.stdout.isatty() else DEFAULT_WIDTH
    colour = supports_colour(sys.stdout)
    lines = [line for finding in run.findings for line in render_finding(finding, max(width, MIN_WIDTH), colour)]
    return "".join(f"{line}\n" for line in lines) + _format_fix_counts(run.findings)


def render_finding(finding: Finding, width: int, colour: bool) -> Iterator[str]:
    """Yield the lines of a finding. The first is never wrapped, so that editors and grep can match it."""

    def apply_style(text: str, style: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if colour else text

    def render_note(label: str, text: str, style: str) -> Iterator[str]:
        prefix = f"{label}: "
        for line in wrap_text(text, width - len(_NOTE_GUTTER + prefix)):
            indent = " " * len(prefix) if line.start else apply_style(prefix, style)
            yield apply_style(_NOTE_GUTTER, _BLUE) + indent + text[line.start : line.stop]

    severity_style = _SEVERITY_STYLES[finding.severity]
    rules_by_message = {cue.message: cue.rule for cue in finding.cues} or {finding.message: finding.rule}
    first_message, *other_messages = rules_by_message
    heading = apply_style(f"{finding.severity}[{finding.rule}]", severity_style)
    location = apply_style(format_location(finding), _BOLD)
    yield f"{location}: {heading}: {format_line(first_message)}{_format_details(finding)}"

    gutter = apply_style(_GUTTER, _BLUE)
    excerpt, cue_ranges = excerpt_sentence(finding)
    text = escape_terminal(excerpt)
    column_counts = measure_characters(text)
    markers = [" " * count for count in column_counts]
    for start, end in cue_ranges:
        markers[start:end] = ("^" * count for count in column_counts[start:end])
    for line in wrap_text(text, width - len(_GUTTER)):
        yield gutter + text[line.start : line.stop]
        if carets := "".join(markers[line.start : line.stop]).rstrip():
            yield gutter + apply_style(carets, severity_style)
    for message in other_messages[:MAX_NOTES]:
        yield from render_note(rules_by_message[message], format_line(message), _BLUE)
    if fix := finding.fix:
        excerpt = escape_terminal(excerpt_fix(finding.text, fix.text)) or "(delete the sentence)"
        yield from render_note(format_fix_label(fix), excerpt, _GREEN)
    yield ""


def _format_details(finding: Finding) -> str:
    details = [] if finding.cell is None else [f"cell {finding.cell}"]
    if finding.rule != DENIED_RULE:  # The score did not decide that finding.
        details.append(f"{finding.confidence:.0%} {format_line(finding.label)}")
    return f" ({', '.join(details)})" if details else ""


def _format_fix_counts(findings: Sequence[Finding]) -> str:
    counts = {
        "--fix": sum(finding.get_fix() is not None for finding in findings),
        "--fix --unsafe-fixes": sum(finding.fix is not None for finding in findings),
    }
    if not any(finding.fix and not finding.fix.safe for finding in findings):
        del counts["--fix --unsafe-fixes"]
    clauses = [f"{flags} edits {format_count(count, 'sentence')}" for flags, count in counts.items() if count]
    return f"svw check {'; '.join(clauses)}.\n" if clauses else ""
