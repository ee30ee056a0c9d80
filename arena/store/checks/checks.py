"""Checks of captions, and consistency probes."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

import sqlalchemy as sa
from pydantic import TypeAdapter

from arena.records.answers import Answer
from arena.records.checks import Check, ConsistencyProbe, Pass, Stance
from arena.store.answers.actors_and_models import (
    ACTOR_COLUMNS,
    MODEL_COLUMNS,
    actor_of,
    model_of,
    save_actors,
    save_models,
)
from arena.store.answers.answers import save_answers
from arena.store.checks.claim_counts import save_counts, uncounted
from arena.store.database import Database, among, insert_new, pages
from arena.store.messages import message_cell, stored_message
from arena.store.schema import actors, consistency_probes, models, stances, verifications

_PASSES = TypeAdapter(tuple[Pass, ...])
_FIELDS = (
    "id",
    "caption_id",
    "refined_id",
    "mode",
    "threshold",
    "rounds",
    "outcome",
    "seconds",
    "calibrated",
    "calibration_id",
    "created_at",
)
_PROBE_FIELDS = ("id", "fact", "understood_as", "created_at")
_SELECT = sa.select(verifications, *MODEL_COLUMNS, *ACTOR_COLUMNS).select_from(
    verifications.join(actors).outerjoin(models)
)
_BY_ID = _SELECT.where(among(verifications.c.id))
_OF_CAPTIONS = _SELECT.where(among(verifications.c.caption_id)).order_by(verifications.c.created_at)


class Checks:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, check: Check, answers: Sequence[Answer]) -> None:
        """Store a check together with the rewrites made for it."""
        verifier = check.verifier
        row = {
            **{name: getattr(check, name) for name in _FIELDS},
            "verifier_id": verifier.id if verifier else None,
            "owner_id": check.owner.id,
            "error": message_cell(check.error),
            "passes": _PASSES.dump_python(check.passes, warnings=False),
        }
        with self._database.write() as connection:
            save_answers(connection, answers)
            save_actors(connection, [check.owner])
            save_models(connection, [verifier] if verifier else [])
            insert_new(connection, verifications, [row])
            save_counts(connection, [check])

    def complete_counts(self) -> None:
        """Call it before reading tallies of claims. It costs two counts when nothing is missing."""
        with self._database.read() as connection:
            missing = uncounted(connection)
        for page in pages(missing):
            checks = self._load(_BY_ID, page)
            with self._database.write() as connection:
                save_counts(connection, checks)

    def get(self, check_id: str) -> Check | None:
        return self.get_many([check_id]).get(check_id)

    def get_many(self, ids: Iterable[str]) -> dict[str, Check]:
        return {each.id: each for page in pages(ids) for each in self._load(_BY_ID, page)}

    def of_captions(self, answer_ids: Iterable[str]) -> list[Check]:
        return self._load(_OF_CAPTIONS, list(answer_ids))

    def add_probe(self, probe: ConsistencyProbe, answers: Sequence[Answer]) -> None:
        row = {**{name: getattr(probe, name) for name in _PROBE_FIELDS}, "owner_id": probe.owner.id}
        rows = [
            {"probe_id": probe.id, "position": i, **asdict(stance)} for i, stance in enumerate(probe.stances)
        ]
        with self._database.write() as connection:
            save_answers(connection, answers)
            save_actors(connection, [probe.owner])
            insert_new(connection, consistency_probes, [row])
            insert_new(connection, stances, rows)

    def probe(self, probe_id: str) -> ConsistencyProbe | None:
        query = sa.select(consistency_probes, *ACTOR_COLUMNS).select_from(consistency_probes.join(actors))
        with self._database.read() as connection:
            row = connection.execute(query.where(consistency_probes.c.id == probe_id)).first()
            if row is None:
                return None
            found = connection.execute(
                stances.select().where(stances.c.probe_id == probe_id).order_by("position")
            )
            return ConsistencyProbe(
                **{name: getattr(row, name) for name in _PROBE_FIELDS},
                stances=tuple(Stance(each.form, each.answer_id, each.affirms) for each in found),
                owner=actor_of(row),
            )

    def all_probes(self) -> list[ConsistencyProbe]:
        with self._database.read() as connection:
            ids = connection.scalars(sa.select(consistency_probes.c.id).order_by("created_at")).all()
        return [probe for probe in map(self.probe, ids) if probe]

    def _load(self, query: sa.Select[Any], ids: list[str]) -> list[Check]:
        with self._database.read() as connection:
            return [
                Check(
                    **{name: getattr(row, name) for name in _FIELDS},
                    verifier=model_of(row) if row.verifier_id else None,
                    owner=actor_of(row),
                    error=stored_message(row.error),
                    passes=_PASSES.validate_python(row.passes),
                )
                for row in connection.execute(query, {"ids": ids})
            ]
