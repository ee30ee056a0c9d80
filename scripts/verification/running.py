"""Captions each picture once, and gives that one caption to every method."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from arena.io.pictures import normalise
from arena.records.answers import Actor, Answer, Decoding
from arena.workflows.asking import Question, ask
from arena.workflows.check.checking import CheckPlan, check_caption
from arena.workflows.context import Arena
from scripts.bench.harness import CAPTION, scratch_arena, timed
from scripts.verification.trials import Attempt, Trial
from scripts.verification.truth import Thing

_WRITER = "smolvlm-500m:int8"
_ACTOR = Actor("measurement")


@dataclass(frozen=True)
class Case:
    name: str
    data: bytes
    things: Sequence[Thing]


def run(cases: Sequence[Case]) -> Iterator[Trial]:
    with scratch_arena() as arena:
        arena.pool.warm(arena.catalog.resolve(_WRITER))
        for case in cases:
            yield _trial(arena, case)


def _trial(arena: Arena, case: Case) -> Trial:
    picture = arena.store.pictures.add(normalise(case.data), owner=None)
    question = Question(CAPTION, picture.id, _ACTOR, "low", Decoding(100))
    caption, seconds = timed(lambda: ask(arena, arena.catalog.resolve(_WRITER), question))
    arena.store.answers.add(caption)
    methods = {"Paper": CheckPlan("paper"), "Thorough": CheckPlan("thorough")}
    attempts = {name: _attempt(arena, caption, method) for name, method in methods.items()}
    return Trial(case.name, caption.reply.text, seconds, attempts)


def _attempt(arena: Arena, caption: Answer, method: CheckPlan) -> Attempt:
    done = check_caption(arena, caption, method, _ACTOR)
    if done.error:
        raise SystemExit(str(done.error))
    asked = tuple(finding for each in done.passes[:1] for finding in each.findings if finding.verdict)
    return Attempt(asked, arena.store.answers.get(done.refined_id).reply.text, done.outcome, done.seconds)
