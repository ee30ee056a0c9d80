"""The next token of Llama-like int8 language models, in compiled loops instead of torch.

For one token, transformers' layers spend as long on thousands of tiny operations as on reading the
weights. Here each sum is also made by one thread in one order, so the logits are the same to the
last bit on any number of threads and beside any other rows.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numba import float32, int64
from torch import Tensor

from arena.models.local.attention import KeyValues
from arena.models.local.jit import PARALLEL_FOR, compiled, share_out, thread_part
from arena.models.local.kernels import Floats, Int8Linear, Int8Part

# Blocks that compute just what `_Block` does. Others differ in ways that their attributes do not show.
_KNOWN = {
    "LlamaDecoderLayer",
    "Qwen2DecoderLayer",
    "Qwen3DecoderLayer",
    "Qwen2VLDecoderLayer",
    "Qwen2_5_VLDecoderLayer",
    "Qwen3VLTextDecoderLayer",
}


def can_run_lean(language: Any) -> bool:
    return getattr(language.config, "hidden_act", None) == "silu" and all(
        type(layer).__name__ in _KNOWN
        and isinstance(layer.self_attn.q_proj, Int8Part)
        and isinstance(layer.mlp.gate_proj, Int8Part)
        and isinstance(layer.self_attn.o_proj, Int8Linear)
        and isinstance(layer.mlp.down_proj, Int8Linear)
        for layer in language.layers
    )


class LeanModel:
    """Shares its weights with the model that it is made from."""

    def __init__(self, language: Any) -> None:
        self._embed, self._rotary = language.embed_tokens, language.rotary_emb
        self._blocks = [_Block(layer) for layer in language.layers]
        self._norm = _RmsNorm(language.norm)

    def __call__(self, caches: Sequence[KeyValues], ids: Sequence[int]) -> Tensor:
        """Feed each cache one token; returns the last hidden states, (rows, width)."""
        embedded = self._embed(torch.tensor(ids))
        positions = torch.tensor([[cache.position for cache in caches]])
        cos, sin = (part[0].numpy() for part in self._rotary(embedded, positions))
        x = embedded.numpy()
        with np.errstate(all="ignore"):  # SiLU's exp may overflow harmlessly, and a draft reports a NaN
            for block in self._blocks:
                x += block.attention(x, caches, cos, sin)
                x += block.feed_forward(x)
        for cache in caches:
            cache.length += 1
            cache.position += 1
        return torch.from_numpy(self._norm(x))


class _RmsNorm:
    def __init__(self, module: Any) -> None:
        self._weight, self._epsilon = module.weight.numpy(force=True), module.variance_epsilon

    def __call__(self, x: Floats) -> Floats:
        normal: Floats = _rms_norm(x, self._weight, self._epsilon)
        return normal


class _Block:
    def __init__(self, layer: Any) -> None:
        attention, mlp = layer.self_attn, layer.mlp
        self._index, self._size, self._scaling = attention.layer_idx, attention.head_dim, attention.scaling
        self._before_attention = _RmsNorm(layer.input_layernorm)
        self._before_mlp = _RmsNorm(layer.post_attention_layernorm)
        self._qkv, self._out = attention.q_proj.joined.layer.multiply, attention.o_proj.multiply
        self._gate_up, self._down = mlp.gate_proj.joined.layer.multiply, mlp.down_proj.multiply
        # The joined product's heads are the queries', then the keys', then the values'.
        queries, keys = (part.out_features // self._size for part in (attention.q_proj, attention.k_proj))
        self._query_heads, self._key_heads = queries, keys
        self._head_norms = [
            (heads, _RmsNorm(getattr(attention, name)))
            for heads, name in ((slice(queries), "q_norm"), (slice(queries, queries + keys), "k_norm"))
            if hasattr(attention, name)
        ]

    def attention(self, x: Floats, caches: Sequence[KeyValues], cos: Floats, sin: Floats) -> Floats:
        qkv = self._qkv(self._before_attention(x)).reshape(len(x), -1, self._size)
        mixed = np.empty((len(x), self._query_heads, self._size), np.float32)
        for row, cache in enumerate(caches):
            for heads, norm in self._head_norms:
                qkv[row, heads] = norm(qkv[row, heads])
            stored = cache.with_room(self._index, (self._key_heads, 1, self._size)).numpy()
            _attend(
                qkv[row], cos[row], sin[row], stored, cache.length, self._scaling, mixed[row],
                PARALLEL_FOR, _attend_heads.address,
            )  # fmt: skip
        y: Floats = self._out(mixed.reshape(len(x), -1))
        return y

    def feed_forward(self, x: Floats) -> Floats:
        both = self._gate_up(self._before_mlp(x))
        width = both.shape[1] // 2
        gate, up = both[:, :width], both[:, width:]
        y: Floats = self._down(gate / (1 + np.exp(-gate)) * up)
        return y


@compiled("float32[:, ::1](float32[:, ::1], float32[::1], float32)", any_order=True)
def _rms_norm(x: Any, weight: Any, epsilon: float) -> Any:
    rows, width = x.shape
    normal = np.empty_like(x)
    for row in range(rows):
        squares = np.float32(0)
        for i in range(width):
            squares += x[row, i] * x[row, i]
        scale = np.float32(1 / np.sqrt(squares / width + epsilon))
        for i in range(width):
            normal[row, i] = x[row, i] * scale * weight[i]
    return normal


@thread_part(float32[:, ::1], float32[:, :, :, ::1], int64, float32, float32[:, ::1], any_order=True)
def _attend_heads(first: int, last: int, job: Any) -> None:
    queries, stored, length, scaling, mixed = job[0]
    heads, size = mixed.shape
    scores = np.empty(length, np.float32)
    for head in range(first, last):
        shared = head * stored.shape[1] // heads
        query, keys, values, total = queries[head], stored[0, shared], stored[1, shared], mixed[head]
        for token in range(length):
            score = np.float32(0)
            for i in range(size):
                score += query[i] * keys[token, i]
            scores[token] = score * scaling
        weights = np.exp(scores - scores.max())
        total[:] = 0
        for token in range(length):
            weight = weights[token]
            for i in range(size):
                total[i] += weight * values[token, i]
        total /= weights.sum()


@compiled(
    "void(float32[:, ::1], float32[::1], float32[::1], float32[:, :, :, ::1], int64, float32,"
    " float32[:, ::1], int64, int64)"
)
def _attend(
    qkv: Any, cos: Any, sin: Any, stored: Any, length: int, scaling: float, mixed: Any,
    parallel_for: int, work: int,
) -> None:  # fmt: skip
    """For one token: turn its queries and keys by its position, add to the cache, and fill `mixed`."""
    queries, keys, half = len(mixed), stored.shape[1], qkv.shape[1] // 2
    for head in range(queries + keys):
        for i in range(half):
            a, b = qkv[head, i], qkv[head, half + i]
            qkv[head, i] = a * cos[i] - b * sin[i]
            qkv[head, half + i] = b * cos[half + i] + a * sin[half + i]
    for head in range(keys):
        for i in range(2 * half):
            stored[0, head, length, i] = qkv[queries + head, i]
            stored[1, head, length, i] = qkv[queries + keys + head, i]
    share_out(parallel_for, queries, work, (qkv, stored, length + 1, scaling, mixed))
