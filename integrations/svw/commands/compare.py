"""`svw compare`: one table of learning methods on your own texts."""

import argparse
import sys
from itertools import compress
from typing import Any

import numpy as np

from svw.arguments import parse_fraction
from svw.datasets import Dataset, ReadOptions
from svw.exit_codes import EXIT_ERROR
from svw.output.formatting import format_count, format_percent, format_size
from svw.output.tables import format_table
from svw.output.terminal import describe_error, print_error, print_warning
from svw.training.comparison import METHODS, MethodResult, compare_methods, create_trainers
from svw.training.data_arguments import add_data_arguments, describe_dataset, print_warnings
from svw.training.flags import add_training_flags, collect_training_options
from svw.training.progress import ProgressBar
from svwcore import InputError, LimitError, MissingExtraError
from svwcore.evaluation import Split, hold_out, k_fold
from svwcore.extras.baselines import BASELINES
from svwcore.text.escaping import dump_json

DEFAULT_FOLDS = 5
MAX_SPLITS = 1000
MAX_CHARACTERS_FOR_BASELINES = 2_000_000  # Unless --methods selects them: they are many times slower than the rest.
USAGE = "%(prog)s DATA... [options]"
EPILOG = """\
Every method gets the same splits, and copies of a text stay on the same side.

examples:
  svw compare tickets.csv
  svw compare tickets.csv --methods svm,naive-bayes,knn --folds 10
  svw compare tickets.csv --hold-out 1/3 --repeats 5
"""
_BASELINE_FOOTNOTE = """

* A baseline, which `svw train` does not offer. It chooses no features from
  the data."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_arguments(parser, USAGE, EPILOG)
    default = f"default: all, but the last {len(BASELINES)} only for small data"
    parser.add_argument("--methods", metavar="A,B", help=f"all, or some of: {', '.join(METHODS)} ({default})")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--folds", type=int, metavar="K", help=f"stratified k-fold cross-validation (default: {DEFAULT_FOLDS})")
    add("--hold-out", type=parse_fraction, metavar="FRACTION", help="test on this fraction of each class, such as 1/3")
    add("--test-data", action="append", metavar="DATA", help="test on these instead; repeatable")
    parser.add_argument("--repeats", type=int, metavar="N", help="of --hold-out, each with another split")
    parser.add_argument("--format", choices=("text", "json"), default="text", help="of the table (default: text)")
    add_training_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.repeats is not None and arguments.hold_out is None:
        raise InputError("--repeats needs --hold-out")
    if max(arguments.repeats or 0, arguments.folds or 0) > MAX_SPLITS:
        raise LimitError(f"--folds and --repeats may be at most {MAX_SPLITS:,}")
    trainers = create_trainers(arguments.methods, collect_training_options(arguments))
    dataset = Dataset(arguments.data, ReadOptions.from_arguments(arguments), for_training=True)
    test_data = dataset.create_evaluation_set(arguments.test_data) if arguments.test_data else None
    texts, labels = map(list, dataset.open_streams())
    if test_data:
        test_texts, test_labels = map(list, test_data.open_streams())
        if overlap_count := sum(map(set(texts).__contains__, test_texts)):
            print_warning(f"the training data contains {format_count(overlap_count, 'test text')}; metrics are biased")
        texts, labels = texts + test_texts, labels + test_labels
        splits = [Split.from_test_mask(np.arange(len(texts)) >= dataset.text_count)]
        design = f"Tested on {test_data.text_count:,} other texts"
    else:
        splits, design = _create_splits(arguments, texts, labels)
    print_warnings(dataset, test_data)
    if arguments.methods is None and sum(map(len, texts)) > MAX_CHARACTERS_FOR_BASELINES:
        print_warning(f"skipped {', '.join(BASELINES)}: they are slow on this much text. --methods all runs them")
        trainers = {name: trainer for name, trainer in trainers.items() if name not in BASELINES}

    with ProgressBar(arguments.quiet) as progress:
        results, failures = compare_methods(trainers, texts, labels, splits, progress)
    results.sort(key=lambda result: -(result.micro_f1 if dataset.labels.multilabel else result.accuracy))
    if arguments.format == "json":
        sys.stdout.write(dump_json({"splits": len(splits), "methods": [result._asdict() for result in results]}))
    elif results:
        print(describe_dataset(dataset), f"{design}.\n", _format_results(results, dataset.labels.multilabel), sep="\n")
    return _report_failures(failures, is_explicit=arguments.methods is not None)


def _report_failures(failures: dict[str, Exception], is_explicit: bool) -> int:
    """Print one line per cause and return the exit code. A missing extra is an error only if `is_explicit`."""
    exit_code = 0
    for message, error in {describe_error(error): error for error in failures.values()}.items():
        names = ", ".join(name for name, other in failures.items() if describe_error(other) == message)
        if isinstance(error, MissingExtraError) and not is_explicit:
            print_warning(f"skipped {names}: {message}")
        else:
            print_error(f"{names}: {message}")
            exit_code = EXIT_ERROR
    return exit_code


def _create_splits(arguments: argparse.Namespace, texts: list[str], labels: list[Any]) -> tuple[list[Split], str]:
    seed, statistics = arguments.seed or 0, "means, and the standard deviation of accuracy"
    if arguments.hold_out is not None:
        repeats = 1 if arguments.repeats is None else arguments.repeats
        splits = hold_out(labels, arguments.hold_out, repeats=repeats, seed=seed, groups=texts)
        design = f"Hold-out of {arguments.hold_out:.0%}"
        return splits, f"{design}, {repeats} times: {statistics}" if repeats > 1 else design
    folds = DEFAULT_FOLDS if arguments.folds is None else arguments.folds
    design = f"Stratified {folds}-fold cross-validation: {statistics}"
    try:
        return k_fold(labels, folds, seed=seed, groups=texts), design
    except InputError as error:
        if arguments.folds is not None or seed < 0:
            raise
        raise InputError(f"{error}. Lower --folds, or omit a class with --skip-label") from None


def _format_results(results: list[MethodResult], multilabel: bool) -> str:
    rows = [["Method", "Accuracy", "±", "Macro F1", "Micro F1", "Training", "Texts/s", "Size"]] + [
        [
            f"{result.method} *" if result.method in BASELINES else result.method,
            *map(format_percent, (result.accuracy, result.accuracy_deviation, result.macro_f1, result.micro_f1)),
            f"{result.training_seconds:.2f} s",
            f"{result.texts_per_second:,.0f}",
            format_size(result.bytes),
        ]
        for result in results
    ]
    # One split has no deviation, and with one label for each text, micro F1 is the accuracy.
    is_visible = {"±": results[0].accuracy_deviation is not None, "Micro F1": multilabel}
    table = format_table([list(compress(row, (is_visible.get(name, True) for name in rows[0]))) for row in rows])
    return table + _BASELINE_FOOTNOTE if any(result.method in BASELINES for result in results) else table
