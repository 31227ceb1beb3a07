"""Write a model's plots to a file. Importing this module requires the `plot` extra."""

import io
import warnings
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from svw.datasets import Rows
from svwcore.arrays import Bools, Floats
from svwcore.atomic import write_atomically
from svwcore.errors import InputError
from svwcore.extras.plots import plot_model
from svwcore.model import Model

PLOT_FORMATS = ("png", "svg", "pdf")


def write_plots(model: Model, path: Path, test_set: Iterable[Rows] | None) -> None:
    format = path.suffix.lower().removeprefix(".")
    if format not in PLOT_FORMATS:
        raise InputError(f"{path}: the --plot filename must end in .png, .svg or .pdf")
    figure = plot_model(model) if test_set is None else plot_model(model, *_evaluate_decisions(model, test_set))
    content = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # One for each letter of a class's name.
        figure.savefig(content, format=format)
    write_atomically(path, content.getvalue())


def _evaluate_decisions(model: Model, test_set: Iterable[Rows]) -> tuple[Floats, Bools]:
    """Return each decision's confidence and correctness. A multi-label model makes one decision per text and label."""
    confidences, outcomes = [], []
    for rows in test_set:
        if model.multilabel:
            probabilities = model.predict_proba(rows.texts)
            targets = np.array([[name in labels for name in model.classes] for labels in rows.labels])
            confidences.append(np.maximum(probabilities, 1 - probabilities).ravel())
            outcomes.append(((probabilities >= 0.5) == targets).ravel())
        else:
            labels, confidence = model.classify(rows.texts)
            confidences.append(confidence)
            outcomes.append(labels == np.array(rows.labels, object))
    return np.concatenate(confidences), np.concatenate(outcomes)
