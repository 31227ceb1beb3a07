"""Running git on a repository that may be untrusted.

Callers use only commands that never read a working tree file's content, such as `ls-files`, `ls-tree` and `cat-file`.
`diff` and `status` would run the filters that the repository configures.
"""

import os
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import cast
lazy import subprocess
lazy from io import BufferedReader, BufferedWriter

from svwcore.errors import SvwError

TIMEOUT_SECONDS = 120  # Git would block forever on a .gitignore that is a named pipe.
_DISCARD_BYTES = 1 << 20
_OPTIONS = (
    *("-c", "core.fsmonitor="),  # Otherwise, reading the index runs it.
    *("-c", f"core.excludesFile={os.devnull}"),  # A user's own ignore file would make CI give a different result.
    "--work-tree=.",
)
_ENVIRONMENT = {
    # A partial clone fetches missing objects with its configured commands. Older versions obey only the second.
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",
}
# A hook inherits these, and they describe the hook's repository, which need not be the document's.
_REMOVED_VARIABLES = frozenset(
    {"GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX"}
    | {f"GIT_{mode}_PATHSPECS" for mode in ("LITERAL", "GLOB", "NOGLOB", "ICASE")}
)


class GitError(SvwError):
    """Git is not installed, or a command failed."""


def run_git(repository: Path, *arguments: str, exit_codes: Collection[int] = (0,)) -> str:
    """Return the output of a command, decoded like a file name. Any code outside `exit_codes` raises `GitError`."""
    with _start_git(repository, arguments) as process:
        try:
            output, error_output = process.communicate(timeout=TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired:
            raise GitError(f"git {arguments[0]} did not finish in {TIMEOUT_SECONDS} seconds") from None
        finally:
            process.kill()
    if process.returncode not in exit_codes:
        raise _create_error(arguments[0], error_output)
    return os.fsdecode(output)


def list_records(repository: Path, command: str, *arguments: str) -> list[str]:
    """Return the NUL-terminated records of a command that accepts `-z`."""
    return run_git(repository, command, "-z", *arguments).split("\0")[:-1]


def iter_blobs(repository: Path, object_ids: Iterable[str], max_bytes: int) -> Iterator[bytes]:
    """Yield the content of each blob, unfiltered. One that is larger than `max_bytes` is yielded as empty."""
    with _start_git(repository, ("cat-file", "--batch")) as process:
        requests, responses = cast("BufferedWriter", process.stdin), cast("BufferedReader", process.stdout)
        for object_id in object_ids:
            with suppress(BrokenPipeError):  # Git has exited, so the header is empty.
                requests.raw.write(f"{object_id}\n".encode())
            header = responses.readline().split()
            if header[1:2] != [b"blob"]:
                raise _create_error("cat-file", process.communicate()[1] or b" ".join(header))
            size = int(header[2])
            if size > max_bytes:
                for offset in range(0, size, _DISCARD_BYTES):
                    responses.read(min(_DISCARD_BYTES, size - offset))
            content = responses.read(size) if size <= max_bytes else b""
            if responses.read(1) != b"\n":
                raise _create_error("cat-file", process.communicate()[1])
            yield content


def _start_git(repository: Path, arguments: Iterable[str]) -> subprocess.Popen[bytes]:
    environment = {name: value for name, value in os.environ.items() if name not in _REMOVED_VARIABLES} | _ENVIRONMENT
    environment["GIT_CEILING_DIRECTORIES"] = str(repository.parent)  # An invalid .git must not select an outer one.
    command = [_find_executable(), "-C", str(repository), *_OPTIONS, *arguments]
    pipe = subprocess.PIPE
    try:
        return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, env=environment)
    except OSError as error:
        raise GitError(f"git cannot be started: {error.strerror}") from None


def _find_executable() -> str:
    """Search only the absolute entries of PATH. Windows would search the working directory first."""
    for directory in os.get_exec_path():
        path = Path(directory, "git.exe" if sys.platform == "win32" else "git")
        if path.is_absolute() and path.is_file():
            return str(path)
    raise GitError("git is not installed")


def _create_error(command: str, error_output: bytes) -> GitError:
    return GitError(f"git {command} failed: {' '.join(error_output.decode(errors='replace').split())}")
