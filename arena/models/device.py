"""What the local models will run on, found without importing torch into the app."""

import functools
import importlib.metadata
import importlib.util
import json
import os
import platform
import shutil
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import psutil
from platformdirs import user_cache_path

from arena.errors import ArenaError, Message, first_line, message
from arena.io.atomic import write_durably

GB = 10**9
_ZEROGPU_BYTES = 48 * GB
_PCI_DEVICES = Path("/sys/bus/pci/devices")
_NVIDIA_VENDOR, _DISPLAY_CLASS = "0x10de", "0x03"
_DRIVER_SECONDS = 60
_CROWDED_SHARE = 0.5  # of a card's memory: with less than this free, the user is told
# Only a real sum shows that this build has kernels for a card. One that is merely full will do.
# Cards of another generation are left out, or an answer would depend on where its model was put.
_ASK_CUDA = """
import contextlib, json, torch
def free_memory(card):
    try:
        torch.ones(1, device=f"cuda:{card}").add(1).item()
        return torch.cuda.mem_get_info(card)[0]
    except RuntimeError as error:
        if "out of memory" not in str(error):
            raise
        return 0
found = {"version": torch.__version__, "cuda": torch.version.cuda}
try:
    first = torch.cuda.get_device_properties(0)
    found |= {"total": first.total_memory, "cards": [(0, free_memory(0))]}
    for card in range(1, torch.cuda.device_count()):
        with contextlib.suppress(RuntimeError):
            if torch.cuda.get_device_properties(card).major == first.major:
                found["cards"].append((card, free_memory(card)))
except Exception as error:
    found["error"] = str(error)
print(json.dumps(found))
"""
_ASK_MPS = """
import json, torch
torch.ones(1, device="mps").add(1).item()
print(json.dumps({"memory": torch.mps.recommended_max_memory()}))
"""

DeviceKind = Literal["cpu", "cuda", "mps"]


@dataclass(frozen=True)
class Device:
    kind: DeviceKind
    memory: int  # bytes; on CUDA, what is free on the emptiest card
    warning: Message | None = None  # why this is less than the machine could do, and what would help
    cards: Mapping[int, int] = field(default_factory=dict)  # on CUDA, each one's free bytes, by its number


def on_zerogpu() -> bool:
    return os.environ.get("SPACES_ZERO_GPU", "").lower() in ("1", "t", "true")


@functools.cache
def find_device() -> Device:
    if on_zerogpu():  # no card is attached between calls
        return Device("cuda", _ZEROGPU_BYTES)
    if not is_installed("torch"):
        return cpu_device(_no_torch())
    if (platform.system(), platform.machine()) == ("Darwin", "arm64"):
        return _apple_gpu()
    if os.environ.get("CUDA_VISIBLE_DEVICES", "0").strip() in ("", "-1"):  # hidden on purpose
        return cpu_device()
    if program := shutil.which("nvidia-smi"):
        card = _card_name(program)
        found = _as_torch_sees(card)
        if card or found.kind == "cuda":
            return found
    if _has_nvidia_card():
        return cpu_device(
            message(
                "This machine has an NVIDIA card, but no driver answers for it, so models run on the CPU. "
                "Install NVIDIA's driver or, in a container, pass the GPU in. Then start the arena again."
            )
        )
    return cpu_device()


def only_card(card: int) -> dict[str, str]:
    """The environment in which a process sees this one of the cards that we see."""
    visible = os.environ.get("CUDA_VISIBLE_DEVICES")
    return {"CUDA_VISIBLE_DEVICES": visible.split(",")[card].strip() if visible else str(card)}


def require_libraries(model: str, *, bitsandbytes: bool) -> None:
    """Some platforms have no wheel of these two, and the arena installs without them."""
    if not is_installed("torch"):
        raise ArenaError.of(_no_torch())
    if bitsandbytes and not is_installed("bitsandbytes"):
        raise ArenaError(
            "{model} needs bitsandbytes, which is not installed. Choose another quantization, "
            "or run `pip install bitsandbytes` (on a Mac, it needs macOS 14).",
            model=model,
        )


