"""`svwcore.train`."""

from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from inspect import signature
from typing import Any, Protocol, Unpack

import numpy as np

from svwcore.decision import Label
from svwcore.errors import InputError
from svwcore.learners import LEARNERS, Method
from svwcore.model import Model
from svwcore.shards import LocalShards, ShardHandle, Shards, SpillStore
from svwcore.task_type import TaskType
from svwcore.training.defaults import choose_method, choose_options
from svwcore.training.fitting import Fitter
from svwcore.training.labels import LabelReader
from svwcore.training.limits import validate_model_size
from svwcore.training.options import DEFAULT_MIN_COUNT, FeatureOptions, MethodOptions, resolve_learner
from svwcore.training.preparing import DatasetBuilder, Validation, validate_validation
from svwcore.training.progress import Progress, ProgressReporter
from svwcore.training.selection import compute_feature_importances, select_features, select_top_k
from svwcore.training.shuffle import ShuffledCorpus, TextShard
from svwcore.validators import validate_integer
from svwcore.version import __version__

DEFAULT_MEMORY = 2_500_000_000
_TEXT_MEMORY_FRACTION = 0.1  # Texts are read only once more, but their index in every epoch.


class Cluster(Protocol):
    def distribute_shards(self, shards: list[ShardHandle[TextShard]]) -> Shards[TextShard]: ...


