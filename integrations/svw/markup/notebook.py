"""Jupyter notebooks: their Markdown cells, with offsets into the JSON file."""

import json
import re
from collections.abc import Iterator
from functools import cached_property

from svw.markup import markdown
from svw.markup.builder import ProseBuilder
from svw.markup.offsets import Segment, SourceMap, Span, iter_replaced_segments
from svwcore.errors import InputError, LimitError

_STRING = re.compile(r'"((?:[^"\\]++|\\.)*+)"')
_ESCAPE = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.")
_NEXT_TOKEN = re.compile(r"[^\s,:]")


def scan_document(source: str, builder: ProseBuilder) -> None:
    layout = _JsonLayout(source)
    for index, text in _iter_markdown_cells(source):
        builder.start_block()
        builder.cells[len(builder.segments)] = index + 1
        locate = SourceMap(layout.iter_segments(index)).locate_range
        with builder.enter_frame(text, locate), builder.enter_normalized_frame(text) as normalized_text:
            markdown.scan_document(normalized_text, builder)


def _iter_markdown_cells(source: str) -> Iterator[tuple[int, str]]:
    if not source.strip():  # Editors create a new notebook as an empty file.
        return
    try:
        notebook = json.loads(source)
    except RecursionError:
        raise LimitError("the notebook's JSON is nested too deeply") from None
    except ValueError as error:
        raise InputError(f"the notebook is not valid JSON: {error}") from None
    cells = notebook.get("cells") if isinstance(notebook, dict) else None
    if not isinstance(cells, list):
        raise InputError('not a Jupyter notebook of format 4: it has no list of "cells"')
    for index, cell in enumerate(cells):
        if isinstance(cell, dict) and cell.get("cell_type") == "markdown":
            lines = cell.get("source", "")
            if not isinstance(lines, str | list) or not all(isinstance(line, str) for line in lines):
                raise InputError(f'the "source" of cell {index + 1} must be a string or a list of strings')
            yield index, "".join(lines)


class _JsonLayout:
    """Finds the offsets of values, which `json` does not report, in a notebook that is known to be valid."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._decoder = json.JSONDecoder()

    def iter_segments(self, cell_index: int) -> Iterator[Segment]:
        """Yield the text of a cell as segments of the file."""
        source = self._source
        for string in _STRING.finditer(source, *self._find_member(self._cell_spans[cell_index][0], "source")):
            yield from iter_replaced_segments(_ESCAPE, lambda code: json.loads(f'"{code}"'), source, *string.span(1))

    @cached_property
    def _cell_spans(self) -> list[Span]:
        return [span for _, span in self._iter_values(self._find_member(self._source.index("{"), "cells")[0])]

    def _find_member(self, start: int, key: str) -> Span:
        values = list(self._iter_values(start))
        return {name: span for (name, _), (_, span) in zip(values[::2], values[1::2], strict=True)}[key]

    def _iter_values(self, start: int) -> Iterator[tuple[object, Span]]:
        """Yield the items of the array, or the alternating keys and values of the object, that opens at `start`."""
        position = start + 1
        while (token := _NEXT_TOKEN.search(self._source, position)) and token[0] not in "]}":
            value, position = self._decoder.raw_decode(self._source, token.start())
            yield value, (token.start(), position)
