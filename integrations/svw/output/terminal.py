"""Colour detection, and escaped errors and warnings on standard error."""

import os
import sys
from typing import TextIO

from svwcore.text.escaping import escape_terminal


def supports_colour(stream: TextIO) -> bool:
    """Follow the conventions of argparse's help: NO_COLOR, then FORCE_COLOR, then the terminal."""
    if os.environ.get("NO_COLOR"):
        return False
    return bool(os.environ.get("FORCE_COLOR")) or (stream.isatty() and os.environ.get("TERM") != "dumb")


def describe_error(error: BaseException) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return "out of memory" if isinstance(error, MemoryError) else str(error)


def print_error(message: str) -> None:
    _print_to_stderr(f"svw: error: {message}")


def print_warning(message: str) -> None:
    _print_to_stderr(f"svw: warning: {message}")


def discard_output(stream: TextIO) -> None:
    """Redirect an unwritable `stream` to the null device, so that the final flush cannot change the exit code."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _print_to_stderr(line: str) -> None:
    try:
        print(escape_terminal(line), file=sys.stderr)
    except OSError:
        discard_output(sys.stderr)
