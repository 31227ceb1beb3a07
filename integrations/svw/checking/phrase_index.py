"""Find phrases in many sentences at once, by their token keys, in time independent of the number of phrases."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

import numpy as np

from svwcore.arrays import Ints, Keys
from svwcore.errors import InputError
from svwcore.features.index import KeyIndex
from svwcore.text.batches import iter_batches
from svwcore.text.hashing import NGRAM_FACTOR
from svwcore.text.tokenizer import Tokenizer
from svwcore.text.tokens import PLACEHOLDER_KEY

_TOKENIZER = Tokenizer(lowercase=True)
_NO_PHRASE = -1


class PhraseIndex:
    """A trie of phrases, stored as the n-gram keys of their prefixes. Matches entire tokens, in any case."""

    def __init__(self, phrases: Sequence[str]) -> None:
        prefix_keys = [_compute_prefix_keys(*item) for item in zip(phrases, _tokenize_phrases(phrases), strict=True)]
        self._prefixes = KeyIndex(np.unique(np.array([key for keys in prefix_keys for key in keys], np.uint64)))
        self._phrase_indices = np.full(self._prefixes.unknown_id, _NO_PHRASE)  # By prefix id.
        phrase_keys = np.array([keys[-1] for keys in prefix_keys], np.uint64)
        self._phrase_indices[self._prefixes.find_ids(phrase_keys)] = np.arange(len(phrases))

    def find_phrases(self, texts: Sequence[str]) -> Iterator[tuple[int, int, int, int]]:
        """Yield (text index, start, end, phrase index) for each occurrence. Occurrences may overlap."""
        first_text_index = 0
        for batch in iter_batches(texts):
            tokens = _TOKENIZER.tokenize(batch)
            first_tokens, last_tokens, phrase_indices = self._match_tokens(tokens.keys)
            if len(first_tokens):
                token_starts, token_ends = tokens.find_spans()
                text_indices = tokens.offsets.searchsorted(first_tokens) - 1
                text_starts = batch.starts[text_indices]
                starts, ends = token_starts[first_tokens] - text_starts, token_ends[last_tokens] - text_starts
                yield from np.stack([text_indices + first_text_index, starts, ends, phrase_indices], axis=1).tolist()
            first_text_index += len(batch.starts)

    def _match_tokens(self, token_keys: Keys) -> Ints:
        """Return (3, matches): the first token, the last token and the phrase index of each match."""
        first_tokens, keys, matches = np.arange(len(token_keys)), token_keys, []
        depth = 0
        while len(first_tokens):
            ids = self._prefixes.find_ids(keys)
            known = (ids != self._prefixes.unknown_id).nonzero()[0]
            first_tokens, phrase_indices = first_tokens[known], self._phrase_indices[ids[known]]
            matches.append(np.stack([first_tokens, first_tokens + depth, phrase_indices]))
            depth += 1
            # Past the end, the index wraps to a start marker, which is in no phrase.
            keys = keys[known] * NGRAM_FACTOR + token_keys.take(first_tokens + depth, mode="wrap")
        prefix_matches = np.concatenate(matches, axis=1)
        return prefix_matches.compress(prefix_matches[2] != _NO_PHRASE, axis=1)


def _tokenize_phrases(phrases: Sequence[str]) -> Iterator[list[int]]:
    for batch in iter_batches(phrases):
        tokens = _TOKENIZER.tokenize(batch)
        keys, offsets = tokens.keys.tolist(), tokens.offsets.tolist()
        yield from (keys[start + 1 : end] for start, end in pairwise(offsets))


def _compute_prefix_keys(phrase: str, token_keys: list[int]) -> list[int]:
    if not token_keys or int(PLACEHOLDER_KEY) in token_keys:
        raise InputError(f"deny phrase {phrase[:60]!r} cannot match: it is blank or has code or a URL")
    return list(accumulate(token_keys, lambda key, token_key: (key * int(NGRAM_FACTOR) + token_key) % 2**64))
