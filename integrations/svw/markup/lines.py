"""Conversion between offsets and lines."""

from bisect import bisect_right
from collections.abc import Sequence

import numpy as np

BYTE_ORDER_MARK = "\ufeff"


class LineIndex:
    r"""The lines of a text. Lines and columns are 1-based and count code points.

    Only \n, \r\n and \r end a line, unlike in `str.splitlines`. A byte order mark occupies no column.
    """

    def __init__(self, source: str) -> None:
        self.source = source
        codes = np.array([f"{source} "]).view(np.uint32)
        is_line_end = codes[:-1] == ord("\n")
        if "\r" in source:
            is_line_end |= (codes[:-1] == ord("\r")) & (codes[1:] != ord("\n"))
        first_start = 1 if source.startswith(BYTE_ORDER_MARK) else 0
        self.starts: Sequence[int] = np.concatenate([[first_start], is_line_end.nonzero()[0] + 1]).data

    def get_position(self, offset: int) -> tuple[int, int]:
        """Return the line and column of `offset`."""
        line = bisect_right(self.starts, offset, lo=1)
        return line, max(offset - self.starts[line - 1], 0) + 1

    def get_line_range(self, line: int) -> tuple[int, int]:
        """Return the offsets of `line`, excluding its line end."""
        if line > len(self.starts):
            return len(self.source), len(self.source)
        start = self.starts[line - 1]
        if line == len(self.starts):
            return start, len(self.source)
        next_start = self.starts[line]
        return start, next_start - (2 if self.source.endswith("\r\n", start, next_start) else 1)

    def get_line_text(self, line: int) -> str:
        return self.source[slice(*self.get_line_range(line))]
