"""File discovery. Symbolic links are not followed: they could loop, duplicate a document or leave the project."""

import os
import re
from collections.abc import Callable, Iterator
from functools import cache
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from svw.markup import FORMATS
from svw.workspace.directories import Directory
from svw.workspace.files import MAX_DOCUMENT_BYTES, read_project_file
from svw.workspace.git import GitError
from svw.workspace.gitignore import FileIgnoreRules, GitIgnoreRules, IgnoreRules
from svw.workspace.workspace import Workspace
from svwcore.errors import InputError, SvwError

# Only tools create directories with these names.
TOOL_DIRECTORIES = frozenset(
    {"_build", "_site", "__pycache__", "site-packages", "node_modules", "bower_components", "_vendor"}
)
# These can also be sections of a manual. They are skipped if git tracks nothing in them, and the third-party ones also
# at the root of a repository, where vendored code is committed.
OUTPUT_DIRECTORIES = frozenset({"site", "dist"})
THIRD_PARTY_DIRECTORIES = frozenset(
    {"vendor", "vendored", "third_party", "third-party", "thirdparty", "3rdparty", "licenses"}
)
DISCOVERED_DOT_DIRECTORIES = frozenset({".github", ".gitlab"})
# The metadata files of macOS, and the lock files of Microsoft Office and Emacs.
_SIDECAR_PREFIXES = ("._", "~$", ".#")
# LICENSE-MIT.md and MIT-LICENSE.md are licences; license-keys.md is documentation.
_LEGAL_FILE_NAME = (
    r"(?:(?:UN)?LICEN[CS]ES?|COPYING|(?i:code[-_ ]?of[-_ ]?conduct))(?:\.[\w.-]*)?"
    r"|(?:LICEN[CS]E|COPYING|CODE[-_]OF[-_]CONDUCT)[-_].*|.*[-_]LICEN[CS]ES?\.\w+|(?:NOTICE|PATENTS|COPYRIGHT)\.\w+"
)
# Below the root of a repository, these can also be pages of a manual. A warranty disclaimer identifies a licence.
_AMBIGUOUS_LEGAL_FILE_NAME = r"(?i:(?:un)?licen[cs]es?|copying)(?:\.[\w.-]*)?"
_WARRANTY_DISCLAIMER = rb"WARRANT(?:Y|IES)"


class DiscoveredFile(NamedTuple):
    name: str  # Prefixed with the `root_path` of the walk.
    path: Path  # Absolute.
    directory: Directory
    format: str
    size: int


class _Scope(NamedTuple):
    """A directory that a walk enters."""

    directory: Directory
    ignore_rules: IgnoreRules
    include_only: bool = False  # Below a directory that is skipped by default, `include` must match each file.


