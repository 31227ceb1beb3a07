"""Turney's semantic orientation (2002): unsupervised sentiment classification.

A phrase's orientation is its pointwise mutual information with positive words, minus that with negative ones.
"""

from collections.abc import Collection, Iterable, Sequence
from itertools import product
from statistics import fmean
from typing import NamedTuple

import numpy as np

from svwcore.arrays import Bools, Floats, Keys
from svwcore.errors import InputError
from svwcore.text.batches import Batch, iter_batches
from svwcore.text.tokenizer import Tokenizer
from svwcore.text.tokens import START_KEY, Tokens
from svwcore.validators import validate_integer, validate_words

# From Turney and Littman (2003). The 2002 paper has only "excellent" and "poor", which requires a far larger corpus.
POSITIVE_WORDS = ("good", "nice", "excellent", "positive", "fortunate", "correct", "superior")
NEGATIVE_WORDS = ("bad", "nasty", "poor", "negative", "unfortunate", "wrong", "inferior")

_ADJECTIVES, _ADVERBS = {"JJ"}, {"RB", "RBR", "RBS"}
_NOUNS, _VERBS = {"NN", "NNS"}, {"VB", "VBD", "VBN", "VBG"}
# The tags of a phrase's two words, and whether a noun may follow it.
_PATTERNS = (
    (_ADJECTIVES, _NOUNS, True),
    (_ADVERBS, _ADJECTIVES, False),
    (_ADJECTIVES, _ADJECTIVES, False),
    (_NOUNS, _ADJECTIVES, False),
    (_ADVERBS, _VERBS, True),
)
_NOUN_MAY_FOLLOW = {pair: allowed for firsts, seconds, allowed in _PATTERNS for pair in product(firsts, seconds)}
_SMOOTHING = 0.01
_TOKENIZER = Tokenizer(ngrams=2, lowercase=True, sentence_start=False, placeholders=False)

type TaggedText = Sequence[tuple[str, str]]  # Words with their Penn Treebank tags.


class Phrase(NamedTuple):
    text: str
    orientation: float  # In bits; > 0 is positive sentiment.


class SemanticOrientation:
    def __init__(
        self,
        corpus: Iterable[str],
        *,
        positive: Collection[str] = POSITIVE_WORDS,
        negative: Collection[str] = NEGATIVE_WORDS,
        window: int = 10,
        least_hits: int = 4,
        back_off: bool = True,
    ) -> None:
        """A hit is an occurrence within `window` tokens of one of the positive or negative words, in the same text.

        A phrase with fewer than `least_hits` for both polarities is skipped. With `back_off`, it gets the orientation
        of its adjective or, if it has none, its adverb.
        """
        self._min_hits, self._back_off = validate_integer("least_hits", least_hits, 0), back_off
        window = validate_integer("window", window, 1)
        seed_words = {"positive": positive, "negative": negative}
        seeds = [_compute_seed_keys(polarity, words) for polarity, words in seed_words.items()]
        hits: list[list[Keys]] = [[np.zeros((2, 0), np.uint64)] for _ in seed_words]
        for tokens in map(_TOKENIZER.tokenize, iter_batches(corpus)):
            keys = np.array([*_TOKENIZER.iter_ngram_keys(tokens.keys)])
            for hit_keys, seed_keys in zip(hits, seeds, strict=True):
                hit_keys.append(keys[:, _find_near_seeds(tokens, seed_keys, window)])
        self._hits = [np.sort(np.concatenate(hit_keys, axis=1), axis=None) for hit_keys in hits]
        for polarity, keys in zip(seed_words, self._hits, strict=True):
            if not len(keys):
                raise InputError(f"corpus has no hits for the {polarity} words {sorted(seed_words[polarity])!r:.200}")

    def phrases(self, tagged: TaggedText) -> list[Phrase]:
        """Return the phrases that match Turney's patterns and have an orientation, in text order."""
        if isinstance(tagged, str):
            raise InputError("expected (word, tag) pairs, not a str; svwcore.extras.tagging.tag makes them")
        words, tags = [word for word, _ in tagged], [*(tag for _, tag in tagged), ""]
        phrases, modifiers = [], []
        for index in range(len(words) - 1):
            noun_may_follow = _NOUN_MAY_FOLLOW.get((tags[index], tags[index + 1]))
            if noun_may_follow is not None and (noun_may_follow or tags[index + 2] not in _NOUNS):
                phrases.append(f"{words[index]} {words[index + 1]}")
                modifiers.append(words[index + 1] if tags[index + 1] in _ADJECTIVES else words[index])
        values = self.compute_orientations(phrases)
        if self._back_off:
            values = np.where(np.isnan(values), self.compute_orientations(modifiers), values)
        scored = map(Phrase, phrases, values.tolist(), strict=True)
        return [phrase for phrase in scored if not np.isnan(phrase.orientation)]

    def score(self, tagged: TaggedText) -> float | None:
        """Return the mean orientation of the phrases in `tagged`, or None if it has none."""
        phrases = self.phrases(tagged)
        return fmean(phrase.orientation for phrase in phrases) if phrases else None

    def compute_orientations(self, phrases: Iterable[str]) -> Floats:
        """Return each phrase's orientation: NaN if it has more than two tokens or fewer than `least_hits` hits."""
        keys = np.concatenate([np.zeros(0, np.uint64), *map(_compute_phrase_keys, iter_batches(phrases))])
        positive, negative = (hits.searchsorted(keys, "right") - hits.searchsorted(keys) for hits in self._hits)
        odds = (positive + _SMOOTHING) / (negative + _SMOOTHING) * len(self._hits[1]) / len(self._hits[0])
        orientations: Floats = np.log2(odds)
        orientations[(np.maximum(positive, negative) < self._min_hits) | (keys == START_KEY)] = np.nan
        return orientations


def _compute_seed_keys(polarity: str, words: Collection[str]) -> Keys:
    keys = _TOKENIZER.compute_token_keys(validate_words(polarity, words))
    if len(keys) != len(words):
        raise InputError(f"each of the {polarity} words must be one token: {sorted(words)!r:.200}")
    return keys


def _find_near_seeds(tokens: Tokens, seeds: Keys, window: int) -> Bools:
    """Return a mask of the tokens within `window` tokens of another token in `seeds`, in the same text."""
    is_seed, indices = np.isin(tokens.keys, seeds), np.arange(len(tokens.keys))
    seeds_before = np.concatenate([[0], is_seed.cumsum()])
    firsts = np.maximum(indices - window, tokens.offsets[:-1].repeat(tokens.counts + 1))
    ends = np.minimum(indices + window + 1, tokens.offsets[1:].repeat(tokens.counts + 1))
    is_near: Bools = (seeds_before[ends] - seeds_before[firsts] > is_seed) & (tokens.keys != START_KEY)
    return is_near


def _compute_phrase_keys(batch: Batch) -> Keys:
    """Return the key of each text as one n-gram, or `START_KEY` if it is empty or has more than two tokens."""
    tokens = _TOKENIZER.tokenize(batch)
    is_ngram = (tokens.counts >= 1) & (tokens.counts <= _TOKENIZER.ngrams)
    first_keys = [keys.take(tokens.offsets[:-1] + 1, mode="clip") for keys in _TOKENIZER.iter_ngram_keys(tokens.keys)]
    keys: Keys = np.where(is_ngram, np.choose(tokens.counts - 1, first_keys, mode="clip"), START_KEY)
    return keys
