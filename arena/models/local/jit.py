"""Compiling loops with numba, and running them on torch's threads.

A pool of our own would compete with torch's, whose threads spin while they wait. Importing this
module raises ImportError without numba or with a torch before 2.10, and callers then do without it.
"""

import ctypes
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
import torch
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

_Decorator = Callable[[Callable[..., Any]], Any]
_LIBRARY = "torch_cpu.dll" if sys.platform == "win32" else "libtorch_cpu.so"

try:
    _torch = ctypes.CDLL(str(Path(torch.__file__).with_name("lib") / _LIBRARY))
    PARALLEL_FOR = ctypes.cast(_torch.torch_parallel_for, ctypes.c_void_p).value
except (OSError, AttributeError) as error:
    raise ImportError("This torch does not lend its threads through its stable C interface.") from error


def compiled(signature: str, *, any_order: bool = False) -> _Decorator:
    """`any_order` lets floats be summed in vectors. The order is then the compiler's, but always the same."""
    return _cached(numba.njit, signature, any_order)


def thread_part(*job: Any, any_order: bool = False) -> _Decorator:
    """For `work(first, last, pointer)`, which `share_out` calls. `pointer[0]` is a tuple of these types."""
    signature = types.void(types.int64, types.int64, types.CPointer(types.Tuple(job)))
    return _cached(numba.cfunc, signature, any_order)


def in_parallel(*job: Any) -> Callable[[Callable[..., Any]], Callable[..., None]]:
    """Makes of such a `work` a function for Python, which shares out the rows of its first argument."""

    def decorate(work: Callable[..., Any]) -> Callable[..., None]:
        part = thread_part(*job, any_order=True)(work)
        signature = types.void(types.int64, types.int64, types.int64, types.Tuple(job))
        run = _cached(numba.njit, signature, False)(_run)
        return lambda *arguments: run(PARALLEL_FOR, len(arguments[0]), part.address, arguments)

    return decorate


def _run(parallel_for: int, count: int, work: int, job: Any) -> None:
    share_out(parallel_for, count, work, job)


def _cached(decorator: Any, signature: Any, any_order: bool) -> _Decorator:
    """Compiling takes seconds, so numba keeps the result until the function's own file changes."""
    options = {"error_model": "numpy", "fastmath": {"reassoc", "contract"} if any_order else False}

    def compile_(function: Callable[..., Any]) -> Any:
        try:
            return decorator(signature, cache=True, **options)(function)
        except (RuntimeError, OSError):  # nowhere to write, or a full disk
            return decorator(signature, **options)(function)

    return compile_


@intrinsic  # type: ignore[untyped-decorator]
def share_out(_: Any, parallel_for: Any, count: Any, work: Any, job: Any) -> Any:
    """In compiled code, have each thread call `work` on its part of `range(count)`, and wait for them.

    Pass `PARALLEL_FOR` and `work.address` down from Python: kept code must hold no addresses.
    """

    def generate(_context: Any, code: Any, _signature: Any, arguments: Any) -> None:
        parallel_for, count, work, job = arguments
        word = ir.IntType(64)
        function = code.inttoptr(parallel_for, ir.FunctionType(ir.IntType(32), [word] * 5).as_pointer())
        pointer = code.ptrtoint(cgutils.alloca_once_value(code, job), word)
        code.call(function, [word(0), count, word(1), work, pointer])

    return types.void(types.int64, types.int64, types.int64, job), generate
