"""Audits, and which check each of their captions got."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import sqlalchemy as sa

from arena.errors import ArenaError
from arena.records.answers import Answer
from arena.records.audits import Audit, AuditItem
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
from arena.store.schema import actors, audit_items, audits, models

_SELECT = sa.select(audits, *MODEL_COLUMNS, *ACTOR_COLUMNS).select_from(audits.join(models).join(actors))


class Audits:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, audit: Audit, items: Sequence[AuditItem], made: Sequence[Answer] = ()) -> None:
        """One that is there already keeps its checks."""
        with self._database.write() as connection:
            save_answers(connection, made)
            save_actors(connection, [audit.owner])
            save_models(connection, [audit.verifier])
            insert_new(connection, audits, [_row(audit)])
            insert_new(connection, audit_items, [{"audit_id": audit.id, **asdict(item)} for item in items])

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

    def update(self, audit_id: str, item: AuditItem) -> None:
        with self._database.write() as connection:
            upsert(connection, audit_items, [{"audit_id": audit_id, **asdict(item)}])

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
        columns = audit_items.c["position", "item_id", "answer_id", "verification_id"]
        query = sa.select(*columns).where(audit_items.c.audit_id == audit_id).order_by(audit_items.c.position)
        with self._database.read() as connection:
            return [AuditItem(*row) for row in connection.execute(query)]


def _row(audit: Audit) -> dict[str, object]:
    own = {name: getattr(audit, name) for name in ("id", "name", "created_at", "archived")}
    return {**own, "verifier_id": audit.verifier.id, "owner_id": audit.owner.id}


def _audit(row: sa.Row[Any]) -> Audit:
    return Audit(row.id, row.name, model_of(row), actor_of(row), row.created_at, row.archived)
