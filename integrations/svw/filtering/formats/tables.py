"""CSV and TSV. Results are appended to each row as it was written, which preserves its quoting and line ends."""

import csv
import re
from contextlib import suppress
from itertools import repeat
from operator import itemgetter
from typing import Self

from svw.datasets.columns import find_text_column
from svw.datasets.headers import SEPARATOR_NAMES, create_csv_reader, find_header, has_content
from svw.datasets.options import ReadOptions
from svw.datasets.tables import has_valid_tsv_quoting
from svw.filtering.formats.base import FormatOptions, RecordError, Records, TextualFormat, split_lines
from svw.filtering.predictions import Predictions, encode_strings, format_numbers, format_result, join_columns
from svwcore.errors import InputError
from svwcore.text.batches import MAX_TEXT_CHARACTERS

_FORMULA = re.compile(r"(?![-+]?[\d.]+\Z)(?:\s*+[-+=@]|[\t\r])")
_QUOTED_CONTENT = r' *+"[^"]*+(?:""[^"]*+)*+'


class TableFormat(TextualFormat):
    has_header = True

    def __init__(
        self, options: FormatOptions, separator: str, header: list[str], text_index: int, header_row_count: int
    ) -> None:
        """`header_row_count` includes any title rows. If it is 0, `header` gives only the number of columns."""
        super().__init__(options)
        self._header, self._separator, self._text_index = header, separator, text_index
        self._header_row_count = header_row_count
        self._result_columns = [] if options.is_passthrough else [f"{options.key}_{n}" for n in options.result_names]
        self._output_header = header + [name for name in self._result_columns if name not in header]
        self._has_result_columns = any(name in header for name in self._result_columns)

        # A cell with a stray quotation mark counts as unquoted, so that it cannot extend into the following rows.
        escaped = re.escape(separator)
        self._cell = f"[^{escaped}\n]*+"
        if options.has_quotes:
            self._cell = rf'(?>{_QUOTED_CONTENT}"\r?(?=[{escaped}\n])|(?!{_QUOTED_CONTENT}(?:"\r?)?\Z){self._cell})'
        self._row = rf'(?>[^"\n]*+\n|{self._cell}(?:{escaped}{self._cell})*+\n)'

    @classmethod
    def detect(cls, head: str, options: FormatOptions, default_separator: str) -> Self:
        """Find the separator, the header and the text column in `head`, the start of a file."""
        csv.field_size_limit(MAX_TEXT_CHARACTERS)
        field = options.field
        separator, rows, index, role_count, _ = find_header(head, ReadOptions(field, no_quotes=not options.has_quotes))
        header = rows[index]
        if len(header) == 1:
            separator = default_separator
        if separator == "\t" and not has_valid_tsv_quoting(head):
            options = options._replace(has_quotes=False)
        if field and field.isdecimal() and field not in header and 0 < int(field) <= len(header):
            if role_count:
                return cls(options, separator, header, int(field) - 1, index + 1)
            return cls(options, separator, [""] * len(header), int(field) - 1, 0)
        try:
            return cls(options, separator, header, find_text_column(header, field), index + 1)
        except InputError as error:
            hint = "or give its number if there is no header; to read whole lines, pass --input-format text"
            raise InputError(f"{error}, {hint}") from None

    def get_columns(self) -> object:
        return self._header, self._separator

    def split_header(self, block: bytes) -> tuple[bytes, bytes]:
        if not self._header_row_count:
            return b"", block
        match = re.match(f"{self._row}{{{self._header_row_count}}}".encode(), block + b"\n")
        if not match:
            raise InputError("the header has an unclosed quotation mark")
        header = match[0].rstrip(b"\r\n")
        names = "".join(self._separator + self._quote_cell(name) for name in self._output_header[len(self._header) :])
        return header + names.encode() + match[0][len(header) :], block[match.end() :]

    def find_record_end(self, pending: bytes | bytearray, new_offset: int = 0) -> int:
        if b'"' not in pending:
            return super().find_record_end(pending, new_offset)
        return re.match(f"{self._row}*+".encode(), pending).end()  # type: ignore[union-attr]  # It can be empty.

    def parse_text(self, text: str) -> Records:
        csv.field_size_limit(MAX_TEXT_CHARACTERS)
        lines = split_lines(text)
        with suppress(csv.Error):
            rows = list(create_csv_reader([text], self._separator, self.options.has_quotes, strict=True))
            if set(map(len, rows)) == {len(self._header)}:
                texts = list(map(itemgetter(self._text_index), rows))
                sources = lines if len(rows) == len(lines) else self._split_rows(text)
                if len(sources) == len(rows) and all(map(str.strip, texts)) and self._header not in rows:
                    return Records(texts, sources, [])
        records, line_index = Records([], [], []), 0
        for source in self._split_rows(text):
            try:
                if (row := self._parse_row(source)) is not None:
                    records.texts.append(row[self._text_index])
                    records.sources.append(source if self.options.is_passthrough else self._fit_width(source, row))
            except InputError as error:
                records.errors.append(RecordError(line_index, str(error)))
            line_index += source.count("\n") + 1
        return records

    def annotate_records(self, sources: list[str], predictions: Predictions) -> bytes:
        separator = self._separator
        cells = [predictions.map_results(lambda result: (separator + self._quote_cell(format_result(result))).encode())]
        cells += [format_numbers(numbers, separator) for numbers in predictions.get_numbers()]
        rows = list(map(str.removesuffix, sources, repeat("\r")))
        line_ends = [b"\n" if row == source else b"\r\n" for row, source in zip(rows, sources, strict=True)]
        if self._has_result_columns:
            rows = [self._replace_results(row, results) for row, *results in zip(rows, *cells, strict=True)]
            cells = []
        return join_columns([encode_strings(rows), *cells, line_ends])

    def create_source(self, text: str) -> str:
        return self._quote_cell(text)

    def _split_rows(self, text: str) -> list[str]:
        """Return each row without its final line feed. A quotation mark that is never closed ends at its line."""
        text += "" if text.endswith("\n") else "\n"
        return [row[:-1] for row in re.findall(f"{self._row}|.*\n", text)]

    def _parse_row(self, source: str) -> list[str] | None:
        """Return the cells, or None for a blank row or the repeated header of a concatenated file."""
        separator, width = self._separator, len(self._header)
        try:
            row: list[str] = next(create_csv_reader([source + "\n"], separator, self.options.has_quotes, strict=True))
        except csv.Error as error:
            if separator != "\t":
                hint = "double each one inside a quoted cell, or pass --no-quotes if the file uses no quoting"
                raise InputError(f"unescaped quotation mark or line break ({error}); {hint}") from None
            row = source.removesuffix("\r").split(separator)  # Scripts write TSV without quoting.
        if not has_content(row) or [row[0].removeprefix("\ufeff"), *row[1:]] == self._header:
            return None
        if has_content(row[width:]):
            hint = f"quote each text that contains {SEPARATOR_NAMES[separator]}"
            raise InputError(f"{len(row)} cells, but the first row has {width}; {hint}")
        if len(row) <= self._text_index:
            raise InputError(f"{len(row)} cell(s), but the text is in column {self._text_index + 1}")
        return row

    def _fit_width(self, source: str, row: list[str]) -> str:
        """Add or remove trailing empty cells, so that the results are in their own columns."""
        if len(row) == len(self._header):
            return source
        cells = self._split_raw_cells(source.removesuffix("\r"), len(self._header))
        return self._separator.join(cells) + ("\r" if source.endswith("\r") else "")

    def _replace_results(self, row: str, result_cells: list[bytes]) -> str:
        cells = self._split_raw_cells(row, len(self._output_header))
        for name, cell in zip(self._result_columns, result_cells, strict=True):
            cells[self._output_header.index(name)] = cell.decode().removeprefix(self._separator)
        return self._separator.join(cells)

    def _split_raw_cells(self, row: str, width: int) -> list[str]:
        """Return exactly `width` cells, with their quotation marks."""
        separator = re.escape(self._separator)
        cells = re.findall(f"({self._cell}|[^{separator}\n]*+)[{separator}\n]", row + "\n")
        return (cells + [""] * width)[:width]

    def _quote_cell(self, text: str) -> str:
        """Quote `text` if a reader needs it, and prefix an apostrophe if a spreadsheet would evaluate it."""
        if _FORMULA.match(text):
            text = f"'{text}"
        return f'"{text.replace('"', '""')}"' if re.search('[",;|\t\r\n]|^ ', text) else text
