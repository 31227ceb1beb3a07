"""Feature selection."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from svwcore.arrays import Bools, Floats, Ints
from svwcore.errors import InputError
from svwcore.features.postings import Postings, count_by_text
from svwcore.features.weighting import TermStatistics
from svwcore.learners.problem import Examples, Problem
from svwcore.parameters import Parameters
from svwcore.task_type import TaskType


def select_features(problem: Problem, min_documents: int, selection: str, max_features: int | None) -> Bools:
    """Return the mask of features to train on. Selection by "effect" needs weights, and happens after training."""
    mask = np.ones(problem.feature_count, bool)
    if min_documents > 1:
        mask = compute_term_statistics(problem).document_frequencies >= min_documents
    if not mask.any():
        raise InputError(f"no n-gram occurs in {min_documents:,} texts: add texts, or lower min_documents")
    if selection in CRITERIA and max_features is not None:
        mask &= select_top_k(np.where(mask, CRITERIA[selection](problem), -np.inf), max_features)
    return mask


def compute_feature_importances(problem: Problem, parameters: Parameters) -> Floats:
    """Return (features,): an estimate of the loss from removing each, its squared weight times its frequency."""
    occurrences = problem.class_counts.sum(axis=1) + 1
    return np.asarray((parameters.weights.astype(float) ** 2).sum(axis=1) * occurrences)


def compute_term_statistics(problem: Problem) -> TermStatistics:
    return TermStatistics.from_counts(problem.shards.map(_count_postings), problem.feature_count)


def compute_information_gains(problem: Problem) -> Floats:
    """Return (features,): the mutual information in bits of presence and class, summed over labels if multi-label."""
    present = problem.sum_by_feature(problem.class_count + 1, _expand_presence, problem.task_type)
    sizes = sum(problem.shards.map(_sum_class_weights, problem.task_type), np.zeros((1, problem.class_count + 1)))

    def compute_total_entropy(counts: Floats) -> Floats:
        totals, per_class = counts[:, -1:], counts[:, :-1]
        if problem.task_type is TaskType.MULTILABEL:
            entropies = _compute_xlogx(totals) - _compute_xlogx(per_class) - _compute_xlogx(totals - per_class)
            return np.asarray(entropies.sum(axis=1))
        return np.asarray(_compute_xlogx(totals[:, 0]) - _compute_xlogx(per_class).sum(axis=1))

    gains = compute_total_entropy(sizes) - compute_total_entropy(present) - compute_total_entropy(sizes - present)
    return np.asarray(gains / sizes[0, -1])


CRITERIA: dict[str, Callable[[Problem], Floats]] = {
    "information-gain": compute_information_gains,
    "document-frequency": lambda problem: compute_term_statistics(problem).document_frequencies,
}


def select_top_k(scores: Floats, k: int) -> Bools:
    mask = np.zeros(len(scores), bool)
    mask[np.argsort(-scores, kind="stable")[:k]] = True
    return mask


def _count_postings(shard: Examples) -> tuple[int, Ints, Ints]:
    ids, _, counts = count_by_text(shard.texts.ids, shard.texts.rows)
    return len(shard), ids, counts


def _expand_presence(shard: Examples, task_type: TaskType) -> tuple[Ints, Floats]:
    postings = Postings.from_texts(shard.texts)
    presence = replace(shard.texts, feature_values=postings.distribute_values(np.ones(len(postings.ids))))
    return presence.expand_gradients(_append_total_weights(shard, task_type))


def _sum_class_weights(shard: Examples, task_type: TaskType) -> Floats:
    return np.asarray(_append_total_weights(shard, task_type).sum(axis=0))


def _append_total_weights(shard: Examples, task_type: TaskType) -> Floats:
    return np.column_stack([shard.compute_class_weights(task_type), shard.weights])


def _compute_xlogx(counts: Floats) -> Floats:
    return np.asarray(counts * np.log2(np.where(counts > 0, counts, 1)))
