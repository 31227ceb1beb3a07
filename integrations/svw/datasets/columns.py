"""Find the text and the label among a table's columns or a JSON object's keys."""

import math
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from svw.datasets.rows import LocationFormatter, ReadLog, Rows
from svw.datasets.sources import ReadContext
from svwcore.errors import InputError

# The first name of each list takes precedence; the others have equal priority.
TEXT_NAMES = (
    *("text", "texts", "sentence", "sentences", "message", "content", "body", "document"),
    *("review", "comment", "tweet", "utterance", "description"),
)
LABEL_NAMES = (
    *("label", "labels", "class", "category", "categories", "target", "tag", "tags"),
    *("sentiment", "topic", "topics", "intent"),
)


class Columns(NamedTuple):
    """The column names, and the index of the column in each role."""

    names: Sequence[str]
    text_index: int
    label_index: int | None  # None if the label comes from the file's path.
    weight_index: int | None
    conditions: dict[int, set[str]]  # The values that --where accepts, by column index.

    def describe_roles(self) -> str:
        label = "" if self.label_index is None else f", label in {self.names[self.label_index].strip()!r}"
        return f"text in {self.names[self.text_index].strip()!r}{label}"

    def build_rows(self, get_cells: Callable[[int], list[Any]], locate_row: LocationFormatter, log: ReadLog) -> Rows:
        """Return the rows that satisfy `conditions`. `get_cells` maps a column index to that column's cells."""
        texts = get_cells(self.text_index)
        labels = [None] * len(texts) if self.label_index is None else get_cells(self.label_index)
        rows = Rows(texts, labels, locate_row, None if self.weight_index is None else get_cells(self.weight_index))
        masks = [
            [str(cell).strip() in values for cell in get_cells(index)] for index, values in self.conditions.items()
        ]
        if not all(mask := list(map(all, zip(*masks, strict=True)))):
            log.add_warning("skipped {} row(s) by --where", locate_row(mask.index(False)), mask.count(False))
            rows = rows.take([index for index, is_selected in enumerate(mask) if is_selected])
        weights = rows.weights and [_parse_weight(cell, rows, index) for index, cell in enumerate(rows.weights)]
        return rows._replace(weights=weights)


def find_columns(names: Sequence[str], context: ReadContext, allow_numbers: bool = False) -> Columns:
    source, options, _ = context

    def find_column(role: str, name: str | None, default_names: Sequence[str] = ()) -> int:
        if allow_numbers and name and name.isdecimal() and 0 < int(name) <= len(names):
            return int(name) - 1
        indices = match_column_names(names, name, default_names)
        if len(indices) == 1:
            return indices[0]
        message = f"{source.name}: {_describe_mismatch(names, indices, role, name or default_names[0])}"
        if name:
            raise InputError(message)
        message += f". Name it with --{role}-column, or give its number if there is no header"
        if role == "label":
            message += ". If the entire file is one class, write LABEL=FILE"
        elif not (options.label_column or source.has_explicit_label or match_column_names(names, None, LABEL_NAMES)):
            message += "; likewise the label, with --label-column"
        raise InputError(message)

    text_index = find_column("text", options.text_column, TEXT_NAMES)
    # A filename is a label only if no column could be one. Otherwise train.csv and test.csv would be two classes.
    is_single_class = source.has_explicit_label or (source.label and len(names) == 1 and not options.label_column)
    label_index = None if is_single_class else find_column("label", options.label_column, LABEL_NAMES)
    if text_index == label_index:
        raise InputError(f"{source.name}: the text and the label cannot both be in the column {names[text_index]!r}")
    conditions: dict[int, set[str]] = {}
    for name, value in options.where:
        conditions.setdefault(find_column("condition", name), set()).add(value)
    weight_index = find_column("weight", options.weight_column) if options.weight_column else None
    return Columns(names, text_index, label_index, weight_index, conditions)


def find_text_column(names: Sequence[str], field: str | None) -> int:
    """Return the index of the column that the filter's --field names, or else of the only usual name for a text."""
    indices = match_column_names(names, field, TEXT_NAMES)
    if len(indices) != 1:
        raise InputError(f"{_describe_mismatch(names, indices, 'text', field or 'text')}. Name it with --field")
    return indices[0]


def match_column_names(names: Sequence[str], query: str | None, default_names: Sequence[str]) -> list[int]:
    """Return the indices of `query`, or else of `default_names`, ignoring case and spacing."""
    if query and query in names:
        return [index for index, name in enumerate(names) if name == query]
    normalized_names = list(map(_normalize_column_name, names))
    for candidates in [[_normalize_column_name(query)]] if query else [default_names[:1], default_names]:
        if indices := [index for index, name in enumerate(normalized_names) if name in candidates]:
            return indices
    return []


def _describe_mismatch(names: Sequence[str], indices: list[int], role: str, expected_name: str) -> str:
    candidates = ", ".join(repr(names[index].strip()[:40]) for index in (indices or range(len(names)))[:20])
    if indices:
        return f"the {role} could be in any of {candidates}"
    return f"no column is named {expected_name!r}; the columns are: {candidates}"


def _normalize_column_name(name: str) -> str:
    return re.sub(r"[\s_-]+", "", name[:200]).casefold()


def _parse_weight(cell: Any, rows: Rows, index: int) -> float:
    with suppress(TypeError, ValueError):
        if 0 <= (weight := float(cell)) < math.inf:
            return weight
    raise InputError(f"{rows.format_location(index)}: the weight must be a number >= 0, such as 1.5, got {cell!r:.40}")
