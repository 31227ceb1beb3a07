"""`svw eval`: measure a model on labelled texts."""

import argparse
import sys

import svwcore
from svw.arguments import DEFAULT_LABEL, parse_fraction
from svw.datasets import Dataset, ReadOptions
from svw.output.formatting import format_count, format_percent
from svw.training import report
from svw.training.data_arguments import add_data_arguments, describe_dataset, print_warnings
from svw.training.evaluation import can_flag, evaluate_model
from svw.training.progress import ProgressBar
from svwcore.text.escaping import dump_json

USAGE = "%(prog)s MODEL DATA... [options]"
EPILOG = """\
Measure on texts that the model was not trained on.

examples:
  svw eval tickets.svw new-tickets.csv
  svw eval docs spoken=drafts/ written=published/ --mistakes 20
  svw eval spam.svw mail.jsonl --where split=test --format json
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="docs, speech, or a model file")
    add_data_arguments(parser, USAGE, EPILOG)
    add = parser.add_argument
    add("--mistakes", type=int, default=5, metavar="N", help="explain the N most confident errors (default: 5)")
    add("--threshold", type=parse_fraction, metavar="P", help="for the flagging metrics (default: the model's)")
    add("--format", choices=("text", "json"), default="text", help="of the report (default: text)")


def run(arguments: argparse.Namespace) -> int:
    if arguments.mistakes < 0:
        raise svwcore.InputError(f"--mistakes must be >= 0, got {arguments.mistakes}")
    model = svwcore.load(arguments.model)
    version = model.version
    if arguments.threshold is not None:
        if not can_flag(model):
            raise svwcore.InputError(
                f"--threshold needs a binary model with the class {DEFAULT_LABEL!r}; for other models, see the"
                " report's table of accuracy against coverage"
            )
        model = model.replace(threshold=arguments.threshold)
    dataset = Dataset(arguments.data, ReadOptions.from_arguments(arguments), model)
    with ProgressBar(arguments.quiet) as progress:
        evaluation = evaluate_model(model, dataset, arguments.mistakes, progress)
        # A model of spoken style classifies sentences, so whole files are not its unit.
        documents = None if can_flag(model) else dataset.create_document_set()
        by_file = documents and evaluate_model(model, documents, 0, progress)
    print_warnings(dataset)
    if arguments.format == "json":
        sys.stdout.write(
            dump_json({"model": version, **evaluation.to_dict(), "by_file": by_file and by_file.to_dict()})
        )
    else:
        print(describe_dataset(dataset))
        if documents and by_file:
            accuracy, files = format_percent(by_file.metrics.accuracy), format_count(documents.text_count, "file")
            print(f"Accuracy by file: {accuracy} of {files}. The rest is by sentence; --unit document changes that.")
        print("\n\n".join(report.format_sections(evaluation)))
    return 0
