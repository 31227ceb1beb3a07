"""Optional token filters: stop word removal and stemming. Spans still index the original text."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from svwcore.arrays import Ints, Keys
from svwcore.text.batches import Batch, iter_batches
from svwcore.text.characters import FIRST_WORD, encode_symbols, fold_text
from svwcore.text.porter import stem_word
from svwcore.text.tokens import Tokens, tokenize_batch

_MAX_WORD_LENGTH = 64  # Longer tokens are not English words, and are not stemmed.


def compute_word_keys(words: Sequence[str], lowercase: bool) -> tuple[Keys, Ints]:
    """Return the key of each word's last token, and each word's token count."""
    batches = [tokenize_batch(batch, lowercase, False) for batch in iter_batches(words)]
    keys = np.concatenate([tokens.keys[tokens.offsets[1:] - 1] for tokens in batches])
    return keys, np.concatenate([tokens.counts for tokens in batches])


def remove_stop_words(tokens: Tokens, stop_keys: Keys) -> Tokens:
    """Remove the tokens whose keys are in `stop_keys`, which must be ascending."""
    indices = (stop_keys.take(stop_keys.searchsorted(tokens.keys), mode="clip") != tokens.keys).nonzero()[0]

    def find_spans() -> tuple[Ints, Ints]:
        starts, ends = tokens.find_spans()
        return starts[indices], ends[indices]

    return Tokens(tokens.keys[indices], indices.searchsorted(tokens.offsets), find_spans)


def stem_tokens(tokens: Tokens, batch: Batch, lowercase: bool) -> Tokens:
    unique_keys, first_indices, inverse = np.unique(tokens.keys, return_index=True, return_inverse=True)
    words = tokens.get_strings(batch, first_indices)
    stems = {index: stem for index, word in enumerate(words) if (stem := stem_token(word)) != word}
    if stems:
        unique_keys[list(stems)] = compute_word_keys(list(stems.values()), lowercase)[0]
    return tokens._replace(keys=unique_keys[inverse])


def stem_token(token: str) -> str:
    """Return the stem of `token` in its original letter case, or `token` if it is not an English word."""
    return token if len(token) > _MAX_WORD_LENGTH else _compute_stem(token)


@lru_cache(1 << 17)
def _compute_stem(token: str) -> str:
    # Strings with the same key, such as a word with and without a soft hyphen, must have the same stem.
    symbols = encode_symbols(fold_text(token, False), [], False)
    word = bytes(max(code - FIRST_WORD, 0) for code in symbols.codes).decode()
    if len(symbols.residues) or not word.isalpha():
        return token
    letters = zip(stem_word(word.lower()), word, strict=False)
    return "".join(new.upper() if old.isupper() else new for new, old in letters)
