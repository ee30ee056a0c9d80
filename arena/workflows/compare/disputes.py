"""Checking all the answers of a battle, and lining up what they say."""

from arena.errors import ArenaError
from arena.models.catalog import ModelSpec
from arena.records.answers import Actor, Answer, Detail
from arena.records.battles import Battle
from arena.records.checks import Check
from arena.records.disputes import BattleCheck
from arena.workflows.check.checking import CheckPlan, check_caption
from arena.workflows.check.jobs import CheckJob
from arena.workflows.compare.comparing import Comparison
from arena.workflows.context import Arena
from evaluators.disputes.weighing import weigh
from evaluators.verification import Caption

VERIFIER = "smolvlm-500m"  # unless another is named


class CheckAnswers(CheckJob):
    """`comparison` is as `owner` knows it. `done` of `total` answers have been checked."""

    def __init__(
        self,
        comparison: Comparison,
        battle: Battle,
        verifier: ModelSpec,
        owner: Actor,
        detail: Detail | None = None,
    ) -> None:
        if comparison.hidden:
            raise ArenaError("Vote first. The check could sway a blind vote.")
        if battle.picture_id is None:
            raise ArenaError("These answers have no picture to check them against.")
        self._answers = comparison.contenders(battle)
        if not self._answers:
            raise ArenaError("No model answered, so there is nothing to check.")
        super().__init__(verifier.contender, battle.picture_id, owner)
        self.key, self.step = job_key(battle.id, owner), "checking"
        self.done, self.total = 0, len(self._answers)
        self._battle, self._plan, self._asker = battle, CheckPlan(verifier=verifier, detail=detail), owner

    def work(self, arena: Arena) -> None:
        from evaluators.disputes.lining_up import line_up  # its grammars are slow to import

        checks: dict[int, Check] = {}
        for position, answer in self._answers.items():
            check = checks[position] = check_caption(arena, answer, self._plan, self._asker, self._watch)
            if check.outcome == "stopped":
                return
            if check.outcome == "failed" and check.error and not answer.reply.error:
                raise ArenaError.of(check.error)
            self.done += 1
        captions = {place: _caption(answer) for place, answer in self._answers.items()}
        findings = {place: check.findings for place, check in checks.items()}
        points = tuple(weigh(point, findings) for point in line_up(captions))
        check_ids = {position: check.id for position, check in checks.items()}
        arena.store.battle_checks.add(BattleCheck(self._battle.id, check_ids, points, self._asker))


def job_key(battle_id: str, owner: Actor) -> str:
    """So that a page finds the job again after a reload."""
    return f"check of {battle_id} by {owner.id}"


def _caption(answer: Answer) -> Caption:
    return Caption(answer.reply.text, cut_off=answer.reply.cut_short)
