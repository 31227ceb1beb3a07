"""Cross-validate multiple methods on the same splits."""

import pickle
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from importlib import import_module
from statistics import fmean, stdev
from typing import Any, NamedTuple, cast

from svw.training.flags import annotate_disk_errors, format_flag, get_method_options
from svwcore import InputError, MissingExtraError, Model, SvwError
from svwcore.evaluation import Classifier, Split, SplitResult, cross_validate
from svwcore.extras.baselines import BASELINE_OPTIONS, BASELINES, train_baseline
from svwcore.learners import LEARNERS, Method
from svwcore.training.progress import Progress
from svwcore.training.train import train
from svwcore.validators import validate_choice

type Trainer = Callable[[list[str], list[Any]], Classifier]
METHODS = [*LEARNERS, *BASELINES]


class MethodResult(NamedTuple):
    """Means over the splits. The field names are the keys of the JSON report."""

    method: str
    accuracy: float
    accuracy_deviation: float | None
    macro_f1: float
    micro_f1: float
    training_seconds: float
    texts_per_second: float
    bytes: float


def create_trainers(names: str | None, options: Mapping[str, Any]) -> dict[str, Trainer]:
    """Return a trainer for each method in the comma-separated `names`, bound to those `options` that it accepts."""
    methods = METHODS if names is None or names == "all" else names.replace(",", " ").split()
    for method in methods or [""]:
        validate_choice("method", method, METHODS)
    owners = get_method_options()
    for option in options.keys() & owners.keys():
        if owners[option].keys().isdisjoint(methods):
            raise InputError(f"{format_flag(option)} applies only to: {', '.join(owners[option])}")

    def create_trainer(method: str) -> Trainer:
        if method in BASELINES:
            return partial(train_baseline, method=method, **{k: options[k] for k in options if k in BASELINE_OPTIONS})
        accepted = {name: value for name, value in options.items() if method in owners.get(name, METHODS)}
        return partial(train, method=cast("Method", method), **accepted)

    return {method: create_trainer(method) for method in methods}


def compare_methods(
    trainers: Mapping[str, Trainer],
    texts: list[str],
    labels: list[Any],
    splits: list[Split],
    progress: Callable[[Progress], object],
) -> tuple[list[MethodResult], dict[str, Exception]]:
    """Return the results, and the exception of each method that failed. A failure does not stop the other methods."""
    if not BASELINES.keys().isdisjoint(trainers):
        with suppress(MissingExtraError):
            import_module("svwcore.extras.estimators")  # Keep this import out of the first baseline's time.
    results, failures = [], dict[str, Exception]()
    for name, trainer in trainers.items():
        try:
            with annotate_disk_errors():
                progress(Progress(name, 0, len(splits)))
                folds = cross_validate(trainer, texts, labels, splits)
                results.append(_summarize_folds(name, folds, len(splits), progress))
        except (SvwError, MemoryError) as error:
            failures[name] = error.with_traceback(None)  # Its frames would retain the failed method's arrays.
    return results, failures


def _summarize_folds(
    method: str, folds: Iterable[SplitResult[Classifier]], fold_count: int, progress: Callable[[Progress], object]
) -> MethodResult:
    """Keep only each fold's measurements, so that the classifiers do not accumulate in memory."""
    measurements, text_count, prediction_seconds = [], 0, 0.0
    for fold in folds:
        classifier, metrics = fold.classifier, fold.metrics
        size = len(classifier.to_bytes() if isinstance(classifier, Model) else pickle.dumps(classifier))
        measurements.append((metrics.accuracy, metrics.macro.f1, metrics.micro.f1, fold.training_seconds, size))
        text_count += metrics.count
        prediction_seconds += fold.prediction_seconds
        progress(Progress(method, len(measurements), fold_count))
    accuracy, macro_f1, micro_f1, seconds, mean_size = map(fmean, zip(*measurements, strict=True))
    deviation = stdev(row[0] for row in measurements) if fold_count > 1 else None
    throughput = text_count / prediction_seconds
    return MethodResult(method, accuracy, deviation, macro_f1, micro_f1, seconds, throughput, mean_size)
