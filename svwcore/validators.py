"""Argument validation. Each function raises an `InputError` that names the parameter and its value."""

from collections.abc import Collection
from difflib import get_close_matches
from numbers import Integral

from svwcore.errors import InputError


def validate_choice(name: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        hint = format_suggestion(value, choices)
        raise InputError(f"unknown {name} {value!r}; choose from: {', '.join(choices)}.{hint}")


def format_suggestion(value: str, choices: Collection[str]) -> str:
    matches = get_close_matches(str(value).lower(), choices, 1)
    return f" Did you mean {matches[0]!r}?" if matches else ""


def validate_integer(name: str, value: object, minimum: int) -> int:
    if not isinstance(value, Integral) or int(value) < minimum:
        raise InputError(f"{name} must be an integer >= {minimum}, got {value!r}")
    return int(value)


def validate_positive(**values: float | None) -> None:
    """Validate each keyword argument that is not None."""
    for name, value in values.items():
        if value is not None and value <= 0:
            raise InputError(f"{name} must be > 0, got {value}")


def validate_fraction(name: str, value: float) -> None:
    if not 0 <= value <= 1:
        raise InputError(f"{name} must be in [0, 1], got {value}")


def validate_words(name: str, words: Collection[str]) -> Collection[str]:
    if isinstance(words, str) or not isinstance(words, Collection) or not all(isinstance(w, str) for w in words):
        raise InputError(f"{name} must be a collection of str, got {words!r:.40}")
    return words
