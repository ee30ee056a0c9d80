"""The Judge page's actions, and "Ask the judge" on the Compare page."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from arena.errors import ArenaError, Message
from arena.lab.arguments import Repeats
from arena.records.battles import Battle
from arena.records.judgments import Judgment, Status
from arena.store.bulk import in_bulk
from arena.ui.access.permissions import offered, revealed_answer
from arena.ui.actions import Caller
from arena.ui.pages.start import ChosenModel
from arena.workflows.judge.judging import JudgeJob
from arena.workflows.judge.plan import choose_judge, judge_of
from arena.workflows.judge.results import JudgeResult
from arena.workflows.judge.tasks import JudgeScope, battle_tasks, kinds_in, tasks_in
from arena.workflows.judge.trust import TrustReport, trust_report
from evaluators.judging.prompts import JudgmentKind
from evaluators.judging.replies import Verdict

_BATCH = "judge"  # one batch at a time, so that every tab shows the same one


@dataclass(frozen=True)
class JudgmentView:
    judge: str
    kind: JudgmentKind
    positions: list[int]
    status: Status
    verdict: Verdict | None
    error: Message | None

    @classmethod
    def of(cls, judgment: Judgment, positions: Sequence[int] = ()) -> "JudgmentView":
        judge, kind = judgment.judge.name, judgment.kind
        return cls(judge, kind, [*positions], judgment.status, judgment.verdict, judgment.error)


@dataclass(frozen=True)
class BattleVerdicts:
    offer: JudgeResult
    run: JudgeResult | None
    judgments: list[JudgmentView]


def _run(caller: Caller, key: str) -> JudgeResult | None:
    job = caller.services.jobs.find(key, JudgeJob)
    return job.result() if job else None


def _batch(
    caller: Caller,
    model: ChosenModel | None,
    scope: JudgeScope,
    repeats: int,
    again: bool,
    max_calls: int | None = None,
) -> JudgeJob:
    arena = caller.arena
    judge = judge_of(arena, offered(caller, *model)) if model else choose_judge(arena)
    tasks, kinds = tasks_in(arena, scope), kinds_in(arena, scope)
    return JudgeJob(
        _BATCH, arena, judge, tasks, kinds=kinds, repeats=repeats, again=again, max_calls=max_calls
    )


@in_bulk()
def judge_offer(
    caller: Caller,
    model: ChosenModel | None,
    kinds: list[JudgmentKind] | None,
    repeats: Repeats = 1,
    run_ids: list[str] | None = None,
    answer_ids: list[str] | None = None,
    again: bool = False,
) -> JudgeResult:
    return _batch(caller, model, JudgeScope(kinds, run_ids, answer_ids), repeats, again).result()


@in_bulk()
def judge_all(
    caller: Caller,
    model: ChosenModel | None,
    kinds: list[JudgmentKind] | None,
    max_calls: Annotated[int, Field(ge=0)],
    repeats: Repeats = 1,
    run_ids: list[str] | None = None,
    answer_ids: list[str] | None = None,
    again: bool = False,
) -> None:
    job = _batch(caller, model, JudgeScope(kinds, run_ids, answer_ids), repeats, again, max_calls)
    if caller.services.jobs.under_way(_BATCH):
        raise ArenaError("A judge is already at work. Wait for it, or press Stop.")
    caller.services.jobs.start(job)


def judge_run(caller: Caller) -> JudgeResult | None:
    return _run(caller, _BATCH)


def trust(caller: Caller, blind_only: bool) -> TrustReport:
    return trust_report(caller.arena.store, blind_only=blind_only)


def _for_battle(caller: Caller, battle_id: str) -> tuple[Battle, JudgeJob]:
    arena = caller.arena
    if not arena.store.ballots.standing([battle_id], caller.actor):
        raise ArenaError("Vote first, so that the judge cannot sway you.")
    battle, judge = arena.store.battles.get(battle_id), choose_judge(arena)
    tasks = battle_tasks(arena, battle)
    return battle, JudgeJob(f"judge-{battle_id}", arena, judge, tasks, again=True, background=False)


def ask_judge(caller: Caller, battle_id: str) -> None:
    _, job = _for_battle(caller, battle_id)
    caller.services.jobs.start(job)


def battle_verdicts(caller: Caller, battle_id: str) -> BattleVerdicts:
    run = _run(caller, f"judge-{battle_id}")  # read first: if it has ended, all that it judged is stored
    battle, next_job = _for_battle(caller, battle_id)
    position = {side.answer_id: side.position for side in battle.sides if side.answer_id}
    judgments = []
    for each in caller.arena.store.judgments.of_answers(position):
        target = each.target
        if each.repeat == 0 and each.kind != "consistency" and target.battle_id in (None, battle_id):
            positions = [position[id_] for id_ in (target.answer_id, target.other_answer_id) if id_]
            judgments.append(JudgmentView.of(each, positions))
    return BattleVerdicts(next_job.result(), run, judgments)


def is_of_one_answer(judgment: Judgment) -> bool:
    """A mark or spans, which need no rival and no benchmark. Of repeats, the first is the one shown."""
    return judgment.kind in ("score", "spans") and judgment.repeat == 0


def judgments_of(
    caller: Caller, answer_ids: Annotated[list[str], Field(max_length=50)]
) -> list[JudgmentView]:
    """A position is a place among these answers."""
    ids = [revealed_answer(caller, id_).id for id_ in answer_ids]
    found = filter(is_of_one_answer, caller.arena.store.judgments.of_answers(ids))
    return [JudgmentView.of(each, [ids.index(each.target.answer_id)]) for each in found]


ACTIONS = (judge_offer, judge_all, judge_run, trust, ask_judge, battle_verdicts, judgments_of)
