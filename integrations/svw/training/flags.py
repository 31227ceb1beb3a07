"""The options of `svwcore.train` as flags. Omitted flags are not passed, so the defaults are defined only there."""

import argparse
import errno
import inspect
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from tempfile import gettempdir
from typing import Any, get_args

from svw.arguments import parse_fraction, parse_positive_int
from svw.datasets.options import decode_argument
from svw.datasets.streams import read_chunks
from svwcore.errors import InputError
from svwcore.learners import LEARNERS
from svwcore.training.options import WEIGHTINGS
from svwcore.training.selection import CRITERIA
from svwcore.training.train import DEFAULT_MEMORY, train

_UNIT_BYTES = {"K": 10**3, "M": 10**6, "G": 10**9, "T": 10**12}
# The flags, their types and their defaults come from the learners' signatures.
OPTION_HELP = {
    "epochs": "the maximum number of passes over the texts",
    "eta": "the initial learning rate of the weights and bias",
    "kappa": "the decay factor of eta per epoch",
    "nu": "the learning rate of the length adjustments",
    "learning_rate": "the step size",
    "damping": "the initial accumulator: larger values update rare n-grams less",
    "prior": "the scale of the naive Bayes weights used for initialization",
    "smoothing": "added to every count",
    "power": "scores are divided by the text's length to this power",
    "l2": "the L2 penalty on the distance from the initial weights",
    "focus": "larger values update informative n-grams more",
    "lengths": "texts of up to N tokens get an intercept for their length",
    "m": "the equivalent sample size of the m-estimate",
    "p": "the prior probability of the m-estimate",
    "cost": "C: a larger value fits the training texts more closely",
    "tolerance": "the solver's stopping tolerance",
    "iterations": "the maximum number of solver iterations",
    "interpolation": "the fraction of each weight from the SVM, with the rest from naive Bayes",
    "alpha": "the L2 penalty on the weights",
    "contrast": "the fraction of the other classes' centroid to subtract",
    "batch_size": "the number of texts per weight update",
}


def add_training_flags(parser: argparse.ArgumentParser) -> None:
    switch = argparse.BooleanOptionalAction
    add = parser.add_argument_group("features (those with no default are chosen from the data)").add_argument
    add("--ngrams", type=int, metavar="N", help="the maximum n-gram length (default: 2)")
    add("--character-ngrams", type=int, metavar="N", help="the maximum length of n-grams inside words, or 0 for none")
    add("--min-count", type=parse_positive_int, metavar="N", help="drop rarer n-grams")
    add("--min-documents", type=parse_positive_int, metavar="N", help="drop n-grams in fewer texts (default: 1)")
    add("--max-features", type=parse_positive_int, metavar="N", help="keep only the top N n-grams")
    add("--selection", choices=["effect", *CRITERIA], help="the ranking criterion (default: effect on the scores)")
    add("--weighting", choices=WEIGHTINGS, help="term weighting (default: the method's)")
    add("--lowercase", action=switch, help="ignore letter case")
    add("--stem", action=switch, help="Porter stemming (default: no)")
    add("--stop-words", metavar="FILE", help="words to remove, one on each line; or english")
    add("--ignore", action="append", type=decode_argument, metavar="TOKEN", help="drop its n-grams; repeatable")
    add("--sentence-start", action=switch, help="add start-of-text n-grams (default: yes, but not for paper)")
    add("--placeholders", action=switch, help="mask code in backticks, math and URLs")
    add("--drop-identifiers", action=switch, help="store no number or address that occurs in one text only")

    add = parser.add_argument_group("learning").add_argument
    add(
        "--validation",
        type=parse_fraction,
        metavar="FRACTION",
        help="hold out this much (default: cross-validate, or 1/6 of a large corpus)",
    )
    add("--tune-thresholds", action=switch, help="if multi-label, tune each label's threshold (default: yes)")
    add("--seed", type=int, metavar="N", help="for every random choice (default: 0)")
    add("--workers", type=int, default=os.process_cpu_count() or 1, metavar="N", help="threads (default: one per core)")
    memory = f"{DEFAULT_MEMORY / 1e9:g}G"
    add("--memory", type=parse_byte_count, metavar="SIZE", help=f"data beyond this goes to a temporary file ({memory})")

    add = parser.add_argument_group("method-specific options, with their defaults").add_argument
    for name, parameters in get_method_options().items():
        annotation = next(iter(parameters.values())).annotation
        option_type = next(iter(get_args(annotation)), annotation)
        defaults = [method if p.default is None else f"{method} {p.default}" for method, p in parameters.items()]
        metavar = "N" if option_type is int else "X"
        settings: Any = {"action": switch} if option_type is bool else {"type": option_type, "metavar": metavar}
        add(format_flag(name), help=f"{OPTION_HELP.get(name, '')} ({', '.join(defaults)})", **settings)


@cache
def get_method_options() -> dict[str, dict[str, inspect.Parameter]]:
    """Return the parameter of each method-specific option, by option name and then by method."""
    options: defaultdict[str, dict[str, inspect.Parameter]] = defaultdict(dict)
    for method, learner in LEARNERS.items():
        for name, parameter in list(inspect.signature(learner.learn, eval_str=True).parameters.items())[1:]:
            options[name][method] = parameter
    return dict(options)


def collect_training_options(arguments: argparse.Namespace) -> dict[str, Any]:
    names = {*inspect.signature(train).parameters, *get_method_options()}
    options = {name: value for name, value in vars(arguments).items() if name in names and value is not None}
    if (path := options.get("stop_words", "english")) != "english":
        chunks = read_chunks(path, path, arguments.encoding or "utf-8")
        options["stop_words"] = [word for chunk in chunks for word in re.findall(r"[^\s,;]+", chunk.text)]
    return options


@contextmanager
def annotate_disk_errors() -> Iterator[None]:
    """Add the directory and a remedy to a disk-full error from the temporary file, which has no filename."""
    try:
        yield
    except OSError as error:
        if error.filename or error.errno not in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT):
            raise
        hint = "for the temporary file; set TMPDIR to another directory, or raise --memory"
        raise OSError(error.errno, f"{error.strerror} {hint}", gettempdir()) from None


def format_flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def parse_byte_count(text: str) -> int:
    match = re.fullmatch(r"(\d{1,12}(?:\.\d+)?) ?([KMGT])I?B?", text.upper())
    if not match:
        raise InputError(f"must be a size with its unit, such as 500M or 2G, got {text!r}")
    return int(float(match[1]) * _UNIT_BYTES[match[2]])
