"""Find the frequent n-grams by sorting their keys.

No counts are stored. Up to `min_count` copies of each key carry the same information, and merge with a single sort.
"""

import numpy as np

from svwcore.arrays import Keys
from svwcore.features.index import KeyIndex
from svwcore.text.tokenizer import Tokenizer
from svwcore.text.tokens import PLACEHOLDER_KEY, START_KEY, Tokens

# Keys are bucketed by their high bits, which bounds the memory of each merge.
_BUCKET_STARTS = np.arange(1, 64, dtype=np.uint64) << np.uint64(58)
_MIN_MERGE_SIZE = 1 << 16


def extract_candidate_keys(tokenizer: Tokenizer, tokens: Tokens, ignored: KeyIndex) -> list[Keys]:
    """Return the keys of the n-grams that lie inside one text and contain no placeholder or `ignored` token."""
    is_allowed = (tokens.keys != START_KEY) & (tokens.keys != PLACEHOLDER_KEY)
    if ignored.unknown_id:
        is_allowed &= ignored.find_ids(tokens.keys) == ignored.unknown_id
    unigram_keys, *longer_keys = tokenizer.iter_ngram_keys(tokens.keys)
    candidates = [unigram_keys.compress(is_allowed)]
    is_candidate = is_allowed.copy()
    is_candidate[tokens.offsets[:-1]] = tokenizer.sentence_start  # The start of a text is no n-gram by itself.
    for extra_tokens, keys in enumerate(longer_keys, 1):
        is_candidate = is_candidate[:-1] & is_allowed[extra_tokens:]
        candidates.append(keys.compress(is_candidate))
    return candidates


def sort_and_cap(parts: list[Keys], max_copies: int) -> Keys:
    """Return all keys in ascending order, with at most `max_copies` of each."""
    keys = np.concatenate(parts)
    keys.sort()
    mask = np.ones(len(keys), bool)
    mask[max_copies:] = keys[max_copies:] != keys[:-max_copies]
    return keys.compress(mask)


class KeyCounter:
    """Find the distinct keys that occur at least `min_count` times across the results of `sort_and_cap`."""

    def __init__(self, min_count: int) -> None:
        self._min_count = min_count
        self._buckets: list[list[Keys]] = [[np.zeros(0, np.uint64)] for _ in range(len(_BUCKET_STARTS) + 1)]
        self._merged_count = self._unmerged_count = 0

    def add(self, keys: Keys) -> None:
        for bucket, chunk in zip(self._buckets, np.split(keys, keys.searchsorted(_BUCKET_STARTS)), strict=True):
            bucket.append(chunk)
        self._unmerged_count += len(keys)
        if self._unmerged_count > max(self._merged_count, _MIN_MERGE_SIZE * len(self._buckets)):
            for bucket in self._buckets:
                bucket[:] = [sort_and_cap(bucket, self._min_count)]
            self._merged_count, self._unmerged_count = sum(len(bucket[0]) for bucket in self._buckets), 0

    def finish(self) -> Keys:
        """Return the frequent keys in ascending order."""
        frequent = []
        for bucket in self._buckets:
            keys = sort_and_cap(bucket, self._min_count)
            last_copies = keys[self._min_count - 1 :]
            frequent.append(last_copies.compress(last_copies == keys[: len(last_copies)]))
            bucket.clear()
        return np.concatenate(frequent)
