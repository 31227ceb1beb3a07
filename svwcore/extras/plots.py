"""Figures 1 to 3 of Wahde et al. (2023), for any model. Nothing here opens a window or changes a global setting."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from svwcore.errors import InputError, MissingExtraError
from svwcore.evaluation.reliability import compute_calibration_error
from svwcore.model import Model
from svwcore.task_type import TaskType
from svwcore.text.display import truncate_to_width
from svwcore.text.escaping import sanitize_line

try:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure, SubFigure
    from matplotlib.ticker import FuncFormatter, MaxNLocator
except ImportError:
    raise MissingExtraError("Plotting", "plot") from None

_BLUE, _ORANGE, _TEXT_COLOUR, _MUTED_COLOUR, _GRID_COLOUR = "#2479e0", "#e8850c", "#1c2128", "#59636e", "#e3e8ed"
_PANEL_WIDTH, _PANEL_HEIGHT = 4.6, 4.0  # Inches.
_MAX_NAME_WIDTH = 8  # Ems.
_CURVES = {"training_accuracy": ("Training", _BLUE, "--"), "validation_accuracy": ("Validation", _TEXT_COLOUR, "-")}
_CONFIDENCE_EDGES = (*np.linspace(0, 0.95, 20).tolist(), 0.99, 1.0)  # Most texts are in the last few percent.


def plot_model(model: Model, confidences: ArrayLike | None = None, correct: ArrayLike | None = None) -> Figure:
    """Plot the epochs (if more than one), the confidence histogram and, given `confidences`, the reliability curve."""
    has_epochs = any(len(curve) > 1 for curve in _read_curves(model).values())
    panel_count = 1 + [has_epochs, confidences is not None].count(True)
    figure = Figure((panel_count * _PANEL_WIDTH, _PANEL_HEIGHT), dpi=150, layout="constrained")
    panels = iter(figure.subfigures(1, panel_count, wspace=0.04, squeeze=False)[0])
    if has_epochs:
        plot_epochs(model, next(panels))
    plot_confidence(model, next(panels))
    if confidences is not None:
        plot_reliability(confidences, () if correct is None else correct, next(panels))
    return figure


def plot_epochs(model: Model, panel: Figure | SubFigure) -> None:
    """Plot accuracy by epoch, and circle the best epoch (figure 1)."""
    curves = _read_curves(model)
    if not any(curves.values()):
        raise InputError("the model's metadata records no accuracy by epoch")
    axes = _style_axes(panel.subplots(), "Accuracy", "Accuracy by epoch")
    first_epoch = 0 if model.metadata.get("method") == "paper" else 1  # Epoch 0 is the paper's initial weights.
    for key, (name, colour, dashes) in _CURVES.items():
        if curve := curves[key]:
            epochs = np.add(list(curve), first_epoch)
            axes.plot(epochs, list(curve.values()), f"o{dashes}", color=colour, ms=3, label=name)
    accuracies = curves["validation_accuracy"] or curves["training_accuracy"]
    if isinstance(best_epoch := model.metadata.get("kept_epoch"), int) and best_epoch in accuracies:
        point = best_epoch + first_epoch, accuracies[best_epoch]
        axes.plot(*point, "o", ms=11, mfc="none", mew=2, color=_ORANGE, label="Kept")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set_xlabel("Epoch")
    axes.legend(frameon=False)


def plot_confidence(model: Model, panel: Figure | SubFigure) -> None:
    """Plot the confidence histogram above the fraction of texts in each bin (figure 2)."""
    histogram = model.confidence
    margins, probabilities = histogram.margins, histogram.probabilities
    is_binary = model.task_type is TaskType.BINARY
    top, bottom = panel.subplots(2, sharex=True, height_ratios=(3, 2))
    quantity = "Confidence" if is_binary else "Probability of the class"
    _style_axes(top, quantity, f"Confidence on {histogram.source} texts")
    _style_axes(bottom, "Fraction in the bin")
    heights = np.maximum(probabilities, 1 - probabilities) if is_binary else probabilities
    top.plot(margins, heights, color=_MUTED_COLOUR, lw=1)
    for side, colour in ((margins <= 0, _BLUE), (margins >= 0, _ORANGE)):
        top.plot(margins[side], heights[side], "o", color=colour, ms=3)
        bottom.vlines(margins[side], 0, histogram.masses[side], colour, lw=1.8)
    bottom.set_ylim(0)
    if is_binary:
        below, above = (truncate_to_width(sanitize_line(str(name)), _MAX_NAME_WIDTH) for name in model.classes)
        bottom.set_xlabel(f"← {below}     Score     {above} →", parse_math=False)
    else:
        bottom.set_xlabel("Score" if model.multilabel else "Margin over the best other class")
    panel.align_ylabels()


def plot_reliability(confidences: ArrayLike, correct: ArrayLike, panel: Figure | SubFigure) -> None:
    """Plot accuracy against confidence (figure 3), from `Model.classify` on test texts and its correctness."""
    error = compute_calibration_error(confidences, correct)
    counts, predicted, measured = (
        np.histogram(np.asarray(confidences, float), _CONFIDENCE_EDGES, weights=np.asarray(values, float))[0]
        for values in (np.ones(np.shape(correct)), confidences, correct)
    )
    nonempty = counts > 0
    counts = counts[nonempty]
    predicted, measured = predicted[nonempty] / counts, measured[nonempty] / counts
    axes = _style_axes(panel.subplots(), "Accuracy", f"Calibration on {counts.sum():,.0f} test texts")
    low = float(predicted.min())
    axes.plot([low, 1], [low, 1], "--", color=_MUTED_COLOUR, lw=1, label="Perfect calibration")
    label = f"Measured (error {error:.3f}); area shows texts"
    axes.scatter(predicted, measured, 10 + 400 * counts / counts.sum(), _BLUE, alpha=0.8, lw=0, label=label, zorder=3)
    axes.xaxis.set_major_formatter(_make_percent_formatter())
    axes.set_xlabel("Confidence")
    axes.margins(0.08)
    axes.legend(frameon=False, fontsize="small", markerscale=0.5)


def _read_curves(model: Model) -> dict[str, dict[int, float]]:
    """Return each accuracy curve by epoch index. Metadata is arbitrary JSON, so other values are skipped."""
    history = model.metadata.get("history")
    epochs = [entry if isinstance(entry, Mapping) else {} for entry in (history if isinstance(history, tuple) else ())]
    return {
        key: {index: epoch[key] for index, epoch in enumerate(epochs) if isinstance(epoch.get(key), float)}
        for key in _CURVES
    }


def _make_percent_formatter() -> FuncFormatter:
    return FuncFormatter(lambda fraction, _: f"{100 * fraction:g}%")


def _style_axes(axes: Axes, quantity: str, title: str = "") -> Axes:
    axes.set_title(title, loc="left", fontsize=11, fontweight="bold", color=_TEXT_COLOUR, parse_math=False)
    axes.set_ylabel(quantity)
    axes.yaxis.set_major_formatter(_make_percent_formatter())
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.spines["bottom"].set_color(_MUTED_COLOUR)
    axes.tick_params(length=0, labelsize=9, labelcolor=_MUTED_COLOUR)
    axes.grid(axis="y", color=_GRID_COLOUR)
    axes.set_axisbelow(True)
    return axes
