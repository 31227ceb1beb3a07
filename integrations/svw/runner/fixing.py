"""`--fix`: apply the fixes of the reported findings to a file or to standard input."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from svw.checking.findings import FileResult
from svw.runner.filtering import FindingFilter, format_relative_path
from svw.runner.job import CompletedJob, Job
from svw.workspace.files import MAX_DOCUMENT_BYTES, decode_source, encode_source, read_project_file
from svw.workspace.workspace import Workspace
from svwcore.atomic import write_atomically
from svwcore.errors import InputError
lazy from svw.runner.patches import build_patch


class FileFix(NamedTuple):
    """The outcome of fixing one document."""

    fixed_count: int  # The findings that are no longer reported.
    improved_count: int  # Those that were edited and are still reported.
    result: FileResult  # Of the fixed text.
    output: bytes  # In a dry run, the patch. Otherwise the new content if it is of standard input, or empty.


class Fixer:
    """With `stdin_content`, the only job is standard input, and no file is written.

    A `patch_directory` makes it a dry run, whose patches have paths relative to that directory.
    """

    def __init__(
        self, workspace: Workspace, unsafe: bool, patch_directory: Path | None, stdin_content: bytes | None
    ) -> None:
        self.file_fixes: dict[Path, FileFix] = {}  # By resolved path, since a run can also name a link to a file.
        self.patch_directory = patch_directory
        self._workspace = workspace
        self._unsafe = unsafe
        self._stdin_content = stdin_content

    def fix_job(self, job: Job, result: FileResult, finding_filter: FindingFilter) -> CompletedJob:
        """Fix the filtered `result` of `job.text`. Return the job and result as they are after writing, if any."""
        edited_count = sum(finding.get_fix(self._unsafe) is not None for finding in result.findings)
        if not edited_count:
            return job, result
        new_text, new_result = self._workspace.get_checker(job.settings).fix_document(
            job.read_source(),
            job.format,
            result,
            self._unsafe,
            lambda text, result: finding_filter.filter_result(job._replace(text=text), result),
        )
        if (path := job.path.resolve()) not in self.file_fixes:
            output = self._write_text(job, path, new_text)
            fixed_count = max(len(result.findings) - len(new_result.findings), 0)
            self.file_fixes[path] = FileFix(fixed_count, max(edited_count - fixed_count, 0), new_result, output)
        return (job, result) if self.patch_directory else (job._replace(text=new_text), new_result)

    def _write_text(self, job: Job, path: Path, new_text: str) -> bytes:
        """Return `FileFix.output`. The file is read again just before it is replaced, to detect a concurrent edit."""
        content = self._stdin_content or read_project_file(path, MAX_DOCUMENT_BYTES)
        if decode_source(content, job.name, job.settings.encoding, job.format) != job.text:
            raise InputError(f"{job.name}: not fixed: the file changed during the run; run the command again")
        new_content = encode_source(new_text, content, job.name, job.settings.encoding, job.format)
        if self.patch_directory:
            return build_patch(format_relative_path(path, self.patch_directory), content, new_content)
        if self._stdin_content:
            return new_content
        if path.stat().st_nlink > 1:
            raise InputError(f"{job.name}: not fixed: replacing it would separate it from its other hard links")
        write_atomically(job.name, new_content)
        return b""


def find_patch_directory(jobs: Iterable[Job]) -> Path:
    """Return the nearest directory at or above the working one that contains the files of all `jobs`.

    Neither `git apply` nor `patch` accepts `..` in a path.
    """
    directory = Path.cwd().resolve()
    paths = (job.path.resolve() for job in jobs)
    return Path(os.path.commonpath([directory, *(path.parent for path in paths if path.drive == directory.drive)]))
