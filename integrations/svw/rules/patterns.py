"""Patterns over token keys. The header of lexicon.txt describes the syntax."""

from collections.abc import Container, Iterable, Sequence
from typing import Any, NamedTuple

from svw.rules.tokens import IDENTIFIER, NAME, is_identifier

MAX_REPETITIONS = 100  # Keeps the matching time linear in the length of a sentence.


class TokenSet:
    """A set of token keys, given as literal keys, `*suffix` patterns, their exclusions, `NAME` and `IDENTIFIER`."""

    def __init__(self, keys: frozenset[str]) -> None:
        self._keys = keys
        self._suffixes = tuple(key[1:] for key in keys if key.startswith("*"))
        self._excluded_suffixes = tuple(key[2:] for key in keys if key.startswith("-*"))
        self._has_names, self._has_identifiers = NAME in keys, IDENTIFIER in keys

    def __contains__(self, key: Any) -> bool:
        if (
            key in self._keys
            or (self._has_names and key[0].isupper())
            or (self._has_identifiers and is_identifier(key))
        ):
            return True
        return key.endswith(self._suffixes) and not (key.endswith(self._excluded_suffixes) or f"-{key}" in self._keys)


def create_token_set(members: Iterable[str]) -> Container[str]:
    """Return a `TokenSet`, or a much faster `frozenset` if all `members` are literal keys."""
    keys = frozenset(members)
    return TokenSet(keys) if NAME in keys or IDENTIFIER in keys or "*" in "".join(keys) else keys


class Element(NamedTuple):
    """One position of a pattern."""

    tokens: Container[str]
    is_negated: bool
    is_optional: bool
    is_repeated: bool


def match_elements(elements: Sequence[Element], keys: Sequence[str], index: int, step: int = 1) -> int | None:
    """Match `elements` from `keys[index]` in the direction of `step`. Return the next index, or None on a mismatch.

    The first and last keys repeat indefinitely beyond the ends of `keys`.
    """
    last_index = len(keys) - 1
    for tokens, is_negated, is_optional, is_repeated in elements:
        for _ in range(MAX_REPETITIONS if is_repeated else 1):
            if (keys[0 if index < 0 else index if index < last_index else last_index] in tokens) == is_negated:
                if is_optional:
                    break
                return None
            index += step
    return index
