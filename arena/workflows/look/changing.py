"""Hiding a region of a picture, or keeping only that."""

from PIL import Image

from arena.errors import ArenaError
from arena.io.pictures import normalise_image
from arena.records.answers import Actor
from arena.records.changes import ChangeKind, PictureChange
from arena.records.regions import Box
from arena.store import Store

LEAST_SIDE = 16  # pixels: about one patch of a vision tower
COVER = (128, 128, 128)


def change_picture(store: Store, source_id: str, kind: ChangeKind, box: Box, owner: Actor) -> PictureChange:
    """It is stored without loss, so the pixels that are kept are the source's own."""
    source = store.pictures.get(source_id)
    width, height = source.width, source.height
    left, right = round(box.left * width), round(box.right * width)
    top, bottom = round(box.top * height), round(box.bottom * height)
    if min(right - left, bottom - top) < LEAST_SIDE:
        raise ArenaError(
            "The box is too small to read: {width} × {height} pixels. Make each side at least {least}.",
            width=right - left,
            height=bottom - top,
            least=LEAST_SIDE,
        )
    pixels = (left, top, right, bottom)
    if kind == "only" and pixels == (0, 0, width, height):
        raise ArenaError("The box holds the whole picture, so nothing would change. Draw a smaller one.")
    try:
        with Image.open(store.pictures.path(source)) as opened:
            image = opened.crop(pixels) if kind == "only" else opened.copy()
    except OSError as error:
        raise ArenaError("That picture is not in the store. Add it again.") from error
    if kind == "hide":
        image.paste(COVER, pixels)
    changed = store.pictures.as_stored(normalise_image(image))
    if changed.picture.id == source_id:
        raise ArenaError("That region is hidden already.")
    exact = Box(left / width, top / height, right / width, bottom / height)
    change = PictureChange(source_id, kind, exact, changed.picture.id)
    store.pictures.add(changed, owner=owner, credit=source.credit, change=change)
    return change
