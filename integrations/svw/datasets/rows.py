"""The batches of rows that every reader yields, and the log of its warnings."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from svwcore.errors import InputError

type LocationFormatter = Callable[[int], str]  # From a row index to a location such as "mail.csv: row 7".


class Rows(NamedTuple):
    """Consecutive labelled texts of one file."""

    texts: list[str]
    labels: list[Any]  # From a reader: a str (empty if missing) or a tuple of str; None if the file has no labels.
    format_location: LocationFormatter  # A function, because few rows ever appear in a message.
    weights: list[float] | None = None

    def take(self, indices: Sequence[int]) -> Rows:
        format_location = self.format_location
        return Rows(
            [self.texts[index] for index in indices],
            [self.labels[index] for index in indices],
            lambda index: format_location(indices[index]),
            self.weights and [self.weights[index] for index in indices],
        )


def make_location_formatter(filename: str, unit: str, numbers: Sequence[int]) -> LocationFormatter:
    return lambda index: f"{filename}: {unit} {numbers[index]}"


@contextmanager
def prefix_errors(filename: str) -> Iterator[None]:
    """Start the message of each `InputError` with `filename`, unless it already does."""
    try:
        yield
    except InputError as error:
        if str(error).startswith((f"{filename}: ", f"{filename}, ")):
            raise
        raise type(error)(f"{filename}: {error}") from None


class ReadLog:
    """The detected layouts of the files, and a count of everything that was skipped."""

    def __init__(self) -> None:
        self.layout_counts: Counter[str] = Counter()
        self._warning_counts: Counter[str] = Counter()
        self._first_locations: dict[str, str] = {}

    def add_warning(self, template: str, location: str, count: int = 1) -> None:
        """Aggregate warnings by `template`, which has {} for the total count and (s) for a plural suffix."""
        self._warning_counts[template] += count
        self._first_locations.setdefault(template, location)

    def format_warnings(self) -> list[str]:
        return [
            template.replace("{}", f"{count:,}", 1).replace("(s)", "s" if count > 1 else "", 1)
            + f" ({'first: ' if count > 1 else ''}{self._first_locations[template]})"
            for template, count in self._warning_counts.items()
        ]
