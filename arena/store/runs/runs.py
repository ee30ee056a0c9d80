"""Benchmark runs, their items, and which answer each item got."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict, replace
from typing import Any, NamedTuple

import sqlalchemy as sa
from pydantic import TypeAdapter

from arena.errors import ArenaError, Message
from arena.records.answers import Actor, Answer, Decoding
from arena.records.runs import Coverage, Entry, Grading, Problem, Run, Selection, StoredItem, name_key
from arena.store.answers.actors_and_models import (
    ACTOR_COLUMNS,
    MODEL_COLUMNS,
    actor_of,
    model_of,
    save_actors,
    save_models,
)
from arena.store.answers.answers import save_answers
from arena.store.database import Database, insert_new, upsert
from arena.store.messages import stored_message
from arena.store.runs.edits import edited, save_edits, standing_edits
from arena.store.runs.first_release_notes import with_messages
from arena.store.schema import actors, answers, entries, items, judgments, models, runs
from evaluators.benchmarks.protocol import Item, JudgedBy, OtherColumn, Score

SELECTION = TypeAdapter(Selection)
_RUNS = sa.select(runs, *MODEL_COLUMNS, *ACTOR_COLUMNS).select_from(runs.join(models).join(actors))
_FIELDS = ("id", "refine", "attempt", "versions", "created_at")
_ITEM_FIELDS = (
    "id",
    "prompt",
    "category",
    "kind",
    "case",
    "gold",
    "options",
    "question",
    "context",
    "reference",
)
_FOR_THE_JUDGE = (items.c.question, items.c.context, items.c.reference)


class RunPart(NamedTuple):
    """Some of a run's entries, with their answers."""

    run: Run
    entries: list[Entry]
    answers: list[Answer]


class Runs:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, run: Run, new: Sequence[Entry], made: Sequence[Answer] = ()) -> None:
        """A run that is there already keeps the entries that it has."""
        self.add_parts([RunPart(run, [*new], [*made])])

    def add_parts(self, parts: Iterable[RunPart]) -> int:
        """In one transaction, however many there are. Returns how many of the answers were not there yet."""
        added = 0
        with self._database.write() as connection:
            for run, new, made in parts:
                added += save_answers(connection, made)
                save_actors(connection, [run.owner])
                save_models(connection, [run.model])
                insert_new(connection, runs, [_run_row(run)])
                insert_new(connection, items, [item_row(entry.stored) for entry in new])
                insert_new(connection, entries, [_entry_row(run.id, entry) for entry in new])
        return added

    def update(self, run_id: str, changed: Sequence[Entry], made: Sequence[Answer] = ()) -> None:
        with self._database.write() as connection:
            save_answers(connection, made)
            upsert(connection, entries, [_entry_row(run_id, entry) for entry in changed])

    def set_versions(self, run: Run, versions: dict[str, str]) -> None:
        with self._database.write() as connection:
            upsert(connection, runs, [_run_row(replace(run, versions=versions))])

    def edit(self, before: Run, after: Run, editor: Actor) -> None:
        """Keeps what differs in the name, the note and whether it is archived."""
        with self._database.write() as connection:
            save_edits(connection, before, after, editor)

    def all(self) -> list[Run]:
        """Oldest first, the archived ones too."""
        with self._database.read() as connection:
            edits = standing_edits(connection)
            rows = connection.execute(_RUNS.order_by(runs.c.created_at, runs.c.id))
            return [edited(_run(row), edits) for row in rows]

    def get(self, run_id: str) -> Run:
        """By its id, else by its name, else by a start of its id that no other run shares."""
        with self._database.read() as connection:
            edits, key = standing_edits(connection), name_key(run_id)
            named = [id_ for id_, own in edits.items() if key and name_key(own.get("name", "")) == key]
            ways = (runs.c.id == run_id, runs.c.id.in_(named), runs.c.id.startswith(run_id, autoescape=True))
            rows = next(filter(None, (connection.execute(_RUNS.where(way)).all() for way in ways)), ())
        if len(rows) != 1:
            raise ArenaError(
                "'{id}' is not one run's id or name. `vlm-arena runs` lists them.", id=run_id[:80]
            )
        return edited(_run(rows[0]), edits)

    def entries(
        self, run_id: str, positions: Iterable[int] | None = None, *, brief: bool = False
    ) -> list[Entry]:
        """`brief` cuts the judge's long texts to one character, which still tells whether there are any."""
        query = _entries(brief).where(entries.c.run_id == run_id).order_by(entries.c.position)
        if positions is not None:
            query = query.where(entries.c.position.in_(list(positions)))
        with self._database.read() as connection:
            return [_entry(row) for row in connection.execute(query).all()]

    def of_answers(
        self, answer_ids: Iterable[str], preferred: Collection[str] = ()
    ) -> dict[str, tuple[str, Entry]]:
        """The run's id and the entry, by answer id. Of runs that share an answer, a preferred one."""
        query = _entries(False).add_columns(entries.c.run_id).where(entries.c.answer_id.in_(list(answer_ids)))
        query = query.order_by(entries.c.run_id.in_(preferred)) if preferred else query
        with self._database.read() as connection:
            return {row.answer_id: (row.run_id, _entry(row)) for row in connection.execute(query)}

    def problems(self, run_id: str) -> list[Problem]:
        """Its answers' errors and warnings. Those that differ only in their values count together."""
        columns = (answers.c.error, answers.c.warning)
        query = (
            sa.select(*columns)
            .select_from(entries.join(answers, answers.c.id == entries.c.answer_id))
            .where(entries.c.run_id == run_id, sa.or_(*(column.is_not(None) for column in columns)))
            .order_by(entries.c.position)
        )
        alike: dict[str, list[Message]] = {}
        with self._database.read() as connection:
            cells = (cell for row in connection.execute(query) for cell in row)
            for told in filter(None, map(stored_message, cells)):
                alike.setdefault(told.template, []).append(told)
        return [Problem(each[0], len(each)) for each in alike.values()]

    def refused(self, run_id: str) -> frozenset[int]:
        """The positions at which the model, or a filter in front of it, refused to answer."""
        query = (
            sa.select(entries.c.position)
            .select_from(entries.join(answers, answers.c.id == entries.c.answer_id))
            .where(entries.c.run_id == run_id, answers.c.stop_reason == "refused", ~entries.c.failed)
        )
        with self._database.read() as connection:
            return frozenset(connection.scalars(query))

    def gradings(self, run_ids: Iterable[str], kind: JudgedBy) -> list[Grading]:
        who = (entries.c.run_id, actors.c.name)
        query = (
            sa.select(
                *who, sa.func.count(judgments.c.task_id.distinct()), sa.func.max(judgments.c.created_at)
            )
            .select_from(entries.join(judgments, judgments.c.answer_id == entries.c.answer_id).join(actors))
            .where(entries.c.run_id.in_(list(run_ids)), judgments.c.kind == kind)
            .where(judgments.c.status == "graded", judgments.c.repeat == 0)
            .group_by(*who)
        )
        with self._database.read() as connection:
            return [Grading(*row) for row in connection.execute(query)]

    def coverage(self, run_id: str) -> Coverage:
        own, count = entries.c.run_id == run_id, sa.func.count
        sums = sa.select(
            count(entries.c.answer_id).filter(~entries.c.failed),
            count().filter(entries.c.failed),
            count(entries.c.refined_id),
            count(entries.c.extracted),
            sa.func.coalesce(sa.func.sum(entries.c.score), 0),
        ).where(own)
        answered = entries.join(answers, answers.c.id == entries.c.answer_id).join(models)
        first = sa.select(*MODEL_COLUMNS).select_from(answered).where(own, ~entries.c.failed).limit(1)
        with self._database.read() as connection:
            coverage, model = Coverage(*connection.execute(sums).one()), connection.execute(first).first()
        return replace(coverage, model=model_of(model)) if model else coverage


