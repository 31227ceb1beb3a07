"""The result of a run, which is the input of every report."""

from collections.abc import Iterable, Sequence

from svw.checking.findings import FileResult, Sentence
from svw.output.terminal import describe_error
from svw.runner.job import CompletedJob
from svw.runner.selection import Selection
from svw.workspace.settings import Settings
from svw.workspace.workspace import Workspace
from svwcore.errors import SvwError


class RunResult:
    is_after_fixes = False

    def __init__(
        self,
        workspace: Workspace,
        selection: Selection,
        completed_jobs: Sequence[CompletedJob],
        errors: Iterable[Exception],
        warnings: list[str],
        worker_count: int | None = None,
    ) -> None:
        self.worker_count = worker_count  # From --workers.
        self._workspace = workspace
        self.paths = selection.paths
        self.selected_jobs = selection.jobs  # Includes those that failed, and those that --diff skipped.
        self._jobs = {result.path: job for job, result in completed_jobs}
        self.file_results = [result for _, result in completed_jobs]
        self.errors = list(dict.fromkeys(map(describe_error, errors)))  # One invalid file can fail many jobs.
        self.warnings = warnings
        self.findings = [finding for result in self.file_results for finding in result.findings]
        self.sentence_count = sum(result.sentence_count for result in self.file_results)
        self.baselined_count = sum(len(result.baselined) for result in self.file_results)
        self.model_versions = sorted({result.model_version for result in self.file_results})

    @property
    def failed(self) -> bool:
        """Whether the error rate of any file without `exit-zero` exceeds its `max-rate`, which defaults to 0."""
        enforced = (result for result in self.file_results if not self._jobs[result.path].settings.exit_zero)
        return any(self.compute_error_rate(result) > (self.get_max_rate(result) or 0) for result in enforced)

    def compute_error_rate(self, result: FileResult) -> float:
        """Return the fraction of the sentences that are findings, not counting warnings."""
        return sum(finding.severity == "error" for finding in result.findings) / max(result.sentence_count, 1)

    def get_max_rate(self, result: FileResult) -> float | None:
        return self._jobs[result.path].settings.max_rate

    def get_threshold(self, settings: Settings) -> float | None:
        """Return None if `settings` give no valid checker, which `errors` then reports."""
        try:
            return self._workspace.get_checker(settings).threshold
        except SvwError, OSError:
            return None

    def sort_by_finding_rate(self) -> list[FileResult]:
        return sorted(self.file_results, key=lambda result: (-result.finding_rate, -len(result.findings), result.path))

    def read_source(self, result: FileResult) -> str:
        """Read the file again, so that a run never stores all of its documents in memory."""
        return self._jobs[result.path].read_source()

    def read_sentences(self, result: FileResult) -> list[Sentence]:
        """Return every sentence of the file. The explain stage is skipped, so a "flagged" status is provisional."""
        job = self._jobs[result.path]
        checker = self._workspace.get_checker(job.settings)
        (document,) = checker.classify_documents([("", checker.read_document(job.read_source(), job.format))])
        return document.build_sentences()

    def get_repository_path(self, result: FileResult) -> str:
        """Return the path relative to the repository root, as code hosts expect, or else to the working directory."""
        directory, path = self._workspace.locate_file(self._jobs[result.path].path)
        root = directory.repository or self._workspace.resolve_directory(".")
        return path.relative_to(root.path).as_posix() if root in directory.ancestors else result.path
