"""`svw check`: report the spoken-style sentences of documents."""

import argparse
import os
import sys
from collections.abc import Collection
from contextlib import redirect_stdout
from pathlib import Path

from svw import reports
from svw.arguments import StorePaths, format_unknown_name_error, parse_encoding, parse_fraction, parse_positive_int
from svw.exit_codes import EXIT_ERROR, EXIT_FINDINGS
from svw.output.formatting import format_count, format_path
from svw.output.terminal import print_error, print_warning
from svw.reports.summary import format_statistics, format_summary, format_totals
from svw.runner.result import RunResult
from svw.runner.run import Run
from svw.runner.selection import STANDARD_INPUT, Selection
from svw.workspace.settings import Settings
from svw.workspace.workspace import Workspace
from svwcore.errors import InputError, SvwError
from svwcore.text.escaping import escape_terminal
lazy from svw.runner.fixing import FileFix, Fixer, find_patch_directory

EPILOG = """\
Settings come from the nearest svw.toml, or [tool.svw] of pyproject.toml, above each file.
The exit code is 0 for no findings or only warnings, 1 for findings and 2 for an error.

examples:
  svw check docs README.md
  svw check --fix --unsafe-fixes --dry-run
  svw check --diff origin/main --format github
  svw check --write-baseline svw-baseline.json
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = EPILOG
    parser.add_argument(
        "paths",
        nargs="*",
        action=StorePaths,
        metavar="PATH",
        help="files or directories; - for standard input (default: .)",
    )

    add_argument = parser.add_argument_group("what is flagged").add_argument
    add_argument("--model", help="docs (the default), speech, or a model file")
    add_argument(
        "--threshold",
        type=parse_fraction,
        metavar="P",
        help="the minimum probability to flag (default: the model's)",
    )
    add_argument("--label", help="the class to flag (default: spoken)")
    add_argument("--allow", action="append", metavar="PHRASE", help="a phrase to exclude from scoring; repeatable")
    add_argument("--quotes", action="store_const", const=True, help="check block quotes and quoted speech too")

    add_argument = parser.add_argument_group("fixing").add_argument
    add_argument("--fix", action="store_true", help="apply the safe fixes in place, then report what is left")
    add_argument("--unsafe-fixes", action="store_true", help="with --fix, also apply the fixes that need a review")
    add_argument("--dry-run", action="store_true", help="print the fixes as a unified diff, and write nothing")

    add_argument = parser.add_argument_group("only what is new").add_argument
    add_argument("--diff", metavar="REF", help="only sentences that are new or changed since the merge base with REF")
    add_argument("--baseline", metavar="FILE", help="omit the findings that FILE accepts")
    add_argument(
        "--no-baseline", action="store_false", dest="baseline", default=None, help="override the baseline setting"
    )
    add_argument("--write-baseline", type=Path, metavar="FILE", help="accept the current findings in FILE")
    add_argument("--prune-baseline", action="store_true", help="remove the baseline's stale entries, and add none")

    add_argument = parser.add_argument_group("input").add_argument
    add_argument("--stdin-filename", metavar="PATH", help="the path to assume for standard input")
    add_argument("--encoding", type=parse_encoding, help="the documents' encoding (default: utf-8)")
    add_argument("--as-walked", action="store_true", help="skip the named files that `svw check .` would skip")
    add_argument(
        "--workers",
        type=parse_positive_int,
        metavar="N",
        help="processes to use (default: more than one for a large tree)",
    )

    add_argument = parser.add_argument_group("output").add_argument
    add_argument(
        "--format", choices=reports.FORMATS, metavar="FORMAT", help=f"{', '.join(reports.FORMATS)} (default: text)"
    )
    add_argument("--stats", action="store_const", const=True, help="count the findings by file, rule and phrase")
    add_argument(
        "--report-unused", action="store_true", help="warn of directives and allow entries that have no effect"
    )
    add_argument(
        "--max-rate",
        type=parse_fraction,
        metavar="RATE",
        help="fail only if a file's finding rate exceeds this, such as 2%%",
    )
    add_argument("--exit-zero", action="store_const", const=True, help="exit with 0 even if there are findings")


def run(arguments: argparse.Namespace) -> int:
    paths = arguments.paths or ["."]
    arguments.fix |= arguments.dry_run
    _validate_arguments(arguments, paths)
    _validate_fix_arguments(arguments, paths)
    workspace = Workspace({name: value for name, value in vars(arguments).items() if name in Settings._fields})
    first_path = (arguments.stdin_filename or ".") if paths[0] == STANDARD_INPUT else paths[0]
    settings = _get_run_settings(workspace, "." if arguments.as_walked else first_path)
    selection = Selection(workspace, paths, arguments.stdin_filename, arguments.as_walked)
    try:
        return _run_selection(arguments, workspace, selection, settings)
    except SvwError as error:
        writes_document = arguments.fix and (arguments.dry_run or selection.stdin_content is not None)
        if settings.format == "html" and not (writes_document or arguments.write_baseline):
            # The reader of a published report does not see standard error.
            result = RunResult(workspace, selection, [], [*selection.errors, error], selection.warnings)
            sys.stdout.write(reports.render_report(settings.format, result))
        raise


def _run_selection(
    arguments: argparse.Namespace, workspace: Workspace, selection: Selection, settings: Settings
) -> int:
    _validate_unsaved_text(arguments, selection)
    check_run = Run(workspace, selection, arguments.workers, arguments.report_unused)
    if arguments.fix:
        patch_directory = find_patch_directory(selection.jobs) if arguments.dry_run else None
        fixer = Fixer(workspace, arguments.unsafe_fixes, patch_directory, selection.stdin_content)
        return _run_fixer(check_run, fixer, settings, arguments, selection.stdin_content)
    if arguments.write_baseline:
        result = check_run.write_baseline(arguments.write_baseline)
        _print_warnings_and_errors(result)
        if result.file_results or not result.errors:
            target = format_path(os.fspath(arguments.write_baseline))
            print(f"{format_totals(result)}: {format_count(len(result.findings), 'finding')} written to {target}.")
        return EXIT_ERROR if result.errors else 0
    result, removed_counts = (
        check_run.prune_baselines() if arguments.prune_baseline else (check_run.check_documents(), {})
    )
    _print_report(result, settings)
    for name, count in removed_counts.items():
        message = f"Removed {format_count(count, 'stale finding')} from {format_path(name)}."
        print(message, file=sys.stdout if settings.format == "text" else sys.stderr)
    return _get_exit_code(result)


def _run_fixer(
    check_run: Run, fixer: Fixer, settings: Settings, arguments: argparse.Namespace, stdin_content: bytes | None
) -> int:
    result = check_run.fix_documents(fixer)
    file_fixes = fixer.file_fixes.values()
    output = b"".join(file_fix.output for file_fix in file_fixes)
    if arguments.dry_run:
        _write_output(output)
        _print_warnings_and_errors(result)
    elif stdin_content is not None:
        _write_output(output if file_fixes else stdin_content)  # An editor replaces its buffer with the output.
        with redirect_stdout(sys.stderr):
            _print_report(result, settings)
    else:
        _print_report(result, settings)
    summary = _format_fix_summary(file_fixes, "Would fix" if arguments.dry_run else "Fixed")
    results = {item.path: item for item in (*result.file_results, *(file_fix.result for file_fix in file_fixes))}
    unsafe_count = sum(finding.fix is not None for item in results.values() for finding in item.findings)
    has_text_report = settings.format == "text" and not arguments.dry_run  # It ends with the same count.
    if unsafe_count and not (arguments.unsafe_fixes or result.errors or has_text_report):
        summary += f"; --unsafe-fixes would edit {unsafe_count:,} more"
    if output and fixer.patch_directory and fixer.patch_directory != Path.cwd().resolve():
        summary += f"; apply the diff in the directory {format_path(os.fspath(fixer.patch_directory))}"
    print(f"{summary}.", file=sys.stdout if has_text_report and stdin_content is None else sys.stderr)
    return _get_exit_code(result)


def _format_fix_summary(file_fixes: Collection[FileFix], verb: str) -> str:
    summary = f"{verb} {format_count(sum(file_fix.fixed_count for file_fix in file_fixes), 'finding')}"
    if improved_count := sum(file_fix.improved_count for file_fix in file_fixes):
        summary += f", and {improved_count:,} in part,"
    return f"{summary} in {format_count(len(file_fixes), 'file')}" if file_fixes else summary


def _write_output(content: bytes) -> None:
    """Write a document or a patch. Its bytes must be exact, so they are escaped only for a terminal."""
    if sys.stdout.isatty():
        sys.stdout.write(escape_terminal(content.decode("utf-8", "replace").replace("\r\n", "\n").expandtabs()))
    else:
        sys.stdout.buffer.write(content)
    sys.stdout.flush()


def _get_exit_code(result: RunResult) -> int:
    if result.errors:
        return EXIT_ERROR
    return EXIT_FINDINGS if result.failed else 0


def _validate_arguments(arguments: argparse.Namespace, paths: list[str]) -> None:
    if arguments.stdin_filename and STANDARD_INPUT not in paths:
        raise InputError("--stdin-filename needs - among the paths")
    if arguments.write_baseline == Path("-"):
        raise InputError("--write-baseline needs a file name, not -: a baseline's paths are relative to its directory")
    if arguments.write_baseline and arguments.diff:
        raise InputError("--write-baseline accepts entire files, so it cannot be used with --diff")
    if arguments.write_baseline and arguments.prune_baseline:
        raise InputError("--prune-baseline adds no entries, so it cannot be used with --write-baseline")


def _validate_fix_arguments(arguments: argparse.Namespace, paths: list[str]) -> None:
    if arguments.unsafe_fixes and not arguments.fix:
        raise InputError("--unsafe-fixes needs --fix or --dry-run")
    if arguments.fix and (arguments.write_baseline or arguments.prune_baseline):
        raise InputError("--fix and --dry-run cannot be used with --write-baseline or --prune-baseline; fix first")
    if arguments.fix and STANDARD_INPUT in paths and len(paths) > 1:
        raise InputError("--fix and --dry-run take either - or files, not both")
    if arguments.dry_run and (arguments.format or arguments.stats):
        raise InputError("--dry-run prints a diff, so it cannot be used with --format or --stats")


def _validate_unsaved_text(arguments: argparse.Namespace, selection: Selection) -> None:
    if arguments.fix and selection.stdin_content is None and any(job.text is not None for job in selection.jobs):
        raise InputError("--fix and --dry-run cannot take a pipe as a path; pass - and redirect standard input")
    if (arguments.diff or arguments.prune_baseline) and any(job.text is not None for job in selection.jobs):
        flag = "--diff" if arguments.diff else "--prune-baseline"
        raise InputError(f"{flag} compares saved files, so it cannot check standard input or a pipe")


def _get_run_settings(workspace: Workspace, first_path: str) -> Settings:
    try:
        path = Path(first_path)
        settings = workspace.get_directory_settings(path if path.is_dir() else path.parent)
    except SvwError, OSError:
        settings = workspace.default_settings  # The selection reports the error, and continues with the other paths.
    if settings.format not in reports.FORMATS:
        message = format_unknown_name_error("report format", settings.format, reports.FORMATS)
        raise InputError(f"{settings.file}: {message}")
    return settings


def _print_report(result: RunResult, settings: Settings) -> None:
    if not (settings.stats and settings.format == "text"):
        sys.stdout.write(reports.render_report(settings.format, result))
    sys.stdout.flush()  # Preserves the order if stdout and stderr are redirected to one file.
    _print_warnings_and_errors(result)
    if settings.format != "json":  # The JSON report includes the totals.
        stream = sys.stdout if settings.format in ("text", "github") else sys.stderr
        stream.write((format_statistics(result) if settings.stats else "") + format_summary(result))


def _print_warnings_and_errors(result: RunResult) -> None:
    for warning in result.warnings:
        print_warning(warning.replace("\n", "\ufffd"))
    for error in result.errors:
        print_error(error.replace("\n", "\ufffd"))
