"""Bounded reads of files that may be too large, infinite or in an unexpected encoding, and their re-encoding."""

import os
import re
import stat
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import BinaryIO
lazy import tokenize

from svw.arguments import parse_encoding
from svw.decoding import ENCODING_HINT, create_decoding_error, validate_nul_fraction
from svwcore.errors import InputError, LimitError

MEGABYTE = 1_000_000
MAX_DOCUMENT_BYTES = 50 * MEGABYTE
MAX_SETTINGS_BYTES = 1 * MEGABYTE  # Also for .gitignore and Sphinx's conf.py.
MAX_SETTINGS_TOKENS = 50_000  # Each can cost the TOML or Python parser a kilobyte.
MAX_BASELINE_BYTES = 50 * MEGABYTE
_FIRST_READ_BYTES = 1 << 16  # `read(size)` allocates `size` bytes, which costs more than reading a small file.
_CODING_LINE = rb"(?:[ \t\f]*+(?:#.*+|\r?)\n)?[ \t\f]*+#.*?coding[:=][ \t]*+[-\w.]"  # PEP 263.
# The keys remove a byte order mark when they decode, and always write one, in this machine's byte order.
_CODECS_WITHOUT_BOM = frozendict(
    {"utf-8-sig": ["utf-8"], "utf-16": ["utf-16-le", "utf-16-be"], "utf-32": ["utf-32-le", "utf-32-be"]}
)

type AnyPath = str | os.PathLike[str]


def read_source(path: AnyPath, encoding: str = "utf-8", format: str | None = None) -> str:
    """Return a document's text, without translating its line endings."""
    with open(path, "rb") as stream:  # noqa: PTH123 - creating a Path takes as long as reading a small file.
        return read_stream(stream, os.fspath(path), encoding, format)


def read_stream(stream: BinaryIO, name: str, encoding: str, format: str | None = None) -> str:
    return decode_source(read_bounded(stream, name, MAX_DOCUMENT_BYTES), name, encoding, format)


def decode_source(content: bytes, name: str, encoding: str, format: str | None) -> str:
    if format == "python" and (declared_encoding := find_declared_encoding(content, name)):
        return _decode_text(content, name, declared_encoding, "correct its coding line")
    return _decode_text(content, name, encoding)


def encode_source(text: str, original: bytes, name: str, encoding: str, format: str | None) -> bytes:
    """Return `text` encoded like `original`, with its byte order and mark, so that only the edited bytes differ."""
    encoding = (find_declared_encoding(original, name) if format == "python" else None) or encoding
    original_text = original.decode(encoding)
    try:
        for codec in _CODECS_WITHOUT_BOM.get(encoding, [encoding]):
            for prefix in ("", "\ufeff") if encoding in _CODECS_WITHOUT_BOM else ("",):
                if (prefix + original_text).encode(codec) == original:
                    return (prefix + text).encode(codec)
    except UnicodeEncodeError as error:
        raise InputError(f'{name}: not fixed: {encoding} cannot encode "{error.object[error.start]}"') from None
    raise InputError(f"{name}: not fixed: encoding it as {encoding} again would change bytes outside the edits")


def find_declared_encoding(content: bytes, name: str) -> str | None:
    """Return the encoding that the coding line of Python source names, or None if it has no such line."""
    if not re.match(_CODING_LINE, content):
        return None
    try:
        encoding = parse_encoding(tokenize.detect_encoding(BytesIO(content).readline)[0])
    except (SyntaxError, InputError, LookupError) as error:
        raise InputError(f"{name}: invalid coding line: {error}") from None
    return encoding.removesuffix("-sig")  # The readers skip a byte order mark, and byte offsets include it.


def is_missing(path: Path) -> bool:
    """Return whether `path` certainly does not exist. `Path.exists` is also false below an unreadable directory."""
    try:
        path.stat()
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    except ValueError:  # The locale cannot encode the name.
        pass
    return False


def read_project_file(path: Path, max_bytes: int) -> bytes:
    """Read a file from an untrusted repository, where it could be a link to a device or a pipe."""
    if not stat.S_ISREG(path.stat().st_mode):
        raise InputError(f"{path}: not a regular file")
    with path.open("rb") as stream:
        return read_bounded(stream, str(path), max_bytes)


def validate_token_count(path: Path, content: bytes, token_pattern: bytes, description: str) -> None:
    """Bound the cost of parsing. Matches in strings and comments count too, so quoting cannot evade the limit."""
    if len(content) <= MAX_SETTINGS_TOKENS:
        return
    if any(islice(re.finditer(token_pattern, content), MAX_SETTINGS_TOKENS, None)):
        raise LimitError(f"{path}: over the limit of {MAX_SETTINGS_TOKENS:,} {description}")


def _decode_text(content: bytes, name: str, encoding: str, hint: str = ENCODING_HINT) -> str:
    try:
        text = content.decode(encoding)
    except UnicodeError as error:
        raise create_decoding_error(name, encoding, error, hint=hint) from None
    validate_nul_fraction(text, name, encoding, hint)
    return text


def decode_project_file(path: Path, content: bytes) -> str:
    return _decode_text(content, str(path), "utf-8", "save it as UTF-8").removeprefix("\ufeff")


def read_bounded(stream: BinaryIO, name: str, max_bytes: int) -> bytes:
    content = stream.read(_FIRST_READ_BYTES)
    if len(content) == _FIRST_READ_BYTES:
        content += stream.read(max_bytes + 1 - _FIRST_READ_BYTES)
    if len(content) > max_bytes:
        raise LimitError(f"{name}: larger than the limit of {max_bytes // MEGABYTE} MB")
    return content
