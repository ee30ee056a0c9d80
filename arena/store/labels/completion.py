"""Which items of a queue have as many people's labels or votes as it asks for."""

import functools
from typing import Any, Literal

import sqlalchemy as sa

from arena.records.annotations import DISPUTES_QUEUE_ID, QueueKind
from arena.store.database import among, upsert
from arena.store.revisions import label_stands
from arena.store.schema import actors, annotations, assignments, ballots, queue_items, queues

SAME_ITEM = (
    assignments.c.queue_id == queue_items.c.queue_id,
    assignments.c.position == queue_items.c.position,
)
# For a query on an item and its queue. With "or", SQLite cannot choose the queue's index over the answer's.
COUNTED_LABEL = (
    annotations.c.answer_id == queue_items.c.answer_id,
    (queues.c.reuses & (annotations.c.queue_id != DISPUTES_QUEUE_ID))
    | (annotations.c.queue_id == queue_items.c.queue_id),
)
_LOCK = sa.select(queues.c.id).where(queues.c.id == sa.bindparam("queue")).with_for_update()


def lock_queue(connection: sa.Connection, queue_id: str) -> None:
    """SQLite has one writer anyway; on PostgreSQL the queue's row is the lock."""
    connection.execute(_LOCK, {"queue": queue_id})


def people_done(kind: QueueKind) -> sa.ColumnElement[int]:
    """How many people count as having done an item, in a query on it and its queue."""
    if kind == "spans":
        labellers = sa.select(sa.func.count(annotations.c.actor_id.distinct()))
        return labellers.where(*COUNTED_LABEL, ~annotations.c.final).scalar_subquery()
    voters = sa.select(sa.func.count(ballots.c.actor_id.distinct())).select_from(ballots.join(actors))
    anywhere = voters.where(ballots.c.battle_id == queue_items.c.battle_id, actors.c.kind == "person")
    here = sa.select(sa.func.count()).where(*SAME_ITEM, assignments.c.state == "done")
    return sa.case((queues.c.reuses, anywhere.scalar_subquery()), else_=here.scalar_subquery())


def recount_queue(connection: sa.Connection, queue_id: str, *, only_open: bool = False) -> None:
    _correct(connection, _miscounted("open" if only_open else "queue"), queue=queue_id)


def recount_subjects(connection: sa.Connection, kind: QueueKind, ids: list[str]) -> None:
    """A page of answers or battles, in every queue that has them."""
    _correct(connection, _miscounted(kind), ids=ids)


def recount_all(connection: sa.Connection) -> None:
    _correct(connection, _miscounted("all"))


@functools.cache
def _miscounted(scope: Literal["all", "queue", "open"] | QueueKind) -> sa.Select[Any]:
    labellers = people_done("spans")
    # An import may bring a ruling alone, and a lead may rule on what everyone skipped.
    only_ruled = (labellers == 0) & sa.exists().where(*COUNTED_LABEL, annotations.c.final, label_stands())
    complete = sa.case(
        (queues.c.kind == "spans", (labellers >= queues.c.per_item) | only_ruled),
        else_=people_done("pairs") >= queues.c.per_item,
    )
    in_queue = queue_items.c.queue_id == sa.bindparam("queue")
    within = {
        "all": sa.true(),
        "queue": in_queue,
        "open": in_queue & (queue_items.c.filled == sa.false()),
        "spans": among(queue_items.c.answer_id),
        "pairs": among(queue_items.c.battle_id),
    }[scope]
    wrong = queue_items.select().join(queues).where(within, queue_items.c.filled != complete)
    return wrong.order_by(*queue_items.primary_key)  # so that two writers never wait for each other


def _correct(connection: sa.Connection, miscounted: sa.Select[Any], **given: object) -> None:
    rows = connection.execute(miscounted, given)
    upsert(connection, queue_items, [{**row._mapping, "filled": not row.filled} for row in rows])
