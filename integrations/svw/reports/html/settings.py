"""What a run checked, and how. A setting that differs between files is listed with each of its values."""

import os
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path

from svw.arguments import DEFAULT_LABEL
from svw.output.formatting import format_count
from svw.runner.result import RunResult
from svw.runner.selection import STANDARD_INPUT
from svw.workspace.settings import Settings
from svwcore.text.escaping import escape_html

_MAX_LISTED_ITEMS = 8


def render_settings(run: RunResult) -> str:
    file_counts: dict[str, Counter[str]] = defaultdict(Counter)
    for settings, file_count in Counter(job.settings for job in run.selected_jobs).items():
        for name, value in _describe_settings(run, settings):
            file_counts[name][value] += file_count
    paths = ["standard input" if path == STANDARD_INPUT else path for path in run.paths]
    rows = {"Paths": _format_items(paths)} if paths else {}
    for name, counts in file_counts.items():
        rows[name] = "; ".join(
            value if count == len(run.selected_jobs) else f"{value} ({format_count(count, 'file')})"
            for value, count in counts.most_common()
        )
    if run.model_versions:
        rows["Model"] += f", version {' and '.join(run.model_versions)}"
    if run.is_after_fixes:
        rows["Fixes"] = "applied before this report"
    items = "".join(f"<div><dt>{name}<dd>{escape_html(value)}</div>" for name, value in rows.items())
    return f'<dl class="settings">{items}</dl>\n'


def _describe_settings(run: RunResult, settings: Settings) -> Iterator[tuple[str, str]]:
    if settings.diff:
        yield "Scope", f"sentences changed since {settings.diff}"
    yield "Model", Path(settings.model).name
    if (threshold := run.get_threshold(settings)) is not None:
        yield "Threshold", f"{100 * threshold:.4g}% {settings.label or DEFAULT_LABEL}"
    if settings.max_rate is not None:
        yield "Maximum rate", f"{100 * settings.max_rate:.4g}% of a file's sentences"
    if settings.baseline:
        yield "Baseline", _format_path(settings.baseline)
    lists = {
        "Allowed": [f"“{phrase}”" for phrase in settings.allow],
        "Denied": [f"“{phrase}”" for phrase in settings.deny],
        "Always reported": settings.always,
        "Rules off": [rule for rule, level in settings.rules.items() if level == "off"],
        "Warnings only": [rule for rule, level in settings.rules.items() if level == "warning"],
        "Front matter": settings.front_matter,
    }
    yield from ((name, _format_items(items)) for name, items in lists.items() if items)
    if settings.quotes:
        yield "Quotations", "checked"
    if settings.exit_zero:
        yield "Exit code", "0 even with findings"
    if settings.file:
        yield "Settings", _format_path(settings.file)


def _format_items(items: Collection[str]) -> str:
    listed = ", ".join(list(items)[:_MAX_LISTED_ITEMS])
    return listed if len(items) <= _MAX_LISTED_ITEMS else f"{listed} and {len(items) - _MAX_LISTED_ITEMS:,} more"


def _format_path(path: Path) -> str:
    """Omit the directories outside the project, since a report is shared."""
    absolute_path, directory = Path(os.path.normpath(path.absolute())), Path.cwd()
    return absolute_path.relative_to(directory).as_posix() if absolute_path.is_relative_to(directory) else path.name
