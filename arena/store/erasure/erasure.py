"""The one exception to append-only: a picture, a person or an import goes, with everything attached."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa
from more_itertools import chunked

from arena.config.accounts import SUCCESSOR
from arena.records.answers import Actor
from arena.records.imports import Import
from arena.store import schema
from arena.store.answers.actors_and_models import save_actors, unused
from arena.store.checks.audit_results import NO_SUMMARY
from arena.store.database import Database, pages
from arena.store.erasure.copied_notes import clear_taken_words
from arena.store.erasure.counts import Census, Counts
from arena.store.expressions import Condition
from arena.store.imports.import_contents import contents_of, pictures_only_in
from arena.store.imports.import_records import ids_in, only_in
from arena.store.labels.completion import recount_all
from arena.store.schema import (
    actors,
    annotations,
    answers,
    ballots,
    battles,
    entries,
    import_records,
    imports,
    items,
    judgments,
    pictures,
    queue_items,
    queues,
    run_edits,
    runs,
    uploads,
)

_SUCCESSOR = Actor(SUCCESSOR)
_PAGE = 1000
# Rows that mean nothing alone. When what they point at goes, what they are part of goes too.
_PART_OF = {schema.sides: "battle_id", schema.stances: "probe_id"}


@dataclass(frozen=True)
class ErasureTarget:
    whose: Actor | Import | None
    picture_ids: Sequence[str] = ()


class _Undo(Exception):
    pass


class Erasure:
    def __init__(self, database: Database) -> None:
        self._database = database

    def knows(self, person: Actor) -> bool:
        with self._database.read() as connection:
            return bool(connection.scalar(sa.select(sa.exists().where(actors.c.id == person.id))))

    def pictures_of(self, whose: Actor | Import) -> list[str]:
        """The ids of the pictures that are here only because of this person or import."""
        with self._database.read() as connection:
            if isinstance(whose, Import):
                return pictures_only_in(connection, whose)
            return list(connection.scalars(_only_from(whose)))

    def shared(self, imported: Import) -> int:
        """How many of its answers, votes and labels stay, since another import has them too."""
        in_its_runs = sa.select(entries.c.answer_id).where(entries.c.run_id.in_(ids_in(imported.id, runs)))
        with self._database.read() as connection:
            staying = set(connection.scalars(in_its_runs.where(entries.c.answer_id.is_not(None))))
            for table in (answers, ballots, annotations):
                staying |= set(connection.scalars(ids_in(imported.id, table)))
                staying -= set(only_in(connection, imported.id, table))
            return len(staying - set(contents_of(connection, imported).answers))

    def preview(self, target: ErasureTarget) -> Counts:
        """By erasing it and rolling back, so that the two cannot differ."""
        with suppress(_Undo), self._database.write() as connection:
            census = Census(connection, target.whose)
            _erase_target(connection, target)
            counts = census.gone()
            raise _Undo
        return counts

    def erase(self, target: ErasureTarget) -> tuple[int, Counts]:
        """How many records went, and what. It leaves files and freed pages behind, for `Store.scrub`."""
        with self._database.write() as connection:
            census = Census(connection, target.whose)
            erased = _erase_target(connection, target)
            _recount(connection)
            return erased, census.gone()


def _erase_target(connection: sa.Connection, target: ErasureTarget) -> int:
    whose, filled = target.whose, _filled_queues(connection)
    erased = _erase_import(connection, whose) if isinstance(whose, Import) else 0
    erased += _erase_ids(connection, pictures, target.picture_ids)
    erased += _erase_person(connection, whose) if isinstance(whose, Actor) else 0
    erased += _erase_ids(connection, queues, filled - _filled_queues(connection))
    return erased + _erase_emptied(connection) + _erase_unused_prompts(connection)


def _filled_queues(connection: sa.Connection) -> set[str]:
    has_items = sa.exists().where(queue_items.c.queue_id == queues.c.id)
    return set(connection.scalars(sa.select(queues.c.id).where(has_items)))


def _erase_import(connection: sa.Connection, imported: Import) -> int:
    """What another import, run or set has too stays."""
    contents, queue_ids = contents_of(connection, imported), only_in(connection, imported.id, queues)
    judged = {table: only_in(connection, imported.id, table) for table in (ballots, annotations, judgments)}
    named = {
        id_
        for table in judged
        for id_ in connection.scalars(
            sa.select(table.c.actor_id).distinct().where(table.c.id.in_(ids_in(imported.id, table)))
        )
    }
    erased = _erase_imported_labels(connection, judged.pop(annotations))
    own = {runs: contents.runs, battles: contents.battles, answers: contents.answers, items: contents.items}
    erased += sum(_erase_ids(connection, table, ids) for table, ids in {**judged, **own}.items())
    erased += _erase_ids(connection, imports, [imported.id])
    # A queue to which a lead has added holds other people's work.
    its_queues = queues.c.id.in_(queue_ids)
    erased += _erase(
        connection, queues, its_queues & ~sa.exists().where(queue_items.c.queue_id == queues.c.id)
    )
    _give_to_successor(connection, queues.c.owner_id, its_queues)
    owner_id = imported.owner.id
    shown = sa.exists().where(answers.c.picture_id == uploads.c.picture_id, answers.c.owner_id == owner_id)
    erased += _erase(connection, uploads, (uploads.c.owner_id == owner_id) & ~shown)
    for page in pages([owner_id, *named]):
        erased += _erase(connection, actors, actors.c.id.in_(page) & unused(actors))
    return erased


def _erase_imported_labels(connection: sa.Connection, label_ids: Collection[str]) -> int:
    """With the places in their queue that have no other label."""
    clear_taken_words(connection, label_ids)
    _unlink_labels(connection, label_ids)
    erased, place = 0, (queue_items.c.queue_id, queue_items.c.answer_id)
    labelled = sa.exists().where(annotations.c.queue_id == place[0], annotations.c.answer_id == place[1])
    for page in pages(label_ids):
        places = sa.select(*annotations.c["queue_id", "answer_id"]).where(annotations.c.id.in_(page))
        theirs = _among(place, [*map(tuple, connection.execute(places))])
        erased += _erase_ids(connection, annotations, page)
        erased += _erase(connection, queue_items, theirs & ~labelled)
    return erased


def _erase_person(connection: sa.Connection, person: Actor) -> int:
    label_ids = connection.scalars(
        sa.select(annotations.c.id).where(annotations.c.actor_id == person.id)
    ).all()
    clear_taken_words(connection, label_ids)
    _unlink_labels(connection, label_ids)
    _hand_over(connection, person)
    return _erase_ids(connection, actors, [person.id])


def _only_from(person: Actor) -> sa.Select[Any]:
    """Uploading a copy of a picture that was here already does not make it one's own."""
    mine, others = uploads, uploads.alias()
    earlier = (answers.c.owner_id != person.id) & (answers.c.created_at < mine.c.created_at)
    other_uses = (
        (others, others.c.owner_id != person.id),
        (items, sa.true()),
        (answers, earlier),
    )
    unused = (~sa.exists().where(table.c.picture_id == mine.c.picture_id, use) for table, use in other_uses)
    return sa.select(mine.c.picture_id).where(mine.c.owner_id == person.id, *unused)


