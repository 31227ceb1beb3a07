"""`svw inspect`: show a model's settings, metadata and weights."""

import argparse
import sys
from pathlib import Path

from svw.arguments import StorePaths
from svw.checking.explaining import resolve_label
from svw.datasets import Dataset, ReadOptions
from svw.datasets.options import decode_argument
from svw.output.formatting import format_path
from svw.training.data_arguments import print_warnings
from svw.training.inspection import statistics
from svw.training.inspection.report import format_statistics
from svwcore import InputError, Model, load
from svwcore.loading import get_model_path
from svwcore.text.escaping import dump_json
lazy from svw.training.inspection.plotting import write_plots

EPILOG = """\
examples:
  svw inspect speech
  svw inspect docs --phrase "kind of" --phrase "<s> So"
  svw inspect tickets.svw --plot tickets.png --test new-tickets.csv
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = EPILOG
    add = parser.add_argument
    add("model", metavar="MODEL", help="docs, speech, or a model file")
    add("--top", type=int, default=15, metavar="N", help="the n-grams and tokens to list for each class (default: 15)")
    add("--label", action="append", type=decode_argument, help="list only this class; repeatable")
    add("--phrase", action="append", type=decode_argument, help="show its weight; <s> starts a sentence; repeatable")
    add("--format", choices=("text", "json"), default="text", help="(default: text)")
    add = parser.add_argument_group("plots (these need the plot extra)").add_argument
    add("--plot", type=Path, metavar="FILE", help="draw accuracy by epoch and confidence in a .png, .svg or .pdf")
    add("--test", nargs="+", action=StorePaths, metavar="DATA", help="also plot calibration on these labelled texts")
    ReadOptions.add_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.top < 0:
        raise InputError(f"--top must be >= 0, got {arguments.top}")
    if arguments.test and not arguments.plot:
        raise InputError("--test needs --plot; svw eval gives the figures as text")
    model = load(arguments.model)
    if arguments.plot:
        _write_plots(model, arguments)
    if arguments.phrase or not arguments.plot or arguments.format == "json":
        summary = _collect_statistics(model, arguments)
        sys.stdout.write(dump_json(summary) if arguments.format == "json" else f"{format_statistics(summary)}\n")
    return 0


def _collect_statistics(model: Model, arguments: argparse.Namespace) -> statistics.Statistics:
    labels = [resolve_label(name, model) for name in arguments.label or ()] or list(model.classes)
    if arguments.phrase:
        tables = (statistics.compute_phrase_weights(model, phrase, labels) for phrase in arguments.phrase)
        return {"phrases": [row for table in tables for row in table]}
    summary = statistics.summarize_model(model, get_model_path(arguments.model).stat().st_size)
    if top := arguments.top:
        summary["strongest"] = {str(label): statistics.get_top_ngrams(model, label, top) for label in labels}
        if model.token_frequencies is not None:
            extremes = zip(model.classes, statistics.get_spokenness_extremes(model, top), strict=True)
            summary["spokenness"] = {str(label): tokens for label, tokens in extremes if label in labels}
    return summary


def _write_plots(model: Model, arguments: argparse.Namespace) -> None:
    test = Dataset(arguments.test, ReadOptions.from_arguments(arguments), model) if arguments.test else None
    write_plots(model, arguments.plot, test)
    print_warnings(test)
    print(f"Wrote {format_path(str(arguments.plot))}.", file=sys.stderr)
