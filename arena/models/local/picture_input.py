"""A picture as a model gets it: at the detail asked for, and within the cap on its tokens."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from PIL import Image

from arena.errors import message
from arena.io.pictures import shrunk
from arena.models.local.caps import too_low
from arena.models.local.families import Family
from arena.models.protocol import Done, Partial, Request
from arena.records.answers import Detail

LOW_DETAIL_SIDE = 512
_SMALLEST_SIDE = 56


class Sight:
    def __init__(self, processor: Any, family: Family, cap: int) -> None:
        self._images, self._cap = processor.image_processor, cap
        self._measures = family.limit is None
        self._most_pixels = family.limit(processor, cap) if family.limit else None
        self._low = dict(family.low_detail or {})
        self._usual = {name: getattr(self._images, name, None) for name in self._low}
        self._measured_too_large: set[tuple[Path, Detail]] = set()

    def process(self, picture: Path, detail: Detail, run: Callable[..., Any], text_tokens: int) -> Any:
        """What `run`, the processor with its text, makes of the picture."""
        with Image.open(picture) as file:
            image = file.convert("RGB")
        settings = self._low if detail == "low" else {}
        # Some releases read the attribute and ignore the argument, and some do the reverse.
        for name, value in (self._usual | settings).items():
            setattr(self._images, name, value)
        if detail == "low" and not settings:
            image = shrunk(image, (LOW_DETAIL_SIDE, LOW_DETAIL_SIDE), Image.Resampling.LANCZOS)
        while True:
            inputs = run(images=[image], **settings)
            tokens = inputs["input_ids"].shape[1] - text_tokens
            if not self._measures or tokens <= self._cap:
                return inputs
            if max(image.size) <= _SMALLEST_SIDE:
                raise too_low(self._cap, tokens)
            self._measured_too_large.add((picture, detail))
            side = int(max(image.size) * min(0.9, (self._cap / tokens) ** 0.5))
            image = shrunk(image, (side, side), Image.Resampling.LANCZOS)

    def recorded(self, update: Partial | Done, request: Request) -> Partial | Done:
        """A finished reply with the cap in its model's identity, and a warning if the picture lost by it.

        A cap that the model can never reach is no part of its identity, since it changes no answer.
        """
        if isinstance(update, Partial):
            return update
        reply = update.reply
        if request.detail == "high" and (self._measures or self._most_pixels):
            reply = replace(reply, model=replace(reply.model, picture_tokens=self._cap))
        if request.picture and reply.usage.prompt_tokens and self._shrank(request.picture, request.detail):
            warning = message(
                "The picture was shrunk to fit {tokens} tokens. For small print, raise this model's "
                "picture_tokens in arena.toml.",
                tokens=self._cap,
            )
            reply = replace(reply, warning=reply.warning or warning)
        return replace(update, reply=reply)

    def _shrank(self, picture: Path, detail: Detail) -> bool:
        if self._most_pixels is None or detail == "low":
            return (picture, detail) in self._measured_too_large
        with Image.open(picture) as image:
            return image.width * image.height > self._most_pixels
