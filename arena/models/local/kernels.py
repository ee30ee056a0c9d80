"""Linear layers that are faster on a CPU than torch's default and than bitsandbytes."""

import functools
import os
import platform
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

Floats = NDArray[np.float32]
Product = Callable[[Floats], Floats]  # (rows, inputs) to (rows, outputs)

# Two 7-bit digits, each centred on 64, hold a whole number within ±8127. These are tensors because
# torch would otherwise convert them on every call, which adds up to milliseconds a token.
_LARGEST = 8127
_CENTRE = torch.tensor(64 * 128 + 64 + 0.5)  # the half makes truncation round
_SHIFTS = torch.tensor([7, 0], dtype=torch.int16).view(2, 1, 1)
_DIGIT = torch.tensor(127, dtype=torch.int16)
_AT_ONCE = 2**18  # weights
# Layers that read the same input, by their names in every Llama-like block.
_SIBLINGS = (("q_proj", "k_proj", "v_proj"), ("gate_proj", "up_proj"))


def has_onednn() -> bool:
    return torch.backends.mkldnn.is_available() and platform.machine().lower() in ("x86_64", "amd64")


def has_native_bfloat16() -> bool:
    """Elsewhere bfloat16 is emulated, and reading a picture in it is many times slower."""
    return has_onednn() and not _limited() and bool(torch.cpu._is_avx512_bf16_supported())


def _limited() -> bool:
    """Whether oneDNN was told to act as on a processor from before VNNI."""
    return os.environ.get("ONEDNN_MAX_CPU_ISA", "").upper() in ("SSE41", "AVX", "AVX2", "AVX512_CORE")


def has_vnni() -> bool:
    processor: Any = getattr(torch.cpu, "get_capabilities", dict)()
    return bool(processor.get("avx512_vnni") or processor.get("avx_vnni")) and not _limited()


@functools.cache
def _fastest_product() -> Callable[[Tensor, Tensor], Product]:
    """oneDNN where it has VNNI to work with, and where our kernel cannot be had."""
    processor: Any = getattr(torch.cpu, "get_capabilities", dict)()
    if has_vnni() or not processor.get("avx2"):
        return OneDnnProduct
    try:
        from arena.models.local.integer_product import IntegerProduct
    except ImportError:  # no numba, one that refuses this NumPy, or an old torch
        return OneDnnProduct
    return functools.partial(IntegerProduct, largest=_LARGEST)


class _Replacement(nn.Module):
    bias: Tensor | None

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.in_features, self.out_features = linear.in_features, linear.out_features
        self.weight = torch.empty(0)  # models read a layer's type and device from here
        self.bias = None if linear.bias is None else linear.bias.detach().float()


class PackedLinear(_Replacement):
    """Unquantized weights, laid out once for oneDNN. Takes and returns float32."""

    def __init__(self, linear: nn.Linear, compute: torch.dtype) -> None:
        super().__init__(linear)
        self._compute = compute
        self._packed = torch.ops.mkldnn._reorder_linear_weight(linear.weight.detach().to(compute), 64)
        self.bias = None if self.bias is None else self.bias.to(compute)

    def forward(self, x: Tensor) -> Tensor:
        y: Tensor = torch.ops.mkldnn._linear_pointwise(
            x.to(self._compute), self._packed, self.bias, "none", [], ""
        )
        return y.float()


