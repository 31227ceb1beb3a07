"""What a document inherits from its ancestor directories: a settings file, and a format."""

from functools import cache
from pathlib import Path

from svw.markup import detect_format
from svw.workspace.directories import Directory
from svw.workspace.error_cache import cache_with_errors
from svw.workspace.settings_file import SettingsFile
lazy from svw.workspace.sphinx import read_txt_format

_NON_PAGE_PREFIXES = ("requirements", "constraints", "robots.", "CMakeLists.", "spelling_wordlist.")


class SettingsLookup:
    """Reads each directory's settings file and Sphinx conf.py at most once."""

    def __init__(self) -> None:
        self._get_local_settings = cache_with_errors(_read_local_settings)
        self._get_local_txt_format = cache_with_errors(_read_local_txt_format)
        self._get_txt_format = cache(self._find_txt_format)
        self.get_settings_file = cache(self._find_settings_file)

    def get_format(self, directory: Directory, path: Path, name: str) -> str | None:
        """Return the format of `path` in `directory`: from [formats], else from Sphinx, else from its suffix.

        `name` is `path.name`. Parsing each `Path` to obtain it would double the cost of discovery.
        """
        format = self.get_settings_file(directory).get_format(path)
        if not format and name.lower().endswith(".txt") and not name.startswith(_NON_PAGE_PREFIXES):
            format = self._get_txt_format(directory)
        return format or detect_format(name)

    def _find_settings_file(self, directory: Directory) -> SettingsFile:
        settings_files = map(self._get_local_settings, directory.ancestors_in_repository)
        return next(filter(None, settings_files), None) or SettingsFile()

    def _find_txt_format(self, directory: Directory) -> str | None:
        for ancestor in directory.ancestors_in_repository:
            if ancestor.path.name in ("_static", "_templates"):
                break
            if format := self._get_local_txt_format(ancestor):
                return format
        return None


def _read_local_settings(directory: Directory) -> SettingsFile | None:
    return SettingsFile.load(directory.path)


def _read_local_txt_format(directory: Directory) -> str | None:
    return read_txt_format(directory.path / "conf.py") if directory.has_entry("conf.py") else None
