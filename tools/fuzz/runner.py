"""The options and the Hypothesis settings that the fuzzers share."""

import argparse
from collections.abc import Callable

import hypothesis
from hypothesis.strategies import SearchStrategy


def create_fuzz_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--examples", type=int, default=10_000, help="the number of inputs (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=0, help="the random seed (default: %(default)s)")
    return parser


def run_fuzzer[Input](check: Callable[[Input], None], inputs: SearchStrategy[Input], count: int, seed: int) -> None:
    """Call `check` on up to `count` inputs. If it raises, re-raise with the minimal failing input as a note."""

    @hypothesis.seed(seed)
    @hypothesis.settings(max_examples=count, deadline=None, suppress_health_check=[hypothesis.HealthCheck.too_slow])
    @hypothesis.given(inputs)
    def check_input(value: Input) -> None:
        check(value)

    check_input()
