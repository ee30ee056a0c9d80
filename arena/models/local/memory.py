"""Running out of memory, and giving it back."""

import ctypes
import gc
import sys
from contextlib import suppress

import torch

# Only torch's own CUDA allocator has an exception for it. The others raise a plain RuntimeError.
_OUT_OF_MEMORY = (
    "allocate memory",  # the CPU
    "not enough memory",  # the CPU, on Windows
    "bad_alloc",
    "out of memory",  # CUDA's driver, and Apple's GPU
    "_ALLOC_FAILED",  # cuBLAS and cuDNN
    "_ALLOCATION_FAILED",  # cuDNN 9
    "when calling `cublasCreate",  # no room for its workspace, which it reports as NOT_INITIALIZED
    "Invalid buffer size",  # larger than Metal allows
    "Insufficient Memory",  # Metal
)


def is_out_of_memory(error: BaseException) -> bool:
    said = any(words in str(error) for words in _OUT_OF_MEMORY)
    return said or isinstance(error, torch.OutOfMemoryError | MemoryError)


def release_memory() -> None:
    gc.collect()
    if torch.cuda.is_initialized():
        torch.cuda.empty_cache()
    if torch.backends.mps.is_available():
        torch.mps.empty_cache()
    if sys.platform == "linux":
        with suppress(AttributeError):  # glibc keeps freed memory until asked; musl has no such call
            ctypes.CDLL(None).malloc_trim(0)
