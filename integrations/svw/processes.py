"""Worker processes that import nothing from the working directory, and that exit with their parent."""

import os
import signal
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from typing import cast
lazy import multiprocessing
lazy from concurrent.futures import ProcessPoolExecutor
lazy from multiprocessing.connection import Connection
lazy from multiprocessing.context import DefaultContext
lazy from threading import Thread

# Forking starts no interpreter, but only Linux's system libraries are safe to use after it.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
MAX_DEFAULT_WORKERS = 8  # More would wait for the one process that reads and writes.
MAX_WINDOWS_WORKERS = 61  # The limit of ProcessPoolExecutor, from WaitForMultipleObjects.


def get_default_worker_count() -> int:
    return min(os.process_cpu_count() or 1, MAX_DEFAULT_WORKERS)


def create_process_pool(worker_count: int, initializer: Callable[[], object] | None = None) -> ProcessPoolExecutor:
    """Return a pool whose workers each call `initializer` first. Submit its first task before starting any thread."""
    if sys.platform == "win32":
        worker_count = min(worker_count, MAX_WINDOWS_WORKERS)
    return ProcessPoolExecutor(worker_count, _create_context(), _initialize_worker, (initializer,))


def call_in_parallel[T, R](function: Callable[[T], R], arguments: Sequence[T]) -> list[R]:
    """Return `function` of each argument: the first in this process, and each other in a worker of its own.

    It starts faster than a pool. This process makes the call of a worker that is killed or cannot start.
    """
    with ExitStack() as stack:
        receivers = [_start_call(function, argument, stack) for argument in arguments[1:]]
        return [
            _receive_result(receiver, function, argument)
            for receiver, argument in zip([None, *receivers], arguments, strict=True)
        ]


def _start_call[T](function: Callable[[T], object], argument: T, stack: ExitStack) -> Connection | None:
    """Return None if processes are unavailable, as in some sandboxes."""
    context = _create_context()
    try:
        receiver, sender = map(stack.enter_context, context.Pipe(duplex=False))
        process = context.Process(target=_send_result, args=(sender, function, argument))
        process.start()
    except OSError:
        return None
    sender.close()
    stack.callback(process.join)
    stack.callback(process.kill)
    return receiver


def _send_result[T](sender: Connection, function: Callable[[T], object], argument: T) -> None:
    _initialize_worker(None)
    sender.send(function(argument))


def _receive_result[T, R](receiver: Connection | None, function: Callable[[T], R], argument: T) -> R:
    if receiver:
        with suppress(EOFError, OSError):
            result: R = receiver.recv()
            return result
    return function(argument)


def _create_context() -> DefaultContext:
    # A spawned interpreter runs `python -c`, which would put the directory being checked first on `sys.path`.
    os.environ["PYTHONSAFEPATH"] = "1"
    # After a SIGTERM, the resource tracker removes the pool's semaphores, and would warn that it did.
    os.environ["PYTHONWARNINGS"] = f"{os.environ.get('PYTHONWARNINGS', '')},ignore:resource_tracker"
    return cast("DefaultContext", multiprocessing.get_context(START_METHOD))


def _initialize_worker(initializer: Callable[[], object] | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches every process, and only the parent handles it.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # A forked worker inherits the handler of its parent.
    Thread(target=_exit_with_parent, daemon=True).start()
    if initializer:
        initializer()


def _exit_with_parent() -> None:
    """An orphaned worker would keep the command's pipes open indefinitely."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
