"""The stored records of a model's judgments."""

import time
from dataclasses import dataclass, field
from typing import Literal

from arena.errors import Message
from arena.records.answers import Actor, Reply
from evaluators.judging.prompts import JudgmentKind
from evaluators.judging.replies import Verdict

# All but the first are ungraded. Only "failed", where no reply came, is asked again by a later job.
Status = Literal["graded", "refused", "cut_off", "unreadable", "failed"]
IMPORTED = "imported"  # stands for the prompt's version, in spans that a detector marked elsewhere


@dataclass(frozen=True)
class JudgeCall:
    """One reply as it came. Its id is a hash of the request, which makes the table a cache."""

    id: str
    reply: Reply


@dataclass(frozen=True)
class Target:
    """An answer, or for a pairwise judgment two answers in a battle."""

    answer_id: str
    other_answer_id: str | None = None
    battle_id: str | None = None


@dataclass(frozen=True)
class Judgment:
    id: str
    task_id: str  # the same for the same judge, prompt, target and repeat
    kind: JudgmentKind
    prompt_version: str
    judge: Actor
    target: Target
    repeat: int
    status: Status
    verdict: Verdict | None
    call_ids: tuple[str, ...]
    error: Message | None = None
    created_at: float = field(default_factory=time.time)
