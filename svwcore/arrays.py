"""Array type aliases, and operations on runs of consecutive elements."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, overload

import numpy as np

type Bools = np.ndarray[Any, np.dtype[np.bool_]]
type Floats = np.ndarray[Any, np.dtype[np.floating[Any]]]
type Ints = np.ndarray[Any, np.dtype[np.integer[Any]]]
type Keys = np.ndarray[Any, np.dtype[np.uint64]]
type Array = np.ndarray[Any, np.dtype[Any]]

if TYPE_CHECKING:

    class Labels[T](np.ndarray[Any, np.dtype[Any]]):
        """An array whose items have the type `T`. numpy's own stubs type an item as `Any`."""

        @overload  # type: ignore[override]
        def __getitem__(self, key: int | np.integer[Any], /) -> T: ...
        @overload
        def __getitem__(self, key: slice | list[int] | Array, /) -> Labels[T]: ...
        def __getitem__(self, key: Any, /) -> Any: ...
        def __iter__(self) -> Iterator[T]: ...  # type: ignore[override]

else:
    type Labels[T] = Array


def compute_offsets(sizes: Ints) -> Ints:
    """Return the start offset of each run, followed by the end offset of the last."""
    offsets = np.zeros(len(sizes) + 1, np.intp)
    sizes.cumsum(out=offsets[1:])
    return offsets


def concatenate_ranges(starts: Ints, sizes: Ints) -> Ints:
    """Return the concatenation of `arange(start, start + size)` for each pair."""
    offsets = compute_offsets(sizes)
    ranges: Ints = (starts - offsets[:-1]).repeat(sizes)
    ranges += np.arange(len(ranges))
    return ranges


def sum_runs(values: Floats, offsets: Ints) -> Floats:
    """Return the sum of `values[offsets[i] : offsets[i + 1]]` for each i. Unlike `reduceat`, allow empty runs."""
    is_nonempty = offsets[1:] > offsets[:-1]
    sums = np.zeros((len(is_nonempty), *values.shape[1:]))
    sums[is_nonempty] = np.add.reduceat(values, offsets[:-1][is_nonempty])
    return sums


def sum_by_group(groups: Ints, values: Floats, min_group_count: int = 0) -> Floats:
    """Return the sum of `values` for each index in `groups`."""
    return np.bincount(groups, values, min_group_count).astype(float, copy=False)


def freeze_array(array: Array) -> Array:
    array.setflags(write=False)
    return array
