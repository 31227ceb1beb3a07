"""Map each character to a one-byte symbol, so that byte offsets are string offsets.

Typographic variants get the symbol of their ASCII form. Information that a byte cannot hold (a Greek letter, an accent)
is the character's residue, an integer that is added to its token's key. Residues are additive, so `é` and `e` with a
combining accent have the same key. Categories come from Unicode 3.2, which is identical in every Python version.
"""

from functools import cache
from itertools import chain
from string import ascii_letters, digits, punctuation
from typing import NamedTuple
from unicodedata import ucd_3_2_0 as unicode

import numpy as np

from svwcore.arrays import Ints, Keys, concatenate_ranges
from svwcore.text.hashing import mix_bits

PLACEHOLDER = "\ufffc"  # Replaces code, math or a URL.

# The symbols, ordered so that one comparison gives the category. Other ASCII punctuation keeps its code.
BLANK = 0
TEXT_START = 1
MASKED = 2
OTHER_SIGN = 3
FIRST_REPEATABLE = 126  # A run of full stops or of hyphens is one token.
FULL_STOP, HYPHEN = 126, 127
FIRST_WORD = 128  # An ASCII letter or digit is 128 plus its code.
APOSTROPHE = ord("'")

# The folds of non-ASCII characters that have no ASCII form.
_UNINITIALIZED, _LETTER, _SIGN, _ATTACHED, _PLACEHOLDER, _DASH, _ELLIPSIS = 0, *range(128, 134)
DELIMITER_FOLDS = bytes([_PLACEHOLDER, _DASH, _ELLIPSIS])  # These end a URL, unlike the equivalent "--" and "...".

_ASCII_FORMS = {
    **dict.fromkeys("‘’‚‛ʼ′", "'"),
    **dict.fromkeys("“”„‟″«»", '"'),
    **dict.fromkeys("‐‑‒–−", "-"),
    **{chr(code + 0xFEE0): chr(code) for code in range(0x21, 0x7F)},  # Full-width forms.
}
_ZERO_WIDTH = ((0xAD, 0xAD), (0x200B, 0x200F), (0x2060, 0x206F), (0xE0000, 0xE0FFF))
_MODIFIERS = ((0xFE00, 0xFE0F), (0x1F3FB, 0x1F3FF))  # Variation selectors and skin tones.
# Ideographs, which spaces do not delimit, and blocks of signs and emoji that have grown since Unicode 3.2.
_STANDALONE = ((0x20A0, 0x20CF), (0x2190, 0x2BFF), (0x2E00, 0x2E7F), (0x3400, 0x9FFF), (0x1F000, 0x3FFFF))
_NO_OFFSETS = np.zeros(0, np.intp)
_NO_RESIDUES = np.zeros(0, np.uint64)


class FoldedText(NamedTuple):
    """A string with one byte per character: its ASCII form or its category."""

    codes: bytearray
    non_ascii_offsets: Ints  # The offsets of the non-ASCII characters.
    residues: Keys  # One per non-ASCII character.


class Symbols(NamedTuple):
    codes: bytearray
    residues: Keys
    residue_positions: Ints  # Offsets into `codes`.
    dropped: Ints  # Offsets of the string's combining and invisible characters, which have no symbol.


def fold_text(text: str, lowercase: bool) -> FoldedText:
    if text.isascii():
        return FoldedText(bytearray(text, "ascii"), _NO_OFFSETS, _NO_RESIDUES)
    code_points = np.array([text]).view(np.uint32)
    codes = code_points.astype(np.uint8)
    non_ascii_offsets = (code_points > 127).nonzero()[0]
    codes[non_ascii_offsets], residues = _get_fold_table(lowercase).look_up(code_points.take(non_ascii_offsets))
    return FoldedText(bytearray(codes.data), non_ascii_offsets, residues)


