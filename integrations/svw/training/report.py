"""Format an `EvaluationResult` as text."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from svw.arguments import DEFAULT_LABEL
from svw.output.formatting import format_count, format_line, format_percent
from svw.output.tables import format_table
from svw.training.evaluation import EvaluationResult, Misclassification
from svwcore.evaluation import Metrics

_MAX_MATRIX_CLASSES = 12
_MAX_CONFUSIONS = 15


def format_sections(evaluation: EvaluationResult) -> Iterator[str]:
    metrics = evaluation.metrics
    errors = f"{metrics.count - metrics.correct:,} of {format_count(metrics.count, 'text')} wrong"
    qualifier = " in any label" if metrics.confusion is None else ""
    yield f"Accuracy {format_percent(metrics.accuracy)}, error {format_percent(metrics.error)}: {errors}{qualifier}."
    yield _format_measures(metrics)
    if evaluation.flagging and evaluation.threshold != 0.5:
        precision, recall, _, fallout = map(format_percent, evaluation.flagging.compute_metrics()[:4])
        yield (
            f"Flagging {DEFAULT_LABEL} at the threshold {evaluation.threshold:.3g}:"
            f" precision {precision}, recall {recall}, fallout {fallout}."
        )
    if metrics.confusion is not None:
        yield from _format_confusion(metrics)
    yield _format_coverage(evaluation)
    if evaluation.misclassifications:
        yield "\n".join(["Worst mistakes", *map(_format_misclassification, evaluation.misclassifications)])


def _format_measures(metrics: Metrics) -> str:
    header = ["Class", "Texts", "Precision", "Recall", "F1", "Fallout", "Accuracy", "Error"]
    rows = [(label, f"{table.support:,}", table.compute_metrics()) for label, table in metrics.tables.items()]
    rows += [("(macro)", "", metrics.macro), ("(micro)", "", metrics.micro)]
    return format_table([header, *([name, count, *map(format_percent, measures)] for name, count, measures in rows)])


def _format_confusion(metrics: Metrics) -> Iterator[str]:
    classes, matrix = metrics.classes, np.asarray(metrics.confusion)
    if len(classes) <= _MAX_MATRIX_CLASSES:
        rows = [[label, *(f"{count:,}" for count in row)] for label, row in zip(classes, matrix.tolist(), strict=True)]
        yield "Confusion matrix\n" + format_table([["True \\ predicted", *classes], *rows])
    elif cells := [cell for cell in zip(*matrix.nonzero(), strict=True) if cell[0] != cell[1]]:
        cells.sort(key=lambda cell: -matrix[cell])
        rows = [[classes[cell[0]], classes[cell[1]], f"{matrix[cell]:,}"] for cell in cells[:_MAX_CONFUSIONS]]
        header = ["True", "Predicted", "Texts"]
        yield "Commonest confusions (--format json has the whole matrix)\n" + format_table([header, *rows])


def _format_coverage(evaluation: EvaluationResult) -> str:
    rows = [
        [f"{min_confidence:.0%} or more" if min_confidence else "any", f"{count:,}", *map(format_percent, fractions)]
        for min_confidence, count, *fractions in evaluation.coverage
    ]
    error = evaluation.calibration_error
    title = "Accuracy against coverage" + ("" if error is None else f" (calibration error {format_percent(error)})")
    return f"{title}\n" + format_table([["Confidence", "Texts", "Coverage", "Accuracy"], *rows])


def _format_misclassification(error: Misclassification) -> str:
    outcome = f"{_format_label(error.label)}, taken for {_format_label(error.predicted)} at {error.confidence:.1%}"
    causes = ", ".join(f'"{format_line(ngram, 40)}" {value:.2f}' for ngram, value in error.ngrams)
    return (
        f"  {format_line(error.location)}: {outcome}\n"
        f"    {format_line(error.text)}\n"
        f"    misled by: {causes or 'no n-gram, only the bias'}"
    )


def _format_label(label: Any) -> str:
    return format_line((" + ".join(map(str, label)) or "no label") if isinstance(label, tuple) else str(label))
