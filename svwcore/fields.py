"""The fields of a model, which are also the contents of its file."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from svwcore.arrays import Floats, freeze_array
from svwcore.confidence import Confidence
from svwcore.decision import Label
from svwcore.errors import InputError, LimitError
from svwcore.features.vocabulary import Vocabulary
from svwcore.parameters import Parameters
from svwcore.task_type import TaskType
from svwcore.text.tokenizer import Tokenizer
lazy from svwcore.features.weighting import Weighting

MAX_METADATA_DEPTH = 32
type _OptionalWeighting = Weighting | None  # Unlike a field's annotation, an alias does not trigger the lazy import.


@dataclass(frozen=True, eq=False, repr=False)
class ModelFields:
    classes: tuple[Label, ...]
    tokenizer: Tokenizer
    vocabulary: Vocabulary
    parameters: Parameters
    confidence: Confidence
    multilabel: bool = False
    weighting: _OptionalWeighting = None
    threshold: float = 0.5  # The minimum probability at which the checker flags a sentence.
    # (tokens, 2): each token's relative frequency in each class of the training set. Binary models only.
    token_frequencies: Floats | None = None
    metadata: Mapping[str, Any] = frozendict()  # JSON types only.

    def __post_init__(self) -> None:
        if not 0 <= self.threshold <= 1:
            raise InputError(f"threshold must be between 0 and 1, got {self.threshold}")
        for array in (self.parameters.weights, self.parameters.bias, self.parameters.length_adjustments):
            freeze_array(array)
        if self.token_frequencies is not None:
            freeze_array(self.token_frequencies)
        object.__setattr__(self, "metadata", _freeze_json(self.metadata))

    @property
    def task_type(self) -> TaskType:
        return TaskType.from_class_count(len(self.classes), multilabel=self.multilabel)


def _freeze_json(value: Any, depth: int = 0) -> Any:
    """Return a deeply immutable copy of `value`. Keys become `str`, as in a model file."""
    if depth > MAX_METADATA_DEPTH:
        raise LimitError(f"the metadata is nested too deeply; the limit is {MAX_METADATA_DEPTH} levels")
    if isinstance(value, str | int | float):  # Most values, and much faster than the test for a `Mapping`.
        return value
    if isinstance(value, Mapping):
        return frozendict({str(key): _freeze_json(item, depth + 1) for key, item in value.items()})
    return tuple(_freeze_json(item, depth + 1) for item in value) if isinstance(value, list | tuple) else value
