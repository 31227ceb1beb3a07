"""Open one input, identify its format, and split it into blocks."""

import codecs
import io
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from typing import IO, Any, NamedTuple
lazy from tempfile import TemporaryFile

from svw.datasets.compression import STANDARD_INPUT, read_decompressed
from svw.decoding import validate_nul_fraction
from svw.filtering.blocks import BLOCK_BYTES, TextStream, open_text_stream, read_blocks
from svw.filtering.formats.base import Format, FormatOptions, TextualFormat
from svw.filtering.formats.detection import detect_format, get_suffix_format, is_parquet, reject_json_document
from svw.filtering.formats.lines import LineFormat, SentenceFormat
from svw.filtering.summary import ProgressBar
from svwcore.errors import InputError
lazy from svw.filtering.formats.json_lines import JsonLinesFormat
lazy from svw.filtering.formats.parquet import ParquetFormat
lazy from svw.filtering.formats.subtitles import SubtitleFormat
lazy from svw.filtering.formats.tables import TableFormat


class InputOptions(NamedTuple):
    format_name: str | None  # None to detect it.
    format_options: FormatOptions
    encoding: str


class Input(NamedTuple):
    format_name: str
    format: Format[Any]
    blocks: Iterator[Any]
    header: bytes = b""  # The output that precedes the first record.
    header_line_count: int = 0
    has_cr_newlines: bool = False


def get_input_name(path: str) -> str:
    return "standard input" if path == STANDARD_INPUT else path


@contextmanager
def open_input(path: str, options: InputOptions, progress: ProgressBar) -> Iterator[Input | None]:
    """Yield None if the input is empty."""
    if path == STANDARD_INPUT and sys.stdin is None:
        raise InputError("it is closed")
    with ExitStack() as cleanup:
        # Only the raw file is closed: a thread that waits for input holds the lock of the buffered one.
        raw = io.FileIO(sys.stdin.fileno(), closefd=False) if path == STANDARD_INPUT else io.FileIO(path)
        file: io.BufferedReader = io.BufferedReader(cleanup.enter_context(raw))
        name = options.format_name or get_suffix_format(path)
        if path != STANDARD_INPUT and file.seekable() and is_parquet(file.peek()):
            yield _open_parquet(file, options, progress, os.fstat(raw.fileno()).st_size)
            return
        chunks = _track_progress(read_decompressed(file, BLOCK_BYTES, wait=False), raw, progress)
        if not (head := next(chunks, b"")):
            yield None
        elif name == "parquet" or is_parquet(head):  # Its metadata is at the end, so it must be seekable.
            copy = cleanup.enter_context(TemporaryFile())
            copy.writelines(chain([head], chunks))
            yield _open_parquet(copy, options, progress, 0)
        else:
            stream = open_text_stream(chain([head], chunks), options.encoding)
            validate_nul_fraction(stream.head, get_input_name(path), options.encoding)
            yield _open_text(stream, name, options.format_options, raw.isatty())


def _track_progress(chunks: Iterator[bytes], file: io.FileIO, progress: ProgressBar) -> Iterator[bytes]:
    offset, is_seekable = 0, file.seekable()
    for chunk in chunks:
        previous_offset, offset = offset, file.tell() if is_seekable else offset + len(chunk)
        progress.advance(offset - previous_offset)
        yield chunk


def _open_parquet(file: IO[bytes], options: InputOptions, progress: ProgressBar, byte_count: int) -> Input:
    format = ParquetFormat(file, options.format_options)

    def read_batches() -> Iterator[Any]:
        for batch in format.read_blocks():
            progress.advance(byte_count * len(batch) // format.row_count)
            yield batch

    return Input("parquet", format, read_batches())


def _open_text(stream: TextStream, name: str | None, options: FormatOptions, is_terminal: bool) -> Input | None:
    head, chunks, has_bom, has_cr_newlines = stream
    name = name or ("text" if is_terminal and not options.field else detect_format(head, options.field))
    if name in ("csv", "tsv") and not head.strip():
        return None
    format = _create_format(name, head, options, is_terminal)
    blocks = read_blocks(chunks, format.find_block_end)
    if not format.has_header:
        return Input(name, format, blocks, has_cr_newlines=has_cr_newlines)
    first_block = next(blocks, b"")
    header, rest = format.split_header(first_block)
    header = codecs.BOM_UTF8 + header if has_bom else header  # Excel needs it to read UTF-8.
    line_count = first_block.count(b"\n") - rest.count(b"\n")
    return Input(name, format, chain([rest], blocks), header, line_count, has_cr_newlines)


def _create_format(name: str, head: str, options: FormatOptions, is_terminal: bool) -> TextualFormat:
    if name == "jsonl":
        reject_json_document(head)
        return JsonLinesFormat(options)
    if name in ("csv", "tsv"):
        return TableFormat.detect(head, options, "\t" if name == "tsv" else ",")
    if options.field:
        raise InputError(f"--field needs JSON Lines, a table or Parquet, but the format is {name}")
    if name != "text":
        return SubtitleFormat(options)
    return SentenceFormat(options, is_terminal) if options.fraction_name else LineFormat(options)
