"""Converts the paths of a command line to jobs."""

import stat
import sys
from collections.abc import Iterable
from pathlib import Path

from svw.runner.job import Job
from svw.workspace.discovery import Discovery
from svw.workspace.files import MAX_DOCUMENT_BYTES, decode_source, read_bounded, read_source
from svw.workspace.workspace import Workspace
from svwcore.errors import InputError, SvwError

STANDARD_INPUT = "-"


class Selection:
    """With `as_walked`, a file in `paths` is selected only if a walk of the working directory would discover it."""

    def __init__(
        self, workspace: Workspace, paths: Iterable[str], stdin_name: str | None = None, as_walked: bool = False
    ) -> None:
        self.paths = list(dict.fromkeys(paths))
        self.errors: list[Exception] = []
        self.warnings: list[str] = []
        self.roots: list[Path] = []  # The absolute paths of the directories that were walked.
        self.stdin_content: bytes | None = None  # Set even if the input is excluded or invalid.
        self._workspace = workspace
        self._discovery = Discovery(workspace, self.warnings.append)
        self._as_walked = as_walked
        self._jobs: dict[tuple[Path, str], Job] = {}  # By absolute directory and name, so each file is checked once.
        for path in self.paths:
            try:
                if path == STANDARD_INPUT:
                    self._add_standard_input(stdin_name)
                else:
                    self._add_path(path)
            except (SvwError, OSError) as error:
                self.errors.append(error)
        self.jobs = sorted(self._jobs.values(), key=lambda job: job.name)
        if sys.getfilesystemencoding() != "utf-8" and not all(job.name.isascii() for job in self.jobs):
            message = "the locale is not UTF-8, so settings and baselines cannot match non-ASCII file names"
            self.warnings.append(f"{message}; set PYTHONUTF8=1")

    def _add_path(self, argument: str) -> None:
        if not argument:
            raise InputError("a path is empty")  # Such as an unset shell variable, which must not mean ".".
        path = Path(argument)
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            self._add_directory(path)
        elif not self._should_check_file(path):
            return
        elif stat.S_ISREG(status.st_mode):
            self._add_job(path, self._workspace.require_format(path), status.st_size)
        else:
            format = self._workspace.get_format(path) or "markdown"
            text = read_source(path, self._workspace.get_settings(path).encoding, format)
            self._add_job(path, format, len(text), text)

    def _add_directory(self, root: Path) -> None:
        self.roots.append(self._workspace.resolve_directory(root).path)
        error_count = len(self.errors)
        files = list(self._discovery.walk_tree(root, self.errors.append))
        for name, path, directory, format, size in files:
            settings = self._workspace.get_located_settings(directory, path)
            self._jobs.setdefault((directory.path, name.rpartition("/")[2]), Job(name, path, settings, format, size))
        if not files and len(self.errors) == error_count:
            hint = 'name a file, or see "include" and "exclude" in the settings'
            self.warnings.append(f"no documents found in {root.as_posix()}; {hint}")

    def _add_standard_input(self, name: str | None) -> None:
        if sys.stdin is None:
            raise InputError("standard input is closed")
        path = Path(name or STANDARD_INPUT)
        self.stdin_content = read_bounded(sys.stdin.buffer, path.as_posix(), MAX_DOCUMENT_BYTES)
        encoding, format = self._workspace.get_settings(path).encoding, self._workspace.get_format(path)
        text = decode_source(self.stdin_content, path.as_posix(), encoding, format)
        if self._should_check_file(path):
            self._add_job(path, self._workspace.require_format(path) if name else "markdown", len(text), text)

    def _should_check_file(self, path: Path) -> bool:
        if self._as_walked:
            return self._discovery.is_discoverable(path, root_path=Path())
        settings = self._workspace.get_settings(path)
        if settings.off:
            self.warnings.append(f"{path.as_posix()} is not checked: {settings.file} excludes it")
        return not settings.off

    def _add_job(self, path: Path, format: str, size: int, text: str | None = None) -> None:
        directory, absolute_path = self._workspace.locate_file(path)
        key = directory.path, absolute_path.name
        if text is not None or key not in self._jobs:
            settings = self._workspace.get_located_settings(directory, absolute_path)
            self._jobs[key] = Job(path.as_posix(), absolute_path, settings, format, size, text)
