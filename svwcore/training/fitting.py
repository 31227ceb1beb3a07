"""Run a learner, select its best epoch, tune its thresholds and calibrate its confidence."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from svwcore.arrays import Floats
from svwcore.confidence import Confidence
from svwcore.errors import InputError
from svwcore.learners.problem import Epoch, Learner, compute_zero_one_loss
from svwcore.parameters import Parameters
from svwcore.task_type import TaskType
from svwcore.training import thresholds
from svwcore.training.dataset import Dataset
from svwcore.training.held_out import Scores, count_distinct_texts, score_shards
from svwcore.training.progress import ProgressReporter

_MIN_THRESHOLD_VALIDATION_TEXTS = 500  # With fewer, threshold tuning adds cross-validated scores.
_MIN_HISTOGRAM_TEXTS = 1000
_MIN_STANDARD_ERRORS = 1.5
_MIN_SMOOTH_LOSS_TEXTS = 80_000  # With this many training texts, the validation loss has a single minimum.
type History = list[dict[str, float | None]]


class FitResult(NamedTuple):
    parameters: Parameters
    confidence: Confidence
    history: History
    best_epoch: int  # An index into `history`.
    chosen_options: Mapping[str, float]
    validation: dict[str, Any] | None  # The metrics of cross-validation, or of any multi-label validation.


class _Selection(NamedTuple):
    epoch_index: int
    epoch: Epoch  # Of the first split.
    scores: Scores | None  # Of the validation texts of all splits.
    losses: Floats | None


@dataclass(frozen=True)
class Fitter:
    learner: Learner
    options: Mapping[str, Any]
    tune_thresholds: bool
    cross_validate: bool
    reporter: ProgressReporter

    def fit(self, data: Dataset) -> FitResult:
        problem, multilabel = data.problem, data.problem.task_type is TaskType.MULTILABEL
        folds = data.split_folds() if self.cross_validate else []
        is_cross_validated = bool(folds)
        advance = self.reporter.start_stage("validating" if folds else "learning", self.options.get("epochs"))
        (best_index, epoch, scores, _), history = self._select_epoch(folds or [data], advance)
        if is_cross_validated:
            del folds, epoch  # Each holds arrays as large as the weights.
            epoch = self._run_epochs(data, best_index + 1, self.reporter.start_stage("learning", best_index + 1))
        if self.learner.yields_alternatives:
            history, best_index = [history[best_index]], 0

        parameters, held_out = epoch.parameters, None
        if multilabel and self.tune_thresholds:
            held_out = self._collect_threshold_scores(data, scores, is_complete=is_cross_validated)
        min_thresholds = thresholds.compute_min_thresholds(parameters, problem) if held_out else None
        validation: dict[str, Any] | None = None
        if scores and (multilabel or is_cross_validated):
            accuracy = {"accuracy": history[best_index]["validation_accuracy"]}
            metrics = thresholds.estimate_f1(scores, min_thresholds) if multilabel else accuracy
            validation = {"texts": len(scores.weights), "cross_validated": is_cross_validated, **metrics}
        if held_out and min_thresholds is not None:
            label_thresholds = thresholds.tune_bounded_thresholds(held_out, min_thresholds)
            parameters = thresholds.subtract_thresholds(parameters, label_thresholds)
            scores = scores and scores._replace(scores=scores.scores - label_thresholds)

        if scores and is_cross_validated and not multilabel and len(scores.weights) < _MIN_HISTOGRAM_TEXTS:
            confidence = Confidence.fit_sigmoid(*scores)
        else:
            confidence = Confidence.fit(
                *(scores or score_shards(problem.shards, parameters.compute_scores)),
                multilabel=multilabel,
                bin_width=self.learner.bin_width,
                source="validation" if scores else "training",
            )
        return FitResult(parameters, confidence, history, best_index, epoch.options, validation)

    def _select_epoch(self, splits: list[Dataset], advance: Callable[[], None]) -> tuple[_Selection, History]:
        """Train on all `splits` in step, and select the epoch with the lowest loss on their validation texts."""
        task_type = splits[0].problem.task_type
        max_stale_epochs, tolerance = self._choose_stopping_rule(splits[0])
        history: History = []
        is_validated, best = splits[0].validation is not None, None
        epoch_count = 1 if self.learner.yields_alternatives and not is_validated else None
        for index, epochs in enumerate(islice(zip(*map(self._iter_epochs, splits), strict=False), epoch_count)):
            parts = [
                score_shards(split.validation, epoch.parameters.compute_scores)
                for split, epoch in zip(splits, epochs, strict=True)
                if split.validation
            ]
            scores, losses, accuracy = None, None, None
            if parts:
                scores = Scores.concatenate(parts)
                losses = self.learner.loss(scores.scores, scores.targets, task_type)
                errors = compute_zero_one_loss(scores.scores, scores.targets, task_type)
                accuracy = 1 - float(np.average(errors, weights=scores.weights))
            history.append({"training_accuracy": epochs[0].training_accuracy, "validation_accuracy": accuracy})
            candidate = _Selection(index, epochs[0], scores, losses)
            if best is None or self._is_better(candidate, best, tolerance):
                best = candidate
            advance()
            if max_stale_epochs and index - best.epoch_index >= max_stale_epochs:
                break
        assert best is not None
        return best, history

    def _choose_stopping_rule(self, data: Dataset) -> tuple[int | None, float]:
        """Return the maximum number of epochs without improvement, and the relative gain that counts as one."""
        if "epochs" in self.options:
            return None, 0
        if self.learner.loss_tolerance and data.problem.text_count >= _MIN_SMOOTH_LOSS_TEXTS:
            return 1, 0 if data.weighting else self.learner.loss_tolerance  # Weighted x converges in many small gains.
        return self.learner.max_epochs_without_improvement, 0

    def _is_better(self, candidate: _Selection, best: _Selection, tolerance: float) -> bool:
        """Without validation, the last epoch is the best."""
        if not candidate.scores or candidate.losses is None or best.losses is None:
            return True
        weights = candidate.scores.weights
        gains = (best.losses - candidate.losses) * weights
        if self.learner.yields_alternatives:
            return bool(gains.sum() > _MIN_STANDARD_ERRORS * np.linalg.norm(gains))
        return bool(gains.sum() > tolerance * (best.losses @ weights))

    def _iter_epochs(self, data: Dataset) -> Iterator[Epoch]:
        for epoch in self.learner.learn(data.problem, **self.options):
            # Validate the weights at the precision in which they are stored.
            weights = np.asarray(epoch.parameters.weights, np.float32, order="C")
            if not np.isfinite(weights).all():
                raise InputError("training diverged; lower the learning rate")
            yield epoch._replace(parameters=replace(epoch.parameters, weights=weights))

    def _run_epochs(self, data: Dataset, count: int | None, advance: Callable[[], None] = lambda: None) -> Epoch:
        for epoch in islice(self._iter_epochs(data), count):
            last = epoch
            advance()
        return last

    def _collect_threshold_scores(self, data: Dataset, scores: Scores | None, is_complete: bool) -> Scores | None:
        """Return the held-out scores to tune thresholds on, or None if there are too few distinct texts."""
        if len(shards := data.problem.shards) == 1 and count_distinct_texts(shards[0]) < thresholds.MIN_TEXTS:
            return None
        held_out = [scores] if scores else []
        min_count = min(_MIN_THRESHOLD_VALIDATION_TEXTS, data.problem.text_count)
        if not is_complete and (not scores or len(scores.weights) < min_count):
            for fold in data.split_folds():
                assert fold.validation is not None
                held_out.append(score_shards(fold.validation, self._run_epochs(fold, None).parameters.compute_scores))
        return Scores.concatenate(held_out) if held_out else None
