"""Build an indexed `Dataset` from the caller's texts and labels."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np

from svwcore.errors import InputError
from svwcore.features.vocabulary import Vocabulary
from svwcore.learners.problem import Examples, Problem
from svwcore.model import Model
from svwcore.parameters import Parameters
from svwcore.shards import ShardHandle, Shards, SpillStore
from svwcore.text.tokenizer import Tokenizer
from svwcore.training.dataset import Dataset
from svwcore.training.identifiers import find_identifier_features
from svwcore.training.indexing import build_index, count_ngrams, index_shard
from svwcore.training.labels import LabelReader
from svwcore.training.options import DEFAULT_MIN_COUNT, FeatureOptions
from svwcore.training.progress import ProgressReporter
from svwcore.training.shuffle import ShuffledCorpus, TextShard

type Validation = float | tuple[Iterable[str], Iterable[Any]]
_CHARACTER_NGRAM_EXPANSION = 8  # A text has about this many times more n-grams if it has character n-grams.


def validate_validation(validation: Validation | None) -> None:
    is_pair = isinstance(validation, tuple | list) and len(validation) == 2
    is_fraction = isinstance(validation, Real) and 0 <= float(validation) < 1
    if not (validation is None or is_pair or is_fraction):
        raise InputError(f"validation must be in [0, 1) or a (texts, labels) pair, got {validation!r:.40}")


@dataclass(frozen=True)
class DatasetBuilder:
    tokenizer: Tokenizer
    features: FeatureOptions
    init: Model | None
    text_store: SpillStore
    distribute_shards: Callable[[list[ShardHandle[TextShard]]], Shards[TextShard]]
    rng: np.random.Generator
    reporter: ProgressReporter

    def build(self, corpus: ShuffledCorpus, validation: Validation, drop_identifiers: bool) -> Dataset:
        handles, held_out = self._split_corpus(corpus, validation)
        training = self.distribute_shards(list(handles))  # Indexing consumes the list.

        advance = self.reporter.start_stage("counting", len(training))
        counts = count_ngrams(
            training, self.tokenizer, self.features.min_count or DEFAULT_MIN_COUNT, self.features.ignore, advance
        )
        advance = self.reporter.start_stage("indexing", len(training))
        shards, vocabulary = build_index(counts, self.tokenizer, self.init.vocabulary if self.init else None, advance)
        validation_shards = held_out.transform(index_shard, self.tokenizer, vocabulary.index) if held_out else None

        text_counts, max_token_counts = zip(*shards.map(_measure_shard), strict=True)
        problem = Problem(
            shards,
            len(vocabulary),
            len(corpus.targets.classes),
            corpus.targets.task_type,
            sum(text_counts),
            max(max_token_counts),
            _reindex_parameters(self.init, vocabulary) if self.init else None,
            self.rng,
        )
        data = Dataset(problem, validation_shards, vocabulary)
        if not drop_identifiers:
            return data
        texts = (handle.get().texts for handle in handles)
        return data.filter_features(~find_identifier_features(texts, self.tokenizer, vocabulary, problem))

    def _split_corpus(
        self, corpus: ShuffledCorpus, validation: Validation
    ) -> tuple[list[ShardHandle[TextShard]], Shards[TextShard] | None]:
        """Return the training shards and the validation shards."""
        is_training = corpus.weights > 0
        if isinstance(validation, tuple | list):
            reader = LabelReader(corpus.targets.classes, corpus.targets.task_type)
            try:
                source = ShuffledCorpus(*validation, None, reader, self.text_store, self.rng)
            except InputError as error:
                raise InputError(f"validation: {error}") from None
            is_validation = np.ones(len(source), bool)
        else:
            source, is_validation = corpus, corpus.sample_holdout(validation) & is_training
            is_training &= ~is_validation
        expansion = _CHARACTER_NGRAM_EXPANSION if self.tokenizer.character_ngrams else 1
        training = corpus.create_shards(is_training, expansion)
        if not is_validation.any():
            return training, None
        return training, self.distribute_shards(source.create_shards(is_validation, expansion))


def _reindex_parameters(model: Model, vocabulary: Vocabulary) -> Parameters:
    """Return the parameters of `model` for a superset of its vocabulary, with weight 0 for each new feature."""
    weights = np.zeros((len(vocabulary), len(model.parameters.bias)), np.float32)
    weights[vocabulary.index.find_ids(model.vocabulary.index.keys)] = model.parameters.weights
    return replace(model.parameters, weights=weights)


def _measure_shard(shard: Examples) -> tuple[int, int]:
    return len(shard), int(shard.texts.token_counts.max(initial=0))
