"""Validate texts and join them into batches, which bound the size of every temporary array."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice, pairwise
from operator import countOf
from typing import Any, NamedTuple

import numpy as np

from svwcore.arrays import Ints
from svwcore.errors import LimitError, TextTypeError

BATCH_CHARACTERS = 1 << 18  # Measured: a smaller batch has more fixed cost, and a larger one more page faults.
MAX_TEXT_CHARACTERS = 50_000_000
SEPARATOR = "\n\n"
_BLOCK_TEXT_COUNT = 1 << 12
PADDING = " " * 16  # Allows a fixed-width read of the last token.


class Batch(NamedTuple):
    joined: str  # A separator before each text, and padding after the last.
    starts: Ints  # The offset of each text in `joined`.


def iter_batches(
    texts: Iterable[str], max_text_count: int = _BLOCK_TEXT_COUNT, max_characters: int = BATCH_CHARACTERS
) -> Iterator[Batch]:
    for block, lengths in iter_validated_blocks(texts, min(max_text_count, _BLOCK_TEXT_COUNT)):
        ends = np.add.accumulate(lengths + len(SEPARATOR))
        starts = ends - lengths
        boundaries = [0, len(block)]
        if ends[-1] > max_characters:
            batch_count = -(-ends[-1] // max_characters)
            split_offsets = np.arange(batch_count) * ends[-1] // batch_count
            boundaries = sorted({*boundaries, *ends.searchsorted(split_offsets).tolist()})
        for first, last in pairwise(boundaries):
            joined = SEPARATOR.join(["", *block[first:last], PADDING])
            yield Batch(joined, starts[first:last] - ends[first - 1] if first else starts[:last])


def iter_validated_blocks(texts: Iterable[str], size: int = _BLOCK_TEXT_COUNT) -> Iterator[tuple[list[str], Ints]]:
    """Yield lists of consecutive texts with their lengths. An error names the index of an invalid text."""
    if isinstance(texts, str | bytes):
        raise TextTypeError(f"texts must be an iterable, not one {type(texts).__name__}; pass a list: [{texts[:40]!r}]")
    if hasattr(texts, "columns"):  # Iterating over a data frame would classify its column names.
        raise TextTypeError('expected texts, not a table; pass one column, such as table["text"]')
    if isinstance(texts, Mapping) and isinstance(next(iter(texts.values()), None), Iterable):  # Not a set of keys.
        example = f"data[{next(iter(texts))!r:.40}]"
        raise TextTypeError(f"expected texts, not a mapping; pass {example}, data.values() or data.keys()")
    try:
        remaining = iter_values(texts)
    except TypeError:
        raise TextTypeError(f"expected an iterable of str, not {type(texts).__name__}") from None
    first_index = 0
    while block := list(islice(remaining, size)):
        if countOf(map(type, block), str) < len(block) and not all(isinstance(text, str) for text in block):
            index, value = next(item for item in enumerate(block, first_index) if not isinstance(item[1], str))
            raise TextTypeError(f"the text at index {index} is {value!r:.40}, not a str")
        lengths = np.fromiter(map(len, block), np.intp, len(block))
        if lengths[index := int(lengths.argmax())] > MAX_TEXT_CHARACTERS:
            problem = f"the text at index {first_index + index} has {lengths[index]:,} characters"
            raise LimitError(f"{problem}; the limit is {MAX_TEXT_CHARACTERS:,}")
        yield block, lengths
        first_index += len(block)


def iter_values(values: Iterable[Any]) -> Iterator[Any]:
    """Like `iter`, but convert an Arrow column to Python objects, a slice at a time."""
    column: Any = values
    if not hasattr(column, "to_pylist"):
        return iter(values)
    starts = range(0, len(column), _BLOCK_TEXT_COUNT)
    return chain.from_iterable(column[start : start + _BLOCK_TEXT_COUNT].to_pylist() for start in starts)
