"""Reading a vote, telling how far a round has come, and checking its answers."""

from arena.errors import ArenaError, Message
from arena.lab.host import Host
from arena.workflows.check.checking import CheckPlan
from arena.workflows.check.choosing import as_measured
from arena.workflows.compare.comparing import Comparison
from arena.workflows.compare.disputes import VERIFIER, CheckAnswers
from arena.workflows.compare.rounds import Round
from evaluators.votes import Choice


def choice_named(side: str) -> Choice:
    if side in ("tie", "both_bad"):
        return "tie" if side == "tie" else "both_bad"
    if len(side) == 1 and side.isascii() and side.isalpha():
        return ord(side.upper()) - ord("A")
    raise ArenaError("Vote with a side's letter, tie or both_bad.")


def progress_of(round_: Round) -> str:
    if round_.pace:  # which model is the slower would give it away
        return "Answering"
    return "; ".join(f"{c.spec.contender}: {c.progress.stage}" for c in round_.columns if c.reply is None)


def check_plan(host: Host, verifier: str | None) -> CheckPlan:
    spec, detail = (host.model(verifier), None) if verifier else as_measured(host.model(VERIFIER))
    return CheckPlan(verifier=spec, detail=detail)


def check_answers(host: Host, comparison: Comparison, plan: CheckPlan) -> Message | None:
    """Of the latest turn that has any. A failure is given back, so that the answers are not lost with it."""
    if (battle := comparison.last_with(1)) is None:
        return None
    assert plan.verifier
    job = CheckAnswers(comparison, battle, plan.verifier, host.actor, plan.detail)
    host.finish(
        job, lambda: f"Checking answer {min(job.done + 1, job.total)} of {job.total} ({job.progress})"
    )
    return job.error
