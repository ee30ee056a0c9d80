"""More captions to measure on, from a small model, since a folder's own hold few errors."""

from dataclasses import dataclass
from pathlib import Path

from arena.errors import ArenaError
from arena.records.answers import Actor, Answer
from arena.workflows.audit.auditing import captions_of_runs
from arena.workflows.benchmark.own_sets import DEFAULT_PROMPT
from arena.workflows.benchmark.running import RunJob, RunPlan
from arena.workflows.benchmark.sets import SetChoice
from arena.workflows.context import Arena

ACTOR = Actor("me")
VERIFIER = "smolvlm-500m:int8"


@dataclass(frozen=True)
class Written:
    picture: str  # the photograph's file name
    answer: Answer


def written_by(
    arena: Arena,
    folder: Path,
    model: str,
    max_tokens: int,
    prompt: str = DEFAULT_PROMPT,
    limit: int | None = None,
) -> list[Written]:
    """A run, so that it resumes."""
    choice = SetChoice("own", folder / "pictures", limit, prompt=prompt)
    job = RunJob("captions", RunPlan(choice, [arena.catalog.resolve(model)], ACTOR, "low", max_tokens))
    job.work(arena)
    for error in job.errors.values():
        raise ArenaError.of(error)
    items = captions_of_runs(arena.store, job.runs).items
    return [Written(name, arena.store.answers.get(answer_id)) for name, answer_id in items]
