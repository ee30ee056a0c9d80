"""Keeping attention on CUDA in torch's fused kernels.

Given a shape that they refuse, torch silently takes its math kernel, which holds a weight for every
pair of tokens: gigabytes for one large picture.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention


def prefer_fused_attention() -> None:
    """For the whole process, since each release of transformers and all remote code call torch directly."""
    # cuDNN's kernel plans anew for every length of the keys, and so for every token.
    torch.backends.cuda.enable_cudnn_sdp(False)
    vars(torch.nn.functional)["scaled_dot_product_attention"] = _in_fused_shapes


def _in_fused_shapes(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: Tensor | None = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    *,
    enable_gqa: bool = False,
    **options: Any,
) -> Tensor:
    """The same result, from four dimensions and as many key heads as query heads."""
    options |= {"dropout_p": dropout_p, "is_causal": is_causal}
    attend: Callable[..., Tensor] = partial(scaled_dot_product_attention, **options)
    groups = query.shape[-3] // key.shape[-3] if enable_gqa else 1
    # Before torch 2.14 only flash attention takes grouped queries, and it takes no mask, float32 or T4.
    if groups > 1 and query.dim() == 4 and query.shape[2] == 1 and attn_mask is None and not is_causal:
        as_tokens = query[:, :, 0].unflatten(1, (-1, groups))  # so that the cache is not copied for a token
        return attend(as_tokens, key, value).flatten(1, 2)[:, :, None]
    if groups > 1:
        key, value = key.repeat_interleave(groups, dim=-3), value.repeat_interleave(groups, dim=-3)
    if query.dim() == key.dim() == 3:  # as in Qwen2-VL's tower under transformers 4.47
        mask = attn_mask[None] if attn_mask is not None and attn_mask.dim() == 3 else attn_mask
        return attend(query[None], key[None], value[None], attn_mask=mask)[0]
    return attend(query, key, value, attn_mask=attn_mask)
