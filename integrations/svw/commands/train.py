"""`svw train`: train a model on your own texts, or adapt one."""

import argparse
import inspect
import os
import time
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import Any

import svwcore
from svw.arguments import parse_fraction
from svw.datasets import Dataset, ReadOptions, Rows
from svw.datasets.options import decode_argument
from svw.output.terminal import print_warning
from svw.training import summary
from svw.training.data_arguments import add_data_arguments, describe_dataset, print_warnings
from svw.training.flags import add_training_flags, annotate_disk_errors, collect_training_options, format_flag
from svw.training.progress import ProgressBar
from svwcore import InputError, Model
from svwcore.learners import LEARNERS
from svwcore.storage import MAGIC
from svwcore.training.adapting import MAX_TEXTS, adapt
lazy from svwcore.extras.dask import connect

USAGE = "%(prog)s DATA... -o MODEL [options]"
EPILOG = """\
examples:
  svw train tickets.csv -o tickets.svw
  svw train spoken=transcripts/ written=manuals/ --method paper -o style.svw
  svw train sms.tsv --label-column 1 --text-column 2 -o spam.svw
  svw train --base-model docs written=good.txt spoken=bad.txt -o house.svw
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_arguments(parser, USAGE, EPILOG)
    add = parser.add_argument
    add("-o", "--output", required=True, metavar="MODEL", help="the model file to write")
    add("--method", choices=LEARNERS, metavar="METHOD", help=f"{', '.join(LEARNERS)} (default: chosen from the data)")
    add("--base-model", metavar="MODEL", help="adapt docs, speech or a model file; with --method, resume training")
    add("--margin", type=float, metavar="X", help="for adaptation, each text's target log odds (default: 0.5)")
    add("--validation-data", action="append", metavar="DATA", help="use instead of a held-out fraction; repeatable")
    add("--weight-column", type=decode_argument, metavar="NAME", help="the column of sample weights")
    add("--threshold", type=parse_fraction, metavar="P", help="the minimum probability that `svw check` flags")
    distributed_methods = ", ".join(name for name, learner in LEARNERS.items() if learner.supports_cluster)
    add("--scheduler", metavar="ADDRESS", help=f"train on this Dask cluster, with one of: {distributed_methods}")
    add_training_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    start_time = time.perf_counter()
    _validate_output_path(arguments.output)
    options = collect_training_options(arguments)
    threshold = {} if arguments.threshold is None else {"threshold": arguments.threshold}
    base = svwcore.load(arguments.base_model) if arguments.base_model else None
    dataset = Dataset(arguments.data, ReadOptions.from_arguments(arguments), base, for_training=True)
    validation = dataset.create_evaluation_set(arguments.validation_data) if arguments.validation_data else None
    if arguments.weight_column:
        options["sample_weight"] = dataset.weights

    with annotate_disk_errors():
        if base and not arguments.method:
            base = base.replace(**threshold) if threshold else base
            model, training_summary = _adapt_model(base, dataset, options, arguments)
        else:
            model = _train_model(dataset, validation, {**options, "init": base}, arguments).replace(**threshold)
            training_summary = summary.format_training(model)
    model.save(arguments.output)

    print_warnings(dataset, validation)
    if model.confidence.source == "training":
        print_warning("no texts were held out, so confidence is calibrated on the training texts and overestimated")
    output_summary = summary.format_output(arguments.output, time.perf_counter() - start_time)
    print(describe_dataset(dataset), summary.format_class_counts(dataset), training_summary, output_summary, sep="\n")
    return 0


def _train_model(
    dataset: Dataset, validation: Dataset | None, options: dict[str, Any], arguments: argparse.Namespace
) -> Model:
    if arguments.margin is not None:
        raise InputError("--margin applies only to adaptation: --base-model without --method")
    if validation:
        if "validation" in options:
            raise InputError("--validation and --validation-data are mutually exclusive")
        options["validation"] = validation.open_streams()
    with ExitStack() as cleanup:
        if arguments.scheduler:
            options["cluster"] = cleanup.enter_context(connect(arguments.scheduler))
        progress = cleanup.enter_context(ProgressBar(arguments.quiet))
        return svwcore.train(*dataset.open_streams(), progress=progress, **options)


def _adapt_model(
    base: Model, dataset: Dataset, options: dict[str, Any], arguments: argparse.Namespace
) -> tuple[Model, str]:
    options.pop("workers")  # The flag has a default, but adaptation is too small a job to parallelize.
    options |= {name: vars(arguments)[name] for name in ("margin", "scheduler", "validation_data")}
    explicit = {name: value for name, value in options.items() if value is not None}
    if unsupported := explicit.keys() - inspect.signature(adapt).parameters:
        flag = format_flag(min(unsupported))
        raise InputError(f"{flag} does not apply to adaptation; to resume training, add --method")
    texts, labels = (list(islice(stream, MAX_TEXTS + 1)) for stream in dataset.open_streams())
    with ProgressBar(arguments.quiet) as progress:
        model = adapt(base, texts, labels, progress=progress, **explicit)
    return model, summary.format_adaptation(model, base, Rows(texts, labels, str))


def _validate_output_path(output: str) -> None:
    """Fail before training if the model could not be saved to `output`."""
    path = Path(os.path.realpath(output))
    if output in ("-", "/dev/stdout"):
        raise InputError("standard output is reserved for the summary; -o must be the path of the model file")
    if path.is_dir() or output.endswith(("/", os.sep)):
        raise InputError(f"{output}: is a directory; -o must be the path of the model file")
    if not path.parent.is_dir():
        raise InputError(f"{output}: its directory does not exist")
    if path.is_file():
        with path.open("rb") as stream:
            if not MAGIC.startswith(stream.read(len(MAGIC))):  # `-o *.csv` must not overwrite a data file.
                raise InputError(f"{output}: exists and is not a model, so it is not replaced; choose another name")
        if not os.access(path, os.W_OK):
            raise InputError(f"{output}: read-only, so it is not replaced")
    if (path.is_file() or not path.exists()) and not os.access(path.parent, os.W_OK):
        raise InputError(f"{output}: its directory is read-only")
