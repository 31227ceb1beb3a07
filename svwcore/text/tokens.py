"""Vectorized tokenization of a batch of texts into 64-bit keys.

A token is a word (letters, digits, underscores and inner apostrophes), a run of full stops or of hyphens, or any other
single character that is not blank. A start marker precedes each text's tokens, so no text's run of tokens is empty.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from svwcore.arrays import Bools, Ints, Keys, concatenate_ranges
from svwcore.text import characters
from svwcore.text.batches import PADDING, Batch
from svwcore.text.characters import APOSTROPHE, FIRST_REPEATABLE, FIRST_WORD, MASKED, TEXT_START, Symbols
from svwcore.text.hashing import compute_position_multipliers, mix_bits
from svwcore.text.placeholders import find_masked_in_folded

# Covers the hash, the character classes, the token rules and the placeholder patterns.
TOKENIZER_VERSION = 1

START_KEY, PLACEHOLDER_KEY = mix_bits(np.array([TEXT_START, MASKED], np.uint64))
_CHUNK_SIZE = len(PADDING)  # Bytes read at once: two 64-bit words, which hold nearly every token.
_CHUNK = np.dtype(f"V{_CHUNK_SIZE}")
_LOW_BYTES = (255 * np.tri(_CHUNK_SIZE + 1, _CHUNK_SIZE, -1, np.uint8)).view(_CHUNK).ravel()  # Masks, by byte count.
_SECOND_WORD_FACTOR = compute_position_multipliers(np.array([8]))


class Tokens(NamedTuple):
    keys: Keys
    offsets: Ints  # The index in `keys` of each text's marker, followed by `len(keys)`.
    find_spans: Callable[[], tuple[Ints, Ints]]  # Offsets in `Batch.joined`. Lazy, as scoring does not need them.

    @property
    def counts(self) -> Ints:
        """The number of tokens in each text."""
        return self.offsets[1:] - self.offsets[:-1] - 1

    def get_strings(self, batch: Batch, positions: Ints) -> list[str]:
        """Return the strings of the tokens at `positions`."""
        starts, ends = self.find_spans()
        spans = zip(starts[positions].tolist(), ends[positions].tolist(), strict=True)
        return [batch.joined[start:end] for start, end in spans]


def tokenize_batch(batch: Batch, lowercase: bool, placeholders: bool) -> Tokens:
    folded = characters.fold_text(batch.joined, lowercase)
    masked = find_masked_in_folded(folded.codes) if placeholders else []
    symbols = characters.encode_symbols(folded, masked, lowercase)
    codes = np.frombuffer(symbols.codes, np.uint8)
    markers = batch.starts - 1
    if len(symbols.dropped):
        markers -= symbols.dropped.searchsorted(markers)
    codes[markers] = codes[-_CHUNK_SIZE] = TEXT_START  # The marker in the padding ends the last token and text.

    edges = _find_token_starts(codes).nonzero()[0]
    keys = _compute_keys(symbols, codes, edges)

    def find_spans() -> tuple[Ints, Ints]:
        starts, ends = _compute_spans(symbols, codes, edges)
        if masked:
            masked_starts, masked_ends = np.array(masked).T
            ends[starts.searchsorted(masked_starts)] = masked_ends
        return starts, ends

    return Tokens(keys[:-1], (keys == START_KEY).nonzero()[0], find_spans)


def _find_token_starts(codes: Ints) -> Bools:
    in_word = codes >= FIRST_WORD
    in_word[1:-1] |= (codes[1:-1] == APOSTROPHE) & in_word[:-2] & in_word[2:]
    starts: Bools = codes != 0
    next_codes = codes[1:]
    starts[1:] ^= (in_word[1:] & in_word[:-1]) | ((next_codes == codes[:-1]) & (next_codes >= FIRST_REPEATABLE))
    return starts


def _compute_keys(symbols: Symbols, codes: Ints, edges: Ints) -> Keys:
    """Return each token's key. Blanks are 0 and do not affect it, so a token is read up to the start of the next."""
    chunks = np.ndarray(len(codes) - _CHUNK_SIZE + 1, _CHUNK, symbols.codes, strides=(1,))  # One from every offset.
    widths = edges[1:] - edges[:-1]
    words: Keys = chunks[edges].view("<u8")  # Two for each token.
    words[:-2] &= _LOW_BYTES.take(widths, mode="clip").view("<u8")
    if len(symbols.residues):
        _add_residues(words[::2], symbols, codes, edges)
    mix_bits(words)
    keys = words[1::2] * _SECOND_WORD_FACTOR
    keys += words[::2]

    long_tokens = (widths > _CHUNK_SIZE).nonzero()[0]
    if len(long_tokens):
        counts = (widths[long_tokens] - 1) // _CHUNK_SIZE
        token_indices = long_tokens.repeat(counts)
        chunk_offsets = _CHUNK_SIZE * concatenate_ranges(np.ones_like(counts), counts)
        tail_words = chunks[edges[token_indices] + chunk_offsets].view("<u8")
        tail_words &= _LOW_BYTES.take(widths[token_indices] - chunk_offsets, mode="clip").view("<u8")
        multipliers = compute_position_multipliers((chunk_offsets[:, None] + (0, 8)).ravel())
        np.add.at(keys, token_indices.repeat(2), mix_bits(tail_words) * multipliers)
    return keys


def _add_residues(first_words: Keys, symbols: Symbols, codes: Ints, edges: Ints) -> None:
    positions = symbols.residue_positions
    token_indices = edges.searchsorted(positions, "right") - 1
    residues = np.where(codes[positions] > MASKED, symbols.residues, 0)  # Ignores an accent with no base character.
    np.add.at(first_words, token_indices, residues * compute_position_multipliers(positions - edges[token_indices]))


def _compute_spans(symbols: Symbols, codes: Ints, edges: Ints) -> tuple[Ints, Ints]:
    is_nonblank = codes != 0
    is_boundary = ~is_nonblank
    is_boundary[edges] = True
    starts, ends = edges[:-1], (is_nonblank[:-1] & is_boundary[1:]).nonzero()[0][:-1] + 1
    if not len(symbols.dropped):
        return starts, ends
    gaps = symbols.dropped - np.arange(len(symbols.dropped))
    return starts + gaps.searchsorted(starts, "right"), ends + gaps.searchsorted(ends, "right")
