"""Ballots and the pairwise votes on them. Nothing here is ever updated."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from typing import Any

import sqlalchemy as sa

from arena.records.answers import Actor, Answer
from arena.records.battles import Ballot, Battle
from arena.store.answers.actors_and_models import ACTOR_COLUMNS, actor_of, save_actors
from arena.store.answers.answers import save_answers
from arena.store.database import Database, among, in_order, insert_new, inserted_keys
from arena.store.revisions import unrevised
from arena.store.schema import actors, ballots, sides, votes
from arena.store.votes.battles import save_battles
from evaluators.votes import Pair

_STANDING = sa.select(ballots, *ACTOR_COLUMNS).select_from(ballots.join(actors)).where(unrevised(ballots))
_ON_BATTLES = _STANDING.where(among(ballots.c.battle_id)).order_by(ballots.c.created_at, ballots.c.id)
_OWN_ON_BATTLES = _ON_BATTLES.where(ballots.c.actor_id == sa.bindparam("actor"))
_PAIRS = sa.select(votes).where(among(votes.c.ballot_id)).order_by(votes.c.a, votes.c.b)
_PLAIN_FIELDS = ("id", "battle_id", "blind", "leaked", "reason", "revises", "created_at")


class Ballots:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, ballot: Ballot) -> bool:
        """Store a ballot; False if its id was taken, in which case the earlier one stands."""
        with self._database.write() as connection:
            return bool(save_ballots(connection, [ballot]))

    def add_with_battles(
        self, new: Sequence[Ballot], battles: Sequence[Battle], answers: Sequence[Answer]
    ) -> int:
        """An import, in one transaction. Returns how many of the ballots were not there yet."""
        with self._database.write() as connection:
            save_answers(connection, answers)
            save_battles(connection, battles)
            return save_ballots(connection, new)

    def standing(self, battle_ids: Iterable[str], actor: Actor) -> dict[str, Ballot]:
        """An actor's latest ballot on each of these battles, by battle id."""
        with self._database.read() as connection:
            rows = connection.execute(_OWN_ON_BATTLES, {"ids": list(battle_ids), "actor": actor.id}).all()
        return {ballot.battle_id: ballot for ballot in self._with_pairs(rows)}

    def most_seen_together(self, answer_ids: Iterable[str], actor: Actor, other_than: str) -> int:
        """How many of these answers stood in any one other battle on which an actor has voted."""
        voted = sa.exists().where(ballots.c.battle_id == sides.c.battle_id, ballots.c.actor_id == actor.id)
        query = sa.select(sa.func.count()).where(
            sides.c.answer_id.in_([*answer_ids]), sides.c.battle_id != other_than, voted
        )
        with self._database.read() as connection:
            return max(connection.scalars(query.group_by(sides.c.battle_id)), default=0)

    def of_battles(self, battle_ids: Iterable[str]) -> list[Ballot]:
        """Everyone's standing ballots on these battles, oldest first."""
        with self._database.read() as connection:
            rows = connection.execute(_ON_BATTLES, {"ids": list(battle_ids)}).all()
        return self._with_pairs(rows)

    def all_standing(self) -> Iterator[list[Ballot]]:
        """Every ballot that has not been revised, oldest first, a page at a time."""
        return map(self._with_pairs, in_order(self._database, _STANDING, ballots))

    def _with_pairs(self, rows: Sequence[sa.Row[Any]]) -> list[Ballot]:
        if not rows:
            return []
        pairs = defaultdict(list)
        with self._database.read() as connection:
            for vote in connection.execute(_PAIRS, {"ids": [row.id for row in rows]}):
                pairs[vote.ballot_id].append(Pair(vote.a, vote.b, vote.winner))
        return [
            Ballot(
                **{name: getattr(row, name) for name in _PLAIN_FIELDS},
                actor=actor_of(row),
                choice=int(row.choice) if row.choice.isdigit() else row.choice,
                pairs=tuple(pairs[row.id]),
            )
            for row in rows
        ]


def save_ballots(connection: sa.Connection, new: Sequence[Ballot]) -> int:
    """Insert those whose id is free, and count them."""
    save_actors(connection, (ballot.actor for ballot in new))
    rows = [
        {
            **{name: getattr(b, name) for name in _PLAIN_FIELDS},
            "actor_id": b.actor.id,
            "choice": str(b.choice),
        }
        for b in new
    ]
    stored = {key[0] for key in inserted_keys(connection, ballots, rows)}
    insert_new(
        connection, votes, [{"ballot_id": b.id, **asdict(p)} for b in new if b.id in stored for p in b.pairs]
    )
    return len(stored)
