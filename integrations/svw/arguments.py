"""Parse and validate the values of flags and settings."""

import argparse
import codecs
import sys
from collections.abc import Collection
from typing import Any
lazy import glob
lazy from difflib import get_close_matches

from svwcore.errors import InputError
lazy from svwcore.decision import Label
lazy from svwcore.model import Model

DEFAULT_LABEL = "spoken"


def format_unknown_name_error(kind: str, name: str, known: Collection[str]) -> str:
    """Return the error message for a `name` that is not in `known`, with the closest match if there is one."""
    name = name[:60]
    if matches := get_close_matches(name.lower(), known, n=1):
        return f'unknown {kind} "{name}"; did you mean "{matches[0]}"?'
    return f'unknown {kind} "{name}"; choose from {", ".join(sorted(known))}'


def resolve_class_index(label: Label, model: Model, hint: str) -> int:
    names = [str(name) for name in model.classes]  # Flags and settings give an integer label as a string.
    if str(label) not in names:
        raise InputError(f"{format_unknown_name_error('class', str(label), names)} ({hint})")
    return names.index(str(label))


def parse_encoding(name: str) -> str:
    """Return the canonical name of a file encoding."""
    try:
        "".encode(name)  # Raises for codecs that are not for text, such as zlib.
    except LookupError, ValueError:
        raise InputError(f"names no known text encoding: {name}") from None
    if (canonical_name := codecs.lookup(name).name) in ("idna", "punycode"):  # Quadratic host name codecs.
        raise InputError(f"names no encoding for files: {name}")
    return canonical_name


def parse_fraction(text: str) -> float:
    """Parse a number in [0, 1], written as 0.25, 25% or 1/4."""
    try:
        numerator, _, denominator = (f"{text[:-1]}/100" if text.endswith("%") else text).partition("/")
        if 0 <= (value := float(numerator) / float(denominator or 1)) <= 1:
            return value
    except ValueError, ZeroDivisionError:
        pass
    raise InputError(f"must be from 0 to 1, such as 0.25 or 25%, not {text}")


def parse_positive_int(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise InputError(f"must be an integer >= 1, not {text}")
    return int(text)


class StorePaths(argparse.Action):
    """Store path arguments. On Windows, whose shells pass wildcards through, expand them first."""

    def __call__(
        self, parser: object, namespace: argparse.Namespace, values: Any, option_string: object = None
    ) -> None:
        if sys.platform == "win32":
            values = [path for argument in values for path in expand_wildcards(argument)]
        setattr(namespace, self.dest, values)


def expand_wildcards(argument: str) -> list[str]:
    """Return the paths that `*` and `?` match in `argument`. No Windows file name contains either."""
    if "*" not in argument and "?" not in argument.removeprefix("\\\\?\\"):
        return [argument]
    if not (paths := sorted(glob.glob(argument.replace("[", "[[]"), recursive=True))):  # noqa: PTH207
        raise InputError(f"{argument}: no file matches this pattern")
    return paths
