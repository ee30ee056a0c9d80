"""Audits, and which check each of their captions got."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from more_itertools import chunked

from arena.errors import ArenaError, Message
from arena.records.answers import Answer
from arena.records.audits import Audit, AuditItem, AuditSource, CheckSummary
from arena.store.answers.actors_and_models import (
    ACTOR_COLUMNS,
    MODEL_COLUMNS,
    actor_of,
    model_of,
    save_actors,
    save_models,
)
from arena.store.answers.answers import save_answers
from arena.store.checks import audit_results
from arena.store.checks.audit_results import ITEM_COLUMNS, AuditCounts, Query
from arena.store.database import Database, among, delete, insert_new, upsert
from arena.store.schema import actors, audit_items, audit_phrases, audits, models

_AT_A_TIME = 500
_ITEMS_AT = audit_items.select().where(
    audit_items.c.audit_id == sa.bindparam("audit"), among(audit_items.c.position)
)
_SELECT = sa.select(audits, *MODEL_COLUMNS, *ACTOR_COLUMNS).select_from(audits.join(models).join(actors))


class Audits:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, audit: Audit, items: Sequence[AuditItem], made: Sequence[Answer] = ()) -> None:
        """One that is there already keeps its checks, and takes the new source if there is one."""
        for page in chunked(made, _AT_A_TIME):  # not in one transaction, which would hold up every other
            with self._database.write() as connection:
                save_answers(connection, page)
        with self._database.write() as connection:
            save_actors(connection, [audit.owner])
            save_models(connection, [audit.verifier])
            is_new = insert_new(connection, audits, [_row(audit)])
            for some in chunked(items, _AT_A_TIME):
                insert_new(connection, audit_items, [{"audit_id": audit.id, **vars(item)} for item in some])
            if audit.source and not is_new:
                _move(connection, audit, items)

    def change(self, audit_id: str, *, name: str | None = None, archived: bool | None = None) -> None:
        """What is None stays."""
        with self._database.write() as connection:
            for row in connection.execute(
                audits.select().where(audits.c.id == audit_id).with_for_update()
            ).all():
                changes = {
                    "name": name or row.name,
                    "archived": row.archived if archived is None else archived,
                }
                upsert(connection, audits, [{**row._asdict(), **changes}])

    def update(self, audit_id: str, checked: Sequence[tuple[AuditItem, CheckSummary]]) -> None:
        """Point each item at its check, with that check's summary."""
        with self._database.write() as connection:
            stored = _stored_items(connection, audit_id, [item for item, _ in checked])
            rows, phrases = [], []
            for item, summary in checked:
                if (row := stored.get(item.position)) is None:  # erased meanwhile
                    continue
                check = {"verification_id": item.verification_id}
                own = {"audit_id": audit_id, "position": item.position}
                if row["verification_id"] not in (None, item.verification_id):
                    delete(connection, audit_phrases, *(audit_phrases.c[k] == v for k, v in own.items()))
                rows.append({**row, **check, **audit_results.summary_cells(summary)})
                phrases += [{**own, **check, "phrase": phrase} for phrase in summary.phrases]
            upsert(connection, audit_items, rows)
            insert_new(connection, audit_phrases, phrases)

    def all(self) -> list[Audit]:
        """The latest first."""
        with self._database.read() as connection:
            return [*map(_audit, connection.execute(_SELECT.order_by(audits.c.created_at.desc())))]

    def get(self, audit_id: str) -> Audit:
        """By its id, or by a start of it that no other audit shares."""
        with self._database.read() as connection:
            rows = connection.execute(_SELECT.where(audits.c.id.startswith(audit_id, autoescape=True))).all()
        if len(rows) != 1:
            raise ArenaError("'{id}' is not one audit's id.", id=audit_id[:40])
        return _audit(rows[0])

    def items(self, audit_id: str) -> list[AuditItem]:
        return self._items(_items_of(audit_id))

    def items_at(self, audit_id: str, items: Sequence[AuditItem]) -> list[AuditItem]:
        """The same items as they are stored by now."""
        with self._database.read() as connection:
            rows = _stored_items(connection, audit_id, items).values()
        return [AuditItem(*(row[column.name] for column in ITEM_COLUMNS)) for row in rows]

    def unsummarised(self, audit_id: str) -> list[AuditItem]:
        """Those that an earlier release checked. What follows sees them only once they are updated."""
        lacking = audit_items.c.outcome.is_(None), audit_items.c.verification_id.is_not(None)
        return self._items(_items_of(audit_id).where(*lacking).order_by(None))

    def worst_first(self, audit_id: str, *, checked: bool = False) -> list[AuditItem]:
        """`checked` leaves out what has not been checked, or could not be."""
        query = audit_results.all_items(audit_id)
        return self._items(query.where(audit_items.c.claims.is_not(None)) if checked else query)

    def page(
        self, audit_id: str, start: int, size: int, *, phrase: str | None = None, refuted: bool = False
    ) -> tuple[list[AuditItem], int]:
        """Of those that were tried, worst first, with how many pass the filters."""
        query = audit_results.tried_items(audit_id, phrase, refuted)
        with self._database.read() as connection:
            total = connection.scalar(query.with_only_columns(sa.func.count()).order_by(None)) or 0
        return self._items(query.offset(min(start, total)).limit(size)), total

    def counts(self, audit_id: str) -> AuditCounts:
        with self._database.read_at_one_moment() as connection:
            return audit_results.count_results(connection, audit_id)

    def phrases(self, audit_id: str, most: int) -> list[tuple[str, int]]:
        """Those that were refuted in the most captions, with how many."""
        with self._database.read() as connection:
            return [(a, b) for a, b in connection.execute(audit_results.commonest_phrases(audit_id, most))]

    def _items(self, query: Query) -> list[AuditItem]:
        with self._database.read() as connection:
            return [AuditItem(*row) for row in connection.execute(query)]


