"""Sets that were uploaded, and are kept to be run at any time."""

import time
from collections.abc import Sequence
from dataclasses import replace

import sqlalchemy as sa

from arena.records.runs import Selection, StoredItem
from arena.store.database import Database, delete, insert_new, upsert
from arena.store.runs.runs import SELECTION, item_columns, item_row, own_cells, stored_item
from arena.store.schema import items, set_items, sets


class Sets:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, selection: Selection, stored: Sequence[StoredItem]) -> None:
        """The same items again take the new name, ids and other columns."""
        rows = [
            {"set_id": selection.id, "position": position, "item_id": each.id, **own_cells(each.item)}
            for position, each in enumerate(stored)
        ]
        with self._database.write() as connection:
            upsert(
                connection,
                sets,
                [
                    {
                        "id": selection.id,
                        "selection": SELECTION.dump_python(selection),
                        "created_at": time.time(),
                    }
                ],
            )
            insert_new(connection, items, [*map(item_row, stored)])
            upsert(connection, set_items, rows)

    def all(self) -> list[Selection]:
        """The latest first. An erasure may have left one with fewer items."""
        size = sa.select(sa.func.count()).where(set_items.c.set_id == sets.c.id).scalar_subquery()
        query = sa.select(sets.c.selection, size).order_by(sets.c.created_at.desc(), sets.c.id)
        with self._database.read() as connection:
            rows = connection.execute(query).all()
        return [replace(SELECTION.validate_python(selection), items=count) for selection, count in rows]

    def items(self, set_id: str) -> list[StoredItem]:
        query = sa.select(*item_columns(set_items)).select_from(set_items.join(items))
        query = query.where(set_items.c.set_id == set_id).order_by(set_items.c.position)
        with self._database.read() as connection:
            return [*map(stored_item, connection.execute(query))]

    def remove(self, set_id: str) -> None:
        """Its runs stay, and so do the pictures."""
        with self._database.write() as connection:
            delete(connection, set_items, set_items.c.set_id == set_id)
            delete(connection, sets, sets.c.id == set_id)
