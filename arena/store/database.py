"""Connections, transactions and migrations, for SQLite and PostgreSQL alike."""

import functools
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from filelock import FileLock
from sqlalchemy.dialects import postgresql, sqlite

from arena.errors import ArenaError, first_line
from arena.files import cannot_write

_MIGRATION_LOCK = 0x564C4D41  # any number that all arena processes share
_DRIVERS = ("sqlite", "sqlite+pysqlite", "postgresql", "postgresql+psycopg")


class Database:
    def __init__(self, home: Path, url: str | None) -> None:
        try:
            home.mkdir(parents=True, exist_ok=True)
            self._engine = _connect(url or sa.URL.create("sqlite", database=str(home / "arena.db")))
            self.is_sqlite = self._engine.dialect.name == "sqlite"
            # SQLite makes a second writer sleep and retry; a lock hands over at once.
            self._writer: AbstractContextManager[object] = (
                threading.Lock() if self.is_sqlite else nullcontext()
            )
            with FileLock(home / "migration.lock"):
                try:
                    self._migrate()
                except BaseException:
                    self.close()
                    raise
        except OSError as error:
            raise cannot_write(home, error) from error

    @contextmanager
    def read(self) -> Iterator[sa.Connection]:
        try:
            with self._engine.connect() as connection:
                yield connection
        except sa.exc.IntegrityError:
            raise
        except sa.exc.DatabaseError as error:
            raise ArenaError(
                "The store at {place} cannot be used: {cause}",
                place=self._engine.url.database,
                cause=first_line(error.orig),
            ) from error

    @contextmanager
    def read_at_one_moment(self) -> Iterator[sa.Connection]:
        with self.read() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection

    @contextmanager
    def write(self) -> Iterator[sa.Connection]:
        """One transaction, which is on disk when the block ends."""
        with self._writer, self.read() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection
            connection.commit()

    def close(self) -> None:
        self._engine.dispose()

    def _migrate(self) -> None:
        config = Config()
        config.set_main_option("script_location", "arena.store:migrations")
        scripts = ScriptDirectory.from_config(config)
        with self.read() as connection:
            current = MigrationContext.configure(connection).get_current_revision()
            if current not in {None, *(script.revision for script in scripts.walk_revisions())}:
                raise ArenaError("This store was written by a newer VLM Arena. Upgrade to open it.")
            if self.is_sqlite:
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")
        if current == scripts.get_current_head():
            return
        with self.write() as connection:
            if not self.is_sqlite:
                connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
            config.attributes["connection"] = connection
            command.upgrade(config, "head")


def _connect(address: str | sa.URL) -> sa.Engine:
    try:
        url = sa.make_url(address)
    except (sa.exc.ArgumentError, ValueError):
        url = None
    if url is None or url.drivername not in _DRIVERS:
        raise ArenaError("database_url must start with sqlite:/// or postgresql://.")
    if url.get_backend_name() == "postgresql":
        try:
            return sa.create_engine(url, pool_pre_ping=True)
        except ImportError as error:
            raise ArenaError("PostgreSQL needs its driver: pip install 'psycopg[binary]'") from error
    if url.database in (None, "", ":memory:"):
        raise ArenaError("database_url must name a file, as in sqlite:///arena.db.")
    # With no isolation level the driver opens no transaction of its own, so schema changes are atomic too.
    engine = sa.create_engine(url, connect_args={"timeout": 30, "isolation_level": None}, max_overflow=-1)
    sa.event.listen(engine, "connect", _configure_sqlite)
    return engine


def _configure_sqlite(connection: Any, _record: object) -> None:
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA synchronous = FULL")  # a confirmed vote survives a power cut


def insert_new(connection: sa.Connection, table: sa.Table, rows: Sequence[Mapping[str, object]]) -> int:
    """Insert the rows that are not there yet, and count them."""
    return len(inserted_keys(connection, table, rows))


def inserted_keys(
    connection: sa.Connection, table: sa.Table, rows: Sequence[Mapping[str, object]]
) -> Sequence[sa.Row[Any]]:
    return connection.execute(_insert(connection.dialect.name, table), rows).all() if rows else []


@functools.cache
def _insert(dialect: str, table: sa.Table) -> sa.Executable:
    insert = sqlite.insert if dialect == "sqlite" else postgresql.insert
    return insert(table).on_conflict_do_nothing().returning(*table.primary_key)


def upsert(connection: sa.Connection, table: sa.Table, rows: Sequence[Mapping[str, object]]) -> None:
    """Insert whole rows, over any that have their key."""
    if rows:
        connection.execute(_upsert(connection.dialect.name, table), rows)


@functools.cache
def _upsert(dialect: str, table: sa.Table) -> sa.Executable:
    insert = (sqlite.insert if dialect == "sqlite" else postgresql.insert)(table)
    values = {column.name: insert.excluded[column.name] for column in table.c if not column.primary_key}
    return insert.on_conflict_do_update(index_elements=table.primary_key, set_=values)


def delete(connection: sa.Connection, table: sa.Table, *which: sa.ColumnElement[bool]) -> None:
    connection.execute(table.delete().where(*which))


def pages(ids: Iterable[str]) -> Iterator[list[str]]:
    """Few enough at a time for one query's parameters."""
    wanted = sorted(set(ids))
    return (wanted[start : start + 500] for start in range(0, len(wanted), 500))


def in_order(database: Database, query: sa.Select[Any], table: sa.Table) -> Iterator[Sequence[sa.Row[Any]]]:
    """A query's rows, oldest first, a page at a time and without holding a transaction open."""
    key = (table.c.created_at, table.c.id)
    first = page = query.order_by(*key).limit(500)
    while True:
        with database.read() as connection:
            rows = connection.execute(page).all()
        if not rows:
            return
        yield rows
        page = first.where(sa.tuple_(*key) > (rows[-1].created_at, rows[-1].id))
