"""The versions that documents had at the merge base of a reference and HEAD."""

import os
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from svw.markup import FORMATS, detect_format
from svw.runner.merge_base import find_merge_base
from svw.runner.renames import match_renames
from svw.workspace.files import MAX_DOCUMENT_BYTES, is_missing, read_project_file
from svw.workspace.git import GitError, iter_blobs, list_records, run_git
from svwcore.errors import InputError

_SKIP_WORKTREE_TAG = "S"
_INDEX_ENTRY = re.compile(
    r"(?P<tag>\S) \d+ (?P<object_id>\w+) \d\t(?P<name>[^\0]+)\0"
    r"  ctime: (?P<ctime>\d+:\d+)\n  mtime: (?P<mtime>\d+:\d+)\n.*\n.*\n  size: (?P<size>\d+)\t"
)
# Approximate sentence boundaries that hold in any format, and do not depend on line wrapping.
_CHUNK_BOUNDARY = re.compile(rb"[.!?]\s|\n(?![ \t]*+\w)")


class _IndexEntry(NamedTuple):
    tag: str
    object_id: str
    ctime: str
    mtime: str
    size: str

    def matches_file(self, path: Path) -> bool:
        """Return whether the file is unmodified since git last read or wrote it."""
        try:
            status = path.stat()
        except OSError:
            return False
        times = ["{}:{}".format(*divmod(time, 10**9)) for time in (status.st_ctime_ns, status.st_mtime_ns)]
        return [self.ctime, self.mtime, self.size] == [*times, str(status.st_size)]


def read_base_versions(repository: Path, reference: str, paths: Collection[Path]) -> dict[Path, bytes]:
    """Return the content at the merge base of each of `paths` that has changed since. That of a new file is empty."""
    try:
        if base := find_merge_base(repository, reference):
            return _Comparison(repository, base).read_base_versions(paths)
    except (GitError, InputError) as error:
        location = "" if Path.cwd().resolve().is_relative_to(repository) else f" in {repository}"
        raise InputError(f"--diff {reference}{location}: {error}") from None
    return dict.fromkeys(paths, b"")


class _Comparison:
    """Compares the working tree with the commit `base`."""

    def __init__(self, repository: Path, base: str) -> None:
        self._repository = repository
        self._base = base
        self._blob_ids: dict[str, str] = {}
        for record in list_records(repository, "ls-tree", "-r", base):
            _, object_type, object_id, name = re.split(r"[ \t]", record, maxsplit=3)
            if object_type == "blob":
                self._blob_ids[name] = object_id
        # Only the index's timestamps show that a file with a smudge filter, as in Git LFS, is unchanged. An entry that
        # does not parse is compared by content.
        entries = _INDEX_ENTRY.finditer(run_git(repository, "ls-files", "-z", "-t", "--stage", "--debug"))
        self._index = {entry["name"]: _IndexEntry(*entry.group(*_IndexEntry._fields)) for entry in entries}

    def read_base_versions(self, paths: Collection[Path]) -> dict[Path, bytes]:
        names = {path: self._get_name(path) for path in paths}
        new_names = {name for name in names.values() if name and name not in self._blob_ids}
        renames = self._find_renames(new_names) if new_names else {}
        versions, blob_ids = {}, {}
        for path, name in names.items():
            if (blob_id := self._blob_ids.get(renames.get(name, name))) is None:
                versions[path] = b""
            elif not ((entry := self._index.get(name)) and entry.object_id == blob_id and entry.matches_file(path)):
                blob_ids[path] = blob_id
        for path, content in zip(blob_ids, self._iter_blobs(blob_ids.values()), strict=True):
            if content != _read_file(path):
                versions[path] = content
        return versions

    def _get_name(self, path: Path) -> str:
        """Return git's name for the file that `path` resolves to, or "" if it is outside the repository."""
        target = path.resolve() if path.is_symlink() else path
        return target.relative_to(self._repository).as_posix() if target.is_relative_to(self._repository) else ""

    def _find_renames(self, new_names: Collection[str]) -> dict[str, str]:
        suffixes = {os.path.splitext(name)[1] for name in new_names}  # noqa: PTH122
        deleted_ids = {
            name: blob_id
            for name, blob_id in self._blob_ids.items()
            if (_is_document(name) or os.path.splitext(name)[1] in suffixes) and self._is_deleted(name)  # noqa: PTH122
        }
        if not deleted_ids:
            return {}
        old_chunks = dict(zip(deleted_ids, map(_count_chunks, self._iter_blobs(deleted_ids.values())), strict=True))
        new_chunks = {name: _count_chunks(_read_file(self._repository / name) or b"") for name in new_names}
        renames = match_renames(old_chunks, new_chunks)
        # A file with a smudge filter has none of its blob's content.
        deleted_names = {blob_id: name for name, blob_id in deleted_ids.items()}
        unused_names = deleted_ids.keys() - renames.values()
        for name in sorted(self._index.keys() & new_names - renames.keys()):
            if (old_name := deleted_names.get(self._index[name].object_id)) in unused_names:
                unused_names.remove(old_name)
                renames[name] = old_name
        return renames

    def _is_deleted(self, name: str) -> bool:
        if entry := self._index.get(name):
            return entry.tag != _SKIP_WORKTREE_TAG and is_missing(self._repository / name)
        return True  # Even if the path exists: after a rename that changes only letter case, it can.

    def _iter_blobs(self, blob_ids: Iterable[str]) -> Iterator[bytes]:
        try:
            yield from iter_blobs(self._repository, blob_ids, MAX_DOCUMENT_BYTES)
        except GitError as error:
            hint = f"in a partial clone, fetch the old versions first with `git diff --shortstat {self._base}`"
            raise GitError(f"{error}; {hint}") from None


def _is_document(name: str) -> bool:
    format = detect_format(name)
    return format is not None and FORMATS[format].is_discovered


def _read_file(path: Path) -> bytes | None:
    with suppress(OSError, InputError):  # Checking the file reports the error.
        return read_project_file(path, MAX_DOCUMENT_BYTES)
    return None


def _count_chunks(content: bytes) -> Counter[int]:
    return Counter(hash(tuple(words)) for chunk in _CHUNK_BOUNDARY.split(content) if (words := chunk.split()))
