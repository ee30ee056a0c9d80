"""Attention for several sequences packed into one forward pass, each with keys and values of its own.

The linear layers see all tokens at once, which is where batching pays. Attention runs per sequence,
so there is no padding, and a sequence's numbers do not depend on its neighbours.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from transformers import AttentionInterface

IMPLEMENTATION = "arena_packed"
_GROWTH = 128  # tokens of spare room, so that a step does not copy the whole cache
_FLOAT32 = torch.empty(0, dtype=torch.float32)


class KeyValues:
    """One sequence's cache. Each layer holds (2, key-value heads, capacity, head size)."""

    def __init__(self) -> None:
        self._layers: dict[int, Tensor] = {}
        self.states: dict[int, tuple[Tensor, Tensor]] = {}  # of linear attention; replaced, never changed
        self.length = 0
        self.position = 0  # of the next token; Qwen-VL's pictures make it differ from the length

    @property
    def nbytes(self) -> int:
        states = sum(part.nbytes for state in self.states.values() for part in state)
        return states + sum(layer.untyped_storage().nbytes() for layer in self._layers.values())

    def fork(self, drop: int = 0) -> "KeyValues":
        """A cache that goes on from here, less the last `drop` text tokens. It copies when first written."""
        assert not (drop and self.states)
        other = KeyValues()
        other.states = dict(self.states)
        other.length, other.position = self.length - drop, self.position - drop
        other._layers = {index: layer[:, :, : other.length] for index, layer in self._layers.items()}
        return other

    def with_room(self, index: int, shape: Sequence[int], like: Tensor = _FLOAT32) -> Tensor:
        """One layer, with room for new keys of `shape`, (heads, tokens, size), and for their values."""
        heads, added, size = shape
        layer = self._layers.get(index)
        if layer is None or layer.shape[2] < self.length + added:
            grown = like.new_empty(2, heads, self.length + added + _GROWTH, size)
            if layer is not None:
                grown[:, :, : self.length] = layer[:, :, : self.length]
            layer = self._layers[index] = grown
        return layer

    def extend(self, index: int, keys: Tensor, values: Tensor) -> Tensor:
        """Write one layer's new (heads, tokens, size) keys and values; returns all of that layer's."""
        layer, end = self.with_room(index, keys.shape, like=keys), self.length + keys.shape[1]
        layer[0, :, self.length : end] = keys
        layer[1, :, self.length : end] = values
        return layer[:, :, :end]


class Gaze:
    """What some of a segment's tokens attend to, as a weighted sum over the layers' heads."""

    def __init__(self, tokens: Sequence[int], heads: Tensor) -> None:
        self._tokens, self._heads = list(tokens), heads  # (layers, heads)
        self.total = torch.zeros(())  # (tokens, positions in the sequence), once the pass is over

    def note(self, layer: int, queries: Tensor, keys: Tensor, mask: Tensor, scaling: float | None) -> None:
        """Shapes are (heads, tokens, size). The fused kernel keeps no weights, so this redoes them."""
        chosen = queries[:, self._tokens].float()
        heads, count, size = chosen.shape
        scores = chosen.reshape(len(keys), -1, size) @ keys.float().transpose(1, 2) * (scaling or size**-0.5)
        weights = scores.view(heads, count, -1).masked_fill(~mask[self._tokens], -torch.inf).softmax(dim=-1)
        # Roots, so that the few cells which draw attention whatever is asked do not drown the rest.
        roots = weights.sqrt().cpu()
        self.total = self.total + torch.einsum("...h,htp->t...p", self._heads[..., layer, :], roots)


@dataclass(frozen=True)
class Segment:
    """The next `count` tokens of the pass, which continue `cache`."""

    cache: KeyValues
    count: int
    mask: Tensor | None  # (count, cached + count); None where plain causal attention needs none
    gaze: Gaze | None = None

    @classmethod
    def of(cls, cache: KeyValues, count: int, device: torch.device, sees: Tensor | None = None) -> "Segment":
        """`sees` says which of the new tokens each new token attends to; by default, those before it."""
        if sees is None and (count == 1 or cache.length == 0):
            return cls(cache, count, None)
        mask = torch.ones(count, cache.length + count, dtype=torch.bool)
        mask[:, cache.length :] = mask[:, :count].tril() if sees is None else sees
        return cls(cache, count, mask.to(device))


_segments: ContextVar[Sequence[Segment]] = ContextVar("segments")
current_segments = _segments.get


@contextmanager
def packed(segments: Sequence[Segment]) -> Iterator[None]:
    token = _segments.set(segments)
    try:
        yield
    finally:
        _segments.reset(token)
    for segment in segments:
        segment.cache.length += segment.count


def _attend(
    module: Any,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    *_: object,
    scaling: float | None = None,
    **__: object,
) -> tuple[Tensor, None]:
    """Shapes are (1, heads, packed tokens, head size); the result has tokens before heads."""
    outputs, start = [], 0
    for segment in _segments.get():
        new = slice(start, start := start + segment.count)
        keys, values = segment.cache.extend(module.layer_idx, key[0, :, new], value[0, :, new]).split(1)
        queries = query[:, :, new]
        if segment.gaze and segment.mask is not None:
            segment.gaze.note(module.layer_idx, queries[0], keys[0], segment.mask, scaling)
        if segment.count == 1:
            # Query heads that share a key head pose as its tokens, so the cache is read once, not once each.
            grouped = queries.reshape(1, keys.shape[1], -1, queries.shape[-1])
            output = functional.scaled_dot_product_attention(grouped, keys, values, scale=scaling)
            output = output.reshape(queries.shape)
        else:
            output = functional.scaled_dot_product_attention(
                queries,
                keys,
                values,
                segment.mask,
                is_causal=segment.mask is None,
                scale=scaling,
                enable_gqa=True,
            )
        outputs.append(output.transpose(1, 2))
    return torch.cat(outputs, dim=1), None


AttentionInterface.register(IMPLEMENTATION, _attend)
