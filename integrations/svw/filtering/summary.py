"""The progress bar and the final counts, on standard error."""

import sys
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, Self
lazy from threading import RLock

lazy from tqdm import tqdm

from svw.datasets.compression import STANDARD_INPUT
from svw.filtering.pipeline import BlockResult
from svw.filtering.predictions import Result, format_result
from svw.output.formatting import format_count, format_line

_MAX_LISTED_LABELS = 5
_DELAY_SECONDS = 0.5


class Summary:
    def __init__(self) -> None:
        self.label_counts: Counter[Result] = Counter()
        self.output_count = self.error_count = 0
        self.first_error, self.record_noun = "", "record"

    def add_result(self, result: BlockResult) -> None:
        self.label_counts.update(result.label_counts)
        self.output_count += result.output_count
        self.error_count += result.error_count

    def print_counts(self, is_selection: bool) -> None:
        labelled = [(result, count) for result, count in self.label_counts.most_common() if result is not None]
        parts = [f"{count:,} {format_line(format_result(result), 40) or 'with no label'}" for result, count in labelled]
        if others := labelled[_MAX_LISTED_LABELS:]:
            parts[_MAX_LISTED_LABELS:] = [f"{sum(count for _, count in others):,} with other labels"]
        if abstention_count := self.label_counts[None]:
            parts.append(f"{abstention_count:,} below --min-confidence")
        total = format_count(self.label_counts.total(), self.record_noun)
        line = f"Read {total}: {', '.join(parts)}." if parts else f"Read {total}."
        with suppress(OSError):  # The output is complete, so the run has succeeded.
            print(f"{line} Kept {self.output_count:,}." if is_selection else line, file=sys.stderr)

    def format_errors(self) -> str:
        return f"skipped {format_count(self.error_count, 'invalid record')} (first: {self.first_error})"


class ProgressBar:
    """The input bytes that have been read. It is erased when it closes."""

    def __init__(self, paths: Iterable[str], is_enabled: bool) -> None:
        self._bar: Any = None
        if is_enabled:
            # The workers are forked, so there must be no monitor thread. They need no shared lock either.
            tqdm.monitor_interval = 0
            tqdm.set_lock(RLock())
            sizes = [0 if path == STANDARD_INPUT else Path(path).stat().st_size for path in paths]
            total = sum(sizes) if all(sizes) else None
            self._bar = tqdm(total=total, unit="B", unit_scale=True, leave=False, miniters=1, delay=_DELAY_SECONDS)

    def advance(self, byte_count: float) -> None:
        if self._bar is not None:
            self._bar.update(byte_count)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()
