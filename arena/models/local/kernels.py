"""Linear layers that are faster on a CPU than torch's default and than bitsandbytes."""

import platform
from collections.abc import Callable

import torch
from torch import Tensor, nn


def has_onednn() -> bool:
    return torch.backends.mkldnn.is_available() and platform.machine().lower() in ("x86_64", "amd64")


def has_native_bfloat16() -> bool:
    """Elsewhere bfloat16 is emulated, and reading a picture in it is many times slower."""
    return has_onednn() and bool(torch.cpu._is_avx512_bf16_supported())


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


def _quantize_rows(linear: nn.Linear) -> tuple[Tensor, Tensor]:
    weight = linear.weight.detach().float()
    scales = weight.abs().amax(dim=1).clamp_min(1e-12) / 127
    return (weight / scales[:, None]).round_().to(torch.int8), scales


class Int8Linear(_Replacement):
    """int8 weights with a scale per output, multiplied as integers by oneDNN.

    Each token is scaled on its own, so a result never depends on its neighbours in a batch.
    Eight bits are too few for activations, whose outliers would swamp the rest, so a token is sent
    as two 7-bit digits. Decoding is bound by reading the weights, which makes the second digit
    almost free. Seven bits, not eight, because processors without VNNI overflow on eight.
    """

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__(linear)
        weight, self._scales = _quantize_rows(linear)
        self._packed = torch.ops.onednn.qlinear_prepack(weight, None)
        self._no_offsets = torch.zeros(self.out_features, dtype=torch.long)

    def forward(self, x: Tensor) -> Tensor:
        rows = x.reshape(-1, self.in_features)
        step = rows.abs().amax(dim=1, keepdim=True).clamp_min_(1e-12).div_(63)
        scaled = rows / step  # within ±63
        high = scaled.round()
        low = scaled.sub_(high).mul_(126).round_()  # within ±63 too
        digits = torch.cat([high, low]).add_(64).to(torch.uint8)
        both: Tensor = torch.ops.onednn.qlinear_pointwise(
            digits, 1.0, 64, self._packed, self._scales, self._no_offsets,
            None, 1.0, 0, torch.float32, "none", [], ""
        )  # fmt: skip
        upper, lower = both.chunk(2)
        y = lower.mul_(1 / 126).add_(upper).mul_(step)
        if self.bias is not None:
            y += self.bias
        return y.view(*x.shape[:-1], self.out_features)


class WeightOnlyInt8Linear(_Replacement):
    """The same int8 weights through torch's portable kernel, for processors without oneDNN."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__(linear)
        self._weight, self._scales = _quantize_rows(linear)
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