def encode_symbols(folded: FoldedText, masked: list[tuple[int, int]], lowercase: bool) -> Symbols:
    """Convert `folded`, which is modified, to symbols. Each `masked` range becomes a placeholder and blanks."""
    codes, positions, residues = folded
    if masked:
        starts, ends = np.fromiter(chain.from_iterable(masked), np.intp).reshape(-1, 2).T
        array = np.frombuffer(codes, np.uint8)
        array[concatenate_ranges(starts, ends - starts)] = ord(" ")
        array[starts] = _PLACEHOLDER
    dropped: Ints = _NO_OFFSETS
    if len(positions):
        if _ATTACHED in codes:
            attached = np.frombuffer(codes, np.uint8)[positions] == _ATTACHED
            dropped = positions[attached]
            positions = positions - attached.cumsum()  # An accent's residue goes to the character before it.
        nonzero = residues.nonzero()[0]
        positions, residues = positions[nonzero], residues[nonzero]
    symbols = codes.translate(_build_symbol_table(lowercase), bytes([_ATTACHED]) if len(dropped) else b"")
    return Symbols(symbols, residues, positions, dropped)


@cache
def _build_symbol_table(lowercase: bool) -> bytes:
    """Return the translation table from folded characters to symbols. Whitespace and controls are `BLANK`."""
    symbols = bytearray(256)
    for character in punctuation.replace("~", ""):
        symbols[ord(character)] = ord(character)
    for character in ascii_letters + digits + "_":
        symbols[ord(character)] = FIRST_WORD + ord(character.lower() if lowercase else character)
    symbols[ord("~")] = OTHER_SIGN + 1  # Its ASCII code is `FULL_STOP`.
    symbols[ord(".")] = symbols[_ELLIPSIS] = FULL_STOP
    symbols[ord("-")] = symbols[_DASH] = HYPHEN
    symbols[_LETTER], symbols[_SIGN], symbols[_PLACEHOLDER] = FIRST_WORD, OTHER_SIGN, MASKED
    return bytes(symbols)


class _FoldTable:
    """The fold and residue of every code point, computed on first use."""

    def __init__(self, lowercase: bool) -> None:
        self._lowercase = lowercase
        self._folds = np.zeros(0x110000, np.uint8)
        self._residues = np.zeros(0x110000, np.uint64)

    def look_up(self, code_points: Ints) -> tuple[Ints, Keys]:
        folds = self._folds.take(code_points)
        if not folds.all():
            for code in set(code_points[folds == _UNINITIALIZED].tolist()):
                # For thread safety the fold is written last, because it marks the entry as initialized.
                self._residues[code], self._folds[code] = _fold_character(chr(code), self._lowercase)
            folds = self._folds.take(code_points)
        return folds, self._residues.take(code_points)


_get_fold_table = cache(_FoldTable)


def _fold_character(character: str, lowercase: bool) -> tuple[int, int]:
    """Return the residue and the fold of a non-ASCII character."""
    category = unicode.category(character)
    if character == PLACEHOLDER:
        return 0, _PLACEHOLDER
    if ascii_form := _ASCII_FORMS.get(character):
        return 0, ord(ascii_form)
    if character in "—―":  # The residue supplies the bytes of "--" or "..." after the first.
        return HYPHEN << 8, _DASH
    if character == "…":
        return FULL_STOP << 8 | FULL_STOP << 16, _ELLIPSIS
    if category == "Cf" or _is_in_ranges(character, _ZERO_WIDTH + _MODIFIERS):
        return 0, _ATTACHED
    if category[0] == "Z" or category == "Cc":
        return 0, ord(" ")

    if lowercase and category in ("Lu", "Lt") and unicode.category(character.lower()[0]) != "Cn":
        character = character.lower()
    parts = unicode.normalize("NFD", character)
    non_ascii = np.array([ord(part) for part in parts if not part.isascii()], np.uint64)
    residue = int(mix_bits(non_ascii).sum())
    if parts[0].isascii():
        return residue, ord(parts[0])
    if category[0] == "M" or "\u1160" <= character <= "\u11ff":  # Hangul vowels and finals attach as accents do.
        return residue, _ATTACHED
    if category[0] in "PS" or category in ("Cs", "Co") or _is_in_ranges(parts[0], _STANDALONE):
        return residue, _SIGN
    return residue, _LETTER


def _is_in_ranges(character: str, ranges: tuple[tuple[int, int], ...]) -> bool:
    return any(first <= ord(character) <= last for first, last in ranges)
