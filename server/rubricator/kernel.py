"""Inner loops: plain Python that Numba compiles on first use and caches on disk.

Interpreted, NumPy's scalars keep their narrow types: widen them with `int` or `np.float64` before any arithmetic.
An index cast to `np.uint32` spares the compiled code its check for a negative one.
"""

import functools
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, ClassVar, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])


class _Kernel:
    interpret: ClassVar[bool] = False

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function

    @functools.cached_property
    def compiled(self) -> Any:
        import numba

        # Numba renews its cache when a kernel's own file changes, but not when that of a kernel it calls does.
        self.function.__qualname__ += f"_{_edition():08x}"
        compiled = numba.njit(nogil=True, error_model="numpy")(self.function)
        with suppress(RuntimeError):  # no folder is writable, as in a read-only container
            compiled.enable_caching()
        return compiled

    @property
    def _numba_type_(self) -> Any:  # lets one kernel call another
        return self.compiled._numba_type_

    def __call__(self, *arguments: Any) -> Any:
        return (self.function if _Kernel.interpret else self.compiled)(*arguments)


@functools.cache
def _edition() -> int:
    sources = map(Path.read_bytes, sorted(Path(__file__).parent.glob("*/*.py")))
    return zlib.crc32(b"".join(source for source in sources if b"@kernel" in source))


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
