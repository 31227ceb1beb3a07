"""Decompress and decode a file into chunks of complete lines."""

import codecs
import io
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple, cast

from svw.datasets.compression import PARQUET_SIGNATURE, STANDARD_INPUT, read_decompressed
from svw.datasets.rows import prefix_errors
from svw.decoding import create_decoding_error, validate_nul_fraction
from svwcore.errors import InputError, LimitError
from svwcore.text.batches import MAX_TEXT_CHARACTERS

_CHUNK_BYTES = 1 << 19


class Chunk(NamedTuple):
    text: str  # Every line ends in \n, including the last.
    first_line: int

    def split_nonblank_lines(self) -> tuple[list[str], Sequence[int]]:
        """Return the lines that are not blank, and their line numbers."""
        lines = self.text.split("\n")[:-1]
        if all(map(str.strip, lines)):
            return lines, range(self.first_line, self.first_line + len(lines))
        return list(filter(str.strip, lines)), [n for n, line in enumerate(lines, self.first_line) if line.strip()]


def read_chunks(path: str, name: str, encoding: str) -> Iterator[Chunk]:
    decoder = codecs.getincrementaldecoder(encoding)()
    newline_decoder = io.IncrementalNewlineDecoder(None, translate=True)
    line_number, byte_offset, partial_line = 1, 0, ""
    for content in _read_bytes(path, name):
        is_first, byte_offset = not byte_offset, byte_offset + len(content)
        try:
            text = newline_decoder.decode(decoder.decode(content, final=not content), final=not content)
        except UnicodeError as error:
            buffer_offset = byte_offset - len(getattr(error, "object", b""))
            raise create_decoding_error(name, encoding, error, line_number, buffer_offset) from None
        if is_first:
            validate_nul_fraction(text, name, encoding)
        if not content and (partial_line or text) and not text.endswith("\n"):
            text += "\n"
        complete_lines, newline, rest = text.rpartition("\n")
        if newline:
            # Concatenated files have a byte order mark at the start of each part.
            chunk_text = f"{partial_line}{complete_lines}\n".removeprefix("\ufeff").replace("\n\ufeff", "\n")
            yield Chunk(chunk_text, line_number)
            line_number, partial_line = line_number + chunk_text.count("\n"), ""
        partial_line += rest
        if len(partial_line) > MAX_TEXT_CHARACTERS:
            raise LimitError(f"{name}: line {line_number} exceeds the limit of {MAX_TEXT_CHARACTERS:,} characters")


def join_chunks(chunks: Iterator[Chunk], name: str) -> str:
    parts, size = [], 0
    for chunk in chunks:
        parts.append(chunk.text)
        size += len(chunk.text)
        if size > MAX_TEXT_CHARACTERS:
            raise LimitError(
                f"{name}: longer than the limit of {MAX_TEXT_CHARACTERS:,} characters for a file that is not streamed;"
                " tables, JSON Lines and plain text may be of any size"
            )
    return "".join(parts)


def _read_bytes(path: str, name: str) -> Iterator[bytes]:
    """Yield the decompressed content in chunks, then b"" to mark the end."""
    with ExitStack() as cleanup:
        if path == STANDARD_INPUT and (sys.stdin is None or sys.stdin.isatty()):
            raise InputError("- means standard input, but nothing is piped in")
        file = sys.stdin.buffer if path == STANDARD_INPUT else cleanup.enter_context(Path(path).open("rb"))
        with prefix_errors(name):
            for index, content in enumerate(read_decompressed(cast(io.BufferedReader, file), _CHUNK_BYTES)):
                if not index and content.startswith(PARQUET_SIGNATURE):
                    raise InputError("a Parquet file; export it as CSV or JSON Lines")
                yield content
    yield b""
