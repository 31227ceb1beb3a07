"""One `path:line:column: rule message` line for each finding."""

from svw.checking.findings import Finding
from svw.output.formatting import format_line
from svw.reports.common import MAX_MESSAGE_LENGTH, format_fix_label, format_location
from svw.runner.result import RunResult


def render_report(run: RunResult) -> str:
    return "".join(map(_render_line, run.findings))


def _render_line(finding: Finding) -> str:
    tags = (
        finding.cell is not None and f"cell {finding.cell}",
        finding.severity == "warning" and "warning",
        finding.fix and format_fix_label(finding.fix),
    )
    suffix = "".join(f" [{tag}]" for tag in tags if tag)
    return f"{format_location(finding)}: {finding.rule} {format_line(finding.message, MAX_MESSAGE_LENGTH)}{suffix}\n"
