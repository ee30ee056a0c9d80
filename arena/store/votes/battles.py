"""Battles and their sides."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import sqlalchemy as sa

from arena.errors import ArenaError
from arena.records.answers import Actor, Answer
from arena.records.battles import Battle, Side
from arena.store.answers.actors_and_models import (
    ACTOR_COLUMNS,
    MODEL_COLUMNS,
    actor_of,
    model_of,
    save_actors,
    save_models,
)
from arena.store.answers.answers import save_answers
from arena.store.database import Database, in_order, insert_new, inserted_keys
from arena.store.schema import actors, ballots, battles, models, sides

_SELECT = sa.select(battles, *ACTOR_COLUMNS).select_from(battles.join(actors))
# One item of some runs, opened in Compare. Its pairs of answers may also stand in the runs' blind battles.
IS_OPENED_ITEM = (battles.c.mode == "named") & battles.c.collection.startswith("set-") & (battles.c.turn == 0)
_PLAIN_FIELDS = [column.name for column in battles.c if column.name != "owner_id"]


class Battles:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, battle: Battle, answers: Sequence[Answer] = ()) -> None:
        """Store a battle together with the answers made for it."""
        with self._database.write() as connection:
            save_answers(connection, answers)
            save_battles(connection, [battle])
            if connection.scalar(sa.select(battles.c.id).where(battles.c.id == battle.id)) is None:
                raise ArenaError("That comparison already has this turn. Open it again.")

    def add_many(self, new: Sequence[Battle]) -> None:
        with self._database.write() as connection:
            save_battles(connection, new)

    def unvoted(self, voter: Actor, collection: str, owner: Actor | None = None) -> tuple[str | None, int]:
        """A blind battle between stored answers that a person has not voted on, and how many there are."""
        voted = sa.exists().where(ballots.c.battle_id == battles.c.id, ballots.c.actor_id == voter.id)
        answered = sa.exists().where(sides.c.battle_id == battles.c.id, sides.c.answer_id.is_not(None))
        own = battles.c.owner_id == owner.id if owner else sa.true()
        waiting = (battles.c.collection == collection, battles.c.mode == "blind", answered, ~voted, own)
        one = sa.select(battles.c.comparison_id).where(*waiting).order_by(sa.func.random()).limit(1)
        with self._database.read() as connection:
            return connection.scalar(one), connection.scalar(sa.select(sa.func.count()).where(*waiting)) or 0

    def get(self, battle_id: str) -> Battle:
        found = self.get_many([battle_id])
        if not found:
            raise ArenaError("That comparison is not in the store.")
        return found[battle_id]

    def get_many(self, ids: Iterable[str]) -> dict[str, Battle]:
        return {battle.id: battle for battle in self._load(_SELECT.where(battles.c.id.in_(list(ids))))}

    def of_comparisons(self, ids: Iterable[str]) -> list[Battle]:
        """Every turn of these comparisons, in order."""
        return self._load(_SELECT.where(battles.c.comparison_id.in_(list(ids))).order_by(battles.c.turn))

    def comparisons_with(self, answer_id: str, collections: Sequence[str]) -> list[str]:
        """The ids of those in which an answer stands."""
        found = (sides.c.answer_id == answer_id, battles.c.collection.in_(collections))
        query = sa.select(battles.c.comparison_id).select_from(battles.join(sides)).where(*found)
        with self._database.read() as connection:
            return list(connection.scalars(query.distinct()))

    def all(self, collection: str | None = None) -> Iterator[Battle]:
        query = sa.select(battles.c.id, battles.c.created_at)
        query = query if collection is None else query.where(battles.c.collection == collection)
        for rows in in_order(self._database, query, battles):
            found = self.get_many(row.id for row in rows)
            yield from (found[row.id] for row in rows)

    def collections(self) -> list[str]:
        """The names under which answers have been set side by side."""
        with self._database.read() as connection:
            return sorted(connection.scalars(sa.select(battles.c.collection).distinct()))

    def recent_comparisons(self, offset: int = 0, limit: int | None = None) -> list[str]:
        """Ids of the arena's own comparisons, newest first."""
        query = sa.select(battles.c.id).where(battles.c.collection == "arena", battles.c.turn == 0)
        query = query.order_by(battles.c.created_at.desc(), battles.c.id.desc())
        with self._database.read() as connection:
            return list(connection.scalars(query.offset(offset).limit(limit)))

    def _load(self, query: sa.Select[Any]) -> list[Battle]:
        with self._database.read() as connection:
            rows = connection.execute(query).all()
            side_rows = connection.execute(
                sa.select(sides, *MODEL_COLUMNS)
                .select_from(sides.join(models))
                .where(sides.c.battle_id.in_([row.id for row in rows]))
                .order_by(sides.c.position)
            )
            found = defaultdict(list)
            for side in side_rows:
                found[side.battle_id].append(Side(side.position, model_of(side), side.answer_id))
        return [
            Battle(
                **{name: getattr(row, name) for name in _PLAIN_FIELDS},
                sides=tuple(found[row.id]),
                owner=actor_of(row),
            )
            for row in rows
        ]


def save_battles(connection: sa.Connection, new: Sequence[Battle]) -> None:
    """A battle whose id, turn or external id is taken is left out, and its sides with it."""
    save_actors(connection, (battle.owner for battle in new))
    save_models(connection, (side.model for battle in new for side in battle.sides))
    rows = [{**{name: getattr(b, name) for name in _PLAIN_FIELDS}, "owner_id": b.owner.id} for b in new]
    keys = {key[0] for key in inserted_keys(connection, battles, rows)}
    stored = [battle for battle in new if battle.id in keys]
    side_rows = [
        {"battle_id": b.id, "position": s.position, "model_id": s.model.id, "answer_id": s.answer_id}
        for b in stored
        for s in b.sides
    ]
    insert_new(connection, sides, side_rows)