def _items_of(audit_id: str) -> Query:
    return sa.select(*ITEM_COLUMNS).where(audit_items.c.audit_id == audit_id).order_by(audit_items.c.position)


def _stored_items(
    connection: sa.Connection, audit_id: str, items: Sequence[AuditItem]
) -> dict[int, dict[str, Any]]:
    """Whole rows, by position."""
    rows = connection.execute(_ITEMS_AT, {"audit": audit_id, "ids": [item.position for item in items]})
    return {row.position: row._asdict() for row in rows}


def _move(connection: sa.Connection, audit: Audit, items: Sequence[AuditItem]) -> None:
    """The same captions may come from another file, with other rows between them."""
    stored = connection.execute(audits.select().where(audits.c.id == audit.id).with_for_update()).one()
    upsert(connection, audits, [{**stored._asdict(), "source": _source_cell(audit.source)}])
    for some in chunked(items, _AT_A_TIME):
        rows = _stored_items(connection, audit.id, some)
        moved = ({**rows[each.position], "place": each.place, "source_row": each.source_row} for each in some)
        upsert(connection, audit_items, [row for row in moved if row != rows[row["position"]]])


def _row(audit: Audit) -> dict[str, object]:
    own = {name: getattr(audit, name) for name in ("id", "name", "created_at", "archived")}
    links = {"verifier_id": audit.verifier.id, "owner_id": audit.owner.id}
    return {**own, **links, "source": _source_cell(audit.source)}


def _source_cell(source: AuditSource | None) -> dict[str, object] | None:
    if source is None:
        return None
    left_out = [[cause.parts(), count] for cause, count in source.left_out.items()]
    return {**vars(source), "path": str(source.path), "columns": dict(source.columns), "left_out": left_out}


def _source(cell: dict[str, Any]) -> AuditSource:
    left_out = {Message.from_parts(cause): count for cause, count in cell["left_out"]}
    return AuditSource(**{**cell, "path": Path(cell["path"]), "left_out": left_out})


def _audit(row: sa.Row[Any]) -> Audit:
    source = _source(row.source) if row.source else None
    return Audit(row.id, row.name, model_of(row), actor_of(row), row.created_at, row.archived, source)
