"""Nonlinear methods, for comparison. They predict labels, but cannot be explained or saved."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields
from functools import partial
from itertools import compress
from typing import Any, Protocol

import numpy as np

from svwcore.arrays import Array, Floats
from svwcore.decision import Label
from svwcore.features.indexed import IndexedTexts
from svwcore.learners.problem import Examples
from svwcore.learners.voted_perceptron import VotedPerceptron
from svwcore.scoring import predict_class_indices
from svwcore.shards import LocalShards
from svwcore.task_type import TaskType
from svwcore.training.held_out import Scores, count_distinct_texts, score_shards, split_folds
from svwcore.training.labels import read_labels
from svwcore.training.options import FeatureOptions
from svwcore.training.thresholds import MIN_TEXTS, tune_thresholds
from svwcore.training.vectorizing import Vectorizer, vectorize
from svwcore.validators import validate_choice, validate_integer

# The default feature options of each method. Trees and networks are slow with many features.
BASELINES: dict[str, dict[str, Any]] = {
    "voted-perceptron": {"weighting": "ltc"},
    "cart": {"weighting": "counts", "selection": "information-gain", "max_features": 5000},
    "knn": {"weighting": "ltc"},
    "neural-network": {"weighting": "ltc", "selection": "information-gain", "max_features": 5000},
    "lsi": {"weighting": "ltc"},
}
BASELINE_OPTIONS = frozenset({"seed", *(field.name for field in fields(FeatureOptions))})
_FOLD_COUNT = 3


class Scorer(Protocol):
    def compute_scores(self, texts: IndexedTexts) -> Floats:
        """Return (texts, columns), with the decision rule of a `Model`."""


@dataclass(frozen=True, eq=False, repr=False)
class Baseline:
    classes: tuple[Label, ...]
    vectorizer: Vectorizer
    scorer: Scorer
    thresholds: Floats | None  # (labels,) for a multi-label task, else None.

    def predict(self, texts: Iterable[str]) -> Array:
        indexed = self.vectorizer.index_texts(texts)
        if not len(indexed):
            return np.zeros(0, object)
        scores = self.scorer.compute_scores(indexed)
        if self.thresholds is None:
            return np.asarray(np.array(self.classes, object)[predict_class_indices(scores, multilabel=False)])
        return np.fromiter((tuple(compress(self.classes, row)) for row in scores >= self.thresholds), object)


def train_baseline(
    texts: Iterable[str], labels: Iterable[Any], *, method: str, seed: int = 0, **options: Any
) -> Baseline:
    """`options` choose the features, as in `svwcore.train`. All but the voted perceptron need scikit-learn."""
    validate_choice("method", method, BASELINES)
    seed, targets = validate_integer("seed", seed, 0), read_labels(labels)
    learn: Callable[..., Scorer] = VotedPerceptron.learn
    if method != "voted-perceptron":
        from svwcore.extras.estimators import Estimator

        learn = partial(Estimator.learn, method, targets.task_type)
    vectorizer, examples = vectorize(texts, targets, **{**BASELINES[method], **options})
    fit = partial(learn, feature_count=len(vectorizer.vocabulary), seed=seed)
    thresholds = _tune_baseline_thresholds(fit, examples) if targets.task_type is TaskType.MULTILABEL else None
    return Baseline(targets.classes, vectorizer, fit(examples), thresholds)


def _tune_baseline_thresholds(fit: Callable[[Examples], Scorer], examples: Examples) -> Floats:
    if count_distinct_texts(examples) < MIN_TEXTS:
        return np.zeros(examples.targets.shape[1])
    folds = split_folds(LocalShards.from_loaders([lambda: examples]), _FOLD_COUNT)
    parts = (score_shards(test, fit(training[0]).compute_scores) for training, test in folds)
    return tune_thresholds(*Scores.concatenate(parts))
