"""Write the texts of lines, sentences or cues as CSV, TSV or JSON Lines."""

from itertools import compress

from svw.filtering.formats.base import DEFAULT_FIELD, Format, Records, TextualFormat
from svw.filtering.formats.json_lines import JsonLinesFormat
from svw.filtering.formats.lines import SentenceFormat
from svw.filtering.predictions import Predictions
lazy from svw.filtering.formats.tables import TableFormat


class ConvertingFormat(Format[bytes]):
    def __init__(self, reader: TextualFormat, output_format: str) -> None:
        self._reader = reader
        options = reader.options._replace(fraction_name=None) if isinstance(reader, SentenceFormat) else reader.options
        self._writer: JsonLinesFormat | TableFormat = JsonLinesFormat(options)
        if output_format != "jsonl":
            separator = "\t" if output_format == "tsv" else ","
            self._writer = TableFormat(options, separator, [DEFAULT_FIELD], text_index=0, header_row_count=1)
        self.header, _ = self._writer.split_header(f"{DEFAULT_FIELD}\n".encode())

    def parse_block(self, block: bytes, skip_invalid: bool) -> Records:
        records = self._reader.parse_block(block, skip_invalid)
        return records._replace(sources=[text.removesuffix("\r") for text in records.texts])

    def count_positions(self, block: bytes) -> int:
        return self._reader.count_positions(block)

    def select_records(self, sources: list[str], mask: list[bool]) -> bytes:
        return "".join(f"{self._writer.create_source(text)}\n" for text in compress(sources, mask)).encode()

    def annotate_records(self, sources: list[str], predictions: Predictions) -> bytes:
        return self._writer.annotate_records(list(map(self._writer.create_source, sources)), predictions)
