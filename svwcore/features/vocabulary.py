"""A model's n-gram vocabulary: each feature's key and tokens."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np

from svwcore.arrays import Bools, Ints, Keys, freeze_array
from svwcore.features.index import KeyIndex
from svwcore.text.hashing import NGRAM_FACTOR
from svwcore.text.tokens import START_KEY
lazy from svwcore.text.character_ngrams import STRING_PREFIX

START_MARK = "<s>"  # The text of the start marker. The tokenizer never produces it as one token.
NO_TOKEN = np.uint64(0)  # Left-pads an n-gram without changing its key.
_BLOCK_SIZE = 1 << 13  # Small temporary arrays reuse their memory; page faults for large ones dominate loading.


@dataclass(frozen=True, eq=False, repr=False)
class Vocabulary:
    """Features, sorted by key. A character n-gram is stored as a feature of one token."""

    token_keys: Keys  # (tokens,), ascending, so the first is NO_TOKEN.
    token_texts: bytes  # UTF-8, one line per token; decoded lazily.
    parts: Ints  # (ngrams, features): each feature's token indices.

    def __post_init__(self) -> None:
        freeze_array(self.token_keys)
        freeze_array(self.parts)

    @classmethod
    def from_part_keys(cls, part_keys: Keys, token_strings: Mapping[int, str]) -> Vocabulary:
        """Build a vocabulary from (ngrams, features) token keys and the string of each key."""
        token_strings = {**token_strings, int(NO_TOKEN): "", int(START_KEY): START_MARK}
        tokens = KeyIndex(np.sort(np.fromiter(token_strings, np.uint64, len(token_strings))))
        texts = [token_strings[key] for key in tokens.keys.tolist()]
        return cls._from_used_tokens(
            tokens.keys, texts, np.array([tokens.find_ids(row) for row in part_keys], np.int32)
        )

    @classmethod
    def _from_used_tokens(cls, token_keys: Keys, token_texts: list[str], parts: Ints) -> Vocabulary:
        used = np.zeros(len(token_keys), bool)
        used[0] = used[parts] = True
        lines = "\n".join(compress(token_texts, used.tolist()))
        return cls(token_keys[used], lines.encode(errors="surrogatepass"), (used.cumsum(dtype=np.int32) - 1)[parts])

    def __len__(self) -> int:
        return int(self.parts.shape[1])

    @cached_property
    def index(self) -> KeyIndex:
        keys = np.empty(len(self), np.uint64)
        for start in range(0, len(self), _BLOCK_SIZE):
            block = slice(start, start + _BLOCK_SIZE)
            block_keys = self.token_keys.take(self.parts[0, block], out=keys[block], mode="wrap")
            for parts in self.parts[1:, block]:
                block_keys *= NGRAM_FACTOR
                block_keys += self.token_keys.take(parts, mode="wrap")
        return KeyIndex(keys)

    @cached_property
    def tokens(self) -> list[str]:
        return self.token_texts.decode(errors="surrogatepass").split("\n")

    @property
    def sizes(self) -> Ints:
        """The number of tokens in each feature, the start of a text included."""
        sizes: Ints = np.count_nonzero(self.parts, axis=0)
        return sizes

    @cached_property
    def is_character_ngram(self) -> Bools:
        """(features,)"""
        text = np.frombuffer(b"\n" + self.token_texts + b"\n", np.uint8)
        first_bytes = text[1:].compress(text[:-1] == ord("\n"))
        return np.asarray(first_bytes.take(self.parts[-1]) == ord(STRING_PREFIX))

    def get_feature_texts(self, ids: Ints | None = None) -> list[str]:
        """Return the space-separated tokens of each feature in `ids`, or of all features."""
        parts = self.parts if ids is None else self.parts[:, ids]
        texts = (" ".join(self.tokens[index] for index in indices if index) for indices in parts.T.tolist())
        return [text.removeprefix(STRING_PREFIX) for text in texts]

    def select_features(self, mask: Bools) -> Vocabulary:
        return self._from_used_tokens(self.token_keys, self.tokens, self.parts[:, mask])
