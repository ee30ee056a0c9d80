"""What is known about each architecture. One that is not listed runs too, on the plain path."""

from collections.abc import Mapping
from dataclasses import dataclass

from arena.models.local import caps, places


@dataclass(frozen=True, kw_only=True)
class Family:
    # The picture enters as tokens that see only what is before them, so what they leave can be reused.
    reusable: bool = False
    # The processor's settings for low detail. Without any, the picture is scaled down.
    low_detail: Mapping[str, object] | None = None
    # Where its tokens lie in the picture, for maps of attention. They need the fast path.
    layout: places.TokenLayout | None = None
    # How its processor is held to the cap. Without one, a picture is scaled down until it fits.
    limit: caps.Limit | None = None


_UNSPLIT = {"do_image_splitting": False}
_QWEN = Family(reusable=True, layout=places.merged_patches, limit=caps.fewer_pixels)

FAMILIES = {
    # The first SmolVLMs
    "idefics3": Family(
        reusable=True, low_detail=_UNSPLIT, layout=places.named_tiles, limit=caps.smaller_grid
    ),
    "smolvlm": Family(low_detail=_UNSPLIT, limit=caps.smaller_grid),  # SmolVLM2
    "gemma4": Family(
        reusable=True,
        low_detail={"max_soft_tokens": caps.GEMMA_BUDGETS[0]},
        layout=places.pooled_patches,
        limit=caps.smaller_budget,
    ),
    "internvl": Family(
        reusable=True,
        low_detail={"crop_to_patches": False},
        layout=places.fitted_tiles,
        limit=caps.fewer_tiles,
    ),
    "llava": Family(reusable=True, layout=places.one_square, limit=caps.fixed_square),
    "mllama": Family(limit=caps.single_token),
    "qwen2_vl": _QWEN,
    "qwen2_5_vl": _QWEN,
    "qwen3_vl": _QWEN,
    "qwen3_vl_moe": Family(limit=caps.fewer_pixels),
    "qwen3_5": _QWEN,
    "qwen3_5_moe": Family(limit=caps.fewer_pixels),
}
