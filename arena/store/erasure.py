"""The one exception to append-only: a picture or a person goes, with everything attached."""

from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa

from arena.records import Actor
from arena.store import schema
from arena.store.database import Database, pages
from arena.store.parties import save_actors
from arena.store.schema import (
    actors,
    answers,
    claims,
    entries,
    judgments,
    pictures,
    queue_items,
    queues,
    runs,
)

_SUCCESSOR = Actor("(erased)")  # takes over what an erased lead made for everyone
# Rows that mean nothing alone. When what they point at goes, what they are part of goes too.
_PART_OF = {schema.sides: "battle_id", schema.stances: "probe_id"}
Condition = sa.ColumnElement[bool]


class Erasure:
    """These leave files and freed pages behind, for `Store.scrub`."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def picture(self, picture_id: str) -> int:
        """Returns how many records went."""
        with self._database.write() as connection:
            erased = _erase(connection, pictures, pictures.c.id == picture_id)
            _recount(connection)
        return erased

    def person(self, person: Actor) -> tuple[int, list[str]]:
        """Returns how many records went, and the ids of the pictures that nobody else had brought."""
        with self._database.write() as connection:
            _hand_over(connection, person)
            own = list(connection.scalars(_only_from(person)))
            erased = sum(_erase(connection, pictures, pictures.c.id.in_(page)) for page in pages(own))
            erased += _erase(connection, actors, actors.c.id == person.id)
            _recount(connection)
        return erased, own


def _only_from(person: Actor) -> sa.Select[Any]:
    """A benchmark's picture is the arena's own, even if this person uploaded it too."""
    mine, others = schema.uploads, schema.uploads.alias()
    shared = sa.exists().where(others.c.picture_id == mine.c.picture_id, others.c.owner_id != person.id)
    in_a_set = sa.exists().where(schema.items.c.picture_id == mine.c.picture_id)
    return sa.select(mine.c.picture_id).where(mine.c.owner_id == person.id, ~shared, ~in_a_set)


def _hand_over(connection: sa.Connection, person: Actor) -> None:
    """Runs and queues hold other people's work, and nothing of their maker's but the name."""
    in_a_run = sa.exists().where(
        (entries.c.answer_id == answers.c.id) | (entries.c.refined_id == answers.c.id)
    )
    for table, kept in ((runs, sa.true()), (queues, sa.true()), (answers, in_a_run)):
        theirs = (table.c.owner_id == person.id) & kept
        if connection.scalar(sa.select(sa.exists().where(theirs).select_from(table))):
            save_actors(connection, [_SUCCESSOR])
            connection.execute(table.update().where(theirs).values(owner_id=_SUCCESSOR.id))


def _erase(connection: sa.Connection, table: sa.Table, which: Condition) -> int:
    """Follows the foreign keys, so a new table is covered without a change here."""
    erased, key = 0, sa.tuple_(*table.primary_key)
    rows: Any = connection.execute(sa.select(*table.primary_key).where(which)).all()
    for start in range(0, len(rows), 200):
        page = [tuple(row) for row in rows[start : start + 200]]
        if table is judgments:  # a judge's raw reply quotes what it judged
            calls = connection.scalars(sa.select(judgments.c.call_ids).where(key.in_(page))).all()
            which_calls = schema.judge_calls.c.id.in_([id_ for ids in calls for id_ in ids])
            erased += _erase(connection, schema.judge_calls, which_calls)
        for other, condition in _attached(table, page):
            erased += _erase(connection, other, condition)
        erased += connection.execute(table.delete().where(key.in_(page))).rowcount
    return erased


def _attached(table: sa.Table, keys: list[tuple[Any, ...]]) -> Iterator[tuple[sa.Table, Condition]]:
    for other in schema.metadata.sorted_tables:
        for link in (link for link in other.foreign_key_constraints if link.referred_table is table):
            pointing = sa.tuple_(*link.columns).in_(keys)
            if other in _PART_OF and _PART_OF[other] not in link.columns:
                part = other.c[_PART_OF[other]]
                whole = next(iter(part.foreign_keys)).column
                yield whole.table, whole.in_(sa.select(part).where(pointing))
            else:
                yield other, pointing


def _recount(connection: sa.Connection) -> None:
    """An item that lost a label goes back in its queue, and a run that lost items is that much smaller."""
    same_item = (claims.c.queue_id == queue_items.c.queue_id, claims.c.position == queue_items.c.position)
    done = sa.select(sa.func.count()).where(*same_item, claims.c.state == "done").scalar_subquery()
    wanted = sa.select(queues.c.per_item).where(queues.c.id == queue_items.c.queue_id).scalar_subquery()
    labelled = (
        sa.exists()
        .where(schema.annotations.c.queue_id == queue_items.c.queue_id)
        .where(schema.annotations.c.answer_id == queue_items.c.answer_id)
    )
    imported = (done == 0) & labelled
    connection.execute(
        queue_items.update().where(queue_items.c.filled, done < wanted, ~imported).values(filled=False)
    )
    size = sa.select(sa.func.count()).where(entries.c.run_id == runs.c.id).scalar_subquery()
    for id_, selection, items in connection.execute(sa.select(runs.c.id, runs.c.selection, size)).all():
        if items != selection["items"]:
            connection.execute(
                runs.update().where(runs.c.id == id_).values(selection={**selection, "items": items})
            )
