"""Running out of memory, and giving it back."""

import ctypes
import gc
import sys
from contextlib import suppress

import torch


def is_out_of_memory(error: BaseException) -> bool:
    # torch's CPU allocator raises a plain RuntimeError.
    return isinstance(error, torch.OutOfMemoryError | MemoryError) or "allocate memory" in str(error)


def release_memory() -> None:
    gc.collect()
    if torch.cuda.is_initialized():
        torch.cuda.empty_cache()
    if sys.platform == "linux":
        with suppress(AttributeError):  # glibc keeps freed memory until asked; musl has no such call
            ctypes.CDLL(None).malloc_trim(0)
