"""Where a battle's answers agree and disagree."""

from collections.abc import Iterable

import sqlalchemy as sa
from pydantic import TypeAdapter

from arena.records.disputes import BattleCheck
from arena.store.answers.actors_and_models import ACTOR_COLUMNS, actor_of, save_actors
from arena.store.database import Database, among, insert_new, pages
from arena.store.schema import actors, battle_checks
from evaluators.disputes.points import Point

_POINTS = TypeAdapter(tuple[Point, ...])
_FIELDS = ("id", "battle_id", "created_at")
_OF_BATTLES = (
    sa.select(battle_checks, *ACTOR_COLUMNS)
    .select_from(battle_checks.join(actors))
    .where(among(battle_checks.c.battle_id))
    .order_by(battle_checks.c.created_at)
)


class BattleChecks:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, check: BattleCheck) -> None:
        row = {
            **{name: getattr(check, name) for name in _FIELDS},
            "owner_id": check.owner.id,
            "check_ids": {str(position): id_ for position, id_ in check.check_ids.items()},
            "points": _POINTS.dump_python(check.points, mode="json"),
        }
        with self._database.write() as connection:
            save_actors(connection, [check.owner])
            insert_new(connection, battle_checks, [row])

    def latest(self, battle_ids: Iterable[str]) -> dict[str, BattleCheck]:
        """By battle id, for those that have one."""
        with self._database.read() as connection:
            return {
                row.battle_id: BattleCheck(
                    **{name: getattr(row, name) for name in _FIELDS},
                    check_ids={int(position): id_ for position, id_ in row.check_ids.items()},
                    points=_POINTS.validate_python(row.points),
                    owner=actor_of(row),
                )
                for page in pages(battle_ids)
                for row in connection.execute(_OF_BATTLES, {"ids": page})
            }
