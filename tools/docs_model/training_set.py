"""The student's training set: texts, each with a soft label and a sample weight."""

import random
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from scipy.special import expit

from tools.docs_model import sources
from tools.docs_model.augmentation import generate_examples
from tools.docs_model.scores import Logits, read_logits
from tools.docs_model.variants import generate_variants

# Targets are raised, so that the loss is spent on doubtful sentences. Calibration then removes the shift.
_LOGIT_SCALE, _LOGIT_OFFSET = 1.3, 2.0
_TARGETS = {"spoken": 1.0, "borderline": 0.8, "written": 0.0}
_MAX_NEUTRAL_LOGIT, _NEUTRAL_KEEP_FRACTION, _NEUTRAL_WEIGHT = -5, 0.25, 1.6
_DOCUMENTATION_COUNT, _GENERAL_COUNT = 80_000, 40_000
_TALK_WEIGHT, _VARIANT_WEIGHT, _LABEL_WEIGHT, _SYNTHETIC_EXAMPLE_WEIGHT = 0.3, 0.5, 1.5, 4.0


class TrainingExample(NamedTuple):
    text: str
    target: float  # From 0 for written to 1 for spoken.
    weight: float


def build_training_set(data_directory: Path, seed: int) -> Iterator[TrainingExample]:
    rng = random.Random(seed)
    pool = read_logits("pool", sources.read_pool(data_directory))
    yield from _sample_scored(pool, 1.0, rng)
    yield from _sample_scored(read_logits("talk", sources.read_talk(data_directory)), _TALK_WEIGHT, rng)
    yield from _sample_scored(read_logits("variants", generate_variants(pool)), _VARIANT_WEIGHT, rng)

    # Edited text is assumed written. In general text, words such as "tons" and "wicked" have their plain meanings.
    for source_names, count in ((sources.DOCUMENTATION, _DOCUMENTATION_COUNT), (sources.GENERAL, _GENERAL_COUNT)):
        texts = sources.read_corpus(data_directory, "written", source_names)
        yield from (TrainingExample(text, 0.0, 1.0) for text in rng.sample(texts, count))

    yield from _apply_weight(sources.read_training_labels(data_directory), _LABEL_WEIGHT)
    yield from _apply_weight(sources.read_synthetic_examples("examples.txt"), _SYNTHETIC_EXAMPLE_WEIGHT)
    neutral_texts = [text for text, logit in pool.items() if logit <= _MAX_NEUTRAL_LOGIT]
    yield from _apply_weight(generate_examples(neutral_texts[::2], rng), 1.0)


def _sample_scored(logits: Logits, weight: float, rng: random.Random) -> Iterator[TrainingExample]:
    """Most texts are clearly written, and a sample of those is enough."""
    for text, logit in logits.items():
        is_neutral = logit <= _MAX_NEUTRAL_LOGIT
        if not is_neutral or rng.random() < _NEUTRAL_KEEP_FRACTION:
            target = expit(_LOGIT_SCALE * (logit + _LOGIT_OFFSET))
            yield TrainingExample(text, target, weight * _NEUTRAL_WEIGHT if is_neutral else weight)


def _apply_weight(examples: Iterable[sources.Example], weight: float) -> Iterator[TrainingExample]:
    return (TrainingExample(example.text, _TARGETS[example.label], weight) for example in examples)
