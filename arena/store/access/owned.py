"""The parts of a store that list and find things, each limited to what one actor made.

Whoever is handed these cannot come across anyone else's runs, audits, battles, answers or models.
"""

from collections.abc import Collection, Iterable
from dataclasses import replace

import sqlalchemy as sa

from arena.errors import ArenaError
from arena.records.answers import Actor, ModelIdentity
from arena.records.audits import Audit
from arena.records.browsing import AnswerOrder, AnswerPlaces, Facets
from arena.records.runs import Entry, Run
from arena.store.answers.answers import Answers
from arena.store.checks.audits import Audits
from arena.store.checks.claim_counts import ClaimTally
from arena.store.database import Database
from arena.store.runs.runs import Runs
from arena.store.schema import answers, battles
from arena.store.search.conditions import AnswerQuery
from arena.store.search.finding import Finder
from arena.store.votes.battles import Battles
from arena.store.votes.tallies import Tallies, Vote, VoteFilter


def _own_values(database: Database, column: sa.Column[str], owner: Actor) -> set[str]:
    with database.read() as connection:
        return set(
            connection.scalars(sa.select(column).distinct().where(column.table.c.owner_id == owner.id))
        )


class OwnedRuns(Runs):
    def __init__(self, database: Database, owner: Actor) -> None:
        super().__init__(database)
        self._owner = owner

    def all(self) -> list[Run]:
        return [run for run in super().all() if run.owner == self._owner]

    def get(self, run_id: str) -> Run:
        """By its whole id only, since a name or a start would tell of the others."""
        for run in self.all():
            if run.id == run_id:
                return run
        raise ArenaError("'{id}' is not one run's id or name. `vlm-arena runs` lists them.", id=run_id[:80])

    def of_answers(
        self, answer_ids: Iterable[str], preferred: Collection[str] = ()
    ) -> dict[str, tuple[str, Entry]]:
        own = {run.id for run in self.all()}
        found = super().of_answers(answer_ids, preferred or own)
        return {id_: place for id_, place in found.items() if place[0] in own}


class OwnedAudits(Audits):
    def __init__(self, database: Database, owner: Actor) -> None:
        super().__init__(database)
        self._owner = owner

    def all(self) -> list[Audit]:
        return [audit for audit in super().all() if audit.owner == self._owner]

    def get(self, audit_id: str) -> Audit:
        for audit in self.all():
            if audit.id == audit_id:
                return audit
        raise ArenaError("'{id}' is not one audit's id.", id=audit_id[:40])


class OwnedAnswers(Answers):
    def __init__(self, database: Database, owner: Actor) -> None:
        super().__init__(database)
        self._owner = owner

    def models(self) -> list[ModelIdentity]:
        own = _own_values(self._database, answers.c.model_id, self._owner)
        return [model for model in super().models() if model.id in own]


class OwnedBattles(Battles):
    def __init__(self, database: Database, owner: Actor) -> None:
        super().__init__(database)
        self._owner = owner

    def collections(self) -> list[str]:
        return sorted(_own_values(self._database, battles.c.collection, self._owner))

    def unvoted(self, voter: Actor, collection: str, owner: Actor | None = None) -> tuple[str | None, int]:
        return super().unvoted(voter, collection, self._owner)


class OwnedTallies(Tallies):
    def __init__(self, database: Database, owner: Actor) -> None:
        super().__init__(database)
        self._owner = owner

    def votes(
        self, only: VoteFilter, *, lengths: bool = False, among: Collection[str] | None = None
    ) -> list[Vote]:
        """Everyone's, on the owner's battles."""
        own = _own_values(self._database, battles.c.id, self._owner)
        return super().votes(only, lengths=lengths, among=own if among is None else own.intersection(among))

    def claims(self, contender_ids: Collection[str], owner: Actor | None = None) -> list[ClaimTally]:
        return super().claims(contender_ids, self._owner)


class OwnedFinder(Finder):
    def __init__(self, database: Database, answers: Answers, owner: Actor) -> None:
        super().__init__(database, answers)
        self._owner = owner

    def ids(
        self, query: AnswerQuery, order: AnswerOrder, offset: int = 0, limit: int | None = None
    ) -> list[str]:
        return super().ids(self._limited(query), order, offset, limit)

    def count(self, query: AnswerQuery) -> int:
        return super().count(self._limited(query))

    def places(self, answer_ids: Collection[str], viewer: Actor, owner: Actor | None) -> AnswerPlaces:
        found = super().places(answer_ids, viewer, self._owner)
        own = _own_values(self._database, battles.c.comparison_id, self._owner)
        return replace(found, comparisons={a: id_ for a, id_ in found.comparisons.items() if id_ in own})

    def facets(self, query: AnswerQuery) -> Facets:
        limited = super().facets(self._limited(query))
        if query.run_ids is None:
            return limited
        # A query with an owner is offered no scores, but these runs are the owner's already.
        whole = super().facets(query)
        return replace(limited, outcomes=whole.outcomes, scored=whole.scored)

    def _limited(self, query: AnswerQuery) -> AnswerQuery:
        if query.filter.labels or query.filter.span_type:  # which are other people's work
            raise ArenaError("This needs an account with more rights. Sign in.")
        return replace(query, owner=self._owner)
