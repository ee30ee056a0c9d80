"""The self-check's comparisons, each on a tiny input."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import torch
from PIL import Image
from torch import Tensor, nn

from arena.models.local import kernels
from arena.models.local.options import LoadOptions
from arena.models.local.prompts import Prompter
from arena.models.protocol import Request
from arena.records.answers import Decoding

if TYPE_CHECKING:
    from arena.models.local.attention import KeyValues
    from arena.models.local.decoder import Decoder

# How far outputs may differ, as a share of their spread. The README has what was measured.
_FLOAT32, _OWN_INT8, _SIXTEEN_BITS, _EIGHT_BITS = 0.002, 0.05, 0.15, 0.35


class Disagreement(Exception):
    pass


def tolerance(quantization: str, method: str) -> float:
    """By the bits that activations keep, since rounding them magnifies the least change in a sum's order."""
    if quantization == "int8" and method.startswith("bitsandbytes"):
        return _EIGHT_BITS
    return {"float32": _FLOAT32, "onednn": _OWN_INT8}.get(method, _SIXTEEN_BITS)


@contextmanager
def sample_request() -> Iterator[Request]:
    """Its picture is wider than tall, and differs from side to side, so that a mix-up of places shows."""
    pixels = np.full((84, 140, 3), 255, np.uint8)
    pixels[10:50, 10:60], pixels[40:75, 80:130] = (220, 30, 30), (30, 60, 200)
    with tempfile.TemporaryDirectory() as folder:
        Image.fromarray(pixels).save(picture := Path(folder, "sample.png"))
        yield Request(("Which box is red?",), picture, decoding=Decoding(2))


class Sample:
    """Logits are compared after every token of its question."""

    def __init__(self, prompter: Prompter) -> None:
        with sample_request() as request:
            self._inputs, (_, self._text) = prompter.inputs(request), prompter.split(request)

    @torch.inference_mode()
    def own_logits(self, model: Any) -> Tensor:
        logits: Tensor = model(**self._inputs, use_cache=False, logits_to_keep=len(self._text)).logits
        return logits[0, -len(self._text) :]

    def compare(self, decoder: "Decoder", own: Tensor, most: float) -> None:
        """A branch of probes, then two prompts in one pass, and then a step of writing for both."""
        text, picture = self._text, self._read_picture(decoder)
        _require_close("probes", self._probed(decoder, picture), own, most)
        short, long = picture.fork(), picture.fork()
        _require_close("prompts", decoder.extend([(short, text[:2]), (long, text[:-1])]), own[[1, -2]], most)
        _require_close("writing", decoder.extend([(short, text[2:3]), (long, text[-1:])]), own[[2, -1]], most)

    def compare_decoders(self, eight_bit: "Decoder", usual: "Decoder") -> None:
        found, expected = (self._probed(each, self._read_picture(each)) for each in (eight_bit, usual))
        _require_close("probes", found, expected, _EIGHT_BITS)

    def _read_picture(self, decoder: "Decoder") -> "KeyValues":
        return decoder.read_picture(self._inputs, self._inputs["input_ids"].shape[1] - len(self._text))

    def _probed(self, decoder: "Decoder", picture: "KeyValues") -> Tensor:
        """The first branch is there for the others not to see."""
        openings = [self._text[: end + 1] for end in range(len(self._text))]
        return decoder.branch(picture, [self._text[::-1], *openings])[0][1:]


@torch.inference_mode()
def compare_kernels(options: LoadOptions) -> None:
    """The model's own forward pass goes through our layers too, so they are held to a plain product."""
    int8 = options.spec.quantization == "int8" and options.native_int8
    if options.device != "cpu" or not (int8 or options.spec.quantization == "none"):
        return
    random = torch.Generator().manual_seed(0)
    weight, bias, x = (torch.randn(shape, generator=random) for shape in ((48, 64), (48,), (3, 64)))
    linear = nn.Linear(64, 48, device="meta")
    linear.weight, linear.bias = nn.Parameter(weight), nn.Parameter(bias)
    layers: list[nn.Module] = []
    if kernels.has_onednn():
        layers.append(kernels.PackedLinear(linear, torch.float32))
    if int8:
        layers.append((kernels.Int8Linear if kernels.has_onednn() else kernels.WeightOnlyInt8Linear)(linear))
    if int8 and kernels.has_native_bfloat16():
        layers.append(kernels.PackedLinear(linear, torch.bfloat16))
    for layer in layers:
        _require_close(type(layer).__name__, layer(x), linear(x), _OWN_INT8)


def _require_close(what: str, found: Tensor, expected: Tensor, most: float) -> None:
    """Row by row, and each less its mean, which no probability depends on."""
    found, expected = found.float().cpu(), expected.float().cpu()
    share = float(((found - expected).std(dim=1) / expected.std(dim=1)).max())
    if not share <= most:  # nor is a NaN
        raise Disagreement(f"Its output ({what}) is off by {share:.1%}, where {most:.1%} is allowed.")
