"""What the local models will run on, found without importing torch into the app."""

import functools
import importlib.util
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import psutil

GB = 10**9
_ZEROGPU_BYTES = 48 * GB
# Asking torch, not the driver, also catches a CPU-only build and CUDA_VISIBLE_DEVICES.
_ASK_TORCH = "import torch; print(torch.cuda.get_device_properties(0).total_memory)"


@dataclass(frozen=True)
class Device:
    kind: Literal["cpu", "cuda"]
    memory: int  # bytes


def on_zerogpu() -> bool:
    return os.environ.get("SPACES_ZERO_GPU", "").lower() in ("1", "t", "true")


@functools.cache
def find_device() -> Device:
    if on_zerogpu():  # no card is attached between calls
        return Device("cuda", _ZEROGPU_BYTES)
    if shutil.which("nvidia-smi") and importlib.util.find_spec("torch"):
        result = subprocess.run([sys.executable, "-c", _ASK_TORCH], capture_output=True, text=True)
        if result.returncode == 0:
            return Device("cuda", int(result.stdout.split()[-1]))
    return Device("cpu", min(psutil.virtual_memory().total, _container_limit()))


def _container_limit() -> int:
    try:
        return int(Path("/sys/fs/cgroup/memory.max").read_text())
    except (OSError, ValueError):  # no cgroup, or "max"
        return sys.maxsize
