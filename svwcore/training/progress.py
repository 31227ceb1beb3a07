"""Progress reporting."""

from collections.abc import Callable
from itertools import count
from typing import NamedTuple


class Progress(NamedTuple):
    stage: str  # "reading" (texts), "counting" and "indexing" (shards), or "learning" (epochs).
    done: int
    total: int | None  # None where it is not known.


class ProgressReporter:
    def __init__(self, callback: Callable[[Progress], object] | None) -> None:
        self._callback = callback

    def report(self, stage: str, done: int, total: int | None = None) -> None:
        if self._callback:
            self._callback(Progress(stage, done, total))

    def start_stage(self, stage: str, total: int | None) -> Callable[[], None]:
        """Start a stage, and return a function to call after each of its steps."""
        self.report(stage, 0, total)
        steps = count(1)
        return lambda: self.report(stage, next(steps), total)
