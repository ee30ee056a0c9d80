"""The stored record of a battle's answers, checked and lined up."""

import time
from dataclasses import dataclass, field

from arena.records.answers import Actor
from arena.records.ids import new_id
from evaluators.disputes.points import Point


@dataclass(frozen=True)
class BattleCheck:
    battle_id: str
    check_ids: dict[int, str]  # of each answer's own check, by its position in the battle
    points: tuple[Point, ...]  # a mention's `answer` is that position too
    owner: Actor
    id: str = field(default_factory=new_id)
    created_at: float = field(default_factory=time.time)