def _hand_over(connection: sa.Connection, person: Actor) -> None:
    """Runs, their battles and queues hold other people's work, and nothing of their maker's but the name."""
    in_a_run = sa.exists().where(
        (entries.c.answer_id == answers.c.id) | (entries.c.refined_id == answers.c.id)
    )
    for table, kept in (
        (runs, sa.true()),
        (queues, sa.true()),
        (answers, in_a_run),
        (battles, battles.c.collection != "arena"),  # one between their own answers still goes with those
    ):
        _give_to_successor(connection, table.c.owner_id, (table.c.owner_id == person.id) & kept)
    # A run's name, and that it was put away, are for everyone too. A note is its writer's own words.
    shared = (run_edits.c.actor_id == person.id) & (run_edits.c.field != "note")
    _give_to_successor(connection, run_edits.c.actor_id, shared)


def _give_to_successor(connection: sa.Connection, owner: sa.Column[str], which: Condition) -> None:
    if connection.scalar(sa.select(sa.exists().where(which).select_from(owner.table))):
        save_actors(connection, [_SUCCESSOR])
        connection.execute(owner.table.update().where(which).values({owner: _SUCCESSOR.id}))


def _unlink_labels(connection: sa.Connection, label_ids: Collection[str]) -> None:
    """Another lead's ruling or another import's label may revise one. Unlink these, or that would go too."""
    revised = sa.select(annotations.c.revises).where(annotations.c.revises.is_not(None))
    for id_ in set(label_ids).intersection(connection.scalars(revised)):
        before = connection.scalar(sa.select(annotations.c.revises).where(annotations.c.id == id_))
        connection.execute(annotations.update().where(annotations.c.id == id_).values(revises=None))
        connection.execute(annotations.update().where(annotations.c.revises == id_).values(revises=before))


