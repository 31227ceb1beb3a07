"""Indexing in two passes: tokenize and count the n-grams, then map the frequent ones to feature ids."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from svwcore.arrays import Bools, Floats, Ints, Keys
from svwcore.errors import InputError
from svwcore.features.counting import KeyCounter, extract_candidate_keys, sort_and_cap
from svwcore.features.index import KeyIndex
from svwcore.features.indexed import IndexedTexts
from svwcore.features.vocabulary import Vocabulary
from svwcore.learners.problem import Examples
from svwcore.shards import Shards
from svwcore.text.batches import Batch, iter_batches
from svwcore.text.character_ngrams import CharacterNgrams
from svwcore.text.tokenizer import Tokenizer
from svwcore.text.tokens import Tokens
from svwcore.training.shuffle import TextShard
from svwcore.training.token_strings import TokenStringBlock, TokenStringTable

type _KeyRuns = tuple[Keys, Ints]  # Keys, and the offset of each text in them.


@dataclass(frozen=True)
class TokenShard:
    """Tokenized texts: about as large as the index that replaces them, and cheaper to store than to recompute."""

    batches: list[tuple[_KeyRuns, _KeyRuns | None]]  # Of the tokens, and of any character n-grams.
    targets: Floats
    weights: Floats
    read_once = True

    @property
    def nbytes(self) -> int:
        key_bytes = sum(array.nbytes for batch in self.batches for runs in batch if runs for array in runs)
        return key_bytes + self.targets.nbytes


class NgramCountResult(NamedTuple):
    shards: Shards[TokenShard]
    frequent_keys: Keys
    token_strings: TokenStringTable


class _NewFeatures(NamedTuple):
    """The token keys of features at their first occurrence, which cannot be recovered from the n-gram keys."""

    ids: Ints
    part_keys: Keys  # (ngrams, features)


def count_ngrams(
    shards: Shards[TextShard],
    tokenizer: Tokenizer,
    min_count: int,
    ignore: Collection[str],
    advance: Callable[[], None],
) -> NgramCountResult:
    counter, token_strings = KeyCounter(min_count), TokenStringTable()

    def collect(side_output: tuple[Keys, list[TokenStringBlock]]) -> None:
        keys, blocks = side_output
        counter.add(keys)
        token_strings.add(blocks)  # Later shards in this process can skip these.
        advance()

    ignored = KeyIndex(np.union1d(tokenizer.compute_token_keys(ignore), tokenizer.compute_character_keys(ignore)))
    arguments = (tokenizer, min_count, ignored, token_strings.recent)
    token_shards = shards.transform(_count_shard, *arguments, collect=collect)
    return NgramCountResult(token_shards, counter.finish(), token_strings)


def _count_shard(
    shard: TextShard, tokenizer: Tokenizer, min_count: int, ignored: KeyIndex, recent_keys: Keys
) -> tuple[TokenShard, tuple[Keys, list[TokenStringBlock]]]:
    batches, ngrams, token_strings = [], [], TokenStringTable(recent_keys)
    for batch in iter_batches(shard.texts or [""]):
        tokens, characters = _tokenize_batch(tokenizer, batch)
        batches.append((tokens[:2], characters and characters[:2]))
        ngrams += extract_candidate_keys(tokenizer, tokens, ignored)
        token_strings.record_new_tokens(batch, tokens)
        if characters:
            ngrams.append(characters.keys.compress(ignored.find_ids(characters.keys) == ignored.unknown_id))
            token_strings.record_new_tokens(batch, characters)
    return TokenShard(batches, shard.targets, shard.weights), (sort_and_cap(ngrams, min_count), token_strings.blocks)


def _tokenize_batch(tokenizer: Tokenizer, batch: Batch) -> tuple[Tokens, CharacterNgrams | None]:
    tokens = tokenizer.tokenize(batch)
    return tokens, tokenizer.find_character_ngrams(batch, tokens)


def build_index(
    counts: NgramCountResult, tokenizer: Tokenizer, base: Vocabulary | None, advance: Callable[[], None]
) -> tuple[Shards[Examples], Vocabulary]:
    """Return the indexed texts, and the vocabulary of the frequent n-grams and those of `base`."""
    index = KeyIndex(counts.frequent_keys if base is None else np.union1d(counts.frequent_keys, base.index.keys))
    if not index.unknown_id:
        raise InputError("no n-gram occurs often enough to be learned: add texts, or lower min_count")
    token_strings = {
        key: tokenizer.normalize_token(text) for key, text in counts.token_strings.iter_first_strings(index)
    }
    counts.token_strings.blocks.clear()
    unseen = np.arange(index.unknown_id + 1) < index.unknown_id
    part_keys = np.zeros((tokenizer.ngrams, index.unknown_id), np.uint64)
    part_keys[-1] = index.keys  # A character n-gram is its own token. Word n-grams overwrite theirs.

    def record_features(features: _NewFeatures) -> None:
        part_keys[:, features.ids] = features.part_keys
        unseen[features.ids] = False  # Later shards in this process can skip these.

    def collect(new_features: list[_NewFeatures]) -> None:
        for features in new_features:
            record_features(features)
        advance()

    if base is not None:
        token_strings.update(zip(base.token_keys.tolist(), base.tokens, strict=True))
        record_features(_NewFeatures(index.find_ids(base.index.keys), base.token_keys[base.parts]))
    indexed = counts.shards.transform(_index_tokens, tokenizer, index, unseen, collect=collect)
    vocabulary = Vocabulary.from_part_keys(part_keys, token_strings)
    vars(vocabulary)["index"] = index  # It has the same keys, and its hash table is already built.
    return indexed, vocabulary


def index_shard(shard: TextShard, tokenizer: Tokenizer, index: KeyIndex) -> tuple[Examples, list[_NewFeatures]]:
    """Index texts that were not part of the counting pass."""
    pairs = (_tokenize_batch(tokenizer, batch) for batch in iter_batches(shard.texts or [""]))
    batches = [(tokens[:2], characters and characters[:2]) for tokens, characters in pairs]
    return _index_tokens(TokenShard(batches, shard.targets, shard.weights), tokenizer, index)


def _index_tokens(
    shard: TokenShard, tokenizer: Tokenizer, index: KeyIndex, unseen: Bools | None = None
) -> tuple[Examples, list[_NewFeatures]]:
    unseen = None if unseen is None else unseen.copy()
    parts, new_features = [], []
    for (keys, offsets), characters in shard.batches:
        grid = np.array([*map(index.find_ids, tokenizer.iter_ngram_keys(keys))])
        parts.append(
            IndexedTexts.from_grid(grid, index.unknown_id, offsets, tokenizer.count_ngrams(np.diff(offsets) - 1))
        )
        if characters:
            parts[-1] = parts[-1].append_character_ngrams(
                index.find_ids(characters[0]), characters[1], index.unknown_id
            )
        if unseen is None:
            continue
        indices = np.flatnonzero(unseen.take(grid, mode="wrap"))
        if len(indices):
            new_features.append(_extract_new_features(keys, grid, indices))
            unseen[new_features[-1].ids] = False
    texts = IndexedTexts.concatenate(parts).take(slice(len(shard.weights)))
    return Examples(texts, shard.targets, shard.weights), new_features


def _extract_new_features(keys: Keys, grid: Ints, indices: Ints) -> _NewFeatures:
    """Return the features at flat `indices` of `grid`. A feature may be repeated, with the same token keys."""
    extra_tokens, positions = np.divmod(indices, grid.shape[1])
    part_positions = positions + extra_tokens + np.arange(1 - len(grid), 1)[:, None]
    return _NewFeatures(grid.take(indices), keys[np.maximum(part_positions, 0)] * (part_positions >= positions))
