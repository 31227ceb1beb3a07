"""Which paths below the root of a walk are ignored or tracked. Git decides in a repository, and pathspec elsewhere."""

from functools import cache, cached_property
from pathlib import PurePosixPath
lazy from unicodedata import normalize

from svw.workspace.directories import Directory
from svw.workspace.error_cache import cache_with_errors
from svw.workspace.files import MAX_SETTINGS_BYTES, read_project_file
from svw.workspace.git import list_records, run_git
from svw.workspace.patterns import IgnorePatterns, has_too_many_globstars, validate_pattern_limits


class IgnoreRules:
    """Ignores nothing, and counts every directory as tracked: the fallback that cannot omit a committed document."""

    def is_ignored(self, directory: Directory, name: str, is_directory: bool = False) -> bool:
        """Return whether the entry `name` is ignored, given that `directory` is not."""
        return False

    def has_tracked_files(self, directory: Directory) -> bool:
        return True


class FileIgnoreRules(IgnoreRules):
    """The .gitignore files in and below `root`, for a tree that is in no repository."""

    def __init__(self, root: Directory) -> None:
        self._root = root
        self._get_patterns = cache_with_errors(_read_patterns)
        self._get_inherited_patterns = cache(self._collect_inherited_patterns)

    def is_ignored(self, directory: Directory, name: str, is_directory: bool = False) -> bool:
        for patterns in self._get_inherited_patterns(directory):
            if (status := patterns.get_match_status(directory.path / name, is_directory)) is not None:
                return status
        return False

    def has_tracked_files(self, directory: Directory) -> bool:
        return False

    def _collect_inherited_patterns(self, directory: Directory) -> list[IgnorePatterns]:
        ancestors = directory.ancestors[: directory.ancestors.index(self._root) + 1]
        return [patterns for patterns in map(self._get_patterns, ancestors) if patterns]


class GitIgnoreRules(IgnoreRules):
    """Lists what git ignores rather than what it includes, so that a name that git spells differently is checked."""

    def __init__(self, repository: Directory, root: Directory) -> None:
        self._repository = repository.path
        self._prefix_length = len(repository.path.as_posix().rstrip("/")) + 1
        root_name = self._get_name(root)
        self._pathspec = f":(literal){root_name}" if root_name else "."
        self._file_rules = None
        self._ignored_names: set[str] = set()
        if root_name and run_git(self._repository, "check-ignore", "--no-index", f"./{root_name}", exit_codes=(0, 1)):
            self._file_rules = FileIgnoreRules(root)  # Naming an ignored directory overrides the rules above it.
        else:
            self._ignored_names = set(self._list_files("--others", "--ignored", "--exclude-standard", "--directory"))

    def is_ignored(self, directory: Directory, name: str, is_directory: bool = False) -> bool:
        if self._file_rules:
            is_tracked = _fold_name(self._get_name(directory, name)) in self._tracked_names
            return not is_tracked and self._file_rules.is_ignored(directory, name, is_directory)
        if not self._ignored_names:
            return False
        return self._get_name(directory, f"{name}/" if is_directory else name) in self._ignored_names

    def has_tracked_files(self, directory: Directory) -> bool:
        return _fold_name(self._get_name(directory)) in self._tracked_names

    @cached_property
    def _tracked_names(self) -> set[str]:
        """The folded names of the tracked files and of their ancestors."""
        files = set(map(_fold_name, self._list_files("--cached")))
        parents = {name.rpartition("/")[0] for name in files}
        return files | parents | {str(ancestor) for name in parents for ancestor in PurePosixPath(name).parents}

    def _list_files(self, *options: str) -> list[str]:
        return list_records(self._repository, "ls-files", *options, "--", self._pathspec)

    def _get_name(self, directory: Directory, *entry_names: str) -> str:
        """Return a path relative to the repository root."""
        return "/".join((directory.path.as_posix().rstrip("/"), *entry_names))[self._prefix_length :]


def _fold_name(name: str) -> str:
    """On macOS and Windows, the index can spell a name differently from the file system."""
    return normalize("NFC", name).casefold()


def _read_patterns(directory: Directory) -> IgnorePatterns | None:
    if not directory.has_entry(".gitignore"):
        return None
    path = directory.path / ".gitignore"
    if path.is_symlink():
        return None  # Git follows no such link either.
    lines = read_project_file(path, MAX_SETTINGS_BYTES).decode("utf-8-sig", "surrogateescape").splitlines()
    patterns = [line for line in lines if line and line[0] != "#" and not has_too_many_globstars(line)]
    validate_pattern_limits(patterns, path)
    return IgnorePatterns(patterns, directory.path)