def quantize_rows(*layers: nn.Linear) -> tuple[Tensor, Tensor]:
    """A few rows at a time, which stay in the processor's cache: that is several times as fast."""
    weight = torch.empty(sum(each.out_features for each in layers), layers[0].in_features, dtype=torch.int8)
    scales, start = torch.empty(len(weight)), 0
    for layer in layers:
        for part in layer.weight.detach().split(max(1, _AT_ONCE // layer.in_features)):
            rows, wide = slice(start, start := start + len(part)), part.to(torch.float32, copy=True)
            scales[rows] = wide.abs().amax(dim=1).clamp_min_(1e-12) / 127
            weight[rows] = wide.div_(scales[rows, None]).round_()
    return weight, scales


class ByteProduct:
    """Unsigned bytes, less the one that stands for zero, times int8 weights with a scale per output."""

    def __init__(self, weight: Tensor, scales: Tensor) -> None:
        self._packed = torch.ops.onednn.qlinear_prepack(weight, None)
        self._scales = scales
        self._no_offsets = torch.zeros(len(weight), dtype=torch.long)

    def __call__(self, x: Tensor, zero: int) -> Tensor:
        y: Tensor = torch.ops.onednn.qlinear_pointwise.default(
            x, 1.0, zero, self._packed, self._scales, self._no_offsets,
            None, 1.0, 0, torch.float32, "none", [], "",
        )  # fmt: skip
        return y


class OneDnnProduct:
    """oneDNN multiplies bytes, so a token is sent as two 7-bit digits.

    Decoding is bound by reading the weights, which makes the second digit almost free. Seven bits,
    not eight, because processors without VNNI overflow on eight.
    """

    def __init__(self, weight: Tensor, scales: Tensor) -> None:
        self._product = ByteProduct(weight, scales)

    def __call__(self, rows: Floats) -> Floats:
        x = torch.from_numpy(rows)
        peak = x.abs().amax(dim=-1, keepdim=True).clamp_min_(1e-12)
        whole = torch.addcdiv(_CENTRE, x, peak, value=_LARGEST).to(torch.int16)
        digits = (whole >> _SHIFTS).bitwise_and_(_DIGIT).to(torch.uint8)
        high, low = self._product(digits, 64).unbind()
        return torch.add(low, high, alpha=128).mul_(peak).numpy()


def int8_product(weight: Tensor, scales: Tensor) -> Product:
    return _fastest_product()(weight, scales / _LARGEST)


class Int8Linear(_Replacement):
    """int8 weights with a scale per output, multiplied as integers.

    Each token is scaled on its own, so a result never depends on its neighbours in a batch.
    Eight bits are too few for activations, whose outliers would swamp the rest, so they get 14.
    """

    def __init__(self, *layers: nn.Linear, product: Product | None = None) -> None:
        """Several layers that read the same input become one, with their outputs side by side."""
        super().__init__(layers[0])
        self.out_features = sum(layer.out_features for layer in layers)
        if self.bias is not None:
            self.bias = torch.cat([layer.bias.detach().float() for layer in layers])
        self._product = product or int8_product(*quantize_rows(*layers))

    def multiply(self, rows: Floats) -> Floats:
        y = self._product(rows)
        if self.bias is not None:
            y += self.bias.numpy()
        return y

    def forward(self, x: Tensor) -> Tensor:
        y = self.multiply(x.numpy(force=True).reshape(-1, self.in_features))
        return torch.from_numpy(y.reshape(*x.shape[:-1], self.out_features))


class WeightOnlyInt8Linear(_Replacement):
    """The same int8 weights through torch's portable kernel, for processors without oneDNN."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__(linear)
        self._weight, self._scales = quantize_rows(linear)
        self._ones = torch.ones(self.out_features, dtype=torch.bfloat16)

    def forward(self, x: Tensor) -> Tensor:
        rows = x.reshape(-1, self.in_features).bfloat16().contiguous()
        y = torch._weight_int8pack_mm(rows, self._weight, self._ones) * self._scales
        if self.bias is not None:
            y += self.bias
        return y.view(*x.shape[:-1], self.out_features)


def replace_linears(model: nn.Module, make: Callable[[str, nn.Linear], nn.Module]) -> None:
    # Subclasses are left alone: their owners use the weight directly.
    for name in [name for name, module in model.named_modules() if type(module) is nn.Linear]:
        linear = model.get_submodule(name)
        assert isinstance(linear, nn.Linear)
        model.set_submodule(name, make(name, linear))


class _Joined:
    """Sibling layers as one product. The first to be called computes it, and the others collect."""

    def __init__(self, layer: Int8Linear, widths: list[int]) -> None:
        self.layer, self._widths = layer, widths
        self._uncollected: dict[int, tuple[Tensor, Tensor]] = {}

    def part(self, index: int, x: Tensor) -> Tensor:
        if index not in self._uncollected or self._uncollected[index][0] is not x:
            self._uncollected = {i: (x, y) for i, y in enumerate(self.layer(x).split(self._widths, dim=-1))}
        return self._uncollected.pop(index)[1]


class Int8Part(_Replacement):
    def __init__(self, linear: nn.Linear, joined: _Joined, index: int) -> None:
        super().__init__(linear)
        self.joined, self._index = joined, index

    def forward(self, x: Tensor) -> Tensor:
        return self.joined.part(self._index, x)


def join_siblings(language_model: nn.Module, make: Callable[[str, Sequence[nn.Linear]], Int8Linear]) -> None:
    """Convert siblings to int8 together. In a small model a call costs as much as its arithmetic."""
    parents = [each for each in language_model.named_modules() if not isinstance(each[1], nn.Linear)]
    for path, parent in parents:
        for names in _SIBLINGS:
            layers: list[Any] = [getattr(parent, name, None) for name in names]
            if any(type(layer) is not nn.Linear for layer in layers):
                continue
            whole = make(f"{path}.{'+'.join(names)}", layers)
            joined = _Joined(whole, [layer.out_features for layer in layers])
            for index, (name, layer) in enumerate(zip(names, layers, strict=True)):
                setattr(parent, name, Int8Part(layer, joined, index))
