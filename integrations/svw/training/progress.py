"""A progress bar on standard error, shown only if that is a terminal."""

import sys
from typing import Any, Self

lazy from tqdm import tqdm

from svwcore.training.progress import Progress

_UNITS = {
    "reading": "texts",
    "testing": "texts",
    "counting": "shards",
    "indexing": "shards",
    "learning": "epochs",
    "validating": "epochs",
}


class ProgressBar:
    """A `progress` callback that shows the current stage, and erases the bar when it closes."""

    def __init__(self, quiet: bool) -> None:
        self._is_enabled = not quiet and sys.stderr.isatty()
        self._stage = ""
        self._bar: Any = None

    def __call__(self, progress: Progress) -> None:
        if not self._is_enabled:
            return
        if progress.stage != self._stage or progress.done < self._bar.n:
            self.close()
            self._stage, unit = progress.stage, _UNITS.get(progress.stage, "steps")
            self._bar = tqdm(
                desc=self._stage, total=progress.total, unit=f" {unit}", unit_scale=unit == "texts", leave=False
            )
        self._bar.update(progress.done - self._bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
        self._stage, self._bar = "", None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