def item_columns(holder: sa.Table, brief: bool = False) -> list[sa.ColumnElement[Any]]:
    """For `stored_item`. `holder` is the table of a run's or a set's items."""
    long = [sa.func.substr(column, 1, 1) for column in _FOR_THE_JUDGE] if brief else _FOR_THE_JUDGE
    item = items.c[
        "id", "picture_id", "external_id", "prompt", "category", "kind", "case_id", "gold", "options"
    ]
    return [*item, *long, *holder.c["own_id", "file_name", "other_columns"]]


def stored_item(row: Sequence[Any]) -> StoredItem:
    # By place, since reading a row by name is what a large run would spend its time on.
    id_, picture_id, external_id, prompt, category, kind, case, gold, options = row[:9]
    question, context, reference, own_id, file_name, others = row[9:15]
    asked = (own_id or external_id, prompt, category, kind, case, tuple(gold), tuple(options))
    other_columns = tuple(OtherColumn(*pair) for pair in others) if others else ()
    return StoredItem(id_, Item(*asked, question, context, reference, file_name, other_columns), picture_id)


def own_cells(item: Item) -> dict[str, object]:
    others = [(each.name, each.value) for each in item.other_columns]
    return {"own_id": item.id, "file_name": item.file_name, "other_columns": others or None}


def _entries(brief: bool) -> sa.Select[Any]:
    entry = entries.c["position", "answer_id", "failed", "refined_id", "extracted", "score"]
    return sa.select(*entry, *item_columns(entries, brief)).select_from(entries.join(items))


def _entry(row: Sequence[Any]) -> Entry:
    position, answer_id, failed, refined_id, extracted, score = row[:6]
    return Entry(position, stored_item(row[6:]), answer_id, failed, refined_id, Score(extracted, score))


def item_row(stored: StoredItem) -> dict[str, object]:
    row = {name: getattr(stored.item, name) for name in _ITEM_FIELDS}
    renamed = {"external_id": row.pop("id"), "case_id": row.pop("case")}
    return {**row, **renamed, "id": stored.id, "picture_id": stored.picture_id}


def _entry_row(run_id: str, entry: Entry) -> dict[str, object]:
    return {
        "run_id": run_id,
        "position": entry.position,
        "item_id": entry.stored.id,
        "answer_id": entry.answer_id,
        "failed": entry.failed,
        "refined_id": entry.refined_id,
        "extracted": entry.score.extracted,
        "score": entry.score.value,
        **own_cells(entry.stored.item),
    }


def _run_row(run: Run) -> dict[str, object]:
    return {
        **{name: getattr(run, name) for name in _FIELDS},
        "selection": SELECTION.dump_python(run.selection),
        "decoding": asdict(run.decoding) if run.decoding else None,
        "model_id": run.model.id,
        "owner_id": run.owner.id,
    }


def _run(row: sa.Row[Any]) -> Run:
    return Run(
        **{name: getattr(row, name) for name in _FIELDS},
        selection=SELECTION.validate_python(with_messages(row.selection)),
        model=model_of(row),
        decoding=Decoding(**row.decoding) if row.decoding else None,
        owner=actor_of(row),
    )
