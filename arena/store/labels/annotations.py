"""People's labels. A change of mind is a new row."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from typing import Any

import sqlalchemy as sa
from pydantic import TypeAdapter

from arena.errors import ArenaError
from arena.records.annotations import DISPUTES_QUEUE_ID, Annotation, Work, names_by_key
from arena.store.answers.actors_and_models import ACTOR_COLUMNS, actor_of, save_actors
from arena.store.database import Database, among, insert_new, pages
from arena.store.labels.completion import recount_subjects
from arena.store.labels.lent import lender_of
from arena.store.labels.queue_rows import find_queue
from arena.store.revisions import label_stands, unrevised
from arena.store.schema import actors, annotations, answers, queue_items, queues

WORK = TypeAdapter(Work)
_FIELDS = ("id", "queue_id", "answer_id", "final", "revises", "created_at", "withdrawn")
_SELECT = sa.select(annotations, *ACTOR_COLUMNS, queues.c.labels, queues.c.renamed).select_from(
    annotations.join(actors).join(queues, queues.c.id == annotations.c.queue_id)
)
_VERSIONS = _SELECT.where(among(annotations.c.answer_id)).order_by(annotations.c.created_at, annotations.c.id)
_STANDING = _VERSIONS.where(label_stands())
_LENDERS = sa.select(answers.c.id, lender_of(answers)).where(among(answers.c.id))


class Annotations:
    """Types are stored by key, and come out under the names that their queue has for them today."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, annotation: Annotation) -> None:
        with self._database.write() as connection:
            save_annotation(connection, annotation)

    def of_answers(self, answer_ids: Iterable[str]) -> dict[str, list[Annotation]]:
        """Those that have not been revised, oldest first, by answer id."""
        return self._by_answer(_STANDING, answer_ids)

    def lenders(self, answer_ids: Iterable[str]) -> dict[str, str]:
        """For each of these that takes another answer's imported labels, that one's id."""
        with self._database.read() as connection:
            rows = (row for page in pages(answer_ids) for row in connection.execute(_LENDERS, {"ids": page}))
            return {row[0]: row[1] for row in rows if row[1]}

    def versions(self, answer_ids: Iterable[str]) -> dict[str, list[Annotation]]:
        """Revised and withdrawn ones too."""
        return self._by_answer(_VERSIONS, answer_ids)

    def _by_answer(self, query: sa.Executable, answer_ids: Iterable[str]) -> dict[str, list[Annotation]]:
        found: dict[str, list[Annotation]] = {}
        with self._database.read() as connection:
            for page in pages(answer_ids):
                for row in connection.execute(query, {"ids": page}):
                    found.setdefault(row.answer_id, []).append(_annotation(row))
        return found

    def last_withdrawal(self, queue_id: str, answer_id: str) -> str | None:
        """Its id, if no ruling has followed it. The next one revises it."""
        query = sa.select(annotations.c.id, annotations.c.queue_id).where(
            annotations.c.answer_id == answer_id, annotations.c.withdrawn, unrevised(annotations)
        )
        with self._database.read() as connection:
            return next((row.id for row in connection.execute(query).all() if row.queue_id == queue_id), None)

    def by_answer(self, queue_id: str | None = None) -> Iterator[dict[str, list[Annotation]]]:
        """In pages: a queue's answers with the labels that count there, or all that people read whole."""
        query = sa.select(annotations.c.answer_id).distinct()
        with self._database.read() as connection:
            queue = find_queue(connection, queue_id) if queue_id else None
            if queue and queue.reuses:
                queued = sa.select(queue_items.c.answer_id).where(queue_items.c.queue_id == queue_id)
                query = query.where(annotations.c.answer_id.in_(queued))
            elif queue_id:
                query = query.where(annotations.c.queue_id == queue_id)
            ids = connection.scalars(query).all()
        counted = queue.counted if queue else _without_rulings_on_disputes
        for found in map(self.of_answers, pages(ids)):
            yield {id_: kept for id_, own in found.items() if (kept := counted(own))}


def _without_rulings_on_disputes(given: Sequence[Annotation]) -> list[Annotation]:
    return [each for each in given if each.queue_id != DISPUTES_QUEUE_ID]


def save_annotation(connection: sa.Connection, annotation: Annotation) -> None:
    """Two revisions of one label have one id. The second is told, unless it says the same."""
    if save_annotations(connection, [annotation]):
        return
    first = _annotation(connection.execute(_SELECT.where(annotations.c.id == annotation.id)).one())
    if (first.named({}).work, first.withdrawn) != (annotation.named({}).work, annotation.withdrawn):
        raise ArenaError("These labels were changed elsewhere at the same moment. Reload to see them.")


def save_annotations(connection: sa.Connection, new: Sequence[Annotation]) -> int:
    save_actors(connection, (each.actor for each in new))
    rows = [
        {
            **{name: getattr(each, name) for name in _FIELDS},
            "actor_id": each.actor.id,
            "work": asdict(each.named({}).work),
        }
        for each in new
    ]
    added = insert_new(connection, annotations, rows)
    for page in pages(each.answer_id for each in new):
        recount_subjects(connection, "spans", page)
    return added


def _annotation(row: sa.Row[Any]) -> Annotation:
    fields = {name: getattr(row, name) for name in _FIELDS}
    stored = Annotation(**fields, actor=actor_of(row), work=WORK.validate_python(row.work))
    return stored.named(names_by_key(row.labels, row.renamed or ()))
