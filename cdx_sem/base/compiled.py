"""Loops over arrays that run interpreted while that is cheaper than starting a compiler.

Importing numba and loading one cached function takes most of a second, which is more than one
small case needs. So a kernel is plain Python, interpreted until the work at hand, or the work
done so far in this process, would pay for that start.
"""

import time
import types
from collections.abc import Callable
from typing import Any

import numpy as np

_INTERPRETING_BUDGET_S = 0.3


class Kernel:
    """A function of scalars and one-dimensional arrays that writes its results into arrays.

    It may only index its arrays and take their `len`, and may call the `helpers`, which must be
    in its own module: numba's cache notices changes to that one file only.
    """

    def __init__(self, function: Callable[..., None], *helpers: Callable[..., Any]) -> None:
        self._function = function
        self._helpers = helpers
        self._compiled: Callable[..., None] | None = None
        self._interpreted_s = 0.0

    def run(self, *arguments: Any, small: bool) -> None:
        """`small` says that interpreting this call would take well under a second."""
        if small and self._compiled is None and self._interpreted_s < _INTERPRETING_BUDGET_S:
            started = time.perf_counter()
            self.interpreted(*arguments)
            self._interpreted_s += time.perf_counter() - started
        else:
            self.compiled(*arguments)

    def interpreted(self, *arguments: Any) -> None:
        # The interpreter indexes a memoryview about three times as fast as an array.
        self._function(*(a.data if isinstance(a, np.ndarray) else a for a in arguments))

    def compiled(self, *arguments: Any) -> None:
        if self._compiled is None:
            self._compiled = self._compile()
        self._compiled(*arguments)

    def _compile(self) -> Callable[..., None]:
        import numba

        scope = dict(self._function.__globals__)
        for function in (*self._helpers, self._function):
            rebound = types.FunctionType(function.__code__, scope, function.__name__)
            try:
                scope[function.__name__] = numba.njit(cache=True, nogil=True)(rebound)
            except RuntimeError:  # No writable place for the cache.
                scope[function.__name__] = numba.njit(nogil=True)(rebound)
        compiled: Callable[..., None] = scope[self._function.__name__]
        return compiled
