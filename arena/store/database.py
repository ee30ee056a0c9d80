"""Connections, transactions and migrations, for SQLite and PostgreSQL alike."""

import functools
import json
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any, Literal, NamedTuple

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from filelock import FileLock
from more_itertools import chunked
from sqlalchemy.dialects import postgresql, sqlite

from arena.errors import ArenaError, first_line
from arena.io.atomic import cannot_write
from arena.store.schema import metadata

_MIGRATION_LOCK = 0x564C4D41  # any number that all arena processes share
_DRIVERS = ("sqlite", "sqlite+pysqlite", "postgresql", "postgresql+psycopg")
_DISK_FAULTS = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY", "SQLITE_CANTOPEN")
_CHANGES = "arena_changes"  # in a connection's info, while its transaction is being mirrored


class JournalPosition(NamedTuple):
    """Kept in a SQLite file's header, so that it is committed, copied and lost along with the rows."""

    store: int  # random, or 0 until there is a mirror
    transactions: int


class RowChange(NamedTuple):
    kind: Literal["insert", "upsert", "delete"]
    table: str
    rows: Sequence[Mapping[str, object]]  # of a deletion, only the keys


Journal = Callable[[JournalPosition, Sequence[RowChange]], AbstractContextManager[None]]


class Database:
    def __init__(self, home: Path, url: str | None) -> None:
        self.journal: Journal | None = None  # wraps each commit, and stops it by raising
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
            raise _unusable(self._engine.url.database, error.orig) from error

    @contextmanager
    def read_at_one_moment(self) -> Iterator[sa.Connection]:
        with self.read() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection

    @contextmanager
    def write(self, *, mirrored: bool = True) -> Iterator[sa.Connection]:
        """One transaction, which is on disk, and in the mirror, when the block ends."""
        with self._writer, self.read() as connection:
            if not self.is_sqlite:
                yield connection
                connection.commit()
                return
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            journal, before = self.journal if mirrored else None, _sqlite(connection).total_changes
            connection.info[_CHANGES] = [] if journal else None
            try:
                yield connection
            finally:
                changes = connection.info.pop(_CHANGES, None)
            if _sqlite(connection).total_changes == before:
                connection.commit()
                return
            # Counted without a mirror too, so that one which is attached again sees what it has missed.
            store, transactions = position_of(connection)
            set_position(connection, position := JournalPosition(store, transactions + 1))
            with journal(position, changes) if journal and changes else nullcontext():
                connection.commit()

    def wipe_deleted(self) -> None:
        """Deleted rows linger in SQLite's free space and log. PostgreSQL's files are its owner's affair."""
        if not self.is_sqlite:
            return
        with self._writer, self.read() as connection:
            connection.exec_driver_sql("VACUUM")
            if connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar():
                raise ArenaError(
                    "The records are deleted, but traces stay on disk while an export or backup is reading "
                    "the store. They go with the next deletion."
                )

    def close(self) -> None:
        self._engine.dispose()

    def _migrate(self) -> None:
        config = Config()
        config.set_main_option("script_location", "arena.store:migrations")
        scripts = ScriptDirectory.from_config(config)
        self.revision = str(scripts.get_current_head())
        self.known_revisions = {script.revision for script in scripts.walk_revisions()}
        with self.read() as connection:
            current = MigrationContext.configure(connection).get_current_revision()
            if current not in {None, *self.known_revisions}:
                raise ArenaError("This store was written by a newer VLM Arena. Upgrade to open it.")
            if self.is_sqlite:
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")
        if current == self.revision:
            return
        # Not through `write`, which would count it. A copy that is behind its mirror would then skip
        # the mirror's transaction with that number.
        with self.read() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
            connection.commit()


def _unusable(place: str | None, error: BaseException | None) -> ArenaError:
    cause = first_line(error)
    if getattr(error, "sqlite_errorname", "").startswith(_DISK_FAULTS):
        return ArenaError(
            "The store at {place} cannot be used: {cause}. Check its free space and permissions.",
            place=place,
            cause=cause,
        )
    return ArenaError("The store at {place} cannot be used: {cause}", place=place, cause=cause)


def _sqlite(connection: sa.Connection) -> Any:
    return connection.connection.driver_connection


def position_of(connection: sa.Connection) -> JournalPosition:
    query = "SELECT * FROM pragma_application_id, pragma_user_version"
    return JournalPosition(*connection.exec_driver_sql(query).one())


def set_position(connection: sa.Connection, position: JournalPosition) -> None:
    connection.exec_driver_sql(f"PRAGMA application_id = {position.store}")
    connection.exec_driver_sql(f"PRAGMA user_version = {position.transactions}")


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
    keys = connection.execute(_insert(connection.dialect.name, table), rows).all() if rows else []
    if keys:
        new, names = set(map(tuple, keys)), table.primary_key.columns.keys()
        _note(connection, "insert", table, (row for row in rows if tuple(row[n] for n in names) in new))
    return keys


@functools.cache
def _insert(dialect: str, table: sa.Table) -> sa.Executable:
    insert = sqlite.insert if dialect == "sqlite" else postgresql.insert
    return insert(table).on_conflict_do_nothing().returning(*table.primary_key)


def upsert(connection: sa.Connection, table: sa.Table, rows: Sequence[Mapping[str, object]]) -> None:
    """Insert whole rows, over any that have their key."""
    if rows:
        connection.execute(_upsert(connection.dialect.name, table), rows)
        _note(connection, "upsert", table, rows)


@functools.cache
def _upsert(dialect: str, table: sa.Table) -> sa.Executable:
    insert = (sqlite.insert if dialect == "sqlite" else postgresql.insert)(table)
    values = {column.name: insert.excluded[column.name] for column in table.c if not column.primary_key}
    return insert.on_conflict_do_update(index_elements=table.primary_key, set_=values)


def delete(connection: sa.Connection, table: sa.Table, *which: sa.ColumnElement[bool]) -> None:
    if keys := connection.execute(table.delete().where(*which).returning(*table.primary_key)).all():
        _note(connection, "delete", table, (key._asdict() for key in keys))


def _note(
    connection: sa.Connection,
    kind: Literal["insert", "upsert", "delete"],
    table: sa.Table,
    rows: Iterable[Mapping[str, object]],
) -> None:
    """The mirror sees only what goes through here, so any other writing must end in `Store.scrub`."""
    if (changes := connection.info.get(_CHANGES)) is not None:
        changes.append(RowChange(kind, table.name, [dict(row) for row in rows]))


def apply_change(connection: sa.Connection, change: RowChange) -> None:
    table = metadata.tables[change.table]
    if change.kind == "insert":
        insert_new(connection, table, change.rows)
    elif change.kind == "upsert":
        upsert(connection, table, change.rows)
    else:  # in one statement however many there are, since they may point at each other
        listed = sa.func.json_each(json.dumps(change.rows)).table_valued("value")
        keys = sa.select(*(sa.func.json_extract(listed.c.value, f"$.{c.name}") for c in table.primary_key))
        delete(connection, table, sa.tuple_(*table.primary_key).in_(keys))


def among(column: sa.ColumnElement[Any]) -> sa.ColumnElement[bool]:
    """For a query that is built once and given its `ids` when run. Building costs more than running."""
    return column.in_(sa.bindparam("ids", expanding=True))


def pages(ids: Iterable[str]) -> Iterator[list[str]]:
    """Few enough at a time for one query's parameters."""
    return chunked(sorted(set(ids)), 500)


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
