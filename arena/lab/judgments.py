"""What judging gives back."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from arena.errors import ArenaError
from arena.lab import display
from arena.store.bulk import in_bulk
from arena.workflows.context import Arena
from arena.workflows.judge.judging import JudgeJob
from arena.workflows.judge.plan import Cost, Judge, Planned, estimate, never_answered, plan
from arena.workflows.judge.reliability import Conduct, conduct
from arena.workflows.judge.tasks import JudgeScope, JudgeTask, tasks_in
from evaluators.judging.prompts import VERSIONS


@dataclass(frozen=True)
class JudgeResult:
    """What one call of `judge` was to do, and what it did."""

    judge: str
    estimate: Cost
    remaining: int
    graded: int = 0
    ungraded: int = 0
    calls: int = 0
    tokens: int = 0
    capped: bool = False
    error: str | None = None  # what ended it early
    notice: str | None = None  # that the default judge has been retired
    conduct: list[Conduct] = field(default_factory=list)  # of every judge, over the whole store
    failed: int = 0  # of the ungraded, those that got no reply
    failure: str | None = None  # why the last of those got none
    left_ungraded: int = 0  # by earlier jobs, and asked only with `again`

    def _repr_html_(self) -> str:
        counts = (self.graded, self.ungraded, self.remaining, self.calls, self.tokens)
        return display.shown(
            display.notes([self.notice, cost_text(self)]),
            display.table(("Graded", "Ungraded", "Remaining", "Calls", "Tokens"), [counts]),
            display.notes([self.error, failure_text(self), "Stopped at the cap." if self.capped else None]),
        )


def cost_text(result: JudgeResult) -> str:
    cost = result.estimate
    calls = f"{'' if cost.exact else 'about '}{cost.calls} calls"
    return f"{cost.judgments} judgments by {result.judge}: {calls}, about {cost.tokens:,} tokens."


def failure_text(result: JudgeResult) -> str | None:
    return f"{result.failed} got no reply. {result.failure}" if result.failure and not result.error else None


class JudgingInterrupted(KeyboardInterrupt):
    """Ctrl-C, with an account of what had been paid for."""

    def __init__(self, result: JudgeResult) -> None:
        self.result = result


def wanted_tasks(
    arena: Arena, kinds: Sequence[str], run_ids: Sequence[str], audit: str | None
) -> Iterator[JudgeTask]:
    if unknown := set(kinds) - set(VERSIONS):
        raise ArenaError(
            "Unknown kind '{given}'. Use one of: {known}.", given=min(unknown), known=", ".join(VERSIONS)
        )
    if audit and run_ids:
        raise ArenaError("Give either a run or an audit.")
    chosen = [kind for kind in VERSIONS if kind in kinds]
    if audit:
        items = arena.store.audits.items(arena.store.audits.get(audit).id)
        return tasks_in(arena, JudgeScope(chosen or ["spans"], answer_ids=[item.answer_id for item in items]))
    return tasks_in(arena, JudgeScope(chosen or None, run_ids or None))


@in_bulk()
def planned_result(
    arena: Arena, judge: Judge, tasks: Iterable[JudgeTask], repeats: int, again: bool
) -> tuple[list[Planned], JudgeResult]:
    ungraded = plan(arena, judge, tasks, repeats, again=True)
    planned = ungraded if again else never_answered(ungraded)
    cost, left = estimate(arena, judge, planned), len(ungraded) - len(planned)
    return planned, JudgeResult(
        judge.spec.reference, cost, len(planned), notice=notice_of(judge), left_ungraded=left
    )


def judge_result(arena: Arena, before: JudgeResult, job: JudgeJob) -> JudgeResult:
    tally = job.tally
    graded, settled = tally.statuses["graded"], tally.statuses.total()
    return JudgeResult(
        judge=job.judge.spec.reference,
        estimate=before.estimate,
        remaining=tally.total - settled,
        graded=graded,
        ungraded=settled - graded,
        calls=tally.calls,
        tokens=tally.tokens,
        capped=tally.capped,
        error=str(job.error) if job.error else None,
        notice=notice_of(job.judge),
        conduct=conduct(arena.store.judgments.outcomes()),
        failed=tally.statuses["failed"],
        failure=str(tally.failure) if tally.failure else None,
        left_ungraded=before.left_ungraded,
    )


def notice_of(judge: Judge) -> str | None:
    return str(judge.notice) if judge.notice else None


def progress_of(job: JudgeJob) -> str:
    judged = f"Judged {job.tally.statuses.copy().total()} of {job.tally.total}"
    return f"{judged}. {delay}" if (delay := job.delay) else judged
