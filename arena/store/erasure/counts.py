"""What an erasure takes, in the user's words."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Any

import sqlalchemy as sa

from arena.records.answers import Actor
from arena.records.imports import Import
from arena.store import schema
from arena.store.expressions import Condition
from arena.store.imports.import_records import ids_in
from arena.store.revisions import label_stands, unrevised
from arena.store.schema import annotations, ballots


@dataclass(frozen=True)
class Counts:
    """Revised votes and labels go too, and are not counted."""

    pictures: int = 0
    answers: int = 0
    runs: int = 0
    queues: int = 0
    votes: int = 0
    labels: int = 0
    rulings: int = 0
    checks: int = 0
    calibrations: int = 0  # in use, so that their verifiers go back to the built-in rules
    judgments: int = 0
    stars: int = 0
    by_others: int = 0  # of those votes, labels and rulings, the ones that the person or import did not make


class Census:
    """Taken before an erasure, and compared after it."""

    def __init__(self, connection: sa.Connection, whose: Actor | Import | None) -> None:
        self._connection = connection
        self._before = [(name, table, self._keys(table, which)) for name, table, which in _kinds(whose)]

    def gone(self) -> Counts:
        left = {table: self._keys(table, sa.true()) for table in {table for _, table, _ in self._before}}
        counts = dict.fromkeys((field.name for field in fields(Counts)), 0)
        for name, table, keys in self._before:
            counts[name] += len(keys - left[table])
        return Counts(**counts)

    def _keys(self, table: sa.Table, which: Condition) -> set[tuple[Any, ...]]:
        return set(map(tuple, self._connection.execute(sa.select(*table.primary_key).where(which))))


def _kinds(whose: Actor | Import | None) -> Iterator[tuple[str, sa.Table, Condition]]:
    for table in (
        schema.pictures,
        schema.answers,
        schema.runs,
        schema.queues,
        schema.judgments,
        schema.stars,
    ):
        yield table.name, table, sa.true()
    yield "checks", schema.verifications, sa.true()
    yield "calibrations", schema.calibrations, schema.calibrations.c.in_use
    yield "votes", ballots, unrevised(ballots)
    yield "labels", annotations, label_stands() & ~annotations.c.final
    yield "rulings", annotations, label_stands() & annotations.c.final
    for table, stands in ((ballots, unrevised(ballots)), (annotations, label_stands())):
        if isinstance(whose, Actor):
            yield "by_others", table, stands & (table.c.actor_id != whose.id)
        elif whose:
            yield "by_others", table, stands & table.c.id.not_in(ids_in(whose.id, table))
