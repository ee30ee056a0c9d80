"""Asking stored answers' models again, on a changed picture."""

from collections.abc import Sequence
from dataclasses import replace

from arena.errors import ArenaError
from arena.lab.host import Host
from arena.records.answers import Answer
from arena.records.regions import Box
from arena.workflows.compare.comparing import awaits_vote
from arena.workflows.compare.results import answer_result
from arena.workflows.look.results import Edges, RetestResult, retest_result
from arena.workflows.look.retesting import Retesting


def retest(host: Host, ids: Sequence[str], hide: Edges | None, only: Edges | None) -> RetestResult:
    if (edges := hide or only) is None or (hide and only):
        raise ArenaError("Give either hide or only, as a box: left, top, right, bottom.")
    answers = [answer for id_ in ids for answer in _answers(host, id_)]
    if any(awaits_vote(host.arena, answer.id, host.actor) for answer in answers):
        raise ArenaError("This answer is in a blind comparison. Vote first.")
    job = Retesting(host.arena, answers, "hide" if hide else "only", Box(*edges), "", host.actor)
    host.finish(job, lambda: "Answering")
    if job.error:
        raise ArenaError.of(job.error)
    return replace(
        retest_result(host.arena.store, job.originals[0].prompt, job.change),
        before=[answer_result(*each) for each in enumerate(job.originals)],
        after=[answer_result(*each) for each in enumerate(job.answers)],
    )


def _answers(host: Host, id_: str) -> list[Answer]:
    """The answer with this id, or else the answers to that comparison's latest question."""
    if found := host.arena.store.answers.get_many([id_]):
        return [found[id_]]
    comparison = host.comparison(id_)
    return [*comparison.contenders(comparison.last_with(1) or comparison.latest).values()]
