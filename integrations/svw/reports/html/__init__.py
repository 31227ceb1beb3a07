"""One self-contained page: the outcome of a run, where its findings concentrate, and each finding with its fix.

The markup holds every finding, so the page reads and prints without its scripts, which only narrow and expand it.
"""

from pathlib import Path

from svw.output.html import render_page
from svw.reports.html.diagrams import DiagramStore
from svw.reports.html.files import render_clean_files, render_file
from svw.reports.html.overview import format_headline, render_overview
from svw.reports.html.rankings import render_filters, render_rankings
from svw.runner.result import RunResult

_STATIC_DIRECTORY = Path(__file__).parent.with_name("static")
_SCRIPT_PATHS = [_STATIC_DIRECTORY / name for name in ("filters.js", "findings.js")]


def render_report(run: RunResult) -> str:
    results = [result for result in run.file_results if result.findings]
    results.sort(key=lambda result: (-len(result.findings), -result.finding_rate, result.path))
    diagrams = DiagramStore()
    sections = [render_overview(run, results)]
    if results:
        sections += render_rankings(results), render_filters(run)
        sections += (render_file(run, result, index, diagrams) for index, result in enumerate(results))
    sections.append(render_clean_files(run))
    body = "\n".join(["<main>", *sections, "</main>", *diagrams.render_chunks(run.worker_count)])
    title = f"svw report: {format_headline(run)}"
    return render_page(title, body, _STATIC_DIRECTORY / "report.css", _SCRIPT_PATHS if results else ())
