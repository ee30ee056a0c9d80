"""Imports that are not listed yet, worked out from their records.

An earlier release listed none, and stored each as a person with the import's name. A migration cannot do
this, since a mirror's transactions are replayed after it.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

import sqlalchemy as sa

from arena.records.answers import Actor
from arena.records.ids import derived_id
from arena.records.imports import ImportKind
from arena.store.answers.actors_and_models import ACTOR_COLUMNS, actor_of, save_actors, unused
from arena.store.database import delete, insert_new, pages, upsert
from arena.store.imports.import_contents import answers_of_battles
from arena.store.imports.import_records import Records, is_imported, save_import
from arena.store.schema import (
    actors,
    annotations,
    answers,
    assignments,
    ballots,
    battles,
    entries,
    queue_items,
    queues,
    runs,
    uploads,
)


class _Found(NamedTuple):
    kind: ImportKind
    name: str
    at: float
    records: Records
    answer_ids: Collection[str]


def list_earlier_imports(connection: sa.Connection) -> None:
    unlisted = [*_of_answers(connection), *_of_votes(connection), *_of_spans(connection)]
    for found in unlisted:
        save_import(connection, found.kind, found.name, "", found.at, found.records)
        save_actors(connection, [Actor(found.name, "import")])
        for table in (runs, battles, queues):
            _take_from_namesake(connection, found.name, table, found.records.get(table, ()))
        _take_from_namesake(connection, found.name, answers, found.answer_ids)
    for found in unlisted:
        _take_uploads(connection, found)
        delete(connection, actors, actors.c.id == Actor(found.name).id, unused(actors))


def _of_answers(connection: sa.Connection) -> Iterator[_Found]:
    """One file's answers were all given the time of its import, unless they had their own."""
    query = sa.select(runs, *ACTOR_COLUMNS).select_from(runs.join(actors))
    together = defaultdict(list)
    for run in connection.execute(query.where(runs.c.decoding.is_(None), ~is_imported(runs))).all():
        latest = sa.select(sa.func.max(answers.c.created_at)).where(answers.c.id.in_(_answers_in([run.id])))
        together[run.actor_name, run.selection["origin"], connection.scalar(latest)].append(run)
    for (name, _, _), own in together.items():
        ids, at = [run.id for run in own], min(run.created_at for run in own)
        yield _Found("answers", name, at, {runs: ids}, connection.scalars(_answers_in(ids)).all())


def _answers_in(run_ids: Collection[str]) -> sa.Select[str]:
    return sa.select(entries.c.answer_id).where(
        entries.c.run_id.in_(run_ids), entries.c.answer_id.is_not(None)
    )


def _of_votes(connection: sa.Connection) -> Iterator[_Found]:
    """Nothing tells apart the files of one collection."""
    unlisted = (battles.c.external_id.is_not(None), ~is_imported(battles))
    for name in connection.scalars(sa.select(battles.c.collection).distinct().where(*unlisted)).all():
        own = sa.select(battles.c.id).where(battles.c.collection == name, *unlisted)
        cast = sa.select(ballots.c.id, *ACTOR_COLUMNS).select_from(ballots.join(actors))
        ballot_ids = [
            row.id
            for row in connection.execute(cast.where(ballots.c.battle_id.in_(own)))
            if row.actor_kind == "model" or row.actor_name.startswith(f"{name}/")
        ]
        battle_ids = connection.scalars(own).all()
        at = connection.scalar(sa.select(sa.func.max(battles.c.created_at)).where(battles.c.id.in_(own)))
        records = {battles: battle_ids, ballots: ballot_ids}
        yield _Found("votes", name, at or 0, records, answers_of_battles(connection, battle_ids, Actor(name)))


def _of_spans(connection: sa.Connection) -> Iterator[_Found]:
    """Without the answers that were here before the queue, and the labels made at a desk."""
    query = sa.select(queues, *ACTOR_COLUMNS).select_from(queues.join(actors)).where(~is_imported(queues))
    for queue in connection.execute(query).all():
        owner = actor_of(queue)
        if owner.kind != "import" and queue.id != derived_id("imported queue", owner.name):
            continue
        brought = sa.select(answers.c.id).where(
            answers.c.id.in_(sa.select(queue_items.c.answer_id).where(queue_items.c.queue_id == queue.id)),
            answers.c.owner_id == owner.id,
            answers.c.decoding.is_(None),
            answers.c.created_at >= queue.created_at,
            ~sa.exists().where(entries.c.answer_id == answers.c.id),
        )
        at_a_desk = sa.select(assignments.c.actor_id).where(assignments.c.queue_id == queue.id)
        desk_users = set(connection.scalars(at_a_desk))
        labels = sa.select(*annotations.c["id", "actor_id", "final"], *ACTOR_COLUMNS)
        labels = labels.select_from(annotations.join(actors)).where(annotations.c.queue_id == queue.id)
        label_ids = [
            row.id
            for row in connection.execute(labels)
            if row.actor_name.startswith(f"{owner.name}/") or not (row.final or row.actor_id in desk_users)
        ]
        answer_ids = connection.scalars(brought).all()
        records = {queues: [queue.id], answers: answer_ids, annotations: label_ids}
        yield _Found("spans", owner.name, queue.created_at, records, answer_ids)


def _take_from_namesake(connection: sa.Connection, name: str, table: sa.Table, ids: Collection[str]) -> None:
    owner_id = Actor(name, "import").id
    for page in pages(ids):
        query = table.select().where(table.c.id.in_(page), table.c.owner_id == Actor(name).id)
        rows = connection.execute(query).mappings().all()
        upsert(connection, table, [{**row, "owner_id": owner_id} for row in rows])


def _take_uploads(connection: sa.Connection, found: _Found) -> None:
    """A person of that name who asked about a picture has uploaded it too."""
    if found.kind == "answers":  # their pictures had no owner
        return
    person_id, owner_id = Actor(found.name).id, Actor(found.name, "import").id
    asked = sa.exists().where(answers.c.picture_id == uploads.c.picture_id, answers.c.owner_id == person_id)
    for page in pages(found.answer_ids):
        shown = uploads.c.picture_id.in_(sa.select(answers.c.picture_id).where(answers.c.id.in_(page)))
        theirs = shown & (uploads.c.owner_id == person_id)
        rows = connection.execute(uploads.select().where(theirs)).mappings().all()
        insert_new(connection, uploads, [{**row, "owner_id": owner_id} for row in rows])
        delete(connection, uploads, theirs, ~asked)
