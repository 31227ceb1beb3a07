"""Detect a file's format and dispatch to its reader."""

import re
from collections.abc import Iterator
from itertools import chain

from svw.datasets import documents, fasttext, headers, json_records, tables
from svw.datasets.rows import Rows
from svw.datasets.sources import ReadContext
from svw.datasets.streams import read_chunks
from svwcore.errors import InputError
from svwcore.text.placeholders import has_letters

_RECORD_READERS = frozendict(table=tables.read_table, json=json_records.read_json, fasttext=fasttext.read_fasttext)
_JSON_START = re.compile(r'\s*+(?:\[\s*+)?\{\s*+"')
# In prose, a space usually follows a comma.
_SEPARATOR_PATTERNS = frozendict({",": r",[^\s\d]|,\d+$|^\d+,", ";": r";\S", "|": r"\|\S"})


def read_file(context: ReadContext) -> Iterator[Rows]:
    source, options, log = context
    chunks = read_chunks(source.path, source.name, options.encoding)
    first_chunk = next(chunks, None)
    if first_chunk is None or not (head := first_chunk.text).strip():
        if not source.in_class_directory:
            raise InputError(f"{source.name}: the file is empty, or starts with only blank lines")
        log.add_warning("skipped {} empty file(s)", source.name)
        return
    chunks = chain([first_chunk], chunks)
    format = options.input_format or _detect_format(head, context)
    if format not in ("table", "json") and (options.where or options.weight_column):
        raise InputError(f"{source.name}: --where and --weight-column need columns, but the format is {format}")
    if format not in _RECORD_READERS:
        batches = documents.read_document(format, head, chunks, context)
    else:
        batches = _RECORD_READERS[format](head, chunks, context)
        if options.unit in ("sentence", "line"):
            batches = (documents.split_texts(rows, options.unit) for rows in batches)
    row_count, has_words = 0, False
    for rows in batches:
        row_count += len(rows.texts)
        has_words = has_words or any(map(has_letters, rows.texts))
        yield rows
    if row_count and not has_words and format in _RECORD_READERS:
        log.add_warning("the texts of {} file(s) have no letters; is --text-column needed?", source.name)
    if not row_count and not options.where:
        log.add_warning("found no text in {} file(s)", source.name)


def _detect_format(head: str, context: ReadContext) -> str:
    """Use the suffix if it is specific. Data files often end in .txt, .train or nothing, and then `head` decides."""
    source, options, _ = context
    if source.suffix_format == "table" and re.match(rf"{fasttext.LABEL_PREFIX}[^\s,;|]+\s", head):
        return "fasttext"
    if (format := source.suffix_format) and format != "text":
        return format
    lines = [line for line in head.split("\n", 20)[:-1] if line.strip()]
    if _JSON_START.match(head):
        return "json"
    if any(map(fasttext.LABEL_PATTERN.search, lines)):
        return "fasttext"
    if source.in_class_directory:
        return "text"
    if options.text_column or headers.find_header("\n".join(lines), options).role_count == 2:
        return "table"
    if len(lines) < 2 or source.has_explicit_label:
        return "text"
    fasttext.reject_other_prefix(lines, source.name)
    return "table" if _is_headerless_table(lines) else "text"


def _is_headerless_table(lines: list[str]) -> bool:
    """A tab in every line suffices. Another separator also occurs in prose, so it must delimit a column of labels."""
    if all(re.search(r"\S *\t", line) for line in lines):
        return True
    for separator, pattern in _SEPARATOR_PATTERNS.items():
        if all(re.search(pattern, line) for line in lines):
            first_cells = [line.partition(separator)[0].strip() for line in lines]
            last_cells = [line.rpartition(separator)[2].strip() for line in lines]
            if _is_label_column(first_cells, last_cells) or _is_label_column(last_cells, first_cells):
                return True
    return False


def _is_label_column(cells: list[str], other_cells: list[str]) -> bool:
    """Return whether `cells` are single words, or a few phrases that recur beside distinct texts."""
    if all(len(cell.split()) == 1 for cell in cells):
        return True
    return 1 < len(set(cells)) <= len(cells) / 3 and len(set(other_cells)) == len(other_cells)
