"""Resolves a document's path to its settings, format and checker."""

import os
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any
lazy import mimetypes

from svw.checking.checker import Checker
from svw.markup import FORMATS
from svw.workspace.directories import Directory
from svw.workspace.error_cache import cache_with_errors
from svw.workspace.files import AnyPath
from svw.workspace.lookup import SettingsLookup
from svw.workspace.settings import DOCUMENT_KEYS, RUN_KEYS, Settings, parse_values
from svwcore.errors import InputError
from svwcore.loading import load
from svwcore.model import Model

MAX_CACHED_MODELS = 4
MAX_CACHED_CHECKERS = 16


class Workspace:
    """Caches what it reads from disk. `flags` are named like the settings, and override them."""

    def __init__(self, flags: Mapping[str, object] | None = None) -> None:
        explicit_flags = {key.replace("_", "-"): value for key, value in (flags or {}).items() if value is not None}
        self._flags = parse_values(explicit_flags, Path(), DOCUMENT_KEYS | RUN_KEYS)
        self.default_settings = Settings().merge_values(self._flags)
        self.clear_caches()

    def __getstate__(self) -> object:
        """Omit the caches, which do not pickle, from the copy that a spawned worker receives."""
        return self._flags, self.default_settings

    def __setstate__(self, state: tuple[Any, Settings]) -> None:
        self._flags, self.default_settings = state
        self.clear_caches()

    def clear_caches(self) -> None:
        """Read each file again on its next use. A model is reloaded only if its file has changed."""
        self.lookup = SettingsLookup()
        self._directories: dict[Path, Directory] = {}
        self._get_checker = cache_with_errors(_create_checker, MAX_CACHED_CHECKERS)

    def get_settings(self, path: AnyPath) -> Settings:
        return self.get_located_settings(*self.locate_file(path))

    def get_located_settings(self, directory: Directory, path: Path) -> Settings:
        """Return `get_settings` for a result of `locate_file`."""
        return self.lookup.get_settings_file(directory).get_settings(path).merge_values(self._flags)

    def get_directory_settings(self, directory: AnyPath) -> Settings:
        """Return the settings of `directory`, without the per-path overrides."""
        return self.lookup.get_settings_file(self.resolve_directory(directory)).settings.merge_values(self._flags)

    def get_checker(self, settings: Settings) -> Checker:
        return self._get_checker(settings.model, settings.get_checker_options())

    def get_format(self, path: AnyPath) -> str | None:
        directory, absolute_path = self.locate_file(path)
        return self.lookup.get_format(directory, absolute_path, absolute_path.name)

    def require_format(self, path: AnyPath) -> str:
        """Return the format of `path`, or raise `InputError`. A name without a suffix, such as README, is text."""
        if format := self.get_format(path):
            return format
        if suffix := Path(path).suffix:
            message = f"{os.fspath(path)}: unknown format; svw reads {', '.join(FORMATS)}"
            if suffix.lower() not in mimetypes.types_map:  # A registered type, such as .docx or .json, is none of them.
                message += f'. If it is one of them, name that one for "*{suffix}" under [formats] in the settings'
            raise InputError(message)
        return "text"

    def locate_file(self, path: AnyPath) -> tuple[Directory, Path]:
        """Return the resolved directory of a file, and the file's absolute path in it."""
        path = path if isinstance(path, Path) else Path(path)
        directory = self.resolve_directory(path.parent)
        return directory, directory.path / path.name

    def resolve_directory(self, path: AnyPath) -> Directory:
        """Resolve symbolic links, so that a directory has the same settings through any path."""
        path = path if isinstance(path, Path) else Path(path)
        if path not in self._directories:
            real_path = path.resolve()
            parent = None
            for ancestor in (*reversed(real_path.parents), real_path):
                parent = self._directories.setdefault(ancestor, Directory(ancestor, parent))
            self._directories[path] = self._directories[real_path]
        return self._directories[path]


def _create_checker(model_source: str | Path, options: frozendict[str, Any]) -> Checker:
    status = model_source.stat() if isinstance(model_source, Path) and model_source.is_file() else None
    model = _load_model(model_source, status and (status.st_ino, status.st_mtime_ns, status.st_size))
    return Checker(model, **options)


@lru_cache(MAX_CACHED_MODELS)
def _load_model(source: str | Path, file_signature: object) -> Model:
    return load(source)
