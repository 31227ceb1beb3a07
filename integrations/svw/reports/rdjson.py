"""The Reviewdog Diagnostic Format, whose columns count bytes of UTF-8."""

from collections.abc import Iterator
from typing import Any

from svw.checking.findings import FileResult, Span
from svw.reports.common import format_description, format_tool_name
from svw.rules import RULES
from svw.runner.result import RunResult
from svwcore.text.escaping import dump_json


def render_report(run: RunResult) -> str:
    diagnostics = [
        diagnostic
        for result in run.file_results
        if result.findings
        for diagnostic in _build_diagnostics(result, run.read_source(result))
    ]
    return dump_json({"source": {"name": format_tool_name(run)}, "diagnostics": diagnostics})


def _build_diagnostics(result: FileResult, source: str) -> Iterator[dict[str, Any]]:
    spans = [finding.span for finding in result.findings]
    spans += (rewrite.span for finding in result.findings for rewrite in finding.rewrites)
    columns = _compute_byte_columns(source, spans)

    def build_range(span: Span) -> dict[str, Any]:
        return {
            "start": {"line": span.line, "column": columns[span.start]},
            "end": {"line": span.end_line, "column": columns[span.end]},
        }

    for finding in result.findings:
        yield {
            "message": format_description(finding),
            "location": {"path": result.path, "range": build_range(finding.span)},
            "severity": finding.severity.upper(),
            "code": {"value": finding.rule, "url": RULES[finding.rule].url},
            # The first rewrite is the entire fix as one edit, which a reviewer accepts in one step.
            "suggestions": [
                {"range": build_range(edit.span), "text": edit.replacement} for edit in finding.rewrites[:1]
            ],
        }


def _compute_byte_columns(source: str, spans: list[Span]) -> dict[int, int]:
    """Return the byte column of each offset. Counting from the previous offset is linear in the line length."""
    points = {point for span in spans for point in ((span.start, span.column), (span.end, span.end_column))}
    columns = {}
    cursor, byte_column = 0, 1
    for offset, column in sorted(points):
        line_start = offset - column + 1
        if line_start > cursor and (line_start, source[0]) != (1, "\ufeff"):  # A byte order mark has bytes too.
            cursor, byte_column = line_start, 1
        byte_column += len(source[cursor:offset].encode("utf-8", "replace"))
        columns[offset], cursor = byte_column, offset
    return columns
