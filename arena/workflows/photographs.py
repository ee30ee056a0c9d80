"""Real photographs of the showcase places. They keep their own licences, so they are fetched on request."""

import hashlib
import io
from collections.abc import Sequence
from pathlib import Path

import httpx2
from PIL import Image

from arena.errors import ArenaError, first_line
from arena.io.assets import ASSETS
from arena.io.atomic import write_durably
from arena.io.pictures import normalise
from arena.io.text import Strict, read_toml
from evaluators.reading.files import check_file_size

_FOLDER = ASSETS / "photographs"


class Photograph(Strict):
    name: str  # NAME.toml beside the list becomes its scene.toml
    url: str
    sha256: str
    crop: tuple[int, int, int, int] | None = None


class _Listing(Strict):
    photographs: tuple[Photograph, ...]


def missing_photographs(home: Path) -> list[Photograph]:
    listed = read_toml(_FOLDER / "sources.toml", _Listing).photographs
    return [photo for photo in listed if not (home / "photographs" / photo.name / "scene.toml").exists()]


def download_photographs(home: Path, photographs: Sequence[Photograph]) -> None:
    """Save each as a scene. One that fails does not keep the others from arriving."""
    errors = []
    for photograph in photographs:
        try:
            picture = _prepare(_fetch(photograph), photograph)
        except ArenaError as error:
            errors.append(error)
            continue
        folder = home / "photographs" / photograph.name
        write_durably(folder / "picture.jpg", picture)
        write_durably(folder / "scene.toml", (_FOLDER / f"{photograph.name}.toml").read_bytes())
    if errors:
        raise errors[0]


def _fetch(photograph: Photograph) -> bytes:
    data = bytearray()
    try:
        with httpx2.stream("GET", photograph.url, follow_redirects=True, timeout=30) as response:
            for chunk in response.raise_for_status().iter_bytes():
                data += chunk
                check_file_size(len(data))
    except httpx2.HTTPError as error:
        raise ArenaError(
            "The photograph {name} could not be downloaded: {cause}",
            name=photograph.name,
            cause=first_line(error),
        ) from error
    if hashlib.sha256(data).hexdigest() != photograph.sha256:
        raise ArenaError(
            "The download of {name} is not the expected file (its hash differs), so it was discarded.",
            name=photograph.name,
        )
    return bytes(data)


def _prepare(data: bytes, photograph: Photograph) -> bytes:
    if photograph.crop:
        with Image.open(io.BytesIO(data)) as image:
            cropped = image.crop(photograph.crop)
            cropped.save(
                buffer := io.BytesIO(), "JPEG", quality=95, icc_profile=image.info.get("icc_profile")
            )
        data = buffer.getvalue()
    return normalise(data).data
