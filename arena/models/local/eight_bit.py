"""A verifier's passes with 8-bit activations throughout, its tower's too: half the work of a contender's.

It takes a second copy of the weights, and knows one architecture, SmolVLM's.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from arena.models.local import rowwise
from arena.models.local.attention import KeyValues, Segment, packed
from arena.models.local.decoder import Decoder
from arena.models.local.kernels import ByteProduct, Floats

_Bytes = tuple[NDArray[np.uint8], Floats]  # rows, and the scale of each
_Product = tuple[Floats, Floats, Floats]  # its sums, the scale that each row still lacks, and the bias
_NO_ANGLES = np.empty((0, 0), np.float32)
_SCORES_AT_ONCE = 2**20  # so that they stay in the processor's cache


def fits(config: Any) -> bool:
    vision, text = getattr(config, "vision_config", None), config.get_text_config()
    return bool(
        config.model_type == "idefics3"
        and vision
        and (vision.hidden_act, text.model_type, text.hidden_act) == ("gelu_pytorch_tanh", "llama", "silu")
        and not text.mlp_bias
        and not any(
            width % rowwise.MIXED for c in (vision, text) for width in (c.hidden_size, c.intermediate_size)
        )
    )


class EightBitDecoder(Decoder):
    def __init__(self, model: Any, source: str, folder: Path) -> None:
        super().__init__(model, source)
        saved = type(model).from_pretrained(folder, dtype="auto")  # `model` has only rounded weights left
        self._tower = [_TowerBlock(layer) for layer in saved.base_model.vision_model.encoder.layers]
        self._blocks = [_LanguageBlock(layer) for layer in saved.get_decoder().layers]

    @torch.inference_mode()
    def read_picture(self, inputs: Any, length: int) -> KeyValues:
        ids, cache = inputs["input_ids"][0, :length], KeyValues()
        x = self._language.embed_tokens(ids)
        x[ids == self._model.config.image_token_id] = torch.cat([*map(self._see, inputs["pixel_values"][0])])
        causal = torch.ones(length, length, dtype=torch.bool).tril()
        self._pass(x, Segment(cache, length, causal), range(length), wanted=[length - 1])
        cache.position = length
        return cache

    def _see(self, tile: Tensor) -> Tensor:
        vision = self._model.base_model.vision_model
        patches = torch.ones(1, *(side // vision.patch_size for side in tile.shape[1:]), dtype=torch.bool)
        x = vision.embeddings(tile[None], patches).contiguous()
        for block in self._tower:
            block(x[0].numpy())
        tokens: Tensor = self._model.base_model.connector(vision.post_layernorm(x))[0]
        return tokens

    def _forward(
        self, segments: list[Segment], ids: list[int], positions: list[int], wanted: list[int]
    ) -> Tensor:
        (segment,) = segments  # only probes come here; longer replies go on in the usual layers
        hidden = self._pass(self._language.embed_tokens(torch.tensor(ids)), segment, positions, wanted)
        logits: Tensor = self._model.get_output_embeddings()(self._language.norm(hidden))
        return logits

    def _pass(self, x: Tensor, segment: Segment, positions: Sequence[int], wanted: list[int]) -> Tensor:
        assert segment.mask is not None
        cos, sin = (part[0].numpy() for part in self._language.rotary_emb(x, torch.tensor([positions])))
        mask, hidden = np.where(segment.mask.numpy(), np.float32(0), np.float32(-1e30)), x.numpy()
        with packed([segment]):
            for block in self._blocks:
                mixed = block.attend(hidden, segment, mask, cos, sin)
                if block is self._blocks[-1]:  # the others have left their keys and values
                    hidden, mixed = hidden[wanted], mixed[wanted]
                block.finish(hidden, mixed)
        return torch.from_numpy(hidden)


def _floats(tensor: Tensor) -> Floats:
    return tensor.detach().to(torch.float32, copy=True).numpy()


def _empty(rows: int, width: int) -> _Bytes:
    return np.empty((rows, width), np.uint8), np.empty(rows, np.float32)


def _quantized(x: Floats) -> _Bytes:
    rowwise.quantize(x, *(rows := _empty(*x.shape)))
    return rows


class _Linear:
    """One layer, or several that read the same input, which they first multiply by `gain`."""

    def __init__(self, *layers: nn.Linear, gain: Floats | None = None) -> None:
        weights = (_floats(layer.weight) for layer in layers)
        parts = [_quantized(each if gain is None else np.multiply(each, gain, out=each)) for each in weights]
        weight, scales = (torch.from_numpy(np.concatenate(each)) for each in zip(*parts, strict=True))
        self._product = ByteProduct(weight.bitwise_xor_(rowwise.ZERO).view(torch.int8), scales)
        self.inputs = weight.shape[1]
        biases = (torch.zeros(each.out_features) if each.bias is None else each.bias for each in layers)
        self._bias = _floats(torch.cat(tuple(biases)))

    def __call__(self, x: _Bytes) -> _Product:
        rows, scales = x
        return self._product(torch.from_numpy(rows), rowwise.ZERO).numpy(), scales, self._bias


class _Norm:
    """An RMSNorm leaves its gain to the next layer. Some gains are large, and would make outliers."""

    def __init__(self, module: Any) -> None:
        weight, self.gain = _floats(module.weight), None
        if isinstance(module, nn.LayerNorm):
            self._settings = weight, _floats(module.bias), np.float32(module.eps), 1
        else:
            self.gain, epsilon = weight, np.float32(module.variance_epsilon)
            self._settings = np.ones_like(weight), np.zeros_like(weight), epsilon, 0

    def __call__(self, x: Floats) -> _Bytes:
        rowwise.normalise(x, *self._settings, *(rows := _empty(*x.shape)))
        return rows


class _Block:
    """What the tower's blocks and the language model's have in common. They add to `x` in place."""

    def __init__(
        self, attention: Any, out: nn.Linear, norms: Sequence[Any], up: Sequence[nn.Linear], down: nn.Linear
    ) -> None:
        self._size: int = attention.head_dim
        self._before_attention, self._before_mlp = map(_Norm, norms)
        qkv = attention.q_proj, attention.k_proj, attention.v_proj
        self._heads = [layer.out_features // self._size for layer in qkv]
        self._qkv, self._out = _Linear(*qkv, gain=self._before_attention.gain), _Linear(out)
        self._up, self._down = _Linear(*up, gain=self._before_mlp.gain), _Linear(down)

    def project(self, x: Floats, cos: Floats = _NO_ANGLES, sin: Floats = _NO_ANGLES) -> Sequence[Tensor]:
        """Queries, keys and values, each (heads, tokens, size)."""
        product = self._qkv(self._before_attention(x))
        rowwise.project(*product, cos, sin, sum(self._heads[:2]) * cos.shape[1])
        heads = torch.from_numpy(product[0]).view(len(x), -1, self._size).transpose(0, 1)
        return heads.split_with_sizes(self._heads)

    def finish(self, x: Floats, mixed: Floats) -> None:
        rowwise.add(*self._out(_quantized(mixed)), x)
        rowwise.activate(*self._up(self._before_mlp(x)), *(active := _empty(len(x), self._down.inputs)))
        rowwise.add(*self._down(active), x)


class _TowerBlock(_Block):
    def __init__(self, layer: Any) -> None:
        norms = layer.layer_norm1, layer.layer_norm2
        super().__init__(layer.self_attn, layer.self_attn.out_proj, norms, [layer.mlp.fc1], layer.mlp.fc2)

    def __call__(self, x: Floats) -> None:
        queries, keys, values = self.project(x)
        self.finish(x, _attention(queries, keys, values, np.zeros((1, len(x)), np.float32)))


class _LanguageBlock(_Block):
    def __init__(self, layer: Any) -> None:
        attention, mlp = layer.self_attn, layer.mlp
        norms = layer.input_layernorm, layer.post_attention_layernorm
        super().__init__(attention, attention.o_proj, norms, [mlp.gate_proj, mlp.up_proj], mlp.down_proj)
        self._index: int = attention.layer_idx

    def attend(self, x: Floats, segment: Segment, mask: Floats, cos: Floats, sin: Floats) -> Floats:
        queries, keys, values = self.project(x, cos, sin)
        keys, values = segment.cache.extend(self._index, keys, values)
        if segment.gaze and segment.mask is not None:
            segment.gaze.note(self._index, queries, keys, segment.mask, None)
        return _attention(queries, keys, values, mask)


def _attention(queries: Tensor, keys: Tensor, values: Tensor, mask: Floats) -> Floats:
    """In bfloat16 through oneDNN, several times as fast as torch's own. Returns (tokens, heads × size)."""
    (heads, tokens, size), (groups, length, _) = queries.shape, keys.shape
    # Taking the same from every key changes no weight, and leaves smaller scores to be rounded.
    keys = keys - keys[:, : max(length - tokens, 0) or length].mean(dim=1, keepdim=True)
    queries, keys, values = (
        each.to(torch.bfloat16, memory_format=torch.contiguous_format) for each in (queries, keys, values)
    )
    queries = queries.view(groups, -1, size)
    step = max(1, _SCORES_AT_ONCE // (queries.shape[1] * length))
    for start in range(0, groups, step):
        part = slice(start, start + step)
        scores = torch.bmm(queries[part], keys[part].mT)
        rowwise.softmax(scores.view(torch.uint16).view(-1, length).numpy(), mask, np.float32(size**-0.5))
        torch.bmm(scores, values[part], out=queries[part])
    mixed = queries.view(heads, tokens, size).transpose(0, 1)
    return mixed.to(torch.float32, memory_format=torch.contiguous_format).view(tokens, -1).numpy()
