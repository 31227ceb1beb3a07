"""Fuzz the markup readers with Hypothesis.

python -m tools.fuzz.readers FORMAT... --examples 10000
"""

from contextlib import suppress
from functools import partial

from hypothesis import strategies as st

from svw.markup import FORMATS, read_prose
from svwcore import InputError
from tools.fuzz import invariants, syntax
from tools.fuzz.runner import create_fuzz_parser, run_fuzzer

MAX_FRAGMENT_COUNT = 200


def generate_sources(format: str) -> st.SearchStrategy[str]:
    """Return a strategy that concatenates syntax fragments, because random characters rarely form markup."""
    fragments = [*syntax.get_fragments(format), "\0", "\r"]
    # One draw for all indices is faster than one for each, and `st.lists` would average about 5 elements.
    indices = st.integers(1, MAX_FRAGMENT_COUNT).flatmap(lambda size: st.binary(min_size=size // 2, max_size=size))
    return indices.map(
        lambda data: syntax.wrap_document("".join(fragments[byte % len(fragments)] for byte in data), format)
    )


def check_reader(format: str, source: str) -> None:
    with suppress(InputError):
        prose = read_prose(source, format)
        invariants.check_ranges(prose)
        if "\r" not in source:
            invariants.check_line_ends(prose)


def main() -> None:
    parser = create_fuzz_parser(__doc__)
    parser.add_argument("formats", nargs="+", choices=FORMATS)
    arguments = parser.parse_args()
    for format in arguments.formats:
        run_fuzzer(partial(check_reader, format), generate_sources(format), arguments.examples, arguments.seed)
        print(f"{format}: no failing input", flush=True)


if __name__ == "__main__":
    main()
