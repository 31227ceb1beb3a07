"""The options of `train`, validated before any text is read."""

import inspect
import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, TypedDict

from svwcore.errors import InputError
from svwcore.features.weighting import SCHEMES
from svwcore.learners import LEARNERS
from svwcore.learners.problem import Learner
from svwcore.model import Model
from svwcore.text.stop_words import ENGLISH_STOP_WORDS
from svwcore.text.tokenizer import Tokenizer
from svwcore.training.selection import CRITERIA
from svwcore.validators import format_suggestion, validate_choice, validate_integer, validate_words

DEFAULT_MIN_COUNT = 3
WEIGHTINGS = ("counts", *SCHEMES)
_TOKENIZER_FLAGS = ("lowercase", "sentence_start", "placeholders", "stem")


class MethodOptions(TypedDict, total=False):
    """The keyword parameters of all learners, for type checkers."""

    alpha: float
    batch_size: int | None
    contrast: float
    cost: float | None
    damping: float
    eta: float
    focus: float
    interpolation: float | None
    iterations: int
    kappa: float
    l2: float
    learning_rate: float
    lengths: int
    m: float | None
    nu: float
    p: float | None
    power: float
    prior: float
    smoothing: float
    tolerance: float


@dataclass(kw_only=True)
class FeatureOptions:
    """How texts become features; `train` documents each field. None means that the option is left open."""

    ngrams: int | None = None
    character_ngrams: int | None = None
    lowercase: bool | None = None
    sentence_start: bool | None = None
    placeholders: bool | None = None
    stop_words: Collection[str] | None = None
    stem: bool | None = None
    ignore: Collection[str] = ()
    min_count: int | None = None
    weighting: str | None = None
    min_documents: int = 1
    max_features: int | None = None
    selection: str = "effect"

    def __post_init__(self) -> None:
        if self.ngrams is not None:
            self.ngrams = validate_integer("ngrams", self.ngrams, 1)
        if self.character_ngrams is not None:
            self.character_ngrams = validate_integer("character_ngrams", self.character_ngrams, 0)
        for name in _TOKENIZER_FLAGS:
            value = getattr(self, name)
            if value not in (True, False, None):
                raise InputError(f"{name} must be True or False, got {value!r:.40}")
            setattr(self, name, None if value is None else bool(value))
        if isinstance(self.stop_words, str) and self.stop_words == "english":
            self.stop_words = ENGLISH_STOP_WORDS
        if self.stop_words is not None:
            self.stop_words = tuple(sorted(map(str, set(validate_words("stop_words", self.stop_words)))))
        validate_words("ignore", self.ignore)
        if self.min_count is not None:
            self.min_count = validate_integer("min_count", self.min_count, 1)
        if self.weighting is not None:
            validate_choice("weighting", self.weighting, WEIGHTINGS)
        self.min_documents = validate_integer("min_documents", self.min_documents, 1)
        validate_choice("selection", self.selection, ["effect", *CRITERIA])
        if self.max_features is not None:
            self.max_features = validate_integer("max_features", self.max_features, 1)
        elif self.selection != "effect":
            raise InputError(f"selection by {self.selection} needs max_features, the number of features to keep")

    def build_tokenizer(self, plain_text: bool = False, init: Model | None = None) -> Tokenizer:
        names = ("ngrams", "character_ngrams", "stop_words", *_TOKENIZER_FLAGS)
        explicit = {name: value for name in names if (value := getattr(self, name)) is not None}
        if init is None:
            return replace(Tokenizer(sentence_start=not plain_text, placeholders=not plain_text), **explicit)
        for name, value in explicit.items():
            if value != (expected := getattr(init.tokenizer, name)):
                raise InputError(f"{name} must be {expected!r:.80}, as in the initial model, got {value!r:.80}")
        return init.tokenizer

    def resolve_weighting(self, learner: Learner, init: Model | None) -> str:
        inherited = init and (init.weighting.name if init.weighting else "counts")
        if self.weighting is None:
            return inherited or learner.weighting
        if learner.fixed_weighting and self.weighting != learner.weighting:
            raise InputError(f"weighting must be {learner.weighting!r} for this method, got {self.weighting!r}")
        if inherited and self.weighting != inherited:
            raise InputError(f"weighting must be {inherited!r}, as in the initial model, got {self.weighting!r}")
        return self.weighting


def resolve_learner(
    method: str, options: Mapping[str, Any], common_names: Collection[str], init: Model | None, on_cluster: bool
) -> Learner:
    """Return the learner of `method` and validate its `options`. `common_names` are the options of every method."""
    validate_choice("method", method, LEARNERS)
    learner = LEARNERS[method]
    accepted = dict(list(inspect.signature(learner.learn).parameters.items())[1:])
    for name, value in options.items():
        if name not in accepted:
            hint = format_suggestion(name, {*accepted, *common_names} - {name})
            raise InputError(f"method {method!r} has no option {name!r}; its options are: {', '.join(accepted)}.{hint}")
        _validate_option(accepted[name], value)
    if not isinstance(init, Model | None):
        raise InputError(f"init must be a Model, such as the result of svwcore.load, got {init!r:.40}")
    if init is not None and not learner.supports_init:
        raise InputError(f"method {method!r} cannot start from a model; these can: {_list_methods('supports_init')}")
    if on_cluster and not learner.supports_cluster:
        raise InputError(f"method {method!r} cannot run on a cluster; these can: {_list_methods('supports_cluster')}")
    return learner


def _validate_option(parameter: inspect.Parameter, value: object) -> None:
    """Every option of a learner is a nonnegative number, or None if that is its default."""
    if value is None and parameter.default is None:
        return
    if parameter.annotation in (int, int | None):
        validate_integer(parameter.name, value, 0)
    elif not (isinstance(value, Real) and 0 <= float(value) < math.inf):
        raise InputError(f"{parameter.name} must be a number >= 0, got {value!r}")


def _list_methods(capability: str) -> str:
    return ", ".join(name for name, learner in LEARNERS.items() if getattr(learner, capability))
