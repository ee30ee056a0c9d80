"""The pictures that a file's rows name or hold."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from urllib.parse import unquote

from arena.errors import ArenaError, message
from arena.exchange.imports.imported import Losses, OnProgress
from arena.io.pictures import normalise
from arena.records.answers import Actor
from arena.store import Store
from evaluators.reading.cell_pictures import marked_pictures
from evaluators.reading.columns import ColumnRole, Columns
from evaluators.reading.files import Folder, PictureSource, picture_source
from evaluators.reading.layouts import Cells
from evaluators.reading.row_pictures import RowPictures, holds_picture
from evaluators.reading.rows import Row, written_list

Named = str | PictureSource
_ONE_COLUMN = Columns([ColumnRole("picture", ("picture",))])
_MISSING = message("Pictures that are not beside the file")


def pictures_in(cell: object) -> list[Named]:
    """A cell may have one or a list, each a name or as `datasets` holds a picture."""
    if isinstance(cell, str) and (listed := written_list(cell)) is not None:
        cell = listed
    if isinstance(cell, list):
        return [picture for each in cell for picture in pictures_in(each)]
    if isinstance(cell, dict):
        return pictures_in(cell.get("bytes") or cell.get("path") or cell.get("url"))
    if isinstance(data := cell, bytes):
        return [PictureSource("", lambda: data, key=sha256(data).hexdigest())]
    if isinstance(cell, PictureSource):
        return [cell]
    if len(placed := marked_pictures(cell)) > 1:
        return [*placed]
    return [name] if cell is not None and (name := str(cell).strip()) else []


def pictures_of(cells: Cells) -> list[Named]:
    """Those of the picture's column and, where that is `image_1`, of `image_2` and the rest."""
    own, values = cells.columns.get("picture", ""), cells.row.values
    stem = (own or "image").rstrip("_0123456789")
    numbered = (
        name for name in values if name.startswith(stem) and name[len(stem) :].lstrip("_").isdecimal()
    )
    return pictures_in([cells.raw("picture"), *(values[name] for name in numbered if name != own)])


class PictureFinder:
    def __init__(
        self, path: Path, losses: Losses, *, needed: bool, confined: bool = False, also: Sequence[str] = ()
    ) -> None:
        """`also` are folders, from the file's own, in which to look for what is not beside it."""
        self._others = [Folder(path.parent / other, confined=confined) for other in also]
        self._folder, self._losses, self._needed = Folder(path.parent, confined=confined), losses, needed
        self._held = RowPictures(path, ())
        self._found: dict[str, PictureSource | None] = {}

    def find(self, picture: Named, place: str) -> PictureSource | None:
        if isinstance(picture, PictureSource):
            return replace(picture, name=place, key=picture.key or picture.name)
        if holds_picture(picture) and (held := self._held.of(Row(place, {"picture": picture}), _ONE_COLUMN)):
            return replace(held.source, key=sha256(picture.encode()).hexdigest())
        if picture not in self._found:
            path = self._locate(picture)
            self._found[picture] = picture_source(path, f"{place}: {path.name}") if path else None
        if self._found[picture] is None:
            self._losses.add(_MISSING, place)
        return self._found[picture]

    def _locate(self, name: str) -> Path | None:
        if self._needed:
            return self._folder.locate(name)
        for folder in (self._folder, *self._others):
            with suppress(ArenaError):
                return folder.find(unquote(name)) or folder.locate(name)
        return None


def store_pictures(
    store: Store, sources: Iterable[PictureSource | None], owner: Actor, on_progress: OnProgress
) -> dict[str, str]:
    """One at a time, so that any number fit in memory. Returns their ids by `key`."""
    distinct, ids = {source.key: source for source in sources if source}, dict[str, str]()
    for key, source in distinct.items():
        on_progress("pictures", len(ids), len(distinct))
        try:
            image = normalise(source.read())
        except (ArenaError, OSError) as error:
            cause = error.message if isinstance(error, ArenaError) else error
            raise ArenaError("{place}: {problem}", place=source.name, problem=cause) from error
        ids[key] = store.pictures.add(image, owner=owner).id
    return ids
