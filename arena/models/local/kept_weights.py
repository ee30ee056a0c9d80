"""A model's int8 weights in the user's cache folder, so that they are rounded only once. Safe to delete."""

import hashlib
import importlib.metadata
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import torch
from platformdirs import user_cache_path
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from arena.errors import ArenaError
from arena.io.atomic import scratch_folder
from arena.models.local import kernels
from arena.models.local.options import LoadOptions

_LEAST_BYTES = 50_000_000  # fewer are rounded in no time
_MOST_BYTES = 2_500_000_000  # of one model; writing them holds a second copy in memory
_ALL_BYTES = 5_000_000_000


class KeptWeights:
    """Make it before importing transformers: meanwhile another core lays the weights out."""

    def __init__(self, options: LoadOptions) -> None:
        own_int8 = (options.device, options.spec.quantization, options.native_int8) == ("cpu", "int8", True)
        self._path = _path_for(options.folder) if own_int8 and not options.adapter else None
        self._new: dict[str, Tensor] = {}
        background = ThreadPoolExecutor(1)
        self._products = background.submit(self._read, torch.get_num_threads())
        background.shutdown(wait=False)

    def layer(self, name: str, layers: Sequence[nn.Linear]) -> kernels.Int8Linear:
        if (product := self._products.result().pop(name, None)) is None:
            weight, scales = kernels.quantize_rows(*layers)
            product = kernels.int8_product(weight, scales)
            if self._path:
                self._new |= {name: weight, f"{name} scales": scales}
            if self._new_bytes > _MOST_BYTES:
                self._path, self._new = None, {}
        return kernels.Int8Linear(*layers, product=product)

    def save(self) -> None:
        if self._path and self._new_bytes >= _LEAST_BYTES:
            with suppress(ArenaError, OSError, SafetensorError):  # a full or read-only cache costs only time
                _write(self._path, self._new)
        self._new = {}

    @property
    def _new_bytes(self) -> int:
        return sum(each.nbytes for each in self._new.values())

    def _read(self, threads: int) -> dict[str, kernels.Product]:
        if not (self._path and self._path.exists() and kernels.has_onednn()):
            return {}
        torch.set_num_threads(1)
        try:
            kept = load_file(self._path)
            names = [name for name in kept if f"{name} scales" in kept]
            return {name: kernels.int8_product(kept[name], kept[f"{name} scales"]) for name in names}
        except (OSError, SafetensorError):  # they are made again
            return {}
        finally:
            torch.set_num_threads(threads)


def _path_for(folder: Path) -> Path:
    """Other weights, other code for rounding them, or other names for the layers give another file."""
    files = [(str(each), each.stat().st_size, each.stat().st_mtime_ns) for each in sorted(folder.iterdir())]
    code = Path(kernels.__file__).read_bytes(), importlib.metadata.version("transformers")
    digest = hashlib.sha256(repr((files, code)).encode()).hexdigest()[:32]
    return user_cache_path("vlm-arena", appauthor=False) / "int8" / f"{digest}.safetensors"


def _write(path: Path, tensors: dict[str, Tensor]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with scratch_folder(path.parent) as scratch:
        save_file(tensors, written := scratch / path.name)
        with written.open("rb+") as file:
            os.fsync(file.fileno())
        written.replace(path)
    total = 0
    for each in sorted(path.parent.glob("*.safetensors"), key=lambda each: -each.stat().st_mtime):
        if (total := total + each.stat().st_size) > _ALL_BYTES:
            each.unlink()
