"""The 64-bit keys of tokens and n-grams. Model files store keys, so any change here needs a new `TOKENIZER_VERSION`."""

import numpy as np

from svwcore.arrays import Ints, Keys

# Zero-dimensional arrays are faster operands than scalars.
_FIRST_FACTOR = np.array(0xFF51AFD7ED558CCD, np.uint64)
_SECOND_FACTOR = np.array(0xC4CEB9FE1A85EC53, np.uint64)
_HALF_WIDTH = np.array(32, np.uint64)

# key(n-gram) = key(all tokens but the last) * NGRAM_FACTOR + key(last token).
NGRAM_FACTOR = np.array(0x9E3779B97F4A7C15, np.uint64)


def mix_bits(values: Keys) -> Keys:
    """Apply a bijective 64-bit mixing function in place. Only 0 maps to 0."""
    values *= _FIRST_FACTOR
    values ^= values >> _HALF_WIDTH
    values *= _SECOND_FACTOR
    return values


def compute_position_multipliers(positions: Ints) -> Keys:
    """Return an odd multiplier for each position in a token, which makes a sum order-dependent. Position 0 has 1."""
    return mix_bits(positions.astype(np.uint64)) | np.uint64(1)
