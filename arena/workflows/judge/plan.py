"""Who judges, what is still unjudged, and what that would cost."""

import json
import math
import os
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from arena.errors import ArenaError, Message
from arena.models.catalog import ModelSpec
from arena.models.hosted.keys import find_key
from arena.records.answers import Actor, Detail, ModelIdentity
from arena.records.ids import derived_id
from arena.workflows.context import Arena
from arena.workflows.judge import succession
from arena.workflows.judge.tasks import JudgeTask
from evaluators.judging.prompts import SEES_PICTURE, Prompt

ATTEMPTS = 3  # in one asking, for a refusal, or a reply that is cut off or unreadable
_TYPICAL_REPLY_TOKENS = 120
_MOST_PROMPTS_BUILT = 1000  # for an estimate


@dataclass(frozen=True)
class Judge:
    spec: ModelSpec
    detail: Detail
    successor: "Judge | None" = None  # takes over if the service has retired this one
    notice: Message | None = None  # why it is this judge

    @cached_property
    def key(self) -> str:
        """What decides a reply before it is asked for. Two servers may give different models one id."""
        entry = self.spec.entry
        server = entry.base_url or (os.environ.get("OPENAI_BASE_URL") if entry.api == "openai" else None)
        asked = (entry.id, entry.revision, server, self.spec.quantization, self.detail)
        later = {"extra_body": json.loads(entry.extra_body), "longest_side": entry.longest_side}
        model = self.spec.identity(self.detail)
        later |= {"base": model.base, "picture_tokens": model.picture_tokens}
        return derived_id(*asked, reasoning=self.spec.reasoning, **later)

    @cached_property
    def options(self) -> str:
        return self.spec.options(self.detail)

    def call_id(self, prompt: Prompt, picture_id: str | None, repeat: int, attempt: int) -> str:
        sent = (prompt.text, prompt.system, prompt.schema, prompt.max_tokens)
        return derived_id("call", self.key, *sent, picture_id, repeat, attempt)

    def task_id(self, task: JudgeTask, repeat: int) -> str:
        target = (task.target.answer_id, task.target.other_answer_id, task.target.battle_id)
        return derived_id("task", self.key, task.version, *target, repeat, options=self.options)

    def problem(self) -> Message | None:
        """Why it cannot start, and what to do about it."""
        try:
            if self.spec.entry.hosted:
                find_key(self.spec)
        except ArenaError as error:
            return error.message
        return None


def choose_judge(arena: Arena, reference: str | None = None, concurrency: int | None = None) -> Judge:
    """Someone who never chose one gets the default while it answers, and after that its successor."""

    def named(reference: str) -> Judge:
        spec = arena.catalog.resolve(reference)
        if concurrency:
            spec = replace(spec, entry=spec.entry.model_copy(update={"concurrency": concurrency}))
        return judge_of(arena, spec)

    judge = named(reference or arena.settings.judge)
    if reference or succession.has_chosen(arena.settings):
        return judge
    successor = replace(named(succession.SUCCESSOR), notice=succession.SUCCEEDED)
    return successor if succession.is_retired(arena.home, judge.key) else replace(judge, successor=successor)


def judge_of(arena: Arena, spec: ModelSpec) -> Judge:
    """Without its entry's system prompt: a judge's instructions are the versioned prompts alone."""
    detail = spec.entry.detail or ("high" if spec.entry.hosted else arena.catalog.default_detail)
    return Judge(replace(spec, system=""), detail)


def judge_actor(model: ModelIdentity, task: JudgeTask) -> Actor:
    """Named by what really answered and by the prompt, so that neither can change unnoticed."""
    returned = model.revision.replace("\\", "/").rsplit("/", 1)[-1]  # llama.cpp returns a file's path
    hosted = model.method == "endpoint"
    name, revision = (model.variant, returned) if hosted else (model.label, returned[:12])
    # A local judge's label has its detail. A hosted one's is high unless its entry says otherwise.
    detail = "low-detail" if hosted and model.detail == "low" and task.kind in SEES_PICTURE else ""
    options = model.options and f"options-{model.options[:6]}"
    return Actor(f"{name} ({', '.join(filter(None, (revision, detail, options, task.version)))})", "model")


class Planned(NamedTuple):
    task: JudgeTask
    repeat: int
    asked: int = 0  # how often the judge has replied and left it ungraded


def plan(
    arena: Arena, judge: Judge, tasks: Iterable[JudgeTask], repeats: int = 1, *, again: bool = False
) -> list[Planned]:
    """What has had no reply. `again` adds what has had no grade."""
    earlier, planned = arena.store.judgments.settled(), []
    for task in {(task.kind, task.target): task for task in tasks}.values():  # runs may share answers
        # Deriving an id is the slow part, and is needless for an answer that no judge has seen.
        seen = (task.kind, task.target.answer_id) in earlier.subjects
        for repeat in range(repeats):
            if not seen:
                planned.append(Planned(task, repeat))
            elif (id_ := judge.task_id(task, repeat)) not in earlier.graded:
                planned.append(Planned(task, repeat, earlier.ungraded[id_]))
    return planned if again else never_answered(planned)


def never_answered(planned: Iterable[Planned]) -> list[Planned]:
    return [each for each in planned if not each.asked]


@dataclass(frozen=True)
class Cost:
    """Calls leave out cached replies and retries. Tokens are a rough guess, by GPT-4o's rules."""

    judgments: int
    calls: int
    tokens: int
    exact: bool = True  # whether each call was looked for in the cache, or only a sample


def estimate(arena: Arena, judge: Judge, planned: Sequence[Planned]) -> Cost:
    """Identical requests count once. Of many, a sample stands for the rest."""
    requests = {
        (each.task.kind, texts, each.task.picture_id or each.task.context, each.repeat, each.asked): (
            each,
            call,
        )
        for each in planned
        for call, texts in enumerate(each.task.texts)
    }
    sample = random.Random(0).sample([*requests.values()], min(len(requests), _MOST_PROMPTS_BUILT))
    sizes = arena.store.judgments.subjects.picture_sizes(filter(None, (p.task.picture_id for p, _ in sample)))
    tokens: dict[str, int] = {}
    for (task, repeat, asked), call in sample:
        prompt, size = task.ask(call).prompt, sizes.get(task.picture_id or "")
        sent = _text_tokens(prompt.text) + (picture_tokens(*size) if size else 0)
        tokens[judge.call_id(prompt, task.picture_id, repeat, asked * ATTEMPTS)] = (
            sent + _TYPICAL_REPLY_TOKENS
        )
    unpaid = tokens.keys() - arena.store.judgments.cached_calls(tokens)
    scale = len(requests) / max(1, len(sample))
    return Cost(
        len(planned),
        round(scale * len(unpaid)),
        round(scale * sum(map(tokens.__getitem__, unpaid))),
        scale <= 1,
    )


def _text_tokens(text: str) -> int:
    """A quarter for each ASCII character, and one for any other."""
    return round(len(text) - 0.75 * len(text.encode("ascii", "ignore")))


def picture_tokens(*sides: int) -> int:
    scale = min(1, 2048 / max(sides), 768 / min(sides))
    return 85 + 170 * math.prod(math.ceil(round(side * scale) / 512) for side in sides)
