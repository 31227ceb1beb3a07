"""The strings of a corpus's tokens, which cannot be recovered from their hash keys."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from svwcore.arrays import Ints, Keys
from svwcore.features.index import KeyIndex
from svwcore.text.batches import Batch
from svwcore.text.character_ngrams import CharacterNgrams
from svwcore.text.tokens import PLACEHOLDER_KEY, START_KEY, Tokens

_SLOT_BITS = 19


class TokenStringBlock(NamedTuple):
    keys: Keys
    lines: bytes  # UTF-8, one line per key. Most tokens are too rare to be used, and str objects cost more memory.


class TokenStringTable:
    """Record the string of each token that is not in a direct-mapped cache of recent keys."""

    def __init__(self, recent: Keys | None = None) -> None:
        self.recent = np.zeros(1 << _SLOT_BITS, np.uint64) if recent is None else recent.copy()
        self.blocks: list[TokenStringBlock] = []

    def record_new_tokens(self, batch: Batch, tokens: Tokens | CharacterNgrams) -> None:
        indices = (self.recent.take(_compute_slots(tokens.keys), mode="wrap") != tokens.keys).nonzero()[0]
        keys, first_indices = np.unique(tokens.keys.take(indices), return_index=True)
        self.recent[_compute_slots(keys)] = keys
        words = np.flatnonzero((keys != START_KEY) & (keys != PLACEHOLDER_KEY))
        if len(words):
            lines = "\n".join(tokens.get_strings(batch, indices[first_indices[words]]))
            self.blocks.append(TokenStringBlock(keys[words], lines.encode(errors="surrogatepass")))

    def add(self, blocks: list[TokenStringBlock]) -> None:
        if blocks:
            keys = np.concatenate([block.keys for block in blocks])
            self.recent[_compute_slots(keys)] = keys
            self.blocks.append(TokenStringBlock(keys, b"\n".join(block.lines for block in blocks)))

    def iter_first_strings(self, index: KeyIndex) -> Iterator[tuple[int, str]]:
        """Yield the key and the first recorded string of each token in `index`."""
        missing = np.arange(index.unknown_id + 1) < index.unknown_id
        for keys, lines in self.blocks:
            ids = index.find_ids(keys)
            indices = np.flatnonzero(missing.take(ids))
            if len(indices):
                new_ids, first_indices = np.unique(ids[indices], return_index=True)
                missing[new_ids] = False
                texts = lines.decode(errors="surrogatepass").split("\n")
                strings = map(texts.__getitem__, indices[first_indices].tolist())
                yield from zip(index.keys[new_ids].tolist(), strings, strict=True)


def _compute_slots(keys: Keys) -> Ints:
    return (keys >> np.uint64(64 - _SLOT_BITS)).view(np.int64)
