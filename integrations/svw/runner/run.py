"""A run: check the selected documents, filter their findings, and fix them or update a baseline."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from svw.runner.filtering import FindingFilter, format_relative_path, group_by_baseline
from svw.runner.job import CompletedJob, Job, JobError, run_jobs
from svw.runner.result import RunResult
from svw.runner.selection import Selection
from svw.workspace.workspace import Workspace
from svwcore.errors import InputError, SvwError
lazy from svw.runner.baseline import Baseline
lazy from svw.runner.fixing import Fixer
lazy from svw.runner.history import read_base_versions
lazy from svw.runner.usage import iter_unused_warnings


class Run:
    def __init__(
        self, workspace: Workspace, selection: Selection, worker_count: int | None, report_unused: bool
    ) -> None:
        self._workspace = workspace
        self._selection = selection
        self._worker_count = worker_count
        self._report_unused = report_unused
        self._errors = list(selection.errors)

    def check_documents(self) -> RunResult:
        return self._create_filtered_result(self._run_jobs(self._select_changed_jobs()))

    def fix_documents(self, fixer: Fixer) -> RunResult:
        """Fix the findings that `check_documents` would report, and report those that remain."""
        jobs = [job._replace(retains_text=True) for job in self._select_changed_jobs()]
        result = self._create_filtered_result(self._run_jobs(jobs), fixer)
        result.is_after_fixes = True
        return result

    def prune_baselines(self) -> tuple[RunResult, dict[str, int]]:
        """Remove stale entries, then report as `check_documents` does. Also return the count removed by file name."""
        completed_jobs = self._run_jobs(self._selection.jobs)
        results_by_baseline = group_by_baseline(completed_jobs)
        for path in self._iter_root_baselines():  # A directory whose documents were all deleted has no job.
            results_by_baseline.setdefault(path, {})
        if not results_by_baseline and not self._errors:
            raise InputError('--prune-baseline needs a baseline; name it with --baseline or the "baseline" setting')
        removed_counts = {}
        for path, results in results_by_baseline.items():
            try:
                with Baseline.update(path) as baseline:
                    removed_count = baseline.remove_stale_entries(results, self._selection.roots)
                removed_counts[format_relative_path(path, Path.cwd())] = removed_count
            except (SvwError, OSError) as error:
                self._errors.append(error)
        changed_jobs = {job.path: job for job in self._select_changed_jobs()}
        completed_jobs = [
            (changed_jobs[job.path], result) for job, result in completed_jobs if job.path in changed_jobs
        ]
        return self._create_filtered_result(completed_jobs), removed_counts

    def write_baseline(self, path: Path) -> RunResult:
        """Accept every finding. Entries of files outside the selection are preserved."""
        Baseline.load_or_create(path)  # Raises for any other kind of file before the documents are checked.
        completed_jobs = self._run_jobs(self._selection.jobs)
        if completed_jobs or not self._errors:
            with Baseline.update(path, create=True) as baseline:
                baseline.accept_findings({job.path: result for job, result in completed_jobs}, self._selection.roots)
        return self._create_result(completed_jobs)

    def _iter_root_baselines(self) -> Iterator[Path]:
        for root in self._selection.roots:
            try:
                if path := self._workspace.get_directory_settings(root).baseline:
                    yield path
            except (SvwError, OSError) as error:
                self._errors.append(error)

    def _select_changed_jobs(self) -> list[Job]:
        """Drop the jobs that have a `diff` setting and are unchanged, and give the others their base version."""
        paths_by_comparison: dict[tuple[Path, str], list[Path]] = {}
        for job in self._selection.jobs:
            if job.settings.diff and job.text is None:  # As in editors, unsaved text has no diff.
                if (repository := self._workspace.locate_file(job.path)[0].repository) is None:
                    raise InputError(f"--diff needs a git repository, and {job.name} is not in one")
                paths_by_comparison.setdefault((repository.path, job.settings.diff), []).append(job.path)
        if not paths_by_comparison:
            return self._selection.jobs
        versions: dict[Path, bytes] = {}
        for (repository_path, reference), paths in paths_by_comparison.items():
            versions |= read_base_versions(repository_path, reference, paths)
        unchanged_paths = set().union(*paths_by_comparison.values()) - versions.keys()
        jobs = (job for job in self._selection.jobs if job.path not in unchanged_paths)
        return [job._replace(base_content=versions.get(job.path)) for job in jobs]

    def _run_jobs(self, jobs: Sequence[Job]) -> list[CompletedJob]:
        """Return the jobs that succeed, and record the errors."""
        outcomes = run_jobs(jobs, self._workspace, self._worker_count)
        self._errors += (outcome for outcome in outcomes if isinstance(outcome, JobError))
        return [outcome for outcome in outcomes if not isinstance(outcome, JobError)]

    def _create_filtered_result(self, completed_jobs: Sequence[CompletedJob], fixer: Fixer | None = None) -> RunResult:
        finding_filter = FindingFilter(self._workspace, completed_jobs)
        filtered_jobs = []
        for job, result in completed_jobs:
            try:
                filtered_jobs.append((job, finding_filter.filter_result(job, result)))
                if fixer:  # If this fails, the unfixed findings are reported.
                    filtered_jobs[-1] = fixer.fix_job(*filtered_jobs[-1], finding_filter)
            except (SvwError, OSError) as error:
                self._errors.append(error)
        return self._create_result(filtered_jobs, finding_filter.iter_warnings(filtered_jobs, self._selection.roots))

    def _create_result(
        self, completed_jobs: Sequence[CompletedJob], baseline_warnings: Iterable[str] = ()
    ) -> RunResult:
        warnings = [*self._selection.warnings]
        warnings += (job.format_warning(warning) for job, result in completed_jobs for warning in result.warnings)
        warnings += baseline_warnings
        if self._report_unused:  # Includes the documents that --diff skips, since they may use an allowed phrase.
            jobs = {job.path: job for job in self._selection.jobs} | {job.path: job for job, _ in completed_jobs}
            warnings += iter_unused_warnings(jobs.values(), self._workspace)
        return RunResult(self._workspace, self._selection, completed_jobs, self._errors, warnings, self._worker_count)
