"""The list of imports, and the pictures of one that is not finished.

One import runs at a time, under a lease. So whoever gets the lease knows that any picture
which is still arriving has been abandoned.
"""

import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from arena.io.atomic import write_durably
from arena.records.answers import Actor
from arena.records.imports import ARRIVING, Import, ImportKind
from arena.store.answers.actors_and_models import save_actors, unused
from arena.store.answers.pictures import Pictures
from arena.store.database import Database, delete, insert_new, pages
from arena.store.imports.earlier_imports import list_earlier_imports
from arena.store.imports.import_records import ids_in, is_imported, save_import
from arena.store.leases import Leases
from arena.store.schema import (
    actors,
    annotations,
    answers,
    ballots,
    entries,
    import_records,
    imports,
    judgments,
    metadata,
    models,
    pictures,
    runs,
    uploads,
)

_LEASE = ["import"]
_QUIET_SECONDS = 3600
_IS_ARRIVING = uploads.c.owner_id == ARRIVING.id


class Arrival:
    """An import that is being stored."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.records: dict[sa.Table, set[str]] = {}

    def brings(self, **ids_by_table: Iterable[str]) -> None:
        """Call it before storing them. What was made here, and only comes back, is not the import's."""
        with self._database.read() as connection:
            for name, given in ids_by_table.items():
                table, ids = metadata.tables[name], set(given)
                for page in pages(ids):
                    made_here = sa.select(table.c.id).where(table.c.id.in_(page), ~is_imported(table))
                    ids -= set(connection.scalars(made_here))
                self.records[table] = ids


class Imports:
    def __init__(self, database: Database, pictures: Pictures, leases: Leases, home: Path) -> None:
        self._database, self._pictures, self._leases = database, pictures, leases
        self._begun_here = home / "importing"  # a file that a killed import leaves

    @contextmanager
    def arriving(self, kind: ImportKind, name: str, file_name: str) -> Iterator[Arrival]:
        """Around the storing of a file's pictures, as `ARRIVING`'s, and of its records."""
        with self.pictures_arriving():
            self._list_earlier()
            arrival, started = Arrival(self._database), time.time()
            yield arrival
            if any(arrival.records.values()):
                with self._database.write() as connection:
                    save_import(connection, kind, name, file_name, started, arrival.records)
                    if kind != "answers":  # a set's pictures have no owner
                        _hand_over_pictures(connection, Actor(name, "import"))

    @contextmanager
    def pictures_arriving(self) -> Iterator[None]:
        """Those that are added as `ARRIVING`'s stay only if a record shows them by the end."""
        with self._leases.wait_for(_LEASE, threading.Event()):
            self._drop_unused_pictures()
            write_durably(self._begun_here, b"")
            try:
                yield
            finally:
                self._drop_unused_pictures()
                self._begun_here.unlink(missing_ok=True)

    def clear_abandoned(self) -> None:
        """Remove the pictures of an import that was killed.

        A lease does not reach another container on the same mirror, so its pictures must have lain a while.
        """
        with self._database.read() as connection:
            latest = connection.scalar(sa.select(sa.func.max(uploads.c.created_at)).where(_IS_ARRIVING))
        if latest and (self._begun_here.exists() or time.time() - latest > _QUIET_SECONDS):
            with self._leases.take(_LEASE) as alone:
                if alone:
                    self._drop_unused_pictures()
                    self._begun_here.unlink(missing_ok=True)

    def all(self) -> list[Import]:
        """The latest first. Until this is called, an earlier release's imports pass for people."""
        with self._leases.take(_LEASE) as alone:
            if alone:  # or else the import that is running has done this
                self._drop_unused_pictures()
                self._list_earlier()
        with self._database.read() as connection:
            rows = connection.execute(imports.select().order_by(imports.c.created_at.desc())).all()
            return [_import(connection, row) for row in rows]

    def files_of(self, label_ids: Iterable[str]) -> dict[str, set[str]]:
        """The names of the files that brought these labels, by id. One that was not kept is empty."""
        query = sa.select(import_records.c.record_id, imports.c.file_name)
        query = query.select_from(import_records.join(imports))
        query = query.where(import_records.c.table_name == annotations.name)
        found: dict[str, set[str]] = {}
        with self._database.read() as connection:
            for page in pages(label_ids):
                for id_, file_name in connection.execute(query.where(import_records.c.record_id.in_(page))):
                    found.setdefault(id_, set()).add(file_name)
        return found

    def _list_earlier(self) -> None:
        with self._database.write() as connection:
            list_earlier_imports(connection)

    def _has_arriving_pictures(self) -> bool:
        with self._database.read() as connection:
            return bool(connection.scalar(sa.select(sa.exists().where(actors.c.id == ARRIVING.id))))

    def _drop_unused_pictures(self) -> None:
        if not self._has_arriving_pictures():
            return
        # One that was here before, such as a scene's, is older than its upload.
        brought = sa.select(pictures.c.id).select_from(pictures.join(uploads))
        brought = brought.where(_IS_ARRIVING, pictures.c.created_at >= uploads.c.created_at)
        with self._database.write() as connection:
            new = connection.scalars(brought).all()
            delete(connection, uploads, _IS_ARRIVING)
            delete(connection, actors, actors.c.id == ARRIVING.id)
            for page in pages(new):
                unshown = pictures.c.id.in_(page) & unused(pictures)
                # The files go before the commit, since nothing could find them after it.
                for id_ in connection.scalars(sa.select(pictures.c.id).where(unshown)).all():
                    self._pictures.remove_unfinished(self._pictures.get(id_))
                delete(connection, pictures, unshown)


def _hand_over_pictures(connection: sa.Connection, owner: Actor) -> None:
    shown = sa.exists().where(answers.c.picture_id == uploads.c.picture_id)
    rows = connection.execute(uploads.select().where(_IS_ARRIVING, shown)).mappings().all()
    if rows:
        save_actors(connection, [owner])
        insert_new(connection, uploads, [{**row, "owner_id": owner.id} for row in rows])


def _import(connection: sa.Connection, row: sa.Row[Any]) -> Import:
    own_runs = ids_in(row.id, runs)
    counts = [
        sa.select(sa.func.count(entries.c.answer_id)).where(entries.c.run_id.in_(own_runs)),
        *(
            sa.select(sa.func.count()).select_from(ids_in(row.id, t).subquery())
            for t in (ballots, annotations, *([judgments] if row.kind == "spans" else []))
        ),
    ]
    query = sa.select(runs.c.selection, models.c.name).select_from(runs.join(models))
    found = connection.execute(query.where(runs.c.id.in_(own_runs))).all()
    return Import(
        **row._asdict(),
        size=sum(connection.scalar(count) or 0 for count in counts),
        sets=tuple(sorted({selection["name"] for selection, _ in found})),
        models=tuple(sorted({name for _, name in found})),
    )
