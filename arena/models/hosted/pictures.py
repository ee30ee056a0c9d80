"""A stored picture at the size that a server is sent."""

import asyncio
import base64
import io
from dataclasses import dataclass
from pathlib import Path
from threading import Condition

from cachetools import LRUCache, cached
from cachetools.keys import hashkey
from PIL import Image, ImageOps

from arena.errors import Message, message
from arena.io.pictures import MAX_SIDE

_SHORTEST_SIDE = 28  # Qwen's processors reject less
_LEGIBLE_WIDTH = 512  # a page of ordinary print needs about this many pixels across
_LONG_PAGE = 3  # times as long as it is wide
_CACHE_BYTES, _LEAST_BYTES = 100_000_000, 200_000  # in all, and what the smallest picture counts as


@dataclass(frozen=True)
class SentPicture:
    url: str
    warning: Message | None


# Many pictures are asked about side by side, and each is encoded once for all its questions.
_cache: LRUCache[object, SentPicture] = LRUCache(_CACHE_BYTES, lambda sent: max(len(sent.url), _LEAST_BYTES))
_cache_lock = Condition()


async def picture_to_send(path: Path, longest_side: int | None) -> SentPicture:
    """Only a picture that has yet to be encoded is worth a thread."""
    with _cache_lock:
        ready = _cache.get(hashkey(path, longest_side))
    return ready or await asyncio.to_thread(fitted, path, longest_side)


@cached(_cache, condition=_cache_lock)
def fitted(path: Path, longest_side: int | None) -> SentPicture:
    with Image.open(path) as image:
        format, stored = image.format or "PNG", image.size
        size = _size_to_send(stored, longest_side or MAX_SIDE)
        if size == stored and min(size) >= _SHORTEST_SIDE:
            data = path.read_bytes()
        else:
            padded = (max(size[0], _SHORTEST_SIDE), max(size[1], _SHORTEST_SIDE))
            resized = image.resize(size, Image.Resampling.LANCZOS)
            ImageOps.pad(resized, padded, color="white").save(buffer := io.BytesIO(), format, quality=95)
            data = buffer.getvalue()
    url = f"data:image/{format.lower()};base64,{base64.b64encode(data).decode()}"
    return SentPicture(url, _legibility_warning(stored, size))


def _size_to_send(stored: tuple[int, int], longest_side: int) -> tuple[int, int]:
    """The shortest side outranks the longest. A sliver that cannot grow enough is left for padding."""
    scale = max(min(1, longest_side / max(stored)), _SHORTEST_SIDE / min(stored))
    scale = min(scale, MAX_SIDE / max(stored))
    return max(1, round(stored[0] * scale)), max(1, round(stored[1] * scale))


def _legibility_warning(stored: tuple[int, int], sent: tuple[int, int]) -> Message | None:
    # A picture at the store's limit was, almost always, shrunk on its way in.
    shrunk = max(sent) < 0.75 * max(stored) or max(stored) >= MAX_SIDE
    if not shrunk or min(sent) >= _LEGIBLE_WIDTH or max(sent) < _LONG_PAGE * min(sent):
        return None
    return message(
        "This long picture was shrunk to {width} × {height} pixels, so its text may be illegible. "
        "Cut it into shorter parts.",
        width=sent[0],
        height=sent[1],
    )