def _erase_emptied(connection: sa.Connection) -> int:
    """An audit, an uploaded set or an import that lost everything is only a name, which may be a file's."""
    for name in connection.scalars(sa.select(import_records.c.table_name).distinct()).all():
        stored = sa.exists().where(schema.metadata.tables[name].c.id == import_records.c.record_id)
        connection.execute(import_records.delete().where(import_records.c.table_name == name, ~stored))
    wholes = (
        (schema.audits, schema.audit_items.c.audit_id),
        (schema.calibrations, schema.calibration_items.c.calibration_id),
        (schema.sets, schema.set_items.c.set_id),
        (imports, import_records.c.import_id),
    )
    return sum(_erase(connection, table, ~sa.exists().where(link == table.c.id)) for table, link in wholes)


def _erase_unused_prompts(connection: sa.Connection) -> int:
    """A system prompt is someone's own words, so it goes with the last record that names its contender."""
    return _erase(connection, schema.models, (schema.models.c.system != "") & unused(schema.models))


def _erase_ids(connection: sa.Connection, table: sa.Table, ids: Collection[str]) -> int:
    return sum(_erase(connection, table, table.c.id.in_(page)) for page in pages(ids))


def _erase(connection: sa.Connection, table: sa.Table, which: Condition) -> int:
    """Follows the foreign keys, so a new table is covered without a change here."""
    erased = 0
    rows: Any = connection.execute(sa.select(*table.primary_key).where(which)).all()
    for page in chunked(map(tuple, rows), _PAGE):
        these = _among([*table.primary_key], page)
        if table is judgments:  # a judge's raw reply quotes what it judged
            calls = connection.scalars(sa.select(judgments.c.call_ids).where(these)).all()
            which_calls = schema.judge_calls.c.id.in_([id_ for ids in calls for id_ in ids])
            erased += _erase(connection, schema.judge_calls, which_calls)
        if table is schema.verifications:  # an audit may have reused it, and keeps the caption to check again
            reusing = schema.audit_items.c.verification_id.in_([id_ for (id_,) in page])
            connection.execute(
                schema.audit_items.update().where(reusing).values(verification_id=None, **NO_SUMMARY)
            )
        for other, condition in _attached(table, page):
            erased += _erase(connection, other, condition)
        deleted = connection.execute(table.delete().where(these)).rowcount
        erased += 0 if table.info.get("derived") else deleted
    return erased


def _among(columns: Sequence[sa.Column[Any]], keys: list[tuple[Any, ...]]) -> Condition:
    """SQLite uses no index for a list of tuples, so each column is also narrowed down by itself."""
    each = [column.in_({key[place] for key in keys}) for place, column in enumerate(columns)]
    return each[0] if len(columns) == 1 else sa.and_(*each, sa.tuple_(*columns).in_(keys))


def _attached(table: sa.Table, keys: list[tuple[Any, ...]]) -> Iterator[tuple[sa.Table, Condition]]:
    for other in schema.metadata.sorted_tables:
        for link in (link for link in other.foreign_key_constraints if link.referred_table is table):
            pointing = _among([*link.columns], keys)
            if other in _PART_OF and _PART_OF[other] not in link.columns:
                part = other.c[_PART_OF[other]]
                whole = next(iter(part.foreign_keys)).column
                yield whole.table, whole.in_(sa.select(part).where(pointing))
            else:
                yield other, pointing


def _recount(connection: sa.Connection) -> None:
    """An item that lost a label goes back in its queue, and a run that lost items is that much smaller."""
    recount_all(connection)
    size = sa.select(sa.func.count()).where(entries.c.run_id == runs.c.id).scalar_subquery()
    for id_, selection, count in connection.execute(sa.select(runs.c.id, runs.c.selection, size)).all():
        if count != selection["items"]:
            connection.execute(
                runs.update().where(runs.c.id == id_).values(selection={**selection, "items": count})
            )
