"""Sharded data sets, and order-preserving maps over their shards."""

import pickle
import tempfile
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from math import inf
from threading import Lock
from typing import IO, Any, Protocol

_READ_ONCE_FRACTION = 0.125


class SupportsNbytes(Protocol):
    @property
    def nbytes(self) -> int: ...


class Shards[T](Protocol):
    def __len__(self) -> int: ...

    def __getitem__(self, index: int) -> T: ...

    def map[R](self, function: Callable[..., R], *arguments: Any) -> Iterator[R]:
        """Yield `function(shard, *arguments)` for each shard."""

    def transform[S: SupportsNbytes, N](
        self, function: Callable[..., tuple[S, N]], *arguments: Any, collect: Callable[[N], object] | None = None
    ) -> Shards[S]:
        """Consume these shards. `function` returns a new shard and a side output, which is passed to `collect`."""


class SpillStore:
    """Store shards in memory up to `budget` bytes, and pickle the rest to a temporary file.

    A shard with `read_once=True` gains little from memory, and may use only `_READ_ONCE_FRACTION` of the budget.
    """

    def __init__(self, budget: float, cleanup: ExitStack) -> None:
        self._budget, self._used_bytes = budget, 0
        self._cleanup = cleanup
        self._file: IO[bytes] | None = None
        self._lock = Lock()

    def put[S: SupportsNbytes](self, item: S) -> ShardHandle[S]:
        size = item.nbytes
        limit = self._budget * (_READ_ONCE_FRACTION if getattr(item, "read_once", False) else 1)
        if self._used_bytes + size <= limit:
            self._used_bytes += size
            return ShardHandle(lambda: item, size)
        content = pickle.dumps(item, pickle.HIGHEST_PROTOCOL)
        with self._lock:
            self._file = self._file or self._cleanup.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            offset = self._file.seek(0, 2)
            self._file.write(content)
        return ShardHandle(partial(self._read_item, self._file, offset, len(content)))

    def release(self, handle: ShardHandle[Any]) -> None:
        self._used_bytes -= handle.memory_bytes

    def _read_item(self, file: IO[bytes], offset: int, size: int) -> Any:
        with self._lock:
            file.seek(offset)
            content = file.read(size)
        return pickle.loads(content)  # Safe: the file has no name, and only this object wrote to it.


@dataclass(frozen=True)
class ShardHandle[T]:
    get: Callable[[], T]
    memory_bytes: int = 0  # Counted against the budget of a `SpillStore`.


class LocalShards[T]:
    """Shards on this machine. Threads are started only if `workers` is more than 1."""

    def __init__(self, shards: list[ShardHandle[T]], store: SpillStore, workers: int) -> None:
        self._shards = shards
        self._store = store
        self._workers = workers

    @classmethod
    def from_loaders(cls, loaders: Iterable[Callable[[], T]]) -> LocalShards[T]:
        """Return single-threaded shards whose transformed results stay in memory."""
        return cls(list(map(ShardHandle, loaders)), SpillStore(inf, ExitStack()), workers=1)

    def __len__(self) -> int:
        return len(self._shards)

    def __getitem__(self, index: int) -> T:
        return self._shards[index].get()

    def map[R](self, function: Callable[..., R], *arguments: Any) -> Iterator[R]:
        return ordered_map(lambda index: function(self[index], *arguments), range(len(self)), self._workers)

    def transform[S: SupportsNbytes, N](
        self, function: Callable[..., tuple[S, N]], *arguments: Any, collect: Callable[[N], object] | None = None
    ) -> Shards[S]:
        replacements = []
        for index, (shard, side_output) in enumerate(self.map(function, *arguments)):
            self._store.release(self._shards[index])
            self._shards[index] = ShardHandle(_raise_consumed)
            replacements.append(self._store.put(shard))
            if collect:
                collect(side_output)
        return LocalShards(replacements, self._store, self._workers)


def _raise_consumed() -> Any:
    raise RuntimeError("these shards have been transformed")


def ordered_map[T, R](function: Callable[[T], R], items: Iterable[T], workers: int) -> Iterator[R]:
    """Yield `function(item)` in order, prefetching at most `workers` results to bound memory."""
    if workers == 1:
        yield from map(function, items)
        return
    with ThreadPoolExecutor(workers) as pool:
        yield from pool.map(function, items, buffersize=workers)
