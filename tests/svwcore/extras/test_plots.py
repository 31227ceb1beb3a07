import io
import subprocess
import sys

import numpy as np
import pytest
from matplotlib.figure import Figure

import svwcore
from svwcore.extras import plots

TEXTS = ["Yeah, I guess so.", "The table lists them.", "I guess the table is it."] * 8


@pytest.fixture(scope="module")
def model():
    labels = ["$spoken_{", "written$", "$spoken_{"] * 7 + ["$spoken_{", "written$", "written$"]
    return svwcore.train(TEXTS, labels, method="paper", epochs=3, min_count=1, validation=(TEXTS, labels))


def draw_axes(plot, *arguments):
    plot(*arguments, figure := Figure())
    return figure.axes


def test_plot_epochs_shows_history_and_best_epoch(model):
    training, validation, best_epoch = draw_axes(plots.plot_epochs, model)[0].lines
    history = model.metadata["history"]
    assert training.get_xydata().tolist() == [
        [index, epoch["training_accuracy"]] for index, epoch in enumerate(history)
    ]
    assert list(validation.get_ydata()) == [epoch["validation_accuracy"] for epoch in history]
    assert list(best_epoch.get_xdata()) == [model.metadata["kept_epoch"]]


def test_plot_confidence_shows_probabilities_and_bin_fractions(model):
    top, bottom = draw_axes(plots.plot_confidence, model)
    probabilities = model.confidence.probabilities
    assert top.lines[0].get_ydata() == pytest.approx(np.maximum(probabilities, 1 - probabilities))
    assert sum(bar[1][1] for bars in bottom.collections for bar in bars.get_segments()) == pytest.approx(1)


def test_plot_reliability_shows_accuracy_by_confidence():
    (axes,) = draw_axes(plots.plot_reliability, [0.61, 0.63, 1.0], [True, False, True])
    assert np.asarray(axes.collections[0].get_offsets()) == pytest.approx(np.array([[0.62, 0.5], [1, 1]]))


def test_class_names_are_not_parsed_as_math(model):
    figure = plots.plot_model(model, [0.9], [True])
    figure.savefig(io.BytesIO(), format="svg")
    assert len(figure.subfigs) == 3


@pytest.mark.parametrize("history", [None, "many", [1, {"validation_accuracy": "high"}]])
def test_plot_model_without_valid_history_shows_only_histogram(model, history):
    other = model.replace(metadata={"history": history})
    assert len(plots.plot_model(other).subfigs) == 1
    with pytest.raises(svwcore.InputError, match="no accuracy by epoch"):
        draw_axes(plots.plot_epochs, other)


def test_import_error_names_plot_extra():
    code = "import sys; sys.modules['matplotlib'] = None; import svwcore.extras.plots"
    assert (
        'pip install ".[plot]"' in subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    )
