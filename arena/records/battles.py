"""Answers side by side, and the votes on them."""

import time
from dataclasses import dataclass, field
from typing import Literal

from arena.records.answers import Actor, ModelIdentity
from evaluators.votes import Choice, Pair

BattleMode = Literal["blind", "named"]


def side_letter(position: int) -> str:
    return chr(ord("A") + position)


@dataclass(frozen=True)
class Side:
    position: int
    model: ModelIdentity
    answer_id: str | None  # an imported battle may have names alone


@dataclass(frozen=True)
class Battle:
    """Answers to one question, side by side. A comparison is a battle and its follow-ups."""

    id: str
    comparison_id: str  # the id of its first battle
    turn: int
    mode: BattleMode
    prompt: str
    picture_id: str | None
    sides: tuple[Side, ...]
    owner: Actor
    language: str = ""
    collection: str = "arena"
    external_id: str | None = None  # an imported battle's own id, unique within its collection
    created_at: float = field(default_factory=time.time)


@dataclass(frozen=True)
class Ballot:
    """One choice, with the pairwise votes that it implies. A change of mind is a new ballot."""

    id: str
    battle_id: str
    actor: Actor
    choice: Choice
    pairs: tuple[Pair, ...]
    blind: bool
    leaked: bool = False  # an answer named its own model
    reason: str = ""
    revises: str | None = None
    created_at: float = field(default_factory=time.time)
