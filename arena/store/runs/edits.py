"""What people add to a run afterwards. Each change is a row, so stores merge, and the latest stands."""

import time
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

import sqlalchemy as sa

from arena.records.answers import Actor
from arena.records.ids import new_id
from arena.records.runs import Run
from arena.store.answers.actors_and_models import save_actors
from arena.store.database import insert_new
from arena.store.schema import run_edits

_TICK = 1e-6  # seconds


def standing_edits(connection: sa.Connection) -> dict[str, dict[str, str]]:
    """By run id, then by field."""
    found: dict[str, dict[str, str]] = defaultdict(dict)
    query = sa.select(*run_edits.c["run_id", "field", "value"]).order_by(*run_edits.c["created_at", "id"])
    for run_id, field, value in connection.execute(query):
        found[run_id][field] = value
    return dict(found)


def edited(run: Run, edits: Mapping[str, Mapping[str, str]]) -> Run:
    own = edits.get(run.id, {})
    return replace(
        run, name=own.get("name", ""), note=own.get("note", ""), archived=bool(own.get("archived"))
    )


def save_edits(connection: sa.Connection, before: Run, after: Run, editor: Actor) -> None:
    """Only what changed, so that two people who change different things undo nothing of each other's."""
    latest = connection.scalar(sa.select(sa.func.max(run_edits.c.created_at))) or 0
    shared = {"run_id": after.id, "actor_id": editor.id, "created_at": max(time.time(), latest + _TICK)}
    changed = _fields(after).items() - _fields(before).items()
    rows = [{**shared, "id": new_id(), "field": field, "value": value} for field, value in changed]
    save_actors(connection, [editor] if rows else [])
    insert_new(connection, run_edits, rows)


def _fields(run: Run) -> dict[str, str]:
    return {"name": run.name, "note": run.note, "archived": "yes" if run.archived else ""}
