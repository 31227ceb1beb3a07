"""The location of a finding, as an editor shows it."""

import json
import re
from itertools import pairwise

from svw.checking.findings import FileResult
from svw.markup import LineIndex
from svw.runner.result import RunResult

_MARKER = "\0svw\0"


def format_locations(run: RunResult, result: FileResult) -> list[str]:
    """Return `path:line:column` for each finding, or in a notebook `path:cell N:line:column` within the cell."""
    if result.findings[0].cell is None:
        return [f"{result.path}:{finding.line}:{finding.column}" for finding in result.findings]
    # Decoding the JSON with a marker at each finding maps the file's offsets to the cells' text.
    source = run.read_source(result)
    offsets = [0, *(finding.start for finding in result.findings), len(source)]
    marked_source = _MARKER.join(source[start:end] for start, end in pairwise(offsets))
    cells = json.loads(marked_source.removeprefix("\ufeff"), strict=False)["cells"]
    locations = []
    for number in sorted({finding.cell for finding in result.findings if finding.cell}):
        text = "".join(cells[number - 1]["source"])
        lines = LineIndex(text.replace(_MARKER, ""))
        for index, match in enumerate(re.finditer(_MARKER, text)):
            line, column = lines.get_position(match.start() - index * len(_MARKER))
            locations.append(f"{result.path}:cell {number}:{line}:{column}")
    return locations
