"""Picture files, named by their hash, and who brought them."""

import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from PIL import Image

from arena.errors import ArenaError
from arena.io.atomic import cannot_write, write_durably
from arena.io.pictures import Normalised, pixels_hash
from arena.records.answers import Actor, Credit, Picture
from arena.records.changes import PictureChange
from arena.records.imports import ARRIVING
from arena.records.page_fields import PictureFile
from arena.store.answers.actors_and_models import save_actors
from arena.store.database import Database, in_order, insert_new, pages, upsert
from arena.store.mirror.files import MirrorFolder
from arena.store.schema import picture_changes, pictures, uploads


class Pictures:
    def __init__(self, database: Database, folder: Path, mirror: MirrorFolder | None) -> None:
        self._database = database
        self._folder = folder
        self._mirror = mirror
        self.bytes_written = 0  # since the store was opened, for estimates

    def add(
        self,
        image: Normalised,
        *,
        owner: Actor | None,
        credit: Credit | None = None,
        change: PictureChange | None = None,
    ) -> Picture:
        """Keep a picture. One without an owner, such as a scene, belongs to the arena itself."""
        image = self.as_stored(image)
        picture, now = image.picture, time.time()
        # The file goes first, so that no record ever points at nothing. An import's goes last: nothing shows
        # it yet, and without its record the file of an import that was killed could not be found.
        if owner != ARRIVING:
            self.keep_file(picture.file_name, image.data)
        row = {"id": picture.id, "width": picture.width, "height": picture.height, "format": picture.format}
        with self._database.write() as connection:
            insert_new(
                connection, pictures, [{**row, **asdict(Credit()), "pixels": image.pixels, "created_at": now}]
            )
            if credit and credit != Credit():
                stored = connection.execute(pictures.select().where(pictures.c.id == picture.id)).one()
                if _picture(stored).credit != credit:
                    upsert(connection, pictures, [{**stored._asdict(), **asdict(credit)}])
            if owner:
                save_actors(connection, [owner])
                upload = {"picture_id": picture.id, "owner_id": owner.id, "created_at": now}
                insert_new(connection, uploads, [upload])
            if change:  # with the picture, so that none is ever here without its source
                insert_new(
                    connection, picture_changes, [{**asdict(change), "id": change.id, "created_at": now}]
                )
        if owner == ARRIVING:
            self.keep_file(picture.file_name, image.data)
        return self.get(picture.id)

    def as_stored(self, image: Normalised) -> Normalised:
        """The stored PNG with the same pixels, if any. Pillow's versions compress them differently."""
        if image.pixels is None:
            return image
        size = pictures.c.width == image.picture.width, pictures.c.height == image.picture.height
        alike = sa.select(pictures).where(*size, pictures.c.format == "png")
        for picture in self._found(alike.where(pictures.c.pixels.is_(None))):
            self._hash_pixels(picture)
        for picture in self._found(alike.where(pictures.c.pixels == image.pixels)):
            with suppress(FileNotFoundError):  # it is still arriving, or being erased
                return replace(image, picture=picture, data=self.path(picture).read_bytes())
        return image

    def _hash_pixels(self, picture: Picture) -> None:
        with suppress(OSError):  # a file that is gone or damaged is nothing's twin
            with Image.open(self.path(picture)) as image:
                pixels = pixels_hash(image)
            with self._database.write() as connection:
                for row in connection.execute(pictures.select().where(pictures.c.id == picture.id)).all():
                    upsert(connection, pictures, [{**row._asdict(), "pixels": pixels}])

    def _found(self, query: sa.Select[Any]) -> list[Picture]:
        with self._database.read() as connection:
            return [*map(_picture, connection.execute(query.order_by(*pictures.c["created_at", "id"])))]

    def get(self, picture_id: str) -> Picture:
        with self._database.read() as connection:
            row = connection.execute(sa.select(pictures).where(pictures.c.id == picture_id)).first()
        if row is None:
            raise ArenaError("That picture is not in the store. Add it again.")
        return _picture(row)

    def at(self, file: Path) -> Picture | None:
        """The picture whose file this is, if it is one."""
        return self.get(file.stem) if file.parent.parent == self._folder else None

    def path_of(self, picture_id: str | None) -> PictureFile | None:
        return PictureFile(self.path(self.get(picture_id))) if picture_id else None

    def paths_of(self, picture_ids: Iterable[str]) -> dict[str, PictureFile]:
        queries = (sa.select(pictures).where(pictures.c.id.in_(page)) for page in pages(picture_ids))
        with self._database.read() as connection:
            found = [_picture(row) for query in queries for row in connection.execute(query)]
        return {each.id: PictureFile(self.path(each)) for each in found}

    def all(self) -> Iterator[Picture]:
        for rows in in_order(self._database, sa.select(pictures), pictures):
            yield from map(_picture, rows)

    def keep_file(self, file_name: str, data: bytes) -> bool:
        """False if it was there already."""
        if new := not (path := self._folder / file_name[:2] / file_name).exists():
            write_durably(path, data)
            self.bytes_written += len(data)
        if self._mirror:
            self._mirror.keep_picture(path)
        return new

    def match_mirror(self, picture: Picture) -> None:
        """Copy the file to whichever side lacks it."""
        if self._mirror and self.path(picture).exists():
            self._mirror.keep_picture(self.path(picture))
        elif self._mirror and (data := self._mirror.picture(picture.file_name)):
            write_durably(self.path(picture), data)

    def remove_file(self, picture: Picture) -> None:
        mirrored = [self._mirror.picture_path(picture.file_name)] if self._mirror else []
        for path in (self.path(picture), *mirrored):
            try:
                path.unlink(missing_ok=True)
            except OSError as error:
                raise cannot_write(path.parent, error) from error

    def remove_unfinished(self, picture: Picture) -> None:
        """Its file, which may be only half written."""
        if not (path := self.path(picture)).exists():
            for partial in path.parent.glob(".*.partial"):
                partial.unlink(missing_ok=True)
        self.remove_file(picture)

    def path(self, picture: Picture) -> Path:
        return self._folder / picture.id[:2] / picture.file_name


def _picture(row: sa.Row[Any]) -> Picture:
    return Picture(row.id, row.width, row.height, row.format, Credit(row.author, row.licence, row.url))
