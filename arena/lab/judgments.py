"""The call of `Lab` that runs a judge."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from arena.errors import ArenaError
from arena.lab.arguments import Names, Repeats, checked, listed
from arena.lab.host import Host
from arena.workflows.context import Arena
from arena.workflows.judge.judging import JudgeJob
from arena.workflows.judge.plan import choose_judge
from arena.workflows.judge.reliability import conduct
from arena.workflows.judge.results import JudgeResult
from arena.workflows.judge.tasks import JudgeScope, kinds_in, tasks_in
from evaluators.judging.prompts import VERSIONS


class JudgingInterrupted(KeyboardInterrupt):
    """Ctrl-C, with an account of what had been paid for."""

    def __init__(self, result: JudgeResult) -> None:
        self.result = result


class JudgeCalls:
    _host: Host

    @checked
    def judge(
        self,
        kind: Names | None = None,
        *,
        judge: str | None = None,
        run: Names | None = None,
        audit: str | None = None,
        max_calls: Annotated[int, Field(ge=0)] | None = None,
        repeat: Repeats = 1,
        concurrency: Annotated[int, Field(ge=1, le=256)] | None = None,
        estimate: bool = False,
        confirm: Callable[[JudgeResult], bool] | None = None,
        again: bool = False,
    ) -> JudgeResult:
        """Judge what is still unjudged. Pictures and answers go to the judge's provider.

        `estimate` gives the cost and calls nothing. `confirm` is shown that cost, and can decline.
        `again` also asks for what the judge refused, or replied to unreadably.
        """
        arena = self._host.arena
        scope = _scope(arena, listed(kind), listed(run), audit)
        tasks, kinds = tasks_in(arena, scope), kinds_in(arena, scope)
        chosen = choose_judge(arena, judge, concurrency)
        if not estimate and (problem := chosen.problem()):
            raise ArenaError.of(problem)
        job = JudgeJob(
            "judge", arena, chosen, tasks, kinds=kinds, repeats=repeat, again=again, max_calls=max_calls
        )
        if estimate or (confirm and not confirm(job.result())):
            return job.result()
        try:
            self._host.finish(job, lambda: _progress(job.result()))
        except KeyboardInterrupt:
            raise JudgingInterrupted(_with_conduct(arena, job.result())) from None
        return _with_conduct(arena, job.result())


def _scope(arena: Arena, kinds: Sequence[str], run_ids: Sequence[str], audit: str | None) -> JudgeScope:
    if unknown := set(kinds) - set(VERSIONS):
        raise ArenaError(
            "Unknown kind '{given}'. Use one of: {known}.", given=min(unknown), known=", ".join(VERSIONS)
        )
    if audit and run_ids:
        raise ArenaError("Give either a run or an audit.")
    chosen = [kind for kind in VERSIONS if kind in kinds]
    if audit:
        items = arena.store.audits.items(arena.store.audits.get(audit).id)
        return JudgeScope(chosen or ["spans"], answer_ids=[item.answer_id for item in items])
    return JudgeScope(chosen or None, run_ids or None)


def _with_conduct(arena: Arena, result: JudgeResult) -> JudgeResult:
    """Only at the end, since it reads every judgment in the store."""
    return replace(result, conduct=conduct(arena.store.judgments.outcomes()))


def _progress(result: JudgeResult) -> str:
    judged = f"Judged {result.graded + result.ungraded} of {result.estimate.judgments}"
    return f"{judged}. {result.delay}" if result.delay else judged
