"""The feature extraction of `train` without a learner, for methods that do not produce a `Model`."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from functools import partial
from typing import Any

import numpy as np

from svwcore.errors import InputError
from svwcore.features.indexed import IndexedTexts
from svwcore.features.vocabulary import Vocabulary
from svwcore.features.weighting import Weighting
from svwcore.learners.problem import Examples, Problem
from svwcore.shards import LocalShards
from svwcore.task_type import TaskType
from svwcore.text.batches import iter_validated_blocks
from svwcore.text.tokenizer import Tokenizer
from svwcore.training.dataset import Dataset
from svwcore.training.indexing import build_index, count_ngrams, index_shard
from svwcore.training.labels import Targets
from svwcore.training.options import DEFAULT_MIN_COUNT, FeatureOptions
from svwcore.training.selection import CRITERIA, select_features
from svwcore.training.shuffle import TextShard
from svwcore.validators import validate_choice

_SHARD_TEXTS = 1 << 14


@dataclass(frozen=True, eq=False, repr=False)
class Vectorizer:
    tokenizer: Tokenizer
    vocabulary: Vocabulary
    weighting: Weighting | None

    def index_texts(self, texts: Iterable[str]) -> IndexedTexts:
        parts = [index_shard(shard, self.tokenizer, self.vocabulary.index)[0].texts for shard in _split_shards(texts)]
        return IndexedTexts.concatenate(list(map(self.weighting.weight_texts, parts)) if self.weighting else parts)

    def __reduce__(self) -> tuple[Any, ...]:
        return Vectorizer, (self.tokenizer, replace(self.vocabulary), self.weighting)  # Without its caches.


def vectorize(texts: Iterable[str], targets: Targets | None = None, /, **options: Any) -> tuple[Vectorizer, Examples]:
    """Fit a vectorizer to `texts`, and return it with the indexed texts in order. See `FeatureOptions`."""
    if unknown := options.keys() - {field.name for field in fields(FeatureOptions)}:
        raise InputError(f"the vectorizer has no option {min(unknown)!r}; see docs/training-from-python.md")
    criterion = options.pop("selection", "document-frequency")
    validate_choice("selection", criterion, CRITERIA)
    if options.get("max_features") is not None:
        options["selection"] = criterion
    features = FeatureOptions(**options)
    if features.selection == "information-gain" and targets is None:
        raise InputError("selection by information-gain needs labels")

    tokenizer, text_shards = features.build_tokenizer(), _split_shards(texts, targets)
    loaded = LocalShards.from_loaders(partial(text_shards.__getitem__, index) for index in range(len(text_shards)))
    counts = count_ngrams(loaded, tokenizer, features.min_count or DEFAULT_MIN_COUNT, features.ignore, lambda: None)
    shards, vocabulary = build_index(counts, tokenizer, None, lambda: None)
    class_count, task_type = (len(targets.classes), targets.task_type) if targets else (2, TaskType.BINARY)
    text_count = sum(len(shard.texts) for shard in text_shards)
    problem = Problem(shards, len(vocabulary), class_count, task_type, text_count, 0, None, np.random.default_rng(0))
    mask = select_features(problem, features.min_documents, features.selection, features.max_features)
    data = Dataset(problem, None, vocabulary).filter_features(mask).apply_weighting(features.weighting or "tfidf", None)
    return Vectorizer(tokenizer, data.vocabulary, data.weighting), data.problem.concatenate_shards()


def _split_shards(texts: Iterable[str], targets: Targets | None = None) -> list[TextShard]:
    """Return unshuffled shards."""
    texts = [text for block, _ in iter_validated_blocks(texts) for text in block]
    rows = targets.take_rows() if targets else np.zeros((len(texts), 1), np.float32)
    if len(rows) != len(texts):
        raise InputError(f"there are {len(rows):,} labels for {len(texts):,} texts")
    spans = [slice(start, start + _SHARD_TEXTS) for start in range(0, max(len(texts), 1), _SHARD_TEXTS)]
    return [TextShard(texts[span], rows[span], np.ones(len(rows[span]))) for span in spans]