class Discovery:
    def __init__(self, workspace: Workspace, on_warning: Callable[[str], None]) -> None:
        self._workspace = workspace
        self._on_warning = on_warning
        self._unknown_suffixes: set[str] = set()
        self._get_ignore_rules = cache(self._create_ignore_rules)
        self._get_child_scope = cache(self._create_child_scope)

    def walk_tree(self, root_path: Path, on_error: Callable[[Exception], None]) -> Iterator[DiscoveredFile]:
        root = self._workspace.resolve_directory(root_path)
        root_prefix = "" if root_path == Path() else root_path.as_posix().removesuffix("/") + "/"
        stack = [(root_prefix, _Scope(root, self._get_ignore_rules(root)))]
        while stack:
            prefix, scope = stack.pop()
            directory = scope.directory
            try:
                for entry in sorted(os.scandir(Path(prefix)), key=attrgetter("name")):
                    name, path = entry.name, directory.path / entry.name
                    if entry.is_dir(follow_symlinks=False):
                        if child_scope := self._create_child_scope(scope, Directory(path, directory)):
                            stack.append((f"{prefix}{name}/", child_scope))
                    elif entry.is_file(follow_symlinks=False) and (format := self._resolve_format(scope, path, name)):
                        yield DiscoveredFile(prefix + name, path, directory, format, _get_size(entry))
            except (OSError, SvwError) as error:
                on_error(error)

    def is_discoverable(self, file_path: Path, root_path: Path) -> bool:
        """Return whether `walk_tree(root_path)` yields the file at `file_path`."""
        root = self._workspace.resolve_directory(root_path)
        directory, path = self._workspace.locate_file(file_path)
        if root not in directory.ancestors or path.is_symlink():
            return False
        scope = _Scope(root, self._get_ignore_rules(root))
        for child in reversed(directory.ancestors[: directory.ancestors.index(root)]):
            if (child_scope := self._get_child_scope(scope, child)) is None:
                return False
            scope = child_scope
        return self._resolve_format(scope, path, path.name) is not None

    def _resolve_format(self, scope: _Scope, path: Path, name: str) -> str | None:
        """Return the format of the file at `path`, or None if it is not checked."""
        directory = scope.directory
        format = self._workspace.lookup.get_format(directory, path, name)
        settings_file = self._workspace.lookup.get_settings_file(directory)
        if not (format or settings_file.include.match_file_name(path, name)) or name.startswith(_SIDECAR_PREFIXES):
            return None
        if format and not settings_file.include.match_path(path):
            is_document = FORMATS[format].is_discovered or settings_file.get_format(path)
            if scope.include_only or not is_document or _is_legal_text(directory, path, name):
                return None
        is_excluded = scope.ignore_rules.is_ignored(directory, name) or settings_file.get_settings(path).off
        return None if is_excluded else format or self._resolve_included_format(path)

    def _resolve_included_format(self, path: Path) -> str | None:
        """Treat `path` like a named file, except that an unknown format is one warning for its suffix."""
        try:
            return self._workspace.require_format(path)
        except InputError as error:
            if path.suffix not in self._unknown_suffixes:
                self._unknown_suffixes.add(path.suffix)
                self._on_warning(f'"include" selects {path.suffix} files, which are not checked: {error}')
            return None

    def _create_child_scope(self, scope: _Scope, child: Directory) -> _Scope | None:
        """Return None if the walk does not enter `child`."""
        parent, rules, include_only = scope
        settings_file = self._workspace.lookup.get_settings_file(parent)
        is_excluded = settings_file.exclude.match_path(child.path, is_directory=True)
        if is_excluded or rules.is_ignored(parent, child.path.name, is_directory=True):
            return None
        if _is_skipped_by_default(child, parent, rules):
            if not settings_file.include.contains_path_component(child.path.name):
                return None
            include_only = True
        return _Scope(child, self._get_ignore_rules(child) if child.is_repository_root else rules, include_only)

    def _create_ignore_rules(self, root: Directory) -> IgnoreRules:
        if root.repository is None:
            return FileIgnoreRules(root)
        try:
            return GitIgnoreRules(root.repository, root)
        except GitError as error:
            self._on_warning(f"the files that git ignores in {root.repository.path} are checked too: {error}")
            return IgnoreRules()


def _is_skipped_by_default(directory: Directory, parent: Directory, rules: IgnoreRules) -> bool:
    name = directory.path.name.lower()
    is_hidden = name.startswith(".") and name not in DISCOVERED_DOT_DIRECTORIES
    if is_hidden or name in TOOL_DIRECTORIES or name.endswith(".egg-info"):
        return True
    if name in THIRD_PARTY_DIRECTORIES and parent.is_repository_root:
        return True
    if (name in OUTPUT_DIRECTORIES or name in THIRD_PARTY_DIRECTORIES) and not rules.has_tracked_files(directory):
        return True
    is_submodule = bool(directory.is_repository_root and parent.repository) and (directory.path / ".git").is_file()
    return is_submodule or directory.has_entry("pyvenv.cfg") or directory.has_entry("conda-meta")


def _is_legal_text(directory: Directory, path: Path, name: str) -> bool:
    if re.fullmatch(_LEGAL_FILE_NAME, name):
        return True
    if not re.fullmatch(_AMBIGUOUS_LEGAL_FILE_NAME, name):
        return False
    if directory.repository in (None, directory):
        return True
    try:
        return bool(re.search(_WARRANTY_DISCLAIMER, read_project_file(path, MAX_DOCUMENT_BYTES)))
    except OSError, SvwError:
        return False  # Checking the file reports the error.


def _get_size(entry: os.DirEntry[str]) -> int:
    try:
        return entry.stat().st_size
    except OSError:
        return 0  # Reading the file reports the error, and the rest of the directory is still checked.
