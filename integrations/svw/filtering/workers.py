"""Map a function over a stream in worker processes, in order and in bounded memory."""

import pickle
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from mmap import mmap
from queue import Queue
from threading import Thread
from typing import Any

from svw.filtering.blocks import BLOCK_BYTES
from svw.processes import START_METHOD, create_process_pool
from svwcore.errors import SvwError

_SLOT_BYTES = 4 * BLOCK_BYTES

type _Handle = slice | bytes  # The range of a pickle in shared memory, or else the pickle.

_function: Callable[[int, _Handle], _Handle]  # Set once in each worker, so that it is not pickled with every block.


class _SharedSlots:
    """Memory that forked workers inherit. The pool's pipes cost a context switch for every 64 KB."""

    def __init__(self, slot_count: int) -> None:
        self._slot_count = slot_count
        self._memory = mmap(-1, slot_count * _SLOT_BYTES) if START_METHOD == "fork" else b""

    def store_value(self, index: int, value: object) -> _Handle:
        """This overwrites the value that was stored at `index - slot_count`."""
        content, start = pickle.dumps(value), index % self._slot_count * _SLOT_BYTES
        if isinstance(self._memory, bytes) or len(content) > _SLOT_BYTES:
            return content
        self._memory[start : start + len(content)] = content
        return slice(start, start + len(content))

    def load_value(self, handle: _Handle) -> Any:
        return pickle.loads(memoryview(self._memory)[handle] if isinstance(handle, slice) else handle)

    def call_function(self, function: Callable[[Any], object], index: int, argument: _Handle) -> _Handle:
        return self.store_value(index, function(self.load_value(argument)))


def map_in_processes[B, R](function: Callable[[B], R], blocks: Iterable[B], worker_count: int) -> Iterator[R]:
    """Read `blocks` in a thread. `Executor.map(buffersize=)` would withhold finished results while input is idle."""
    futures: Queue[Future[_Handle] | BaseException | None] = Queue(2 * worker_count)
    try:
        slots = _SharedSlots(futures.maxsize + 2)  # One more block is being submitted, and one is being awaited.
        pool = create_process_pool(worker_count, partial(_set_function, partial(slots.call_function, function)))
        pool.submit(int).result()  # Forks before there is a thread.
    except OSError, NotImplementedError:  # Some sandboxes allow no processes.
        yield from map(function, blocks)
        return

    def submit_blocks() -> None:
        try:
            for index, block in enumerate(blocks):
                futures.put(pool.submit(_call_function, index, slots.store_value(index, block)))
            futures.put(None)
        except BaseException as error:
            futures.put(error)

    Thread(target=submit_blocks, daemon=True).start()
    try:
        for future in iter(futures.get, None):
            if isinstance(future, BaseException):
                raise future
            yield slots.load_value(future.result())
    except BrokenProcessPool:
        raise SvwError("a worker process was killed, possibly out of memory; try --workers 1") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _set_function(function: Callable[[int, _Handle], _Handle]) -> None:
    global _function
    _function = function


def _call_function(index: int, block: _Handle) -> _Handle:
    return _function(index, block)
