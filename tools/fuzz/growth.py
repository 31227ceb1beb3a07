"""Search for inputs on which a reader's time grows faster than their size.

    python -m tools.fuzz.growth FORMAT... --cases 2000

Each input repeats a few random syntax fragments. Slow inputs are timed again at ten times the size.
"""

import argparse
import random
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from svw.markup import FORMATS, read_prose
from svwcore import InputError
from tools.fuzz import syntax

BASE_SIZE = 10_000
SLOW_SECONDS = 0.012
MAX_TIME_RATIO = 25  # Linear growth gives 10, and quadratic growth 100.


class InputPattern(NamedTuple):
    """An input of any size: `prefix`, then `unit` repeated, then `closing_unit` repeated."""

    prefix: str
    unit: str
    closing_unit: str

    def measure_seconds(self, format: str, size: int) -> float:
        count = size // len(self.unit + self.closing_unit)
        source = syntax.wrap_document(f"{self.prefix}{self.unit * count}a{self.closing_unit * count}", format)
        start_time = time.process_time()
        with suppress(InputError):
            prose = read_prose(source, format)
            if prose.text:
                prose.get_source_range(0, len(prose.text))
        return time.process_time() - start_time


def generate_patterns(format: str, count: int, seed: int) -> Iterator[InputPattern]:
    fragments, rng = syntax.get_fragments(format), random.Random(seed)

    def sample_text(*counts: int) -> str:
        return "".join(rng.choices(fragments, k=rng.choice(counts)))

    yield from (InputPattern("", fragment, "") for fragment in fragments)
    for _ in range(count):
        yield InputPattern(sample_text(0, 0, 1, 2), sample_text(1, 2, 2, 3, 3, 4), sample_text(0, 0, 0, 1))


def is_superlinear(pattern: InputPattern, format: str) -> bool:
    seconds = pattern.measure_seconds(format, BASE_SIZE)
    # The tests at 3x and of `seconds` avoid the hundredfold time of a quadratic input at 10x.
    if seconds <= SLOW_SECONDS or pattern.measure_seconds(format, 3 * BASE_SIZE) < 5 * seconds:
        return False
    return seconds >= 4 * SLOW_SECONDS or pattern.measure_seconds(format, 10 * BASE_SIZE) > MAX_TIME_RATIO * seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("formats", nargs="+", choices=FORMATS)
    parser.add_argument("--cases", type=int, default=1000, help="the number of random inputs for each format")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    for format in arguments.formats:
        failure_count = 0
        for pattern in generate_patterns(format, arguments.cases, arguments.seed):
            if is_superlinear(pattern, format):
                failure_count += 1
                seconds = pattern.measure_seconds(format, BASE_SIZE)
                print(f"{format}: {pattern} takes {seconds:.3f} s at {BASE_SIZE} characters", flush=True)
        print(f"{format}: {failure_count} inputs take superlinear time")


if __name__ == "__main__":
    main()
