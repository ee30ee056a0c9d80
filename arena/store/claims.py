"""Handing out a queue's items, so that none is given twice to one person or to too many people."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from typing import Any

import sqlalchemy as sa

from arena.annotations import Annotation, Claim, Effort, Queue, Work
from arena.records import Actor
from arena.store.annotations import WORK, save_annotations
from arena.store.database import Database, delete, upsert
from arena.store.parties import save_actors
from arena.store.schema import actors, annotations, answers, ballots, battles, claims, queue_items, queues

HOLD_SECONDS = 30 * 60  # untouched for this long, an item goes to someone else
_FIELDS = ("queue_id", "position", "state", "at", "seconds", "reason")
_SAME_ITEM = (claims.c.queue_id == queue_items.c.queue_id, claims.c.position == queue_items.c.position)


class Claims:
    def __init__(self, database: Database) -> None:
        self._database = database

    def take(self, queue: Queue, actor: Actor) -> Claim | None:
        """The item that this person holds, or else the first with room. None if there is no more."""
        with self._alone(queue) as connection:
            return _take(connection, queue, actor)

    def finish(self, queue: Queue, claim: Claim, annotation: Annotation | None = None) -> Claim | None:
        """End a claim, and take the next, in one transaction."""
        with self._alone(queue) as connection:
            save_annotations(connection, [annotation] if annotation else [])
            _save(connection, claim)
            item = (queue_items.c.queue_id == queue.id, queue_items.c.position == claim.position)
            done = sa.select(sa.func.count()).where(*_SAME_ITEM, claims.c.state == "done").scalar_subquery()
            now_full = queue_items.select().where(*item, ~queue_items.c.filled, done >= queue.per_item)
            upsert(
                connection,
                queue_items,
                [{**r._mapping, "filled": True} for r in connection.execute(now_full)],
            )
            return _take(connection, queue, claim.actor)

    def save_draft(self, queue: Queue, position: int, actor: Actor, draft: Work) -> None:
        with self._alone(queue) as connection:
            if claim := _find(connection, queue, actor, claims.c.position == position):
                at = time.time() if claim.state == "held" else claim.at
                _save(connection, replace(claim, at=at, draft=draft))

    def release(self, queue: Queue, actor: Actor) -> None:
        """Give back an item that was only looked at. The claim lapses but stays, for a tab that shows it."""
        with self._alone(queue) as connection:
            claim = _find(connection, queue, actor, claims.c.state == "held")
            if claim and claim.draft is None:
                _save(connection, replace(claim, at=0))

    def get(self, queue: Queue, position: int, actor: Actor) -> Claim | None:
        with self._database.read() as connection:
            return _find(connection, queue, actor, claims.c.position == position)

    def neighbours(self, queue: Queue, actor: Actor, claim: Claim | None) -> tuple[int | None, int | None]:
        """The positions that this person ended just before and just after this one."""
        ended = sa.select(claims.c.position).where(
            *_own(queue, actor), claims.c.state.in_(("done", "skipped"))
        )
        at = claim.at if claim and claim.state != "held" else float("inf")
        with self._database.read() as connection:
            before = connection.scalar(ended.where(claims.c.at < at).order_by(claims.c.at.desc()).limit(1))
            return before, connection.scalar(ended.where(claims.c.at > at).order_by(claims.c.at).limit(1))

    def coming_pictures(self, queue: Queue, actor: Actor, count: int) -> list[str]:
        subject = answers if queue.kind == "spans" else battles
        query = _with_room(queue, actor).join(subject).with_only_columns(subject.c.picture_id).limit(count)
        with self._database.read() as connection:
            return [id_ for id_ in connection.scalars(query) if id_]

    def done_by(self, queue: Queue, actor: Actor) -> int:
        query = sa.select(sa.func.count()).where(*_own(queue, actor), claims.c.state == "done")
        with self._database.read() as connection:
            return connection.scalar(query) or 0

    def efforts(self, queue: Queue) -> list[Effort]:
        counts = (sa.func.count().filter(claims.c.state == state) for state in ("done", "skipped"))
        query = (
            sa.select(actors.c.name, *counts, sa.func.sum(claims.c.seconds))
            .select_from(claims.join(actors))
            .where(claims.c.queue_id == queue.id, claims.c.state != "held")
            .group_by(actors.c.name)
        )
        with self._database.read() as connection:
            return [
                Effort(*row._mapping.values()) for row in connection.execute(query.order_by(actors.c.name))
            ]

    def skip_reasons(self, queue: Queue) -> dict[str, int]:
        query = sa.select(claims.c.reason, sa.func.count()).group_by(claims.c.reason)
        query = query.where(claims.c.queue_id == queue.id, claims.c.state == "skipped")
        with self._database.read() as connection:
            return {row[0]: row[1] for row in connection.execute(query)}

    @contextmanager
    def _alone(self, queue: Queue) -> Iterator[sa.Connection]:
        """SQLite has one writer anyway; on PostgreSQL the queue's row is the lock."""
        with self._database.write() as connection:
            connection.execute(sa.select(queues.c.id).where(queues.c.id == queue.id).with_for_update())
            yield connection


