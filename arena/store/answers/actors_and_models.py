"""Actors and models, which are stored along with the first record that mentions them."""

from collections.abc import Iterable
from dataclasses import asdict, fields
from typing import Any

import sqlalchemy as sa

from arena.records.answers import Actor, ModelIdentity
from arena.store.database import insert_new
from arena.store.expressions import Condition
from arena.store.schema import actors, metadata, models

ACTOR_COLUMNS = (actors.c.name.label("actor_name"), actors.c.kind.label("actor_kind"))
MODEL_COLUMNS = tuple(models.c[field.name].label(f"model_{field.name}") for field in fields(ModelIdentity))


def save_actors(connection: sa.Connection, found: Iterable[Actor]) -> None:
    insert_new(connection, actors, _rows(found))


def save_models(connection: sa.Connection, found: Iterable[ModelIdentity]) -> None:
    insert_new(connection, models, _rows(found))


def _rows(found: Iterable[Actor | ModelIdentity]) -> list[dict[str, object]]:
    # Always in one order, or two writers could each wait for a row that the other has begun.
    return [{"id": party.id, **asdict(party)} for party in sorted(set(found), key=lambda party: party.id)]


def unused(table: sa.Table) -> Condition:
    """No record points at the row."""
    links = (key.parent for other in metadata.sorted_tables for key in other.foreign_keys)
    return sa.and_(*(~sa.exists().where(link == table.c.id) for link in links if link.references(table.c.id)))


def actor_of(row: sa.Row[Any]) -> Actor:
    return Actor(row.actor_name, row.actor_kind)


def model_of(row: sa.Row[Any]) -> ModelIdentity:
    return ModelIdentity(*(getattr(row, column.name) for column in MODEL_COLUMNS))
