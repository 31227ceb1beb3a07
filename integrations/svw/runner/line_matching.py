"""Align the lines of a document with those of its fixed version."""

from collections.abc import Hashable, Sequence
from difflib import Match, SequenceMatcher


class LineMatcher[Line: Hashable](SequenceMatcher[Line]):
    """Matches greedily, in linear time. Fixes never move lines, and the base class is quadratic in their number."""

    def __init__(self, old_lines: Sequence[Line], new_lines: Sequence[Line]) -> None:
        super().__init__(None, old_lines, new_lines)
        self._old_lines: Sequence[Line] = old_lines
        self._new_lines: Sequence[Line] = new_lines

    def get_matching_blocks(self) -> list[Match]:
        blocks: list[Match] = []
        old_index = new_index = 0
        while indices := self._find_common_line(old_index, new_index):
            old_start, new_start = indices
            max_size = min(len(self._old_lines) - old_start, len(self._new_lines) - new_start)
            size = 1
            while size < max_size and self._old_lines[old_start + size] == self._new_lines[new_start + size]:
                size += 1
            blocks.append(Match(old_start, new_start, size))
            old_index, new_index = old_start + size, new_start + size
        return [*blocks, Match(len(self._old_lines), len(self._new_lines), 0)]

    def _find_common_line(self, old_start: int, new_start: int) -> tuple[int, int] | None:
        """Return the indices of the nearest line that both versions have, at or after these indices."""
        old_indices: dict[Line, int] = {}
        new_indices: dict[Line, int] = {}
        for distance in range(max(len(self._old_lines) - old_start, len(self._new_lines) - new_start)):
            for lines, index, indices in (
                (self._old_lines, old_start + distance, old_indices),
                (self._new_lines, new_start + distance, new_indices),
            ):
                if index < len(lines):
                    indices.setdefault(line := lines[index], index)
                    if line in old_indices and line in new_indices:
                        return old_indices[line], new_indices[line]
        return None
