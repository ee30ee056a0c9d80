"""Everything that is kept: all SQL, the migrations and the picture files."""

from contextlib import AbstractContextManager
from pathlib import Path

from arena.store import snapshots
from arena.store.annotations import Annotations
from arena.store.answers import Answers
from arena.store.ballots import Ballots
from arena.store.battles import Battles
from arena.store.claims import Claims
from arena.store.database import Database
from arena.store.judgments import Judgments
from arena.store.pictures import Pictures
from arena.store.queues import Queues
from arena.store.runs import Runs
from arena.store.tallies import Tallies
from arena.store.traces import Traces


class Store:
    def __init__(self, home: Path, url: str | None = None) -> None:
        self._database = Database(home, url)
        self.pictures = Pictures(self._database, home / "pictures")
        self.answers = Answers(self._database)
        self.battles = Battles(self._database)
        self.ballots = Ballots(self._database)
        self.judgments = Judgments(self._database)
        self.queues = Queues(self._database)
        self.claims = Claims(self._database)
        self.annotations = Annotations(self._database)
        self.runs = Runs(self._database)
        self.traces = Traces(self._database)
        self.tallies = Tallies(self._database)

    def write_snapshot(self, path: Path) -> None:
        snapshots.write_snapshot(self._database, path)

    def snapshot(self, path: Path) -> AbstractContextManager[Database]:
        return snapshots.opened_snapshot(path, path.parent)

    def merge(self, snapshot: Database) -> int:
        return snapshots.merge(snapshot, self._database)

    def close(self) -> None:
        self._database.close()
