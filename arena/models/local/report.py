"""What a trial tells of the process that a model runs in."""

import functools
import platform
import sys
from contextlib import suppress
from importlib import metadata

import psutil
import torch

_LIBRARIES = ("vlm-arena", "torch", "transformers", "numba", "bitsandbytes")


@functools.cache
def versions() -> dict[str, str]:
    """Of those that are installed here, which under pinned requirements are not the app's."""
    found = {"python": platform.python_version()}
    for name in _LIBRARIES:
        with suppress(metadata.PackageNotFoundError):
            found[name] = metadata.version(name)
    return found


def peak_memory(device: str) -> int:
    """The most bytes that this process has held on the device."""
    if device == "cuda":
        return torch.cuda.max_memory_reserved()
    if device == "mps":  # which keeps no peak, but neither gives back what it has freed
        return torch.mps.driver_allocated_memory()
    if sys.platform == "win32":
        return psutil.Process().memory_info().peak_wset
    if sys.platform == "linux":  # where getrusage would count the process that started this one
        with open("/proc/self/status", "rb") as status:
            return next(int(line.split()[1]) for line in status if line.startswith(b"VmHWM")) * 1024
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
