"""Handing out a queue's items, so that none is given twice to one person or to too many people."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

import sqlalchemy as sa

from arena.errors import ArenaError
from arena.records.annotations import Annotation, Assignment, Effort, Queue, Work
from arena.records.answers import Actor
from arena.store.answers.actors_and_models import ACTOR_COLUMNS, actor_of, save_actors
from arena.store.database import Database, delete, upsert
from arena.store.labels.annotations import WORK, save_annotation
from arena.store.labels.available_items import ACTOR, QUEUE, judged, pictures_with_room, with_room
from arena.store.labels.completion import SAME_ITEM, lock_queue, recount_queue, recount_subjects
from arena.store.schema import actors, assignments, queue_items, queues

HOLD_SECONDS = 30 * 60  # untouched for this long, an item goes to someone else
_FIELDS = ("queue_id", "position", "state", "at", "seconds", "reason", "reserved")

# Building a query costs more than running it, so those behind each submission are built once.
_OWN = (assignments.c.actor_id == ACTOR, assignments.c.queue_id == QUEUE)
_ITEM = (queue_items.c.queue_id == QUEUE, queue_items.c.position == sa.bindparam("place"))
_BATTLE = sa.select(queue_items.c.battle_id).where(*_ITEM)
_IS_HELD = assignments.c.state == "held"
_HELD = assignments.select().where(*_OWN, _IS_HELD).order_by(assignments.c.at.desc(), assignments.c.position)
_AT_PLACE = assignments.select().where(*_OWN, assignments.c.position == sa.bindparam("place"))
_DONE_BY = sa.select(sa.func.count()).where(*_OWN, assignments.c.state == "done")
_ENDED = sa.select(assignments.c.position).where(*_OWN, assignments.c.state.in_(("done", "skipped"))).limit(1)
_BEFORE = _ENDED.where(assignments.c.at < sa.bindparam("moment")).order_by(assignments.c.at.desc())
_AFTER = _ENDED.where(assignments.c.at > sa.bindparam("moment")).order_by(assignments.c.at)
_LISTED = (
    sa.select(
        assignments, *ACTOR_COLUMNS, queue_items.c.answer_id, queue_items.c.battle_id, queue_items.c.filled
    )
    .select_from(assignments.join(actors).join(queue_items, sa.and_(*SAME_ITEM)))
    .where(assignments.c.queue_id == QUEUE)
)


@dataclass(frozen=True)
class ListedAssignment:
    assignment: Assignment
    subject_id: str  # its answer or battle
    filled: bool


class Assignments:
    def __init__(self, database: Database) -> None:
        self._database = database

    def take(self, queue: Queue, actor: Actor) -> Assignment | None:
        """The item that this person holds, or else the first with room. None if there is no more."""
        with self._alone(queue) as connection:
            return _take(connection, queue, actor)

    def has_work(self, queue: Queue, actor: Actor) -> bool:
        """Whether `take` would give this person anything. It holds nothing."""
        with self._database.read() as connection:
            if any(not _lapsed(connection, queue, each) for each in _held(connection, queue, actor)):
                return True
            return connection.scalar(with_room(queue.kind, 1), _given(queue, actor)) is not None

    def finish(
        self, queue: Queue, assignment: Assignment, annotation: Annotation | None = None
    ) -> Assignment | None:
        """End an assignment, and take the next, in one transaction."""
        with self._alone(queue) as connection:
            if annotation:
                save_annotation(connection, annotation)
            _save(connection, queue, assignment)
            if queue.kind == "pairs":
                battle_id = connection.scalar(_BATTLE, {"queue": queue.id, "place": assignment.position})
                recount_subjects(connection, "pairs", [str(battle_id)])
            return _take(connection, queue, assignment.actor)

    def save_draft(self, queue: Queue, position: int, actor: Actor, draft: Work | None) -> None:
        with self._alone(queue) as connection:
            if assignment := _find(connection, queue, actor, position):
                at = time.time() if assignment.state == "held" else assignment.at
                _save(connection, queue, replace(assignment, at=at, draft=draft))

    def release(self, queue: Queue, actor: Actor) -> None:
        """Give back an item that was only looked at. It lapses but stays, for a tab that shows it."""
        with self._alone(queue) as connection:
            for assignment in _held(connection, queue, actor):
                if assignment.draft is None and assignment.at:
                    _save(connection, queue, replace(assignment, at=0))

    def reserve(self, queue: Queue, positions: Iterable[int], actor: Actor | None) -> None:
        """Keep these items for one person, who gets them next, in place of anyone they were kept for."""
        with self._alone(queue) as connection:
            kept = _listed(connection, queue, assignments.c.reserved)
            for position in positions:
                for each in (one.assignment for one in kept if one.assignment.position == position):
                    state: Literal["held", "skipped"] = "skipped" if each.reason else "held"
                    at = time.time() if each.reason else 0
                    _save(connection, queue, replace(each, state=state, at=at, reserved=False))
                if actor:
                    _reserve(connection, queue, position, actor)

    def of_person(self, queue: Queue, actor: Actor) -> list[ListedAssignment]:
        """What they have ended, begun or been given, the latest first."""
        theirs = ~_IS_HELD | assignments.c.reserved | assignments.c.draft.is_not(None)
        with self._database.read() as connection:
            return _listed(connection, queue, theirs & (assignments.c.actor_id == actor.id))

    def skipped(self, queue: Queue) -> list[ListedAssignment]:
        """Every skip, and every hold on an item that was reassigned, the latest first."""
        with self._database.read() as connection:
            return _listed(connection, queue, (assignments.c.state == "skipped") | assignments.c.reserved)

    def people(self, queue: Queue | None = None) -> list[Actor]:
        """Those who have opened this queue, or any."""
        opened = sa.exists().where(assignments.c.actor_id == actors.c.id)
        opened = opened.where(assignments.c.queue_id == queue.id) if queue else opened
        query = sa.select(actors.c.name, actors.c.kind).where(opened)
        with self._database.read() as connection:
            return [Actor(row.name, row.kind) for row in connection.execute(query)]

    def get(self, queue: Queue, position: int, actor: Actor) -> Assignment | None:
        with self._database.read() as connection:
            return _find(connection, queue, actor, position)

    def neighbours(
        self, queue: Queue, actor: Actor, assignment: Assignment | None
    ) -> tuple[int | None, int | None]:
        """The positions that this person ended just before and just after this one."""
        given = _given(
            queue, actor, moment=assignment.at if assignment and assignment.state != "held" else float("inf")
        )
        with self._database.read() as connection:
            return connection.scalar(_BEFORE, given), connection.scalar(_AFTER, given)

    def coming_pictures(self, queue: Queue, actor: Actor, count: int) -> list[str]:
        with self._database.read() as connection:
            found = connection.scalars(pictures_with_room(queue.kind, count), _given(queue, actor))
            return [id_ for id_ in found if id_]

    def done_by(self, queue: Queue, actor: Actor) -> int:
        with self._database.read() as connection:
            return connection.scalar(_DONE_BY, _given(queue, actor)) or 0

    def efforts(self, queue: Queue) -> list[Effort]:
        counts = (sa.func.count().filter(assignments.c.state == state) for state in ("done", "skipped"))
        query = (
            sa.select(actors.c.name, *counts, sa.func.sum(assignments.c.seconds))
            .select_from(assignments.join(actors))
            .where(assignments.c.queue_id == queue.id, assignments.c.state != "held")
            .group_by(actors.c.name)
        )
        with self._database.read() as connection:
            return [
                Effort(*row._mapping.values()) for row in connection.execute(query.order_by(actors.c.name))
            ]

    @contextmanager
    def _alone(self, queue: Queue) -> Iterator[sa.Connection]:
        with self._database.write() as connection:
            lock_queue(connection, queue.id)
            yield connection


def _given(queue: Queue, actor: Actor, **more: object) -> dict[str, object]:
    return {"queue": queue.id, "actor": actor.id, "live_since": time.time() - HOLD_SECONDS, **more}


def _has_done(connection: sa.Connection, queue: Queue, position: int, actor: Actor) -> bool:
    done = sa.select(queue_items.c.position).join(queues).where(*_ITEM, judged(queue.kind))
    return connection.scalar(done, _given(queue, actor, place=position)) is not None


def _lapsed(connection: sa.Connection, queue: Queue, held: Assignment) -> bool:
    """Others may have it by now, or its holder has since done it in another queue. Work is never dropped."""
    if held.draft is not None:
        return False
    idle = not held.reserved and held.at <= time.time() - HOLD_SECONDS
    return idle or _has_done(connection, queue, held.position, held.actor)


def _take(connection: sa.Connection, queue: Queue, actor: Actor) -> Assignment | None:
    for held in _held(connection, queue, actor):
        if not _lapsed(connection, queue, held):
            return _save(connection, queue, replace(held, at=time.time()))
        own = (assignments.c.actor_id == actor.id, assignments.c.queue_id == queue.id)
        delete(connection, assignments, *own, assignments.c.position == held.position)
    if (position := connection.scalar(with_room(queue.kind, 1), _given(queue, actor))) is None:
        recount_queue(connection, queue.id, only_open=True)  # so that the count agrees with "nothing is left"
        return None
    return _save(connection, queue, Assignment(queue.id, position, actor, "held", time.time()))


def _reserve(connection: sa.Connection, queue: Queue, position: int, actor: Actor) -> None:
    earlier = _find(connection, queue, actor, position)
    if _has_done(connection, queue, position, actor):
        raise ArenaError("{name} has already done that one. Choose someone else.", name=actor.name)
    given = earlier or Assignment(queue.id, position, actor, "held", 0)
    at = given.at if given.state == "held" else 0  # so that it comes after the one on their desk
    _save(connection, queue, replace(given, state="held", at=at, reserved=True))


def _held(connection: sa.Connection, queue: Queue, actor: Actor) -> list[Assignment]:
    """The one on their desk first. Any others were reassigned to them."""
    return [_assignment(row, queue, actor) for row in connection.execute(_HELD, _given(queue, actor))]


def _find(connection: sa.Connection, queue: Queue, actor: Actor, position: int) -> Assignment | None:
    row = connection.execute(_AT_PLACE, _given(queue, actor, place=position)).first()
    return None if row is None else _assignment(row, queue, actor)


def _listed(connection: sa.Connection, queue: Queue, which: sa.ColumnElement[bool]) -> list[ListedAssignment]:
    query = _LISTED.where(which).order_by(assignments.c.at.desc(), assignments.c.position)
    return [
        ListedAssignment(_assignment(row, queue, actor_of(row)), row.answer_id or row.battle_id, row.filled)
        for row in connection.execute(query, {"queue": queue.id})
    ]


def _assignment(row: sa.Row[Any], queue: Queue, actor: Actor) -> Assignment:
    draft = None if row.draft is None else WORK.validate_python(row.draft).retyped(queue.type_names)
    return Assignment(**{name: getattr(row, name) for name in _FIELDS}, actor=actor, draft=draft)


def _save(connection: sa.Connection, queue: Queue, assignment: Assignment) -> Assignment:
    save_actors(connection, [assignment.actor])
    row = {name: getattr(assignment, name) for name in _FIELDS}
    draft = assignment.draft and asdict(assignment.draft.retyped(queue.type_keys))
    upsert(connection, assignments, [{**row, "actor_id": assignment.actor.id, "draft": draft}])
    return assignment
