"""Stars and notes on answers. Each person has their own."""

from collections.abc import Iterable, Sequence

import sqlalchemy as sa

from arena.records.answers import Actor
from arena.records.stars import Star
from arena.store.answers.actors_and_models import ACTOR_COLUMNS, actor_of, save_actors
from arena.store.database import Database, pages, upsert
from arena.store.schema import actors, entries, stars

_FIELDS = ("answer_id", "starred", "note", "changed_at")
_SELECT = sa.select(stars, *ACTOR_COLUMNS).select_from(stars.join(actors))


class Stars:
    def __init__(self, database: Database) -> None:
        self._database = database

    def set(self, *changed: Star) -> None:
        """A star that is taken off stays as a row, or merging an older backup would bring it back."""
        rows = [{**{name: getattr(s, name) for name in _FIELDS}, "actor_id": s.actor.id} for s in changed]
        with self._database.write() as connection:
            save_actors(connection, (star.actor for star in changed))
            upsert(connection, stars, rows)

    def of_answers(self, answer_ids: Iterable[str]) -> dict[str, list[Star]]:
        """Everyone's stars that are on, oldest first, by answer id."""
        starred = _SELECT.where(stars.c.starred).order_by(stars.c.changed_at)
        return self._by_answer([starred.where(stars.c.answer_id.in_(page)) for page in pages(answer_ids)])

    def of_run(self, run_id: str) -> dict[str, list[Star]]:
        """Like `of_answers`, in the order of the run's items."""
        query = _SELECT.join(entries, entries.c.answer_id == stars.c.answer_id)
        query = query.where(stars.c.starred, entries.c.run_id == run_id)
        return self._by_answer([query.order_by(entries.c.position, stars.c.changed_at)])

    def of_person(self, actor: Actor, answer_ids: Iterable[str]) -> dict[str, Star]:
        """With those that are only a note."""
        own = _SELECT.where(stars.c.actor_id == actor.id)
        found = self._by_answer([own.where(stars.c.answer_id.in_(page)) for page in pages(answer_ids)])
        return {answer_id: star for answer_id, (star,) in found.items()}

    def notes(self, actor: Actor) -> dict[str, str]:
        """By answer id."""
        query = sa.select(stars.c.answer_id, stars.c.note).where(stars.c.actor_id == actor.id)
        with self._database.read() as connection:
            return {row.answer_id: row.note for row in connection.execute(query.where(stars.c.note != ""))}

    def _by_answer(self, queries: Sequence[sa.Executable]) -> dict[str, list[Star]]:
        found: dict[str, list[Star]] = {}
        with self._database.read() as connection:
            for row in (row for query in queries for row in connection.execute(query)):
                star = Star(actor=actor_of(row), **{name: getattr(row, name) for name in _FIELDS})
                found.setdefault(star.answer_id, []).append(star)
        return found
