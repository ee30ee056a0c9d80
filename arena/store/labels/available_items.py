"""The queries that find items which a person may still be given."""

import functools
from typing import Any

import sqlalchemy as sa

from arena.records.annotations import QueueKind
from arena.store.labels.completion import COUNTED_LABEL, SAME_ITEM, people_done
from arena.store.schema import (
    EscapedText,
    annotations,
    answers,
    assignments,
    ballots,
    battles,
    queue_items,
    queues,
)

QUEUE, ACTOR = sa.bindparam("queue", type_=EscapedText), sa.bindparam("actor", type_=EscapedText)


def judged(kind: QueueKind) -> sa.Exists:
    """Whether this person has labels on the item that count in its queue, or has voted on it anywhere."""
    if kind == "spans":
        return sa.exists().where(*COUNTED_LABEL, annotations.c.actor_id == ACTOR, ~annotations.c.final)
    # Written so that the battle's index is used, not the voter's, which has all that they ever cast.
    return sa.exists().where(ballots.c.battle_id == queue_items.c.battle_id, ballots.c.actor_id + "" == ACTOR)


@functools.cache
def with_room(kind: QueueKind, count: int) -> sa.Select[Any]:
    held = assignments.c.state == "held"
    live = held & (assignments.c.reserved | (assignments.c.at > sa.bindparam("live_since")))
    holders = sa.select(sa.func.count()).where(*SAME_ITEM, live).scalar_subquery()
    return (
        sa.select(queue_items.c.position)
        .select_from(queue_items.join(queues))
        .where(queue_items.c.queue_id == QUEUE, queue_items.c.filled == sa.false())
        .where(~sa.exists().where(*SAME_ITEM, assignments.c.actor_id == ACTOR, live | ~held))
        .where(~judged(kind), people_done(kind) + holders < queues.c.per_item)
        .order_by(queue_items.c.position)
        .limit(count)
    )


@functools.cache
def pictures_with_room(kind: QueueKind, count: int) -> sa.Select[Any]:
    subject = answers if kind == "spans" else battles
    return with_room(kind, count).join_from(queue_items, subject).with_only_columns(subject.c.picture_id)
