"""fastText and Vowpal Wabbit. Their input is tokenized in advance, outside the timed section."""

import re
import sys
from pathlib import Path

import numpy as np
lazy import fasttext

from svwcore.arrays import Array
from tools.benchmarks.measurement import measure_process
from tools.corpus import Sentences

VOWPAL_WABBIT = ("vw", "--quiet")  # The program, since the Python package has no build for Python 3.15.
_TOKEN = re.compile(r"\w+(?:'\w+)*|\S")
_PREFIX = "__label__"
# In a fresh process, because fastText can abort with NaN in one that has freed large arrays.
_TRAIN_FASTTEXT = """
import sys, fasttext
fasttext.train_supervised(sys.argv[1], wordNgrams=2, dim=10, epoch=5, thread=1, verbose=0).save_model(sys.argv[2])
"""


def tokenize_texts(texts: list[str]) -> list[str]:
    return [" ".join(_TOKEN.findall(text)) for text in texts]


def copy_contiguously(texts: list[str]) -> list[str]:
    """Return copies allocated in list order, like the peers' input. A shuffled list has poor memory locality."""
    return "\n".join(texts).split("\n")


class FastText:
    """Bigrams, 10 dimensions and 5 epochs. It does not shuffle, so `training` must be in random order."""

    def __init__(self, training: Sentences, directory: Path) -> None:
        input_path, self.path = directory / "fasttext.txt", directory / "fasttext.bin"
        with input_path.open("w", encoding="utf-8") as file:
            rows = zip(training.labels, tokenize_texts(training.texts), strict=True)
            file.writelines(f"{_PREFIX}{label} {text}\n" for label, text in rows)
        usage = measure_process([sys.executable, "-c", _TRAIN_FASTTEXT, input_path, self.path])
        self.training_seconds = usage.cpu_seconds
        self.model = fasttext.load_model(str(self.path))

    def predict(self, texts: list[str]) -> Array:
        labels, _ = self.model.predict(tokenize_texts(texts))
        return np.array([label.removeprefix(_PREFIX) for (label,) in labels], object)


def format_vowpal_features(tokenized_text: str) -> str:
    return f"| {tokenized_text.replace(':', 'COLON').replace('|', 'PIPE')}\n"


def train_vowpal_wabbit(training: Sentences, directory: Path) -> Path:
    input_path, path = directory / "vowpal.txt", directory / "vowpal.bin"
    with input_path.open("w", encoding="utf-8") as file:
        rows = zip(training.labels, tokenize_texts(training.texts), strict=True)
        file.writelines(f"{1 if label == 'written' else -1} {format_vowpal_features(text)}" for label, text in rows)
    measure_process([*VOWPAL_WABBIT, "-d", input_path, "--ngram=2", "-b", "22", "--loss_function=logistic", "-f", path])
    return path
