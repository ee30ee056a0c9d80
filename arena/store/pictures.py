"""Picture files, named by their hash, and who brought them."""

import time
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from arena.errors import ArenaError
from arena.files import write_durably
from arena.imaging import Normalised
from arena.records import Actor, Credit, Picture
from arena.store.database import Database, in_order, insert_new
from arena.store.parties import save_actors
from arena.store.schema import pictures, uploads


class Pictures:
    def __init__(self, database: Database, folder: Path) -> None:
        self._database = database
        self._folder = folder

    def add(self, image: Normalised, *, owner: Actor | None, credit: Credit | None = None) -> Picture:
        """Keep a picture. One without an owner, such as a scene, belongs to the arena itself."""
        picture, now = image.picture, time.time()
        # The file goes first, so that no record ever points at nothing.
        self.keep_file(picture.file_name, image.data)
        row = {"id": picture.id, "width": picture.width, "height": picture.height, "format": picture.format}
        with self._database.write() as connection:
            insert_new(connection, pictures, [{**row, **asdict(Credit()), "created_at": now}])
            if credit and credit != Credit():
                connection.execute(pictures.update().where(pictures.c.id == picture.id), asdict(credit))
            if owner:
                save_actors(connection, [owner])
                upload = {"picture_id": picture.id, "owner_id": owner.id, "created_at": now}
                insert_new(connection, uploads, [upload])
        return self.get(picture.id)

    def get(self, picture_id: str) -> Picture:
        with self._database.read() as connection:
            row = connection.execute(sa.select(pictures).where(pictures.c.id == picture_id)).first()
        if row is None:
            raise ArenaError("That picture is not in the store. Add it again.")
        return _picture(row)

    def all(self) -> Iterator[Picture]:
        for rows in in_order(self._database, sa.select(pictures), pictures):
            yield from map(_picture, rows)

    def keep_file(self, file_name: str, data: bytes) -> bool:
        """False if it was there already."""
        if new := not (path := self._folder / file_name[:2] / file_name).exists():
            write_durably(path, data)
        return new

    def path(self, picture: Picture) -> Path:
        return self._folder / picture.id[:2] / picture.file_name


def _picture(row: sa.Row[Any]) -> Picture:
    return Picture(row.id, row.width, row.height, row.format, Credit(row.author, row.licence, row.url))
