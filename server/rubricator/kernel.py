"""Inner loops: plain Python that Numba compiles on first use and caches on disk.

Numba renews a cached kernel only when that kernel's own file changes, so a kernel calls kernels of its own file alone.
Interpreted, NumPy's scalars keep their narrow types: widen them with `int` or `np.float64` before any arithmetic.
"""

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, ClassVar, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])


class _Kernel:
    interpret: ClassVar[bool] = False

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function

    @functools.cached_property
    def compiled(self) -> Any:
        import numba

        return numba.njit(cache=True, nogil=True, error_model="numpy")(self.function)

    @property
    def _numba_type_(self) -> Any:  # lets one kernel call another
        return self.compiled._numba_type_

    def __call__(self, *arguments: Any) -> Any:
        return (self.function if _Kernel.interpret else self.compiled)(*arguments)


def kernel(function: Function) -> Function:
    return cast(Function, _Kernel(function))


@contextmanager
def interpreted() -> Iterator[None]:
    """Run kernels as they stand. A process with one short text is done before Numba would have loaded."""
    _Kernel.interpret = True
    try:
        yield
    finally:
        _Kernel.interpret = False
