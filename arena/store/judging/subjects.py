"""What there is to judge, read in bulk and without all that a judge is never shown."""

from collections.abc import Collection, Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

import sqlalchemy as sa

from arena.records.answers import Relation
from arena.store.bulk import plain
from arena.store.database import Database, pages
from arena.store.schema import answers, battles, entries, items, models, pictures, sides
from arena.store.votes.battles import IS_OPENED_ITEM
from evaluators.reading.own_tables import CONTEXT
from evaluators.reading.rows import fold

# A failure is no answer, and an answer that a person stopped is not the model's fault. Nor is a control's,
# which is judged only by its benchmark's own protocol.
_JUDGEABLE = answers.c.stop_reason.not_in(("failed", "stopped")) & answers.c.model_id.not_in(
    sa.select(models.c.id).where(models.c.control != "")
)
_TURNS = sa.select(
    *plain(*answers.c["id", "picture_id", "parent_id", "relation"]),
    *answers.c["prompt", "text"],
    _JUDGEABLE.label("judgeable"),
).order_by(answers.c.created_at, answers.c.id)
_SIDES = (
    sa.select(*plain(battles.c.id, battles.c.picture_id, sides.c.answer_id))
    .select_from(battles.join(sides))
    .where(sides.c.answer_id.is_not(None), ~IS_OPENED_ITEM)
    .order_by(battles.c.created_at, battles.c.id, sides.c.position)
)


class Turn(NamedTuple):
    """An answer, as far as a judge reads it."""

    id: str
    picture_id: str | None
    parent_id: str | None
    relation: Relation | None
    prompt: str
    text: str
    judgeable: bool


class Lineup(NamedTuple):
    battle_id: str
    picture_id: str | None
    answer_ids: list[str]  # from left to right


class Subjects:
    def __init__(self, database: Database) -> None:
        self._database = database

    def turns(self, answer_ids: Iterable[str] | None = None) -> dict[str, Turn]:
        """These answers with all that led to them, or else every answer."""
        if answer_ids is None:
            return {row[0]: Turn._make(row) for row in self._rows(_TURNS)}
        found, wanted = dict[str, Turn](), set(answer_ids)
        while wanted:
            read = [Turn._make(row) for row in self._rows_among(_TURNS, answers.c.id, wanted)]
            found.update((turn.id, turn) for turn in read)
            wanted = {turn.parent_id for turn in read if turn.parent_id and turn.parent_id not in found}
        return found

    def lineups(self, answer_ids: Collection[str] | None = None) -> list[Lineup]:
        """Of the battles in which any of these answers stands, or else of all; less the items only opened."""
        rows = self._rows(_SIDES) if answer_ids is None else self._sides_with(answer_ids)
        return [
            Lineup(id_, picture_id, [row[2] for row in own])
            for (id_, picture_id), own in groupby(rows, itemgetter(0, 1))
        ]

    def runs_with_references(self) -> set[str]:
        query = sa.select(entries.c.run_id).select_from(entries.join(items)).where(items.c.reference != "")
        return {row[0] for row in self._rows(query.distinct())}

    def contexts(self, answer_ids: Iterable[str]) -> dict[str, str]:
        """By answer id, the written description of its item's picture, where there is one."""
        query = sa.select(entries.c.answer_id, items.c.context, entries.c.other_columns)
        rows = self._rows_among(query.select_from(entries.join(items)), entries.c.answer_id, answer_ids)
        found = ((id_, context or _context_among(others or ())) for id_, context, others in rows)
        return {id_: context for id_, context in found if context}

    def picture_sizes(self, picture_ids: Iterable[str]) -> dict[str, tuple[int, int]]:
        query = sa.select(pictures.c.id, pictures.c.width, pictures.c.height)
        return {id_: (w, h) for id_, w, h in self._rows_among(query, pictures.c.id, picture_ids)}

    def _sides_with(self, answer_ids: Collection[str]) -> Iterator[Any]:
        found = self._rows_among(sa.select(sides.c.battle_id), sides.c.answer_id, answer_ids)
        return self._rows_among(_SIDES, battles.c.id, (row[0] for row in found))

    def _rows_among(
        self, query: sa.Select[*tuple[Any, ...]], column: sa.Column[str], ids: Iterable[str]
    ) -> Iterator[Any]:
        return (row for page in pages(ids) for row in self._rows(query.where(column.in_(page))))

    def _rows(self, query: sa.Executable) -> Iterable[Any]:
        with self._database.read() as connection:
            return connection.execute(query).all()


def _context_among(other_columns: Iterable[tuple[str, str]]) -> str:
    """An imported answer without a reference keeps its context as one of the file's other columns."""
    return next((value for name, value in other_columns if fold(name) in CONTEXT), "")
