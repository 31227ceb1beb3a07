"""The destination of the filter: standard output, or a file that is replaced only after a successful run."""

import codecs
import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import IO
lazy import signal

from svw.datasets.compression import STANDARD_INPUT, open_compressor
from svwcore.errors import InputError
from svwcore.text.escaping import escape_terminal
lazy from svwcore.atomic import open_atomically


class TextOutput:
    """Encode UTF-8 blocks for `stream`, and flush each, so that the filter can be a coprocess."""

    def __init__(self, stream: IO[bytes], encoding: str, has_cr_newlines: bool, is_standard_output: bool) -> None:
        self._stream, self._is_standard_output = stream, is_standard_output
        self._encoder = None if encoding == "utf-8" else codecs.getincrementalencoder(encoding)("backslashreplace")
        self._is_terminal = is_standard_output and sys.stdout.isatty()
        self._has_cr_newlines = has_cr_newlines

    def write(self, block: bytes) -> None:
        if self._is_terminal:
            block = escape_terminal(block.decode("utf-8-sig", "replace").replace("\r\n", "\n")).encode()
        else:
            block = block.replace(b"\n", b"\r") if self._has_cr_newlines else block
            block = self._encoder.encode(block.decode(errors="replace")) if self._encoder else block
        self._stream.write(block)
        if self._is_standard_output:  # Flushing a compressor would end its block.
            self._stream.flush()


def validate_paths(input_paths: Iterable[str], output_path: str | None) -> None:
    """Reject a missing input, and an output that is an input under any name, including a redirected standard stream."""
    output_status = _get_file_status(output_path or sys.stdout)
    for path in input_paths:
        if path != STANDARD_INPUT and stat.S_ISDIR(os.stat(path).st_mode):  # noqa: PTH116
            raise InputError(f"{path}: is a directory; pass its files")
        input_status = _get_file_status(sys.stdin if path == STANDARD_INPUT else path)
        if output_status and input_status and os.path.samestat(output_status, input_status):
            raise InputError(f"{output_path or 'standard output'} is also an input; write to another file")


@contextmanager
def open_output(path: str | None) -> Iterator[IO[bytes]]:
    if path is None:
        yield sys.stdout.buffer
        return
    if path.endswith(("/", os.sep)):
        raise InputError(f"{path}: -o must be the path of a file, not of a directory")
    # Unwinding the stack, as for Ctrl-C, removes the temporary file.
    previous_handler = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with open_atomically(path) as file, open_compressor(file, path) as stream:
            yield stream
    finally:
        signal.signal(signal.SIGTERM, previous_handler)


def _get_file_status(file: str | IO[str] | None) -> os.stat_result | None:
    """Return the status of a regular file, and None for anything else."""
    with suppress(OSError):
        status = file and os.stat(file if isinstance(file, str) else file.fileno())  # noqa: PTH116
        if status and stat.S_ISREG(status.st_mode):
            return status
    return None
