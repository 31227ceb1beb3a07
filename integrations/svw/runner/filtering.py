"""Omit the findings that a baseline accepts, and those in sentences that `--diff` finds unchanged."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from svw.checking.checker import Checker
from svw.checking.findings import FileResult, Sentence
from svw.runner.job import CompletedJob, Job
from svw.workspace.error_cache import cache_with_errors
from svw.workspace.files import decode_source
from svw.workspace.workspace import Workspace
from svwcore.errors import InputError
lazy from svw.runner.baseline import Baseline
lazy from svw.runner.changes import find_changed_spans

MAX_STALE_WARNINGS = 10


class FindingFilter:
    """`completed_jobs` are the unfiltered results of the entire run, from which baselines detect renamed files."""

    def __init__(self, workspace: Workspace, completed_jobs: Sequence[CompletedJob]) -> None:
        self._workspace = workspace
        self._results_by_baseline = group_by_baseline(completed_jobs)
        self._get_baseline = cache_with_errors(self._load_baseline)

    def filter_result(self, job: Job, result: FileResult) -> FileResult:
        baseline = self._get_baseline(job.settings.baseline) if job.settings.baseline else None
        if not job.base_content:
            return baseline.apply_entries(job.path, result) if baseline else result
        checker = self._workspace.get_checker(job.settings)
        sentences = checker.sentences(job.read_source(), job.format)
        changed_spans = find_changed_spans(_score_base_sentences(job, checker), sentences)
        unchanged_spans = {sentence.span for sentence in sentences} - changed_spans
        if baseline:
            result = baseline.apply_entries(job.path, result, changed_spans)
        return result._replace(
            findings=[finding for finding in result.findings if finding.span not in unchanged_spans],
            baselined=[finding for finding in result.baselined if finding.span not in unchanged_spans],
            sentence_count=len(changed_spans),
        )

    def iter_warnings(self, filtered_jobs: Sequence[CompletedJob], roots: Sequence[Path]) -> Iterator[str]:
        for path, results in group_by_baseline(filtered_jobs).items():
            yield from _iter_baseline_warnings(self._get_baseline(path), [*results.values()], roots)

    def _load_baseline(self, path: Path) -> Baseline:
        baseline = Baseline.load(path)
        baseline.follow_renames(self._results_by_baseline[path])
        return baseline


def _score_base_sentences(job: Job, checker: Checker) -> list[Sentence]:
    try:
        source = decode_source(job.base_content or b"", job.name, job.settings.encoding, job.format)
        return checker.sentences(source, job.format)
    except InputError:
        return []  # The old version is unreadable, so every sentence is new.


def group_by_baseline(completed_jobs: Sequence[CompletedJob]) -> dict[Path, dict[Path, FileResult]]:
    """Return the results by baseline path, then by document path."""
    groups: dict[Path, dict[Path, FileResult]] = {}
    for job, result in completed_jobs:
        if job.settings.baseline:
            groups.setdefault(job.settings.baseline, {})[job.path] = result
    return groups


def _iter_baseline_warnings(baseline: Baseline, results: Sequence[FileResult], roots: Sequence[Path]) -> Iterator[str]:
    working_directory = Path.cwd()
    name = format_relative_path(baseline.path, working_directory)
    hint = "to update it, run svw check again with --prune-baseline"
    new_versions = {result.model_version for result in results} - baseline.model_versions
    if new_versions and baseline.model_versions:
        stored_versions = " and ".join(sorted(baseline.model_versions))
        yield f"{name} was written with model {stored_versions}, not {' and '.join(sorted(new_versions))}; {hint}"
        return  # A different model makes many entries stale, so listing them is not informative.
    stale = [f'{result.path}: "{sentence}"' for result in results for sentence in result.stale_sentences]
    for path in baseline.find_deleted_files(roots):
        stale.append(f"{format_relative_path(path, working_directory)}: the file no longer exists")
    yield from (f"stale baseline entry: {entry}" for entry in stale[:MAX_STALE_WARNINGS])
    if stale:
        yield f"{name} has {len(stale)} stale {'entry' if len(stale) == 1 else 'entries'}; {hint}"


def format_relative_path(path: Path, base: Path) -> str:
    return (path.relative_to(base) if path.is_relative_to(base) else path).as_posix()
