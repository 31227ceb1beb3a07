"""The summary that `svw train` prints when it finishes."""

from itertools import starmap
from pathlib import Path

import numpy as np

from svw.datasets import Dataset, Rows
from svw.output.formatting import format_count, format_path, format_percent, format_size
from svw.output.tables import format_table
from svw.training.evaluation import evaluate_model
from svw.training.flags import format_flag
from svwcore import Model
from svwcore.decision import Label
from svwcore.loading import BUNDLED_MODELS
from svwcore.task_type import TaskType
from svwcore.text.placeholders import PLACEHOLDER

_MAX_CLASS_ROWS = 20
_SMALL_DATASET_SIZE = 1000
_MAX_CHANGES = 10
_CHANGE_COLUMNS = ("N-gram", "Weight", "Towards")


def format_class_counts(dataset: Dataset) -> str:
    counts = sorted(dataset.labels.counts.items(), key=lambda item: (-item[1], item[0]))
    rows = [[label, f"{count:,}", format_percent(count / dataset.text_count)] for label, count in counts]
    if len(rows) > _MAX_CLASS_ROWS:
        rows[_MAX_CLASS_ROWS - 1 :] = [[f"({len(rows) - _MAX_CLASS_ROWS + 1:,} more)"]]
    return format_table([["Class", "Texts", "Share"], *rows])


def format_training(model: Model) -> str:
    metadata = model.metadata
    is_small = metadata["training_texts"] < _SMALL_DATASET_SIZE
    features = format_count(len(model.vocabulary), "feature")
    lines = [f"Trained {metadata['method']} on {format_count(metadata['training_texts'], 'text')} with {features}."]
    if chosen := metadata.get("chosen"):
        lines.append(f"Chosen from the data: {' '.join(starmap(_format_option, chosen.items()))}")
    validation = metadata.get("validation", {})
    is_cross_validated = validation.get("cross_validated")
    source = (
        f"in cross-validation on {validation['texts']:,} texts" if is_cross_validated else "on the validation texts"
    )
    caveat = " That is rough with so few." if is_small else ""
    if "micro_f1" in validation:
        micro, macro = format_percent(validation["micro_f1"]), format_percent(validation["macro_f1"])
        lines.append(f"F1 {source}: {micro} micro, {macro} macro.{caveat}")
    elif (accuracy := metadata["history"][metadata["kept_epoch"]]["validation_accuracy"]) is not None:
        lines.append(f"Accuracy {source}: {format_percent(accuracy)}.{caveat}")
    return "\n".join(lines)


def _format_option(name: str, value: object) -> str:
    if isinstance(value, bool):
        return format_flag(name if value else f"no_{name}")
    return f"{format_flag(name)} {value}"


def format_adaptation(model: Model, base: Model, rows: Rows) -> str:
    added = format_count(len(model.vocabulary) - len(base.vocabulary), "new feature")
    before, after = _count_correct(base, rows), _count_correct(model, rows)
    texts = format_count(len(rows.texts), "text")
    lines = [
        f"Adapted the model, with {added}. It agreed with {before:,} of your {texts}, and now agrees with {after:,}."
    ]
    if changes := _list_weight_changes(model, base):
        lines += ["The largest changes, which apply to every text:", format_table([_CHANGE_COLUMNS, *changes])]
    return "\n".join(lines)


def _list_weight_changes(model: Model, base: Model) -> list[tuple[str, str, Label]]:
    """Return the n-gram, the size of its change and the class that gains, for the largest changes."""
    base_ids = base.vocabulary.index.find_ids(model.vocabulary.index.keys)
    changes = model.parameters.weights - np.pad(base.parameters.weights, ((0, 1), (0, 0)))[base_ids]
    if model.task_type is TaskType.BINARY:
        changes = np.hstack([-changes, changes])
    gains = changes.max(axis=1)
    ids = np.argsort(-gains, kind="stable")[: min(_MAX_CHANGES, np.count_nonzero(gains > 0))]
    return [
        (text.replace(PLACEHOLDER, "`…`"), f"{gains[index]:.2f}", model.classes[changes[index].argmax()])
        for index, text in zip(ids, model.vocabulary.get_feature_texts(ids), strict=True)
    ]


def format_output(output: str, seconds: float) -> str:
    hint = f" Call it ./{output}, since {output} alone is a bundled model." if output in BUNDLED_MODELS else ""
    return f"Wrote {format_path(output)} ({format_size(Path(output).stat().st_size)}) after {seconds:.1f} s.{hint}"


def _count_correct(model: Model, rows: Rows) -> int:
    """Count at the checker's threshold if `can_flag(model)`, and otherwise by the predicted label."""
    evaluation = evaluate_model(model, [rows])
    flags = evaluation.flagging
    return flags.true_positives + flags.true_negatives if flags else evaluation.metrics.correct
