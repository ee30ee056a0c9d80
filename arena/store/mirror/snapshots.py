"""The whole database as one SQLite file, and such a file merged back in. Both work while the app runs."""

import shutil
import struct
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from arena.errors import ArenaError, first_line
from arena.io.atomic import cannot_write, scratch_folder
from arena.store.database import Database, JournalPosition, insert_new
from arena.store.schema import metadata

_PAGE = 500
_WRITE_FAULTS = ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_FSYNC", "SQLITE_CANTOPEN")


def write_snapshot(database: Database, path: Path) -> None:
    """As of one moment, whichever kind of database it is."""
    if database.is_sqlite:
        with database.read() as connection, _writing_to(path):
            connection.exec_driver_sql("VACUUM INTO ?", (str(path),))
        return
    with scratch_folder(path.parent) as scratch, closing(Database(scratch, None)) as copy:
        merge(database, copy)
        write_snapshot(copy, path)


@contextmanager
def _writing_to(path: Path) -> Iterator[None]:
    """Or the database that is being read would be blamed for the other's full disk."""
    try:
        yield
    except sa.exc.OperationalError as error:
        if getattr(error.orig, "sqlite_errorname", "") in _WRITE_FAULTS:
            raise cannot_write(path.parent, OSError(first_line(error.orig))) from error
        raise


def position_in(snapshot: Path) -> JournalPosition:
    with snapshot.open("rb") as file:
        user_version, application_id = struct.unpack(">60xi4xi", file.read(72))
    return JournalPosition(application_id, user_version)


@contextmanager
def opened_snapshot(path: Path, scratch_in: Path) -> Iterator[Database]:
    """A copy, migrated to today's format. The file itself is never touched."""
    with scratch_folder(scratch_in) as scratch:
        shutil.copyfile(path, scratch / "arena.db")
        with closing(Database(scratch, None)) as snapshot:
            yield snapshot


def merge(source: Database, target: Database) -> int:
    """Add the rows that `target` lacks, in one transaction, and count them."""
    with target.write() as writing:
        return merge_into(source, writing)


def merge_into(source: Database, writing: sa.Connection) -> int:
    added = 0
    try:
        with source.read_at_one_moment() as reading, _writing_to(Path(writing.engine.url.database or "")):
            for table in metadata.sorted_tables:
                rows = reading.execute(_parents_first(table), execution_options={"yield_per": _PAGE})
                for page in rows.mappings().partitions():
                    new = insert_new(writing, table, [dict(row) for row in page])
                    added += 0 if table.info.get("derived") else new
    except sa.exc.IntegrityError as error:
        raise ArenaError(
            "The two stores have gone different ways, and cannot be merged. Restore into an empty folder."
        ) from error
    return added


def _parents_first(table: sa.Table) -> sa.Select[Any]:
    """A follow-up comes after the turn before it, and a revision after what it revises."""
    link = next((key.parent for key in table.foreign_keys if key.column.table is table), None)
    if link is None:
        return table.select()
    roots = sa.select(table.c.id, sa.literal(0).label("depth")).where(link.is_(None)).cte(recursive=True)
    depths = roots.union_all(sa.select(table.c.id, roots.c.depth + 1).where(link == roots.c.id))
    return table.select().join(depths, depths.c.id == table.c.id).order_by(depths.c.depth)
