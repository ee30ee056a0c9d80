"""Everything that is kept: all SQL, the migrations and the picture files."""

import copy
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from arena.io.atomic import clear_abandoned
from arena.records.answers import Actor, Picture
from arena.store.access import owned
from arena.store.access.keys import Keys
from arena.store.access.privacy import make_private
from arena.store.access.sign_outs import SignOuts
from arena.store.access.visibility import Visibility
from arena.store.answers.answers import Answers
from arena.store.answers.pictures import Pictures
from arena.store.answers.retests import Changes
from arena.store.answers.stars import Stars
from arena.store.checks.audits import Audits
from arena.store.checks.battle_checks import BattleChecks
from arena.store.checks.calibrations import Calibrations
from arena.store.checks.checks import Checks
from arena.store.database import Database
from arena.store.erasure.erasure import Erasure
from arena.store.imports.imports import Imports
from arena.store.judging.judgments import Judgments
from arena.store.labels.annotations import Annotations
from arena.store.labels.assignments import Assignments
from arena.store.labels.queues import Queues
from arena.store.leases import Leases
from arena.store.mirror import snapshots
from arena.store.mirror.files import MirrorFolder
from arena.store.mirror.mirror import Mirror
from arena.store.runs.runs import Runs
from arena.store.runs.sets import Sets
from arena.store.search.finding import Finder
from arena.store.votes.ballots import Ballots
from arena.store.votes.battles import Battles
from arena.store.votes.tallies import Tallies


class Store:
    def __init__(self, home: Path, url: str | None = None, mirror: Path | None = None) -> None:
        make_private(home)
        folder = MirrorFolder(home / mirror.expanduser()) if mirror else None
        self.home = home
        self._keys = Keys(home, folder)
        self.sign_outs = SignOuts(home, folder)
        self._database = Database(home, url)
        self.pictures = Pictures(self._database, home / "pictures", folder)
        self.answers = Answers(self._database)
        self.finder = Finder(self._database, self.answers)
        self.changes = Changes(self._database)
        self.battles = Battles(self._database)
        self.ballots = Ballots(self._database)
        self.judgments = Judgments(self._database)
        self.queues = Queues(self._database)
        self.assignments = Assignments(self._database)
        self.annotations = Annotations(self._database)
        self.runs = Runs(self._database)
        self.sets = Sets(self._database)
        self.stars = Stars(self._database)
        self.checks = Checks(self._database)
        self.battle_checks = BattleChecks(self._database)
        self.audits = Audits(self._database)
        self.calibrations = Calibrations(self._database)
        self.tallies = Tallies(self._database)
        self.erasure = Erasure(self._database)
        self.visibility = Visibility(self._database)
        self.leases = Leases(self._database)
        self.imports = Imports(self._database, self.pictures, self.leases, home)
        try:
            self._mirror = Mirror(folder, self._database, self.pictures, home) if folder else None
            self.catch_up()
            self.imports.clear_abandoned()
        except BaseException:
            self.close()
            raise

    def catch_up(self) -> None:
        """Take in what another machine has mirrored. Call it before erasing, so that this is erased too."""
        if self._mirror:
            self._mirror.synchronise()
            self._keys.match_mirror()

    def secret(self, name: str) -> bytes:
        """Random, made once, and the same after a wipe if there is a mirror."""
        return self._keys.get(name)

    def only_of(self, owner: Actor) -> "Store":
        """The same store, in which nobody else's work is listed or found."""
        view, database = copy.copy(self), self._database
        view.answers = owned.OwnedAnswers(database, owner)
        view.finder = owned.OwnedFinder(database, self.answers, owner)
        view.battles = owned.OwnedBattles(database, owner)
        view.runs = owned.OwnedRuns(database, owner)
        view.audits = owned.OwnedAudits(database, owner)
        view.tallies = owned.OwnedTallies(database, owner)
        return view

    def scrub(self, pictures: Sequence[Picture]) -> None:
        """After rows are deleted: remove these pictures' files, and every trace of the rows."""
        for picture in pictures:
            self.pictures.remove_file(picture)
        if self._mirror:
            self._mirror.start_afresh()
        clear_abandoned(self.home)  # a killed process may have left a snapshot
        self._database.wipe_deleted()

    def write_snapshot(self, path: Path) -> None:
        snapshots.write_snapshot(self._database, path)

    def snapshot(self, path: Path) -> AbstractContextManager[Database]:
        return snapshots.opened_snapshot(path, path.parent)

    def merge(self, snapshot: Database) -> int:
        return snapshots.merge(snapshot, self._database)

    def close(self) -> None:
        self._database.close()
