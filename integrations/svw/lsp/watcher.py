"""Detects changes to settings, baseline and model files.

Neovim and Helix watch no files for a server, and no editor watches those above its workspace, so the server polls.
"""

from collections.abc import Iterable
from pathlib import Path

from svw.workspace.settings import SETTINGS_FILES

_WATCHED_NAMES = (*SETTINGS_FILES, "conf.py")  # Sphinx's conf.py sets the format of .txt files.


class Watcher:
    """Stores the signatures of files, including missing ones. Each must be added before it is read."""

    def __init__(self) -> None:
        self._signatures: dict[Path, object] = {}
        self._directories: set[Path] = set()

    def add_files(self, paths: Iterable[Path]) -> None:
        self._signatures.update({path: _read_signature(path) for path in paths if path not in self._signatures})

    def add_directory(self, directory: Path) -> None:
        """Watch every path from which a document in `directory` could inherit settings."""
        if directory not in self._directories:
            self._directories.add(directory)
            real_path = directory.resolve()
            self.add_files(ancestor / name for ancestor in (real_path, *real_path.parents) for name in _WATCHED_NAMES)

    def has_changes(self) -> bool:
        return any(_read_signature(path) != signature for path, signature in self._signatures.items())


def _read_signature(path: Path) -> object:
    try:
        status = path.stat()
    except OSError, ValueError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_ctime_ns, status.st_size
