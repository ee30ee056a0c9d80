"""The fast path for layers other than plain attention: Gemma 4's windows and Qwen3.5's linear attention."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from transformers import AttentionInterface

from arena.models.local.attention import IMPLEMENTATION, Segment, current_segments

_WINDOWED = "arena_packed_in_windows"
State = tuple[Tensor, Tensor]  # a linear layer's latest inputs and its running sum, a row for each sequence


def adapt(model: Any) -> None:
    """Fit such layers to packed passes, after `Decoder` has taken the model over. Others need nothing."""
    language = model.get_decoder()
    if "sliding_attention" in (getattr(language.config, "layer_types", None) or ()):
        language.config._attn_implementation = _WINDOWED
    for layer in language.layers:
        if mixer := getattr(layer, "linear_attn", None):
            mixer.forward = partial(_mix, mixer.forward, mixer.layer_idx)
    # The model's own forward pass does this after its head, and the decoder calls only the head.
    if cap := getattr(language.config, "final_logit_softcapping", None):
        model.get_output_embeddings().register_forward_hook(lambda _, __, x: torch.tanh(x / cap) * cap)


def _attend_in_windows(
    module: Any, query: Tensor, key: Tensor, value: Tensor, *others: object, **options: Any
) -> tuple[Tensor, None]:
    """Keys that have left the window stay in the cache, so that it can be cut back to any earlier token."""
    window, scaling = options.get("sliding_window"), options.get("scaling")
    if not window:
        plain: tuple[Tensor, None] = AttentionInterface()[IMPLEMENTATION](
            module, query, key, value, *others, **options
        )
        return plain
    outputs, start = [], 0
    for segment in current_segments():
        new = slice(start, start := start + segment.count)
        keys, values = segment.cache.extend(module.layer_idx, key[0, :, new], value[0, :, new]).split(1)
        queries, mask = query[:, :, new], _within(window, segment, query.device)
        if segment.gaze:
            segment.gaze.note(module.layer_idx, queries[0], keys[0], mask, scaling)
        seen = slice(max(0, segment.cache.length + 1 - window), None)
        output = functional.scaled_dot_product_attention(
            queries, keys[:, :, seen], values[:, :, seen], mask[:, seen], scale=scaling, enable_gqa=True
        )
        outputs.append(output.transpose(1, 2))
    return torch.cat(outputs, dim=1), None


def _within(window: int, segment: Segment, device: torch.device) -> Tensor:
    """The last `window` of what each token sees. In a tree these need not be the nearest in the pass."""
    mask, before = segment.mask, segment.cache.length
    if mask is None:
        mask = torch.ones(segment.count, before + segment.count, dtype=torch.bool, device=device).tril(before)
    place = mask.cumsum(dim=1, dtype=torch.int32)
    return mask & (place > place[:, -1:] - window)


def _mix(forward: Callable[..., Tensor], index: int, hidden_states: Tensor, **_: object) -> Tensor:
    """Linear attention over (1, packed tokens, width): each sequence goes on from its own state."""
    hidden, start = hidden_states[0], 0
    output = torch.empty_like(hidden)
    stepping: dict[int, dict[int, State]] = {}  # sequences with one new token, by its place in the pass
    for segment in current_segments():
        states = segment.cache.states
        if segment.count == 1 and index in states:
            stepping[start] = states
        else:
            before = [states[index]] if index in states else []
            for line in _lines(segment):
                mixed, (states[index],) = _continued(forward, index, hidden[None, start + line], before)
                output[start + line] = mixed[0]
        start += segment.count
    if stepping:  # as one batch, so that the layer's weights are read once
        # A list would be copied to a GPU, which waits for all its work, in every layer.
        places = slice(None) if len(stepping) == len(hidden) else list(stepping)
        before = [states[index] for states in stepping.values()]
        mixed, after = _continued(forward, index, hidden[places, None], before)
        output[places] = mixed[:, 0]
        for states, state in zip(stepping.values(), after, strict=True):
            states[index] = state
    return output[None]


def _lines(segment: Segment) -> list[Tensor]:
    """The segment's tokens from its start to each leaf. A state cannot branch, so each line is run whole."""
    if segment.mask is None:
        return [torch.arange(segment.count)]
    sees = segment.mask[:, segment.cache.length :].cpu()
    return [line.nonzero()[:, 0] for line in sees[sees.sum(dim=0) == 1]]


def _continued(
    forward: Callable[..., Tensor], index: int, hidden: Tensor, before: Sequence[State]
) -> tuple[Tensor, list[State]]:
    """The layer writes into its cache, so it gets a copy: other sequences share the states in `before`."""
    from transformers.cache_utils import Cache, LinearAttentionLayer  # internals, which no other family needs

    cache: Any = Cache(layers=[LinearAttentionLayer()] * (index + 1))
    if before:
        inputs, sums = (torch.cat(rows) for rows in zip(*before, strict=True))
        cache.update_conv_state(inputs, index)
        cache.update_recurrent_state(sums, index)
    mixed = forward(hidden_states=hidden, cache=cache)
    rows = cache.get_conv_state(index).split(1), cache.get_recurrent_state(index).split(1)
    return mixed, list(zip(*rows, strict=True))


AttentionInterface.register(_WINDOWED, _attend_in_windows)
