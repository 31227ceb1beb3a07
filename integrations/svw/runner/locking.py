"""Serializes the processes that update one file, with a lock file as git does."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from svwcore.errors import InputError

TIMEOUT_SECONDS = 20
POLL_INTERVAL_SECONDS = 0.02


@contextmanager
def lock_file(path: Path) -> Iterator[None]:
    if path.exists() and not path.is_file():  # A device has no content to update.
        yield
        return
    lock_path = Path(f"{os.path.realpath(path)}.lock")
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not _try_create_lock(lock_path, path):
        if time.monotonic() > deadline:
            raise InputError(f"{path}: locked for {TIMEOUT_SECONDS} seconds; if no svw is running, delete {lock_path}")
        time.sleep(POLL_INTERVAL_SECONDS)
    try:
        yield
    finally:
        lock_path.unlink(missing_ok=True)


def _try_create_lock(lock_path: Path, path: Path) -> bool:
    try:
        lock_path.touch(exist_ok=False)
    except FileExistsError:
        return False
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None  # Names the user's file.
    return True