def train(
    texts: Iterable[str],
    labels: Iterable[Any],
    *,
    method: Method | None = None,
    ngrams: int | None = None,
    character_ngrams: int | None = None,
    min_count: int | None = None,
    validation: Validation | None = None,
    epochs: int | None = None,
    seed: int = 0,
    sample_weight: Iterable[float] | None = None,
    classes: Sequence[Label] | None = None,
    init: Model | None = None,
    weighting: str | None = None,
    lowercase: bool | None = None,
    sentence_start: bool | None = None,
    placeholders: bool | None = None,
    stop_words: Collection[str] | None = None,
    stem: bool | None = None,
    ignore: Collection[str] = (),
    drop_identifiers: bool | None = None,
    min_documents: int = 1,
    max_features: int | None = None,
    selection: str = "effect",
    tune_thresholds: bool = True,
    workers: int = 1,
    memory: int = DEFAULT_MEMORY,
    cluster: Cluster | None = None,
    progress: Callable[[Progress], object] | None = None,
    **method_options: Unpack[MethodOptions],
) -> Model:
    """Train a model. The same arguments give the same model, whatever `workers`, `memory` and `cluster` are.

    An option that is None is chosen from the data, and recorded in `model.metadata["chosen"]`.

    texts, labels: Read once, in step, so they may be streams. A label is a str or an int, or a tuple of them for a
        multi-label model. With `classes`, it may be soft: the probability of `classes[1]`, or one for each class.
    method: "logistic" if `init`, `epochs` or a method-specific option is given without it.
    ngrams: The maximum n-gram length: 2, or that of `init`.
    character_ngrams: The maximum length of the character n-grams inside words, or 0 for none.
    validation: The fraction of the texts, or the (texts, labels), used to select the epoch and calibrate confidence.
        With 0 the last epoch is used, and `model.confidence.source` says "training". By default a large corpus holds
        out 1/6, and a smaller one is cross-validated and then learned whole.
    init: A model to start from. Its classes, features and tokenizer settings carry over.
    ignore: Tokens that no feature may contain. Unlike `stop_words`, they still separate their neighbours.
    stop_words: Tokens to remove before n-grams are formed, or "english".
    drop_identifiers: Drop the n-grams of numbers, email addresses and URLs that occur in one text only.
    min_documents: Keep only the features that occur in this many texts.
    max_features, selection: Keep this many: those with the greatest "information-gain" or "document-frequency", or
        those with the greatest "effect" in a first round of training.
    tune_thresholds: Give each label of a multi-label model the threshold with the best F-measure on the validation
        texts and, if they are few, in cross-validation.
    memory: The memory limit in bytes for texts and index; the rest is spilled to a temporary file.
    method_options: Such as `learning_rate`. docs/learning-methods.md lists them.
    """
    options: dict[str, Any] = dict(method_options)
    if epochs is not None:
        options["epochs"] = validate_integer("epochs", epochs, 0)
    if method is None and (options or init is not None or cluster is not None):
        method = "logistic"
    learner = resolve_learner(method or "logistic", options, signature(train).parameters, init, cluster is not None)
    features = FeatureOptions(
        ngrams=ngrams,
        character_ngrams=character_ngrams,
        lowercase=lowercase,
        sentence_start=sentence_start,
        placeholders=placeholders,
        stop_words=stop_words,
        stem=stem,
        ignore=ignore,
        min_count=min_count,
        weighting=weighting,
        min_documents=min_documents,
        max_features=max_features,
        selection=selection,
    )
    if drop_identifiers not in (True, False, None):
        raise InputError(f"drop_identifiers must be True or False, got {drop_identifiers!r:.40}")
    if init is not None and (selection != "effect" or min_documents != 1 or drop_identifiers):
        raise InputError("drop_identifiers, min_documents and selection would remove features of the initial model")
    features.build_tokenizer(learner.plain_text, init)  # Rejects invalid settings before any text is read.
    features.resolve_weighting(learner, init)
    validate_validation(validation)
    seed = validate_integer("seed", seed, 0)
    workers, memory = validate_integer("workers", workers, 1), validate_integer("memory", memory, 0)
    reporter = ProgressReporter(progress)

    with ExitStack() as cleanup:
        index_store = SpillStore(memory * (1 - _TEXT_MEMORY_FRACTION), cleanup)
        text_store = SpillStore(memory * _TEXT_MEMORY_FRACTION, cleanup)
        distribute = cluster.distribute_shards if cluster else partial(LocalShards, store=index_store, workers=workers)
        rng = np.random.default_rng(seed)
        reader = LabelReader(init.classes, init.task_type) if init else LabelReader(classes)
        on_read = partial(reporter.report, "reading")
        corpus = ShuffledCorpus(texts, labels, sample_weight, reader, text_store, rng, on_read)
        column_count = corpus.targets.table.shape[1]
        if max_features is None:  # Fails before indexing: it takes at least a feature for each class.
            validate_model_size(column_count, column_count, memory)

        given = {**vars(features), "method": method, "validation": validation, "drop_identifiers": drop_identifiers}
        is_fixed = init is not None or learner.plain_text
        defaults = {"validation": 1 / 6} if is_fixed else choose_options(corpus, method, weighting)
        chosen = {name: value for name, value in defaults.items() if given[name] is None}
        settings: dict[str, Any] = given | chosen
        features = replace(features, **{name: settings[name] for name in vars(features)})
        tokenizer = features.build_tokenizer(learner.plain_text, init)

        builder = DatasetBuilder(tokenizer, features, init, text_store, distribute, rng, reporter)
        data = builder.build(corpus, settings["validation"] or 0, bool(settings["drop_identifiers"]))
        mask = select_features(data.problem, features.min_documents, selection, features.max_features)
        validate_model_size(int(mask.sum()), column_count, memory)
        data = data.filter_features(mask)
        if settings["method"] is None:
            chosen["method"] = settings["method"] = choose_method(data, weighting, reporter)
        learner = LEARNERS[settings["method"]]
        data = data.apply_weighting(features.resolve_weighting(learner, init), init)
        fitter = Fitter(learner, options, tune_thresholds, settings["validation"] is None, reporter)
        result = fitter.fit(data)
        if features.max_features is not None and len(data.vocabulary) > features.max_features:
            importances = compute_feature_importances(data.problem, result.parameters)
            data = data.filter_features(select_top_k(importances, features.max_features))
            result = fitter.fit(data)
        token_frequencies = data.compute_token_frequencies()

    chosen.pop("validation", None)
    chosen |= {name: value for name, value in result.chosen_options.items() if options.get(name) is None}
    if weighting is None and data.weighting and init is None:
        chosen["weighting"] = data.weighting.name
    metadata: dict[str, Any] = {
        "svwcore": __version__,
        "method": settings["method"],
        "options": {
            "min_count": features.min_count or DEFAULT_MIN_COUNT,
            "seed": seed,
            **{name: np.asarray(value).tolist() for name, value in options.items()},
        },
        "training_texts": data.problem.text_count,
        "history": result.history,
        "kept_epoch": result.best_epoch,
    }
    metadata |= {name: value for name, value in (("chosen", chosen), ("validation", result.validation)) if value}
    return Model(
        corpus.targets.classes,
        tokenizer,
        data.vocabulary,
        result.parameters,
        result.confidence,
        multilabel=data.problem.task_type is TaskType.MULTILABEL,
        weighting=data.weighting,
        threshold=init.threshold if init else 0.5,
        token_frequencies=token_frequencies,
        metadata=metadata,
    )
