"""A queue's settings as a row, and back."""

from dataclasses import fields
from typing import Any

import sqlalchemy as sa

from arena.records.annotations import Queue
from arena.store.answers.actors_and_models import ACTOR_COLUMNS, actor_of
from arena.store.schema import actors, queues

_FIELDS = [field.name for field in fields(Queue) if field.name != "owner"]
_SELECT = sa.select(queues, *ACTOR_COLUMNS).select_from(queues.join(actors))
_BY_ID = _SELECT.where(queues.c.id == sa.bindparam("queue"))


def all_queues(connection: sa.Connection) -> list[Queue]:
    return [_queue(row) for row in connection.execute(_SELECT.order_by(queues.c.created_at.desc()))]


def find_queue(connection: sa.Connection, queue_id: str) -> Queue | None:
    row = connection.execute(_BY_ID, {"queue": queue_id}).first()
    return None if row is None else _queue(row)


def queue_row(queue: Queue) -> dict[str, object]:
    given = {name: getattr(queue, name) for name in _FIELDS}
    return {**given, "owner_id": queue.owner.id, "renamed": queue.renamed or None}


def _queue(row: sa.Row[Any]) -> Queue:
    given: dict[str, Any] = {name: getattr(row, name) for name in _FIELDS}
    given |= {"labels": tuple(row.labels), "renamed": tuple(map(tuple, row.renamed or ()))}
    return Queue(**given, owner=actor_of(row))
