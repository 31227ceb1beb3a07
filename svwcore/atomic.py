"""Atomic file replacement: a reader gets the old content or the new, never a partial write."""

import errno
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO
lazy import shutil

_WRITE_BITS = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


def write_atomically(path: str | os.PathLike[str], content: bytes) -> None:
    with open_atomically(path) as stream:
        stream.write(content)


@contextmanager
def open_atomically(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Yield a stream that replaces the file at `path` when the block ends, preserving its owner and mode.

    A read-only file raises `PermissionError`. After any failure or interruption, the old file is untouched.
    """
    target = Path(os.path.realpath(path))  # Replace a symlink's target, not the link.
    temporary_path = target.parent / f".{os.urandom(6).hex()}.tmp"
    try:
        status = _get_file_status(Path(path))
        is_special = status and not stat.S_ISREG(status.st_mode)  # A device or a pipe must not become a file.
        with Path(path).open("wb") if is_special else _open_replacement(target, temporary_path, status) as stream:
            yield stream
    except OSError as error:
        if error.filename not in (None, temporary_path, str(temporary_path)):
            raise
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None


def _get_file_status(path: Path) -> os.stat_result | None:
    try:
        return path.stat()
    except FileNotFoundError:
        return None


@contextmanager
def _open_replacement(target: Path, temporary_path: Path, status: os.stat_result | None) -> Iterator[BinaryIO]:
    # A rename ignores the target's permissions, and `os.access` is always true for root.
    if status and not (status.st_mode & _WRITE_BITS and os.access(target, os.W_OK)):
        raise PermissionError(errno.EACCES, "the file is read-only")
    initial_mode = 0o600 if status else 0o666  # The target may be private.
    try:
        with open(temporary_path, "xb", opener=partial(os.open, mode=initial_mode)) as stream:
            if status:
                _copy_owner(stream.fileno(), status)
                shutil.copystat(target, temporary_path)  # Includes ACLs, which Linux stores as extended attributes.
                os.utime(temporary_path)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        temporary_path.replace(target)
    finally:
        temporary_path.unlink(missing_ok=True)


def _copy_owner(descriptor: int, status: os.stat_result) -> None:
    """Only root can change the user. Any member of the group can set that, which preserves shared access."""
    if sys.platform != "win32":
        for user_id, group_id in (-1, status.st_gid), (status.st_uid, -1):
            with suppress(OSError):  # Also raised by file systems that store no owner.
                os.fchown(descriptor, user_id, group_id)
