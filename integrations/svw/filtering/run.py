"""Filter each input in turn into one output."""

import sys
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from typing import IO, Any, cast

from svw.datasets.rows import prefix_errors
from svw.filtering.formats.base import Format, TextualFormat
from svw.filtering.formats.lines import SentenceFormat
from svw.filtering.inputs import Input, InputOptions, get_input_name, open_input
from svw.filtering.output import TextOutput, open_output
from svw.filtering.pipeline import Pipeline
from svw.filtering.summary import ProgressBar, Summary
from svwcore.errors import InputError
lazy from svw.filtering.formats.conversion import ConvertingFormat
lazy from svw.filtering.formats.parquet import ParquetFormat, ParquetOutput

CONVERSION_FORMATS = ("jsonl", "csv", "tsv")
_CONVERTIBLE_FORMATS = ("text", "srt", "vtt")  # The others have fields, which a conversion would lose.


@dataclass(frozen=True)
class FilterJob:
    input_paths: list[str]
    input_options: InputOptions
    pipeline: Pipeline
    output_path: str | None
    output_format: str | None  # None for the format of the input.


def run_job(job: FilterJob, progress: ProgressBar) -> Summary:
    summary, writer = Summary(), None
    with open_output(job.output_path) as stream, ExitStack() as cleanup:
        for path in job.input_paths:
            name = get_input_name(path)
            with prefix_errors(name), open_input(path, job.input_options, progress) as source:
                if source is not None:
                    writer = writer or _Writer(job, source, stream, cleanup)
                    _filter_input(job.pipeline, source, name, writer, summary)
        if summary.error_count and not summary.label_counts:
            raise InputError(f"every record is invalid (first: {summary.first_error})")
    return summary


def _filter_input(pipeline: Pipeline, source: Input, name: str, writer: _Writer, summary: Summary) -> None:
    if isinstance(source.format, SentenceFormat):  # Each record is already one sentence.
        pipeline = replace(pipeline, labeller=replace(pipeline.labeller, min_document_length=None, has_fractions=False))
        summary.record_noun = "sentence"
    elif pipeline.labeller.has_fractions and pipeline.labeller.model.multilabel:
        raise InputError("--sentences on records needs a single-label model")
    elif source.format_name == "text":
        summary.record_noun = "line"
    format, position = writer.start_input(source), source.header_line_count + 1
    for result in pipeline.filter_blocks(source.blocks, format):
        if result.output_count:
            writer.output.write(result.output)
        summary.add_result(result)
        if error := result.first_error:
            message = f"{name}, {format.position_unit} {position + error.position}: {error.reason}"
            if not pipeline.skip_invalid:
                raise InputError(f"{message}; to skip such records, pass --skip-invalid")
            summary.first_error = summary.first_error or message
        position += result.position_count


class _Writer:
    """The output, whose format and header are those of the first input."""

    def __init__(self, job: FilterJob, first_input: Input, stream: IO[bytes], cleanup: ExitStack) -> None:
        self._first_input, self._conversion = first_input, job.output_format
        name, is_standard_output = first_input.format_name, job.output_path is None
        if job.output_format in (None, name):
            self._conversion = None
        elif name not in _CONVERTIBLE_FORMATS or job.output_format not in CONVERSION_FORMATS:
            raise InputError(f"cannot convert {name} to {job.output_format}; omit --output-format or its suffix in -o")
        self.output: ParquetOutput | TextOutput
        if not isinstance(format := first_input.format, TextualFormat):
            if is_standard_output and sys.stdout.isatty():
                raise InputError("Parquet output is binary; name a file with -o")
            self.output = cleanup.enter_context(closing(ParquetOutput(stream, cast("ParquetFormat", format))))
        else:
            is_annotated_text = name in ("text", "jsonl") and not job.pipeline.selected_classes
            is_rewritten = is_annotated_text or self._conversion or isinstance(format, SentenceFormat)
            has_cr_newlines = first_input.has_cr_newlines and not is_rewritten
            self.output = TextOutput(stream, job.input_options.encoding, has_cr_newlines, is_standard_output)

    def start_input(self, source: Input) -> Format[Any]:
        """Write the header if `source` is the first input, and return the format that parses and writes it."""
        first, format, header = self._first_input, source.format, source.header
        if self._conversion and source.format_name in _CONVERTIBLE_FORMATS and isinstance(format, TextualFormat):
            format = ConvertingFormat(format, self._conversion)
            header = format.header
        elif source.format_name != first.format_name:
            raise InputError(f"it is {source.format_name}, but the first input is {first.format_name}")
        elif format.get_columns() != first.format.get_columns():
            raise InputError("its columns or its separator differ from those of the first input")
        elif source is not first:
            header = format.file_separator
        if header and (source is first or not self._conversion):
            self.output.write(header)
        return format
