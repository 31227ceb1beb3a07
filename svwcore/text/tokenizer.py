"""The tokenizer settings, which determine a text's n-grams. Each model file stores them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svwcore.arrays import Ints, Keys
from svwcore.errors import InputError
from svwcore.text.batches import Batch, iter_batches
from svwcore.text.hashing import NGRAM_FACTOR
from svwcore.text.tokens import START_KEY, Tokens, tokenize_batch
lazy from svwcore.text.character_ngrams import CharacterNgrams, extract_character_ngrams
lazy from svwcore.text.token_filters import compute_word_keys, remove_stop_words, stem_token, stem_tokens

MAX_NGRAMS = 8


@dataclass(frozen=True)
class Tokenizer:
    ngrams: int = 2
    lowercase: bool = False
    sentence_start: bool = True  # Whether n-grams may begin with the start of the text.
    placeholders: bool = True  # Whether backticks, math and URLs in a raw string are masked.
    stop_words: tuple[str, ...] = ()  # Removed before n-grams are formed, also when capitalised or all in capitals.
    stem: bool = False  # Whether Porter stemming is applied, after stop word removal.
    character_ngrams: int = 0  # The maximum size of the character n-grams inside words, or 0 for none.

    def __post_init__(self) -> None:
        if not isinstance(self.ngrams, int) or not 1 <= self.ngrams <= MAX_NGRAMS:
            raise InputError(f"ngrams must be an integer from 1 to {MAX_NGRAMS}, got {self.ngrams!r}")
        if not isinstance(size := self.character_ngrams, int) or size == 1 or not 0 <= size <= MAX_NGRAMS:
            raise InputError(f"character_ngrams must be 0, or an integer from 2 to {MAX_NGRAMS}, got {size!r}")
        if self.stop_words and (invalid := compute_word_keys(self.stop_words, False)[1] != 1).any():
            raise InputError(f"a stop word must be one token, and {self.stop_words[invalid.argmax()]!r:.40} is not")

    def tokenize(self, batch: Batch) -> Tokens:
        tokens = tokenize_batch(batch, self.lowercase, self.placeholders)
        if self.stop_words:
            tokens = remove_stop_words(tokens, self._stop_keys)
        return stem_tokens(tokens, batch, self.lowercase) if self.stem else tokens

    def find_character_ngrams(self, batch: Batch, tokens: Tokens) -> CharacterNgrams | None:
        if not self.character_ngrams:
            return None
        return extract_character_ngrams(batch, tokens, self.character_ngrams, self.lowercase)

    def normalize_token(self, token: str) -> str:
        """Return `token` as a vocabulary stores it."""
        token = token.lower() if self.lowercase else token
        return stem_token(token) if self.stem else token

    def compute_token_keys(self, texts: Iterable[str]) -> Keys:
        """Return the keys of all tokens in `texts`."""
        keys = np.concatenate([[START_KEY], *(self.tokenize(batch).keys for batch in iter_batches(texts))])
        return keys.compress(keys != START_KEY)

    def compute_character_keys(self, texts: Iterable[str]) -> Keys:
        """Return the keys of all character n-grams in `texts`."""
        batches = (self.find_character_ngrams(batch, self.tokenize(batch)) for batch in iter_batches(texts))
        return np.concatenate([np.zeros(0, np.uint64), *(ngrams.keys for ngrams in batches if ngrams)])

    def iter_ngram_keys(self, token_keys: Keys) -> Iterator[Keys]:
        """Yield (tokens,) for each size from 1 to `ngrams`: the key of the n-gram that starts at each token.

        An n-gram that crosses into the next text is in no vocabulary, so it needs no special case.
        """
        keys = token_keys
        yield keys
        for extra_tokens in range(1, self.ngrams):
            keys = keys * NGRAM_FACTOR
            keys[:-extra_tokens] += token_keys[extra_tokens:]
            yield keys

    def count_ngrams(self, token_counts: Ints) -> Ints:
        """Return the number of word n-grams (known or not) for texts with `token_counts` tokens."""
        counts: Ints = np.add.reduce(np.maximum(token_counts - self._count_offsets, 0))
        return counts

    @cached_property
    def _stop_keys(self) -> Keys:
        forms = [form for word in self.stop_words for form in (word, word.lower(), word.capitalize(), word.upper())]
        keys, token_counts = compute_word_keys(forms, self.lowercase)
        return np.unique(keys[token_counts == 1])

    @cached_property
    def _count_offsets(self) -> Ints:
        """(ngrams, 1): a text's token count minus its count of n-grams of each size."""
        marker_count = 1 if self.sentence_start else 0
        return np.maximum(np.arange(self.ngrams) - marker_count, 0)[:, None]
