"""Queues and their items."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, fields, replace

import sqlalchemy as sa

from arena.errors import ArenaError
from arena.records.annotations import Annotation, Batch, BatchSource, Queue
from arena.records.answers import Answer
from arena.store.answers.actors_and_models import save_actors
from arena.store.answers.answers import save_answers
from arena.store.database import Database, insert_new, upsert
from arena.store.labels.annotations import save_annotations
from arena.store.labels.completion import lock_queue, recount_queue
from arena.store.labels.queue_rows import all_queues, find_queue, queue_row
from arena.store.schema import queue_batches, queue_items, queues

_SUBJECT = sa.func.coalesce(queue_items.c.answer_id, queue_items.c.battle_id)
_IN_QUEUE = queue_items.c.queue_id == sa.bindparam("queue")
_FILL = sa.select(sa.func.count(), sa.func.count().filter(queue_items.c.filled)).where(_IN_QUEUE)
_SUBJECT_AT = sa.select(_SUBJECT).where(_IN_QUEUE, queue_items.c.position == sa.bindparam("position"))


@dataclass(frozen=True)
class Fill:
    items: int
    filled: int


class Queues:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(
        self,
        queue: Queue,
        subject_ids: Sequence[str],
        source: BatchSource = "chosen",
        run_ids: Sequence[str] = (),
        drawn_from: int | None = None,
    ) -> int:
        """Answers or battles, in the order in which they are handed out. Counts those that it lacked."""
        with self._database.write() as connection:
            added = _save(connection, queue, subject_ids, source, run_ids, drawn_from)
            recount_queue(connection, queue.id, only_open=True)
        return added

    def add_labelled(self, queue: Queue, answers: Sequence[Answer], labels: Sequence[Annotation]) -> None:
        """An import, in one transaction. It may add to an earlier one. The queue gains the labels' types."""
        with self._database.write() as connection:
            save_answers(connection, answers)
            _save(connection, replace(queue, reuses=False), [answer.id for answer in answers], "imported")
            save_annotations(connection, labels)
            stored = _get(connection, queue.id)
            keys = {mark.label for each in labels for mark in each.named({}).work.marks}
            if gained := sorted(keys - {"", *stored.type_names, *stored.labels}):
                upsert(connection, queues, [queue_row(replace(stored, labels=(*stored.labels, *gained)))])

    def change(self, queue_id: str, edit: Callable[[Queue], Queue]) -> Queue:
        """`edit` gets the queue as it stands, and nobody can submit to it meanwhile. It must not write."""
        with self._database.write() as connection:
            lock_queue(connection, queue_id)
            after = edit(before := _get(connection, queue_id))
            upsert(connection, queues, [queue_row(after)])
            if (after.per_item, after.reuses) != (before.per_item, before.reuses):
                recount_queue(connection, queue_id)
        return after

    def catch_up(self, queue_id: str) -> None:
        """Count what came by another way than a desk: a vote on the Compare page, or a merged backup."""
        with self._database.write() as connection:
            lock_queue(connection, queue_id)
            recount_queue(connection, queue_id, only_open=True)

    def all(self) -> list[Queue]:
        with self._database.read() as connection:
            return all_queues(connection)

    def find(self, queue_id: str) -> Queue | None:
        with self._database.read() as connection:
            return find_queue(connection, queue_id)

    def get(self, queue_id: str) -> Queue:
        with self._database.read() as connection:
            return _get(connection, queue_id)

    def batches(self, queue_id: str) -> list[Batch]:
        """Oldest first. Items from before batches were recorded are in none."""
        with self._database.read() as connection:
            return _batches(connection, queue_id)

    def fill(self, queue_id: str) -> Fill:
        with self._database.read() as connection:
            return Fill(*connection.execute(_FILL, {"queue": queue_id}).one())

    def subject(self, queue_id: str, position: int) -> str:
        with self._database.read() as connection:
            if (found := connection.scalar(_SUBJECT_AT, {"queue": queue_id, "position": position})) is None:
                raise ArenaError("That item is not in the queue.")
        return str(found)

    def positions(self, queue_id: str) -> dict[str, int]:
        with self._database.read() as connection:
            return _positions(connection, queue_id)


def _positions(connection: sa.Connection, queue_id: str) -> dict[str, int]:
    query = sa.select(_SUBJECT, queue_items.c.position).where(queue_items.c.queue_id == queue_id)
    return {row[0]: row[1] for row in connection.execute(query)}


def _get(connection: sa.Connection, queue_id: str) -> Queue:
    if queue := find_queue(connection, queue_id):
        return queue
    raise ArenaError("That queue is not in the store.")


def _batches(connection: sa.Connection, queue_id: str) -> list[Batch]:
    query = sa.select(*(queue_batches.c[field.name] for field in fields(Batch)))
    query = query.where(queue_batches.c.queue_id == queue_id).order_by(queue_batches.c.start)
    return [replace(Batch(*row), run_ids=tuple(row.run_ids)) for row in connection.execute(query)]


def _save(
    connection: sa.Connection,
    queue: Queue,
    subject_ids: Sequence[str],
    source: BatchSource,
    run_ids: Sequence[str] = (),
    drawn_from: int | None = None,
) -> int:
    save_actors(connection, [queue.owner])
    insert_new(connection, queues, [queue_row(queue)])
    lock_queue(connection, queue.id)
    present = _positions(connection, queue.id)
    if not (new := [id_ for id_ in dict.fromkeys(subject_ids) if id_ not in present]):
        return 0
    # An erased item's place is not used again, or a later item would pass for one of its batch.
    ends = (each.start + each.size for each in _batches(connection, queue.id))
    start = max([max(present.values(), default=-1) + 1, *ends])
    batch = Batch(start, len(new), drawn_from or len(new), source, tuple(run_ids))
    insert_new(connection, queue_batches, [{"queue_id": queue.id, **asdict(batch)}])
    blank = {"queue_id": queue.id, "answer_id": None, "battle_id": None, "filled": source == "imported"}
    subject = "answer_id" if queue.kind == "spans" else "battle_id"
    items = [{**blank, "position": position, subject: id_} for position, id_ in enumerate(new, start)]
    return insert_new(connection, queue_items, items)
