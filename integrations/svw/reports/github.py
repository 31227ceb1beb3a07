"""Workflow commands, which GitHub Actions shows as annotations on a pull request."""

from svw.reports.common import format_description, format_tool_name, iter_fingerprinted_findings
from svw.rules import RULES
from svw.runner.result import RunResult
from svwcore.text.escaping import escape_terminal

_DATA_ESCAPES = {ord(character): f"%{ord(character):02X}" for character in "%\r\n"}
_PROPERTY_ESCAPES = {ord(character): f"%{ord(character):02X}" for character in "%\r\n:,"}


def render_report(run: RunResult) -> str:
    tool_name = format_tool_name(run)
    commands = []
    for finding, path, _ in iter_fingerprinted_findings(run):
        location: dict[str, object] = {"file": path, "line": finding.line, "endLine": finding.end_line}
        if finding.line == finding.end_line:  # GitHub accepts columns for one line only, end inclusive.
            location |= {"col": finding.column, "endColumn": finding.end_column - 1}
        message = f"{format_description(finding)}\n{RULES[finding.rule].url}"
        commands.append(
            _format_command(finding.severity, {**location, "title": f"{finding.rule} - {tool_name}"}, message)
        )
    commands += (_format_command("error", {"title": "svw"}, error) for error in run.errors)
    return "".join(commands)


def _format_command(level: str, properties: dict[str, object], message: str) -> str:
    parameters = ",".join(f"{name}={str(value).translate(_PROPERTY_ESCAPES)}" for name, value in properties.items())
    return escape_terminal(f"::{level} {parameters}::{message.translate(_DATA_ESCAPES)}\n")
