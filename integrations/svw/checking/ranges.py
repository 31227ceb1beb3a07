"""Half-open ranges of text offsets."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator

type Range = tuple[int, int]


class RangeSet:
    """A set of offsets. Iteration yields its ranges in ascending order, with adjacent ones merged."""

    def __init__(self, ranges: Iterable[Range]) -> None:
        self._boundaries: list[int] = []
        for start, end in sorted(ranges):
            if self._boundaries and start <= self._boundaries[-1]:
                self._boundaries[-1] = max(end, self._boundaries[-1])
            else:
                self._boundaries += start, end

    def __contains__(self, offset: int) -> bool:
        return bisect_right(self._boundaries, offset) % 2 == 1

    def __iter__(self) -> Iterator[Range]:
        return zip(self._boundaries[::2], self._boundaries[1::2], strict=True)
