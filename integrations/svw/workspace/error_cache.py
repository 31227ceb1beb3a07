"""Memoization that includes errors, so that an invalid file is not parsed again for each document or keystroke."""

from collections.abc import Callable
from functools import lru_cache

from svwcore.errors import SvwError


def cache_with_errors[*Arguments, Result](
    function: Callable[[*Arguments], Result], max_size: int | None = None
) -> Callable[[*Arguments], Result]:
    """Return `function` with an LRU cache of `max_size` results. A call that raised raises the same error again."""
    cached_function: Callable[..., Result] = lru_cache(max_size)(function)
    errors: dict[object, Exception] = {}

    def call_or_reraise(*arguments: *Arguments) -> Result:
        if cached_error := errors.get(arguments):
            raise cached_error.with_traceback(None)  # The traceback would otherwise grow with each call.
        try:
            return cached_function(*arguments)
        except (SvwError, OSError) as error:
            errors[arguments] = error
            raise

    return call_or_reraise
