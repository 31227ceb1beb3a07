"""The output formats of `svw check`. Each is a module with `render_report(run) -> str`, imported on first use."""

from importlib import import_module

lazy from svw.runner.result import RunResult

FORMATS = ("text", "concise", "json", "github", "sarif", "gitlab", "rdjson", "html")


def render_report(format: str, run: RunResult) -> str:
    report: str = import_module(f"svw.reports.{format}").render_report(run)
    return report
