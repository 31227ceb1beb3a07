"""Split a byte stream into UTF-8 blocks that can be labelled independently, yielding each as soon as it is complete."""

import codecs
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from svw.decoding import ENCODING_HINT
from svwcore.errors import InputError, LimitError
from svwcore.text.batches import MAX_TEXT_CHARACTERS

BLOCK_BYTES = 1 << 19
MAX_RECORD_BYTES = MAX_TEXT_CHARACTERS

type BoundaryFinder = Callable[[bytearray, int], int]  # (pending bytes, offset of the new ones) -> block length.


class TextStream(NamedTuple):
    head: str  # The start of the text, for detecting its format.
    chunks: Iterator[bytes]  # All of it, as UTF-8 with no byte order mark.
    has_bom: bool
    has_cr_newlines: bool  # If so, `head` and `chunks` have line feeds in their place.


def open_text_stream(chunks: Iterator[bytes], encoding: str) -> TextStream:
    """A lone CR ends a line only if the stream starts with such lines."""
    if encoding != "utf-8":  # UTF-8 is decoded with its block, in a worker.
        chunks = _transcode_chunks(chunks, encoding)
    head = next(chunks, b"")
    while codecs.BOM_UTF8.startswith(head) and (next_chunk := next(chunks, b"")):
        head += next_chunk
    has_bom, has_cr_newlines = head.startswith(codecs.BOM_UTF8), b"\n" not in head and b"\r" in head[:-1]
    chunks = chain([head.removeprefix(codecs.BOM_UTF8)], chunks)
    if has_cr_newlines:
        head, chunks = head.replace(b"\r", b"\n"), (chunk.replace(b"\r", b"\n") for chunk in chunks)
    return TextStream(head.decode("utf-8-sig", "replace"), chunks, has_bom, has_cr_newlines)


def read_blocks(chunks: Iterable[bytes], find_boundary: BoundaryFinder) -> Iterator[bytes]:
    pending = bytearray()
    for chunk in chunks:
        new_offset = len(pending)
        pending += chunk
        if length := find_boundary(pending, new_offset):
            yield bytes(memoryview(pending)[:length])
            pending = pending[length:]
        if len(pending) > MAX_RECORD_BYTES:
            raise LimitError(f"a line or record is longer than the limit of {MAX_RECORD_BYTES:,} bytes")
    if pending:
        yield bytes(pending)


def _transcode_chunks(chunks: Iterator[bytes], encoding: str) -> Iterator[bytes]:
    try:
        yield from codecs.iterencode(codecs.iterdecode(chunks, encoding), "utf-8")
    except UnicodeError as error:
        raise InputError(f"not valid {encoding}: {error}; {ENCODING_HINT}") from None
