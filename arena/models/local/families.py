"""What is known about each architecture. One that is not listed runs too, on the plain path."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Family:
    # The picture enters as tokens under plain causal attention, so its keys and values can be reused.
    reusable: bool = False
    # The processor's switch for cutting a picture into tiles. Without one, low detail scales it down.
    tiling_switch: str | None = None


FAMILIES = {
    "idefics3": Family(reusable=True, tiling_switch="do_image_splitting"),  # the first SmolVLMs
    "smolvlm": Family(tiling_switch="do_image_splitting"),  # SmolVLM2
    "internvl": Family(reusable=True, tiling_switch="crop_to_patches"),
    "llava": Family(reusable=True),
    "qwen2_vl": Family(reusable=True),
    "qwen2_5_vl": Family(reusable=True),
    "qwen3_vl": Family(reusable=True),
}
