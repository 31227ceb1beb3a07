"""The top of the report: the outcome, the errors, and what was checked with which settings."""

from collections.abc import Sequence

from svw.checking.findings import FileResult
from svw.output.formatting import format_count
from svw.reports.html.settings import render_settings
from svw.runner.result import RunResult
from svwcore.text.escaping import escape_html

_MAX_EXPANDED_ITEMS = 3


def format_headline(run: RunResult) -> str:
    if not run.sentence_count:
        return "Nothing was checked"
    if run.findings:
        file_count = sum(1 for result in run.file_results if result.findings)
        files = format_count(len(run.file_results), "file")
        files = files if file_count == len(run.file_results) else f"{file_count:,} of {files}"
        return f"{format_count(len(run.findings), 'finding')} in {files}"
    if run.errors:
        return "The check is incomplete"
    return "No new findings" if run.baselined_count or _is_diff_run(run) else "No findings"


def render_overview(run: RunResult, results: Sequence[FileResult]) -> str:
    """`results` are the files with findings, in the order of their sections."""
    status = "error" if run.errors else "failed" if run.failed else "passed" if run.sentence_count else "skipped"
    warnings = _render_notice("warnings", format_count(len(run.warnings), "warning"), _escape_messages(run.warnings))
    return f"""\
<header><p><span class="brand">svw</span> Report</p><span class="status {status}">{status.title()}</span></header>
{_render_errors(run.errors)}<div class="outcome"><h1>{format_headline(run)}</h1>
<p>{_describe_coverage(run)} {_describe_fixes(run)}</p></div>
{render_settings(run)}{_render_excessive_rates(run, results)}{warnings}"""


def _is_diff_run(run: RunResult) -> bool:
    return any(job.settings.diff and job.text is None for job in run.selected_jobs)


def _describe_coverage(run: RunResult) -> str:
    if not run.file_results:
        if run.errors:
            return "No file was read, so this report says nothing about the documents."
        return "No selected file has changed." if _is_diff_run(run) else "No document was selected."
    sentences = format_count(run.sentence_count, "new or changed sentence" if _is_diff_run(run) else "sentence")
    coverage = f"Read {sentences} in {format_count(len(run.file_results), 'file')}"
    if run.errors and not run.findings:
        coverage += ", with no findings"
    if run.baselined_count:
        coverage += f"; the baseline hides {format_count(run.baselined_count, 'finding')}"
    return f"{coverage}." + (" The files that have errors are not included." if run.errors else "")


def _describe_fixes(run: RunResult) -> str:
    safe_count = sum(finding.get_fix() is not None for finding in run.findings)
    unsafe_count = sum(not finding.fix.safe for finding in run.findings if finding.fix)
    parts = []
    if safe_count:
        parts.append(f"<code>svw check --fix</code> applies {_format_fix_count(safe_count, 'safe')}")
    if unsafe_count:
        parts.append(f"{_format_fix_count(unsafe_count, 'unsafe')} need{'s' if unsafe_count == 1 else ''} a review")
    return f"{'; '.join(parts)}." if parts else ""


def _format_fix_count(count: int, adjective: str) -> str:
    return f"{count:,} {adjective} {'fix' if count == 1 else 'fixes'}"


def _render_errors(errors: Sequence[str]) -> str:
    heading, items = format_count(len(errors), "error"), _render_list(_escape_messages(errors))
    return f'<section class="notice errors"><h2>{heading}</h2>{items}</section>\n' if errors else ""


def _render_excessive_rates(run: RunResult, results: Sequence[FileResult]) -> str:
    rows = [(run.compute_error_rate(result), index, result) for index, result in enumerate(results)]
    items = [
        f'<a href="#file-{index}">{escape_html(result.path)}</a>: {rate:.1%}, over {100 * limit:.4g}%'
        for rate, index, result in sorted(rows, key=lambda row: -row[0])
        if (limit := run.get_max_rate(result)) is not None and rate > limit
    ]
    return _render_notice("rates", f"{format_count(len(items), 'file')} over the maximum rate", items)


def _render_notice(name: str, heading: str, items: Sequence[str]) -> str:
    attributes = f'class="notice {name}"{" open" if len(items) <= _MAX_EXPANDED_ITEMS else ""}'
    return f"<details {attributes}><summary>{heading}</summary>{_render_list(items)}</details>" if items else ""


def _escape_messages(messages: Sequence[str]) -> list[str]:
    return list(map(escape_html, messages))


def _render_list(items: Sequence[str]) -> str:
    return f"<ul>{''.join(f'<li>{item}' for item in items)}</ul>"
