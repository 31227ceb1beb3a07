"""Seeded samples of the spoken and written corpus, for methods that are too slow for all of it."""

import argparse

from tools.corpus import Splits, load_corpus
from tools.experiments.datasets import create_data_parser

SEED = 0


def create_corpus_parser(description: str | None) -> argparse.ArgumentParser:
    parser = create_data_parser(description)
    parser.add_argument("--sentences", type=int, help="train on this many, and validate on a fifth (default: all)")
    parser.add_argument("--test-sentences", type=int, help="test on this many (default: all)")
    return parser


def load_splits(arguments: argparse.Namespace) -> Splits:
    (training, validation, test), size = load_corpus(arguments.data), arguments.sentences
    return Splits(training.sample(size), validation.sample(size and size // 5), test.sample(arguments.test_sentences))