def _own(queue: Queue, actor: Actor) -> tuple[sa.ColumnElement[bool], ...]:
    return claims.c.actor_id == actor.id, claims.c.queue_id == queue.id


def _judged(queue: Queue, actor: Actor) -> sa.Exists:
    """Whether this person has labelled or voted on the item, in any queue."""
    if queue.kind == "spans":
        judged = (annotations.c.answer_id == queue_items.c.answer_id, annotations.c.actor_id == actor.id)
    else:
        # Written so that the battle's index is used, not the voter's, which has all that they ever cast.
        judged = (ballots.c.battle_id == queue_items.c.battle_id, ballots.c.actor_id + "" == actor.id)
    return sa.exists().where(*judged)


def _with_room(queue: Queue, actor: Actor) -> sa.Select[Any]:
    live = (claims.c.state == "held") & (claims.c.at > time.time() - HOLD_SECONDS)
    taken = sa.select(sa.func.count()).where(*_SAME_ITEM, live | (claims.c.state == "done"))
    return (
        sa.select(queue_items.c.position)
        .where(queue_items.c.queue_id == queue.id, queue_items.c.filled == sa.false())
        .where(~sa.exists().where(*_SAME_ITEM, claims.c.actor_id == actor.id))
        .where(~_judged(queue, actor), taken.scalar_subquery() < queue.per_item)
        .order_by(queue_items.c.position)
    )


def _lapsed(connection: sa.Connection, queue: Queue, claim: Claim) -> bool:
    """Others may have it by now, or its holder has since done it in another queue."""
    item = (queue_items.c.queue_id == queue.id, queue_items.c.position == claim.position)
    done_elsewhere = queue_items.select().where(*item, _judged(queue, claim.actor))
    return claim.at <= time.time() - HOLD_SECONDS or connection.execute(done_elsewhere).first() is not None


def _take(connection: sa.Connection, queue: Queue, actor: Actor) -> Claim | None:
    now, claim = time.time(), _find(connection, queue, actor, claims.c.state == "held")
    if claim and claim.draft is None and _lapsed(connection, queue, claim):
        delete(connection, claims, *_own(queue, actor), claims.c.position == claim.position)
        claim = None
    position = claim.position if claim else connection.scalar(_with_room(queue, actor).limit(1))
    if position is None:
        return None
    claim = replace(claim, at=now) if claim else Claim(queue.id, position, actor, "held", now)
    _save(connection, claim)
    return claim


def _find(
    connection: sa.Connection, queue: Queue, actor: Actor, which: sa.ColumnElement[bool]
) -> Claim | None:
    if (row := connection.execute(claims.select().where(*_own(queue, actor), which)).first()) is None:
        return None
    draft = None if row.draft is None else WORK.validate_python(row.draft)
    return Claim(**{name: getattr(row, name) for name in _FIELDS}, actor=actor, draft=draft)


def _save(connection: sa.Connection, claim: Claim) -> None:
    save_actors(connection, [claim.actor])
    row = {name: getattr(claim, name) for name in _FIELDS}
    upsert(
        connection,
        claims,
        [{**row, "actor_id": claim.actor.id, "draft": claim.draft and asdict(claim.draft)}],
    )
