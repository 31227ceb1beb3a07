"""Character n-grams inside words, hashed into the key space of word n-grams.

The start and the end of a word each count as a character, and a combining mark belongs to its base character.
"""

from typing import NamedTuple

import numpy as np

from svwcore.arrays import Bools, Ints, Keys
from svwcore.text.batches import Batch
from svwcore.text.characters import FIRST_WORD, encode_symbols, fold_text
from svwcore.text.hashing import NGRAM_FACTOR, mix_bits
from svwcore.text.tokens import PLACEHOLDER_KEY, Tokens

MIN_SIZE = 2
STRING_PREFIX = " "  # Marks a character n-gram among a vocabulary's strings. No token contains a space.
_SALT = np.array(0xD6E8FEB86659FD93, np.uint64)  # Separates a character's key from that of a one-letter token.


class CharacterNgrams(NamedTuple):
    keys: Keys  # Sorted by offset, then by size.
    offsets: Ints  # (texts + 1,), into `keys`.
    cells: Ints  # For each key: the position of its first symbol * `size_count` + its size - MIN_SIZE.
    size_count: int
    in_word: Bools  # For each symbol of the batch.
    dropped: Ints  # As in `Symbols`.

    @property
    def counts(self) -> Ints:
        """The number of character n-grams in each text."""
        return self.offsets[1:] - self.offsets[:-1]

    def find_spans(self, indices: Ints) -> tuple[Ints, Ints]:
        """Return the offsets in `Batch.joined` of the characters that the n-grams at `indices` cover."""
        firsts, lasts = self._get_positions(indices)
        starts, ends = firsts + ~self.in_word[firsts], lasts + self.in_word[lasts]
        gaps = self.dropped - np.arange(len(self.dropped))
        return starts + gaps.searchsorted(starts, "right"), ends + gaps.searchsorted(ends, "right")

    def get_strings(self, batch: Batch, indices: Ints) -> list[str]:
        """Return the n-grams at `indices` as glob patterns: `car*` starts a word, and `*rd` ends one."""
        stars = (np.where(self.in_word[edges], "*", "").tolist() for edges in self._get_positions(indices))
        starts, ends = (edges.tolist() for edges in self.find_spans(indices))
        rows = zip(starts, ends, *stars, strict=True)
        return [f"{STRING_PREFIX}{before}{batch.joined[start:end]}{after}" for start, end, before, after in rows]

    def _get_positions(self, indices: Ints) -> tuple[Ints, Ints]:
        firsts, extra_sizes = np.divmod(self.cells[indices], self.size_count)
        return firsts, firsts + extra_sizes + (MIN_SIZE - 1)


def extract_character_ngrams(batch: Batch, tokens: Tokens, max_size: int, lowercase: bool) -> CharacterNgrams:
    """Return the n-grams of the words among `tokens`, except those that are a whole word with both its boundaries."""
    symbols = encode_symbols(fold_text(batch.joined, lowercase), [], lowercase)
    codes = np.frombuffer(symbols.codes, np.uint8)
    starts, ends = (edges - symbols.dropped.searchsorted(edges) for edges in tokens.find_spans())
    is_word = (codes.take(starts) >= FIRST_WORD) & (tokens.keys != PLACEHOLDER_KEY)
    is_edge = np.zeros(len(codes), bool)
    is_edge[starts[is_word]] = is_edge[ends[is_word]] = True  # Two words are never adjacent.
    in_word = np.logical_xor.accumulate(is_edge)

    symbol_keys = codes.astype(np.uint64)
    np.add.at(symbol_keys, symbols.residue_positions, symbols.residues)
    symbol_keys *= in_word  # Every other symbol is a word boundary.
    symbol_keys += _SALT
    mix_bits(symbol_keys)

    size_count, length = max_size - MIN_SIZE + 1, len(codes) - max_size  # The batch's padding is longer than that.
    grid, is_valid = np.empty((length, size_count), np.uint64), np.empty((length, size_count), bool)
    keys, is_interior_in_word = symbol_keys[:length], np.ones(length, bool)
    for column in range(size_count):
        last = slice(column + 1, column + 1 + length)
        grid[:, column] = keys = keys * NGRAM_FACTOR + symbol_keys[last]
        is_valid[:, column] = is_interior_in_word & (in_word[:length] | in_word[last])
        is_interior_in_word &= in_word[last]
    cells = np.flatnonzero(is_valid)
    offsets = np.append(cells.searchsorted(starts[tokens.offsets[:-1]] * size_count), len(cells))
    return CharacterNgrams(grid.take(cells), offsets, cells, size_count, in_word, symbols.dropped)
