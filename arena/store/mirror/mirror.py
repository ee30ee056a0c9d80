"""Keeping a SQLite store in step with a folder from which a wiped disk can be restored.

Every database has an id and counts its transactions (`JournalPosition`), and the mirror's files are named
after both. So a listing shows which files this database lacks, and which of its transactions the mirror
lacks.
"""

import json
import logging
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import sqlalchemy as sa
from filelock import FileLock

from arena.errors import ArenaError
from arena.io.atomic import cannot_write, scratch_folder
from arena.store.answers.pictures import Pictures
from arena.store.database import Database, JournalPosition, RowChange, apply_change, position_of, set_position
from arena.store.mirror import snapshots
from arena.store.mirror.files import MirrorFile, MirrorFolder

COMPACT_AFTER = 1000  # transactions; checked when the store is opened
_log = logging.getLogger(__name__)


class Mirror:
    def __init__(self, folder: MirrorFolder, database: Database, pictures: Pictures, home: Path) -> None:
        if not database.is_sqlite:
            raise ArenaError(
                "A mirror works with SQLite only. Remove mirror or database_url from arena.toml."
            )
        self._folder, self._database, self._pictures, self._home = folder, database, pictures, home
        database.journal = self._journal
        folder.close_to_others()

    def synchronise(self) -> None:
        """Take in what only the mirror has, and give it what only this disk has."""
        with self._alone():
            position, files, taken = self._catch_up(with_snapshots=True)
            if taken or not _covers(files, position, self._database.revision):
                self._compact(taken)

    def start_afresh(self) -> None:
        """Leave nothing but a snapshot, so that what was deleted here is gone there too."""
        with self._alone():
            position, files, _ = self._catch_up(with_snapshots=False)
            self._compact([file for file in files if file.position.store != position.store])

    @contextmanager
    def _journal(self, position: JournalPosition, changes: Sequence[RowChange]) -> Iterator[None]:
        data = json.dumps(changes, ensure_ascii=False).encode(errors="surrogatepass")
        file = self._folder.add_changes(self._database.revision, position, data)
        try:
            yield
        except sa.exc.DatabaseError:  # the commit failed
            with suppress(OSError):
                file.path.unlink()
            raise

    @contextmanager
    def _alone(self) -> Iterator[None]:
        """Among the processes on this disk. The mirror itself may have no working locks."""
        try:
            with FileLock(self._home / "mirror.lock"):
                yield
        except OSError as error:
            raise cannot_write(Path(error.filename or self._folder.path), error) from error

    def _catch_up(
        self, *, with_snapshots: bool
    ) -> tuple[JournalPosition, list[MirrorFile], list[MirrorFile]]:
        """Returns where this database then stands, all files, and those that it has newly taken in."""
        while True:
            with self._database.write(mirrored=False) as connection:
                files = self._folder.list()
                if any(file.revision not in self._database.known_revisions for file in files):
                    raise ArenaError(
                        "The mirror at {folder} was written by a newer VLM Arena. Upgrade to open it.",
                        folder=self._folder.path,
                    )
                store, count = position_of(connection)
                here = JournalPosition(store or 1 + secrets.randbelow(2**31 - 1), count)
                new = [f for f in files if f.position.store != here.store or f.position.transactions > count]
                try:
                    taken = self._take_in(connection, new, files, with_snapshots=with_snapshots)
                except FileNotFoundError:
                    if self._folder.list() == files:
                        raise
                    connection.rollback()  # another machine has just compacted them
                    continue
                last = max([count, *(f.position.transactions for f in new if f.position.store == here.store)])
                if (position := JournalPosition(here.store, last)) != (store, count):
                    set_position(connection, position)
                return position, files, taken

    def _take_in(
        self,
        connection: sa.Connection,
        new: list[MirrorFile],
        files: list[MirrorFile],
        *,
        with_snapshots: bool,
    ) -> list[MirrorFile]:
        reached: dict[int, int] = {}  # for each store, the count of its newest whole snapshot
        found = [file for file in reversed(new) if file.is_snapshot and with_snapshots]
        for file in found:  # newest first, since a merge never overwrites
            if file.position.store not in reached and self._merge(connection, file):
                reached[file.position.store] = file.position.transactions
        if found and not reached and len(found) == sum(file.is_snapshot for file in files):
            raise ArenaError(
                "{path} is damaged. Put back a whole copy, or move it away to start without its records.",
                path=found[0].path,
            )
        taken = [file for file in new if file.position.transactions <= reached.get(file.position.store, -1)]
        changes = [
            f
            for f in new
            if not f.is_snapshot and f.position.transactions > reached.get(f.position.store, -1)
        ]
        # Of two files with one position, the earlier is from a process that died before its commit.
        latest = {file.position: file for file in changes}
        for file, data in self._folder.read_all(changes):
            if latest[file.position] != file or (data is not None and _replay(connection, data)):
                taken.append(file)
            else:
                _log.warning(
                    "Left %s in the mirror: it is incomplete, or conflicts with the store.", file.path
                )
        return taken

    def _merge(self, connection: sa.Connection, file: MirrorFile) -> bool:
        if not file.is_whole():
            _log.warning("Left %s in the mirror: it is incomplete.", file.path)
            return False
        with snapshots.opened_snapshot(file.path, self._home) as snapshot:
            snapshots.merge_into(snapshot, connection)
        return True

    def _compact(self, replaced: Sequence[MirrorFile]) -> None:
        for picture in self._pictures.all():
            self._pictures.match_mirror(picture)
        with scratch_folder(self._home) as scratch:
            snapshots.write_snapshot(self._database, path := scratch / "snapshot.db")
            snapshot = self._folder.add_snapshot(self._database.revision, snapshots.position_in(path), path)
        store, count = snapshot.position
        others = set(replaced)
        # Oldest first, so that what a crash leaves behind still replays to the same end.
        for file in self._folder.list():
            if file != snapshot and (file in others or (store, 0) <= file.position <= (store, count)):
                file.path.unlink(missing_ok=True)


def _covers(files: Sequence[MirrorFile], position: JournalPosition, revision: str) -> bool:
    """Whether there is one snapshot of this database in today's format, and its few transactions since."""
    own = [file for file in files if file.position.store == position.store]
    bases = [file for file in own if file.is_snapshot]
    if len(bases) != 1 or bases[0].revision != revision or not bases[0].has_its_size():
        return False
    since = range(bases[0].position.transactions + 1, position.transactions + 1)
    mirrored = [file.position.transactions for file in own if not file.is_snapshot]
    return len(since) < COMPACT_AFTER and mirrored == list(since)


def _replay(connection: sa.Connection, data: bytes) -> bool:
    try:
        with connection.begin_nested():
            for change in json.loads(data):
                apply_change(connection, RowChange(*change))
    except sa.exc.IntegrityError:  # such as one vote revised on two machines at once
        return False
    return True