def is_installed(library: str) -> bool:
    return importlib.util.find_spec(library) is not None


def _no_torch() -> Message:
    return message("torch is not installed, so only hosted models can answer. See docs/installing.md.")


def cpu_device(warning: Message | None = None) -> Device:
    return Device("cpu", min(psutil.virtual_memory().total, _container_limit()), warning)


def _card_name(program: str) -> str:
    """The first card that the driver lists; empty if it does not answer."""
    with suppress(OSError, subprocess.SubprocessError):
        asked = [program, "--query-gpu=name", "--format=csv,noheader"]
        listed = subprocess.run(
            asked, capture_output=True, errors="replace", check=True, timeout=_DRIVER_SECONDS
        )
        return first_line(listed.stdout)
    return ""


def _has_nvidia_card() -> bool:
    """With a driver or without. Only Linux says."""
    for device in _PCI_DEVICES.glob("*"):
        with suppress(OSError):
            vendor, kind = ((device / name).read_text() for name in ("vendor", "class"))
            if vendor.startswith(_NVIDIA_VENDOR) and kind.startswith(_DISPLAY_CLASS):
                return True
    return False


def _ask_torch(script: str) -> dict[str, Any]:
    result = subprocess.run([sys.executable, "-P", "-c", script], capture_output=True, errors="replace")
    try:
        return dict(json.loads(_last_line(result.stdout)))
    except ValueError:  # it failed, perhaps already in importing torch
        return {"error": _last_line(result.stderr)}


def _apple_gpu() -> Device:
    """Its memory is remembered, since asking torch would add seconds to every start."""
    machine = f"{platform.release()}-{psutil.virtual_memory().total}-{importlib.metadata.version('torch')}"
    kept = user_cache_path("vlm-arena", appauthor=False) / f"apple-gpu-{machine}.txt"
    with suppress(OSError, ValueError):
        return Device("mps", int(kept.read_bytes()))
    found = _ask_torch(_ASK_MPS)
    if "error" in found:
        return cpu_device(
            message(
                "torch cannot use this Mac's GPU, so models run on the CPU. Update macOS and torch, or set "
                'device = "cpu" in arena.toml. torch said: {cause}',
                cause=first_line(found["error"]),
            )
        )
    with suppress(ArenaError):  # a read-only cache costs only time
        write_durably(kept, str(found["memory"]).encode())
    return Device("mps", found["memory"])


def _crowded(free: int, total: int) -> Message | None:
    if free >= total * _CROWDED_SHARE:
        return None
    return message(
        "Other programs hold most of the GPU's memory, so models get only the {free} GB of {total} GB that "
        "is free. For larger models, end those programs and start the arena again.",
        free=f"{free / GB:.1f}",
        total=f"{total / GB:.1f}",
    )


def _as_torch_sees(card: str) -> Device:
    found = _ask_torch(_ASK_CUDA)
    if cards := dict(found.get("cards", ())):
        free = max(cards.values())
        return Device("cuda", free, _crowded(free, found["total"]), cards)
    if not found.get("cuda", "unknown"):
        return cpu_device(
            message(
                "This machine has a GPU ({card}), but torch {version} was built without CUDA, so models run "
                "on the CPU. Run `pip uninstall torch torchvision`, install both for CUDA as "
                "pytorch.org/get-started describes, and start the arena again.",
                card=card,
                version=found["version"],
            )
        )
    return cpu_device(
        message(
            "This machine has a GPU ({card}), but torch cannot use it, so models run on the CPU. Update "
            "NVIDIA's driver, or install a torch that suits the card as pytorch.org/get-started describes, "
            "and start the arena again. torch said: {cause}",
            card=card,
            cause=first_line(found["error"]),
        )
    )


def _last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2]


def _container_limit() -> int:
    for name in ("memory.max", "memory/memory.limit_in_bytes"):  # cgroup 2, and 1
        with suppress(OSError, ValueError):  # no such cgroup, or "max"
            return int(Path("/sys/fs/cgroup", name).read_text())
    return sys.maxsize
