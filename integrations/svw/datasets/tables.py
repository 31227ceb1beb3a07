"""Read CSV and TSV as spreadsheets and scripts write them. Row numbers are those that a spreadsheet shows."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from operator import itemgetter

from svw.datasets.headers import SEPARATOR_NAMES, Layout, Table, create_csv_reader, detect_layout, has_content
from svw.datasets.rows import Rows, make_location_formatter
from svw.datasets.sources import ReadContext
from svw.datasets.streams import Chunk
from svwcore.errors import InputError
from svwcore.text.batches import MAX_TEXT_CHARACTERS

_ROWS_PER_READ = 64


def read_table(head: str, chunks: Iterator[Chunk], context: ReadContext) -> Iterator[Rows]:
    source, options, log = context
    csv.field_size_limit(MAX_TEXT_CHARACTERS)
    layout = detect_layout(head, context)
    separator, columns = layout.separator, layout.columns
    # Scripts write TSV without quoting, and a text may start with a quotation mark.
    quoting = not options.no_quotes and (separator != "\t" or has_valid_tsv_quoting(head))
    dialect = SEPARATOR_NAMES[separator] + ("" if quoting else " and no quoting")
    log.layout_counts[f"a table with {dialect}, {columns.describe_roles()}"] += 1

    for batch, row_offset, has_multiline_cell in _parse_batches(chunks, separator, quoting, source.name):
        row_numbers = range(max(row_offset, layout.first_data_index) + 1, row_offset + len(batch) + 1)
        batch = batch[len(batch) - len(row_numbers) :]
        format_location = make_location_formatter(source.name, "row", row_numbers)
        if not _has_only_data_rows(batch, layout):
            rows = dict(_filter_data_rows(zip(row_numbers, batch, strict=True), layout, context))
            batch, format_location = list(rows.values()), make_location_formatter(source.name, "row", list(rows))
        if has_multiline_cell and (index := _find_merged_rows(batch, layout)) is not None:
            raise _create_quoting_error(format_location(index), "the cell extends into the next row")
        yield columns.build_rows(partial(_get_column, batch), format_location, log)


def _parse_batches(
    chunks: Iterator[Chunk], separator: str, quoting: bool, filename: str
) -> Iterator[tuple[Table, int, bool]]:
    """Yield the rows of about one chunk, the count of preceding rows, and whether any cell contains a newline."""
    chunk_count = row_offset = 0

    def iter_texts() -> Iterator[str]:
        nonlocal chunk_count
        for chunk in chunks:
            chunk_count += 1
            yield chunk.text

    reader = create_csv_reader(iter_texts(), separator, quoting, strict=quoting)
    while True:
        batch: Table = []
        line_offset, initial_chunk_count, previous_size = reader.line_num, chunk_count, -1
        try:
            while chunk_count == initial_chunk_count and len(batch) > previous_size:
                previous_size = len(batch)
                batch.extend(islice(reader, _ROWS_PER_READ))
        except csv.Error as error:
            raise _create_quoting_error(f"{filename}: row {row_offset + len(batch) + 1}", str(error)) from None
        if not batch:
            return
        yield batch, row_offset, reader.line_num - line_offset > len(batch)
        row_offset += len(batch)


def has_valid_tsv_quoting(head: str) -> bool:
    try:
        deque(create_csv_reader([head], "\t", quoting=True, strict=True), maxlen=0)
    except csv.Error as error:
        return "end of data" in str(error)  # `head` may end inside a cell. If the file does, parsing it raises.
    return True


def _has_only_data_rows(batch: Table, layout: Layout) -> bool:
    names, text_index = layout.columns.names, layout.columns.text_index
    if set(map(len, batch)) != {len(names)}:
        return False
    texts = _get_column(batch, text_index)
    return all(map(str.strip, texts)) and names[text_index] not in texts


def _filter_data_rows(
    numbered_rows: Iterable[tuple[int, list[str]]], layout: Layout, context: ReadContext
) -> Iterator[tuple[int, list[str]]]:
    """Drop blank rows and the repeated headers of concatenated files. Reject or skip rows with extra cells."""
    width = len(layout.columns.names)
    for number, row in numbered_rows:
        if has_content(row[width:]):
            location = f"{context.source.name}: row {number}"
            if not context.options.skip_incomplete:
                raise InputError(
                    f"{location} has more than the {width} cells of the first row; quote each text that contains"
                    f" {SEPARATOR_NAMES[layout.separator]}, name every column, or skip such rows with --skip-incomplete"
                )
            context.log.add_warning("skipped {} row(s) with too many cells", location)
        elif has_content(cells := row[:width]) and cells != layout.header:
            yield number, cells


def _find_merged_rows(batch: Table, layout: Layout) -> int | None:
    """Return the index of a row whose every line is a valid row: two unescaped quotation marks have merged them."""
    if (column := layout.columns.label_index) is None:
        return None
    labels = set(map(str.strip, _get_column(batch, column)))
    for index, row in enumerate(batch):
        lines = [line.split(layout.separator) for line in layout.separator.join(row).split("\n") if line]
        if len(lines) > 1 and all(column < len(line) == len(row) and line[column].strip() in labels for line in lines):
            return index
    return None


def _create_quoting_error(location: str, detail: str) -> InputError:
    return InputError(
        f"{location}: unescaped quotation mark ({detail}). Double each quotation mark inside a quoted cell;"
        " if the file uses no quoting, pass --no-quotes"
    )


def _get_column(batch: Table, index: int) -> list[str]:
    try:
        return list(map(itemgetter(index), batch))
    except IndexError:  # A row may omit its trailing empty cells.
        return [row[index] if index < len(row) else "" for row in batch]
