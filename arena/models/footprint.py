"""How much memory a local model takes, estimated before it is downloaded."""

from dataclasses import dataclass

from arena.config.settings import ModelEntry, Settings
from arena.models.device import GB, DeviceKind

_RUNTIME_BYTES = 0.6 * GB  # torch itself and the activations of one picture
_BATCH_SHARE = 0.1  # of the budget, so that a small card decodes fewer large pictures at once
_ROWS = 8  # in a full batch


def _takes_plain_path(entry: ModelEntry) -> bool:
    """As far as its entry tells. That path keeps no pictures, and answers one request at a time."""
    return entry.remote_code or any(each.startswith("transformers==4") for each in entry.requirements)


@dataclass(frozen=True)
class Footprint:
    settings: Settings
    device: DeviceKind
    budget: int
    float32: bool = False  # chosen as the compute type on a GPU

    def total(self, entry: ModelEntry, quantization: str, parameters: float) -> int:
        """Bytes, for a model of this many billion parameters."""
        cache = 0 if _takes_plain_path(entry) else self.settings.cache_gb * GB
        cache = max(cache, self._row(entry)) if cache else 0  # the latest picture is kept whatever its size
        return int(
            self._weights(entry, quantization, parameters) + cache + self.batch(entry) + _RUNTIME_BYTES
        )

    def batch(self, entry: ModelEntry) -> int:
        """Bytes for the keys and values of a batch, in which each row has its own copy of the picture."""
        share, row = int(self.budget * _BATCH_SHARE), self._row(entry)
        rows = 1 if _takes_plain_path(entry) else _ROWS
        return max(row, min(rows * row, share)) if row else min(GB, share)

    def _row(self, entry: ModelEntry) -> int:
        """The keys and values of the largest picture and the longest answer; 0 if their size is unknown."""
        picture = min(entry.picture_tokens, entry.own_picture_tokens or entry.picture_tokens)
        return (picture + self.settings.max_tokens) * (entry.kv_per_token or 0) * self._full_width

    @property
    def _full_width(self) -> int:
        return 4 if self.device == "cpu" or self.float32 else 2

    def _weights(self, entry: ModelEntry, quantization: str, total: float) -> float:
        kept = entry.unquantized_parameters
        kept = min(total, total / 4 if kept is None else kept)
        width = {"nf4": 0.6, "int8": 1.05, "none": self._full_width}[quantization]
        own_int8 = (self.device, quantization, self.settings.cpu_int8) == ("cpu", "int8", "native")
        narrow = min(kept, entry.lookup_parameters) if own_int8 else 0  # it leaves those tables in 16 bits
        copy = total if own_int8 and entry.eight_bit_verifier else 0  # a byte each, for its second decoder
        return (narrow * 2 + (kept - narrow) * self._full_width + (total - kept) * width + copy) * GB
