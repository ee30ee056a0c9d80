"""Calibrations from users' labels. A verifier has at most one in use."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

import sqlalchemy as sa
from pydantic import TypeAdapter

from arena.records.answers import ModelIdentity
from arena.records.calibrations import CalibrationItem, OwnCalibration, OwnRules
from arena.store.answers.actors_and_models import (
    ACTOR_COLUMNS,
    MODEL_COLUMNS,
    actor_of,
    model_of,
    save_actors,
    save_models,
)
from arena.store.database import Database, insert_new, pages, upsert
from arena.store.schema import actors, answers, calibration_items, calibrations, models, verifications
from evaluators.verification.calibration import Rules
from evaluators.verification.curve import Curve

_RULES, _CURVE = TypeAdapter(Rules), TypeAdapter(Curve)
_FIELDS = ("id", "name", "keep", "created_at")
_OF_ITEM = calibrations.c.id == calibration_items.c.calibration_id
_LATEST_FIRST = calibrations.c.created_at.desc()


class Calibrations:
    def __init__(self, database: Database) -> None:
        self._database = database

    def use(self, calibration: OwnCalibration, items: Sequence[CalibrationItem]) -> None:
        """In place of any that its verifier has."""
        row = {
            **{name: getattr(calibration, name) for name in _FIELDS},
            "verifier_id": calibration.verifier.id,
            "owner_id": calibration.owner.id,
            "rules": _RULES.dump_python(calibration.rules, mode="json"),
            "curve": _CURVE.dump_python(calibration.curve, mode="json"),
            "in_use": True,
        }
        with self._database.write() as connection:
            save_actors(connection, [calibration.owner])
            save_models(connection, [calibration.verifier])
            _put_away(connection, calibration.verifier)
            upsert(connection, calibrations, [row])
            insert_new(
                connection, calibration_items, [{"calibration_id": row["id"], **asdict(i)} for i in items]
            )

    def remove(self, verifier: ModelIdentity) -> None:
        """It stays on record, since checks name it."""
        with self._database.write() as connection:
            _put_away(connection, verifier)

    def in_use(self) -> list[OwnCalibration]:
        """The latest first."""
        query = sa.select(calibrations, *MODEL_COLUMNS, *ACTOR_COLUMNS).where(calibrations.c.in_use)
        query = query.select_from(calibrations.join(models).join(actors)).order_by(_LATEST_FIRST)
        with self._database.read() as connection:
            return [*map(_calibration, connection.execute(query))]

    def rules_of(self, verifier: ModelIdentity) -> OwnRules | None:
        query = sa.select(*calibrations.c["id", "rules"]).where(_used_by(verifier)).order_by(_LATEST_FIRST)
        with self._database.read() as connection:
            row = connection.execute(query).first()
        return OwnRules(row.id, _RULES.validate_python(row.rules)) if row else None

    def items(self, calibration_id: str) -> list[CalibrationItem]:
        query = sa.select(*calibration_items.c["verification_id", "is_true", "doubts"])
        query = query.where(calibration_items.c.calibration_id == calibration_id).order_by("verification_id")
        with self._database.read() as connection:
            return [CalibrationItem(*row) for row in connection.execute(query)]

    def called_true(self, answer_ids: Iterable[str]) -> set[str]:
        """Those of them that were labelled true for the latest calibration that has them."""
        query = (
            sa.select(verifications.c.caption_id, calibration_items.c.is_true)
            .select_from(calibration_items.join(verifications).join(calibrations, _OF_ITEM))
            .order_by(calibrations.c.created_at)
        )
        with self._database.read() as connection:
            latest = {
                row.caption_id: row.is_true
                for page in pages(answer_ids)
                for row in connection.execute(query.where(verifications.c.caption_id.in_(page)))
            }
        return {id_ for id_, is_true in latest.items() if is_true}

    def checked_answers(self, picture_ids: Iterable[str], source: str) -> dict[tuple[str, str], str]:
        """The ids, by picture and text, of answers that a verifier from this source has checked."""
        query = (
            sa.select(*answers.c["picture_id", "text", "id"])
            .join(verifications, verifications.c.caption_id == answers.c.id)
            .join(models, models.c.id == verifications.c.verifier_id)
            .where(models.c.source == source)
            .order_by(verifications.c.created_at)
        )
        with self._database.read() as connection:
            return {
                (row.picture_id, row.text): row.id
                for page in pages(picture_ids)
                for row in connection.execute(query.where(answers.c.picture_id.in_(page)))
            }


def _used_by(verifier: ModelIdentity) -> sa.ColumnElement[bool]:
    return (calibrations.c.verifier_id == verifier.id) & calibrations.c.in_use


def _put_away(connection: sa.Connection, verifier: ModelIdentity) -> None:
    rows = connection.execute(calibrations.select().where(_used_by(verifier)).with_for_update())
    upsert(connection, calibrations, [{**row._asdict(), "in_use": False} for row in rows])


def _calibration(row: sa.Row[Any]) -> OwnCalibration:
    return OwnCalibration(
        **{name: getattr(row, name) for name in _FIELDS},
        verifier=model_of(row),
        owner=actor_of(row),
        rules=_RULES.validate_python(row.rules),
        curve=_CURVE.validate_python(row.curve),
    )
