"""Read a file of any supported compression, which its signature identifies, and write the one that a suffix names."""

import io
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import PurePath
from typing import IO, Any, cast
lazy import bz2
lazy import gzip
lazy import lzma
lazy import zlib
lazy from compression import zstd
lazy from zipfile import BadZipFile, ZipFile

from svwcore.errors import InputError

STANDARD_INPUT = "-"
COMPRESSED_SUFFIXES = (".gz", ".bz2", ".xz", ".zst", ".zip")
PARQUET_SIGNATURE = b"PAR1\x15"
_MAX_WINDOW_LOG = 31
_OFFICE_ERROR = "a workbook or an office document; save it as CSV or as plain text"
_UNSUPPORTED_SIGNATURES = frozendict(
    {
        b"\xd0\xcf\x11\xe0": _OFFICE_ERROR,
        b"{\\rtf1": "rich text (RTF); save it as plain text",
        b"%PDF-": "a PDF file; save it as plain text",
    }
)


def strip_compression_suffix[P: PurePath](path: P) -> P:
    return path.with_suffix("") if path.suffix.lower() in COMPRESSED_SUFFIXES else path


def read_decompressed(file: io.BufferedReader, chunk_size: int, *, wait: bool = True) -> Iterator[bytes]:
    """Yield the content in chunks. Unless `wait`, uncompressed bytes are yielded as soon as they are available."""
    try:
        stream = _open_decompressed(file)
        read = file.read1 if stream is file and not wait else stream.read
        content = read(chunk_size)
        if content[257:263] in (b"ustar\0", b"ustar "):
            raise InputError("a tar archive; extract it first")
        while content:
            yield content
            content = read(chunk_size)
    except (EOFError, OSError, RuntimeError, lzma.LZMAError, BadZipFile, zlib.error, zstd.ZstdError) as error:
        raise InputError(f"truncated, corrupt or unreadable: {error}") from None


def open_compressor(file: IO[bytes], path: str) -> AbstractContextManager[Any]:
    """Return a writer to `file` for the compression that the suffix of `path` names, at its program's default level."""
    match PurePath(path).suffix.lower():
        case ".gz":
            return gzip.GzipFile("", "wb", 6, file, mtime=0)
        case ".bz2":
            return bz2.open(file, "wb")
        case ".xz":
            return lzma.open(file, "wb")
        case ".zst":
            return zstd.open(file, "wb")
        case ".zip":
            raise InputError(f"{path}: cannot write a zip archive; use .gz, .bz2, .xz or .zst")
    return nullcontext(file)


def _open_decompressed(file: io.BufferedReader) -> IO[bytes]:
    head = file.peek(10)
    if not head:  # At a terminal, another read would wait for a second end of file.
        return io.BytesIO()
    for signature, message in _UNSUPPORTED_SIGNATURES.items():
        if head.startswith(signature):
            raise InputError(message)
    if head.startswith(b"\x1f\x8b"):
        return cast(IO[bytes], gzip.open(file))
    if head.startswith(b"\xfd7zXZ"):
        return lzma.open(file)
    if head.startswith((b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18")):  # pzstd starts with a skippable frame.
        # Public corpora are often compressed with `zstd --long=31`, which exceeds the default window limit.
        return cast(IO[bytes], zstd.open(file, options={zstd.DecompressionParameter.window_log_max: _MAX_WINDOW_LOG}))
    if head.startswith(b"BZh") and head[4:10] == b"1AY&SY":
        return bz2.open(file)
    return _open_single_member(ZipFile(file)) if head.startswith(b"PK\x03\x04") else file


def _open_single_member(archive: ZipFile) -> IO[bytes]:
    members = [member for member in archive.namelist() if not member.endswith("/") and "__MACOSX/" not in member]
    if {"[Content_Types].xml", "mimetype", "xl/workbook.xml"}.intersection(members):
        raise InputError(_OFFICE_ERROR)
    if len(members) != 1:
        raise InputError(f"an archive of {len(members):,} files; extract it first")
    return archive.open(members[0])
