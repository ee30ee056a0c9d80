"""All that is needed to load a local model, in a form that can be sent to a worker."""

from dataclasses import dataclass
from pathlib import Path

from arena.config.settings import ComputeType
from arena.errors import Message
from arena.models.catalog import ModelSpec
from arena.models.device import DeviceKind


@dataclass(frozen=True)
class LoadOptions:
    spec: ModelSpec
    folder: Path
    revision: str
    device: DeviceKind = "cpu"
    cache_bytes: int = 500_000_000
    batch_bytes: int = 1_000_000_000  # for the copies of pictures in a batch
    adapter: Path | None = None  # a PEFT adapter's folder, to go over the model in `folder`
    native_int8: bool = True  # on a CPU, our own int8 layers instead of bitsandbytes
    own_kernels: bool = True  # on a CPU, false leaves every layer as transformers or bitsandbytes made it
    compute_type: ComputeType | None = None  # on a GPU; by default, the 16 bits that suit it
    card: int | None = None  # where there are several, which of those that CUDA shows
    notice: Message | None = None  # why it is not on the device that it was meant for
