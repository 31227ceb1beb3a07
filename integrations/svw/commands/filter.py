"""`svw filter`: label or select the records of a corpus."""

import argparse
import sys

from svw.arguments import (
    DEFAULT_LABEL,
    StorePaths,
    parse_encoding,
    parse_fraction,
    parse_positive_int,
    resolve_class_index,
)
from svw.datasets.compression import STANDARD_INPUT
from svw.filtering.formats.base import DEFAULT_FIELD, FormatOptions
from svw.filtering.formats.detection import FORMAT_NAMES, get_suffix_format
from svw.filtering.inputs import InputOptions
from svw.filtering.labelling import MIN_DOCUMENT_CHARACTERS, Labeller
from svw.filtering.output import validate_paths
from svw.filtering.pipeline import Pipeline
from svw.filtering.run import CONVERSION_FORMATS, FilterJob, run_job
from svw.filtering.summary import ProgressBar
from svw.output.terminal import print_warning
from svw.processes import get_default_worker_count
from svwcore.errors import InputError
from svwcore.loading import BUNDLED_MODELS, DEFAULT_MODEL, load
from svwcore.model import Model

DEFAULT_KEY = "svw"  # Not "label", which a record may have already.
EPILOG = """\
Each line of text gives one line of output: label, confidence and text, with tabs between them.
Other formats are written back as they are, with the label and the confidence added to each record.

examples:
  svw filter < comments.txt
  svw filter --model speech --sentences --context --keep spoken article.txt
  svw filter --model speech --sentences --field doc.body posts.jsonl.zst -o labelled.jsonl.zst
  svw filter --model speech --keep written --min-confidence 0.9 corpus.parquet -o written.parquet
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = EPILOG
    files_help = "may be compressed (default, or -: standard input)"
    parser.add_argument("files", nargs="*", action=StorePaths, metavar="FILE", help=files_help)

    add = parser.add_argument_group("labels").add_argument
    add("--model", default=DEFAULT_MODEL, help="docs (the default), speech, or a model file")
    add("--keep", action="append", default=[], metavar="LABEL", help="write only its records, unchanged; repeatable")
    add("--min-confidence", type=parse_fraction, metavar="P", help="give no label below this confidence")
    add("--threshold", type=parse_fraction, metavar="P", help="the minimum probability for the flagged label")
    add("--context", action="store_true", help="smooth labels over neighbouring texts, to find passages")
    add("--label", help="the class that --threshold and --context flag (default: those of --keep, or else spoken)")

    add = parser.add_argument_group("input").add_argument
    format_help = f"{', '.join(FORMAT_NAMES)} (default: detected from each file's name and first lines)"
    add("--input-format", choices=FORMAT_NAMES, metavar="FORMAT", help=format_help)
    add("--jsonl", action="store_const", const="jsonl", dest="input_format", help="the same as --input-format jsonl")
    add("--field", metavar="NAME", help="the key or column of the text, such as doc.body or messages (default: text)")
    add("--sentences", action="store_true", help="split text into sentences; label a record from its sentences")
    add("--skip-invalid", action="store_true", help="skip and count invalid records, instead of stopping")
    add("--no-quotes", action="store_true", help="quotation marks in a table are part of the text")
    add("--encoding", type=parse_encoding, default="utf-8", help="of the input and the output (default: utf-8)")
    add("--workers", type=parse_positive_int, metavar="N", help="processes for large input (default: one per core)")

    add = parser.add_argument_group("output").add_argument
    add("-o", "--output", metavar="FILE", help="compressed if it ends in .gz, .bz2, .xz or .zst")
    add("--output-format", choices=CONVERSION_FORMATS, help="for text and subtitles (default: by the suffix of -o)")
    add("--key", default=DEFAULT_KEY, metavar="NAME", help=f"the key or column of the result (default: {DEFAULT_KEY})")
    add("-q", "--quiet", action="store_true", help="show no summary and no progress bar")


def run(arguments: argparse.Namespace) -> int:
    if arguments.context and arguments.threshold is not None:
        raise InputError("--context and --threshold each decide the label; give only one")
    field = arguments.field or DEFAULT_FIELD
    if arguments.key in ("", field, field.partition(".")[0]):
        raise InputError(f"--key must be a name other than that of the text, got {arguments.key!r}")
    input_paths = arguments.files or [STANDARD_INPUT]
    output_path = None if arguments.output == STANDARD_INPUT else arguments.output
    model = load(arguments.model)
    validate_paths([*input_paths, *([] if arguments.model in BUNDLED_MODELS else [arguments.model])], output_path)

    pipeline = _create_pipeline(arguments, model)
    fraction_index = pipeline.labeller.fraction_index
    fraction_name = f"{'label' if fraction_index is None else model.classes[fraction_index]}_fraction"
    format_options = FormatOptions(
        model,
        arguments.field,
        arguments.key,
        fraction_name=fraction_name if arguments.sentences else None,
        is_passthrough=bool(arguments.keep),
        has_quotes=not arguments.no_quotes,
    )
    input_options = InputOptions(arguments.input_format, format_options, arguments.encoding)
    output_format = arguments.output_format or get_suffix_format(output_path or "")
    with ProgressBar(input_paths, is_enabled=not arguments.quiet and _can_show_progress(output_path)) as progress:
        summary = run_job(FilterJob(input_paths, input_options, pipeline, output_path, output_format), progress)
    if summary.error_count:
        print_warning(summary.format_errors())
    if not arguments.quiet:
        summary.print_counts(is_selection=bool(arguments.keep))
    return 0


def _create_pipeline(arguments: argparse.Namespace, model: Model) -> Pipeline:
    selected_indices = tuple(
        resolve_class_index(label, model, "--keep names a class to keep") for label in arguments.keep
    )
    return Pipeline(
        _create_labeller(arguments, model, selected_indices),
        selected_classes=frozenset(model.classes[index] for index in selected_indices),
        min_confidence=arguments.min_confidence,
        skip_invalid=arguments.skip_invalid,
        uses_context=arguments.context,
        worker_count=arguments.workers or get_default_worker_count(),
    )


def _create_labeller(arguments: argparse.Namespace, model: Model, selected_indices: tuple[int, ...]) -> Labeller:
    # A model of spoken style is trained on sentences. Another may be trained on whole documents.
    is_sentence_model = DEFAULT_LABEL in model.classes and not model.multilabel
    label = arguments.label or (DEFAULT_LABEL if is_sentence_model else None)
    label_indices = () if label is None else (resolve_class_index(label, model, "--label names the class to flag"),)
    flagged_indices = label_indices if arguments.label else selected_indices or label_indices
    if arguments.threshold is not None or arguments.context:
        if model.multilabel:
            raise InputError("--threshold and --context need a single-label model; to abstain, use --min-confidence")
        if not flagged_indices:
            raise InputError(
                "--threshold and --context need the class to flag, from --label or --keep; to abstain on any class,"
                " use --min-confidence"
            )
        if len(set(flagged_indices)) == len(model.classes):
            raise InputError("--keep names every class, so no other label is left; use --min-confidence")
    return Labeller(
        model,
        flagged_indices,
        arguments.threshold,
        min_document_length=1 if arguments.sentences else MIN_DOCUMENT_CHARACTERS if is_sentence_model else None,
        has_fractions=arguments.sentences,
        fraction_index=label_indices[0] if label_indices else None,
    )


def _can_show_progress(output_path: str | None) -> bool:
    """Output to the same terminal would be mixed with the bar."""
    return sys.stderr.isatty() and (output_path is not None or not sys.stdout.isatty())
