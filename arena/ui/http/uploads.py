"""Taking in a picture. It bypasses Gradio's cache, which would keep the original, location and all."""

from dataclasses import dataclass

from arena.io.pictures import normalise
from arena.records.answers import Picture
from arena.ui.access.permissions import require_models
from arena.ui.actions import AccessRule, Caller
from evaluators.reading.files import MAX_FILE_BYTES, check_size

UPLOADING = AccessRule("visitor", "uploads")


@dataclass(frozen=True)
class Uploaded:
    picture: Picture
    page: int
    pages: int


def upload_limit(caller: Caller) -> int:
    return caller.limits.upload_mb * 10**6 if caller.limits else MAX_FILE_BYTES


def check_upload_size(caller: Caller, size: int) -> None:
    require_models(caller)
    check_size(size, upload_limit(caller))


def keep_upload(caller: Caller, data: bytes, page: int) -> Uploaded:
    image = normalise(data, page)
    return Uploaded(caller.arena.store.pictures.add(image, owner=caller.actor), page, image.pages)
