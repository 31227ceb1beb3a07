"""Errors for text that is not in the expected encoding. No command detects encodings."""

from svwcore.errors import InputError

ENCODING_HINT = "name its encoding with --encoding, such as cp1252 or utf-16"


def create_decoding_error(
    name: str, encoding: str, error: UnicodeError, line: int = 1, offset: int = 0, hint: str = ENCODING_HINT
) -> InputError:
    """`line` and `offset` locate the start of the decoded chunk within the file."""
    if not isinstance(error, UnicodeDecodeError):
        return InputError(f"{name}: not valid {encoding}: {error}; {hint}")
    line += error.object.count(b"\n", 0, error.start)
    return InputError(f"{name}: not valid {encoding} at line {line}, byte {offset + error.start}; {hint}")


def validate_nul_fraction(text: str, name: str, encoding: str, hint: str = ENCODING_HINT) -> None:
    """Reject UTF-16 with no byte order mark, which decodes as UTF-8 without an error."""
    if "\0" in text and text.count("\0") > len(text) / 4:
        raise InputError(f"{name}: not {encoding} text: it is full of NULs; {hint}")
