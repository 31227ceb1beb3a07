"""The types that describe a phrase and its replacement, and the function that applies replacements to a text."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol


class Match(NamedTuple):
    """A phrase of a sentence, from `start` to `end`, that a rule names."""

    start: int
    end: int
    rule: str
    replacement: str | None = None  # "" deletes the phrase, and None offers no edit. Capitalization is automatic.
    is_safe: bool = False  # Whether the replacement can change neither meaning nor grammar.
    advice: str = ""  # Overrides the rule's advice.


class Replacement(NamedTuple):
    """Replace the range `start:end` of a text with `replacement`."""

    start: int
    end: int
    replacement: str


class SupportsEdit(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...
    @property
    def replacement(self) -> str: ...


def apply_edits(source: str, edits: Iterable[SupportsEdit]) -> str:
    """Return `source` with `edits` applied. They may be in any order, and must not overlap."""
    segments: list[str] = []
    offset = 0
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        if edit.start < offset:
            raise ValueError(f"edits overlap: one starts at {edit.start}, and the previous one ends at {offset}")
        segments += source[offset : edit.start], edit.replacement
        offset = edit.end
    return "".join([*segments, source[offset:]])
