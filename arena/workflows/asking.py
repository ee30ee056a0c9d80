"""Putting one question to one model."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from threading import Event

from arena.config.settings import MAX_SYSTEM_CHARACTERS, tidy_system
from arena.errors import ArenaError
from arena.models.catalog import ModelSpec
from arena.models.protocol import Done, Request, Update
from arena.records.answers import Actor, Answer, Decoding, Detail, ModelIdentity
from arena.workflows.context import Arena
from evaluators.reasoning import split_reasoning

MAX_PROMPT_CHARACTERS = 8000
MAX_NAME_CHARACTERS = 60


@dataclass(frozen=True)
class Question:
    prompt: str
    picture_id: str | None
    asker: Actor
    detail: Detail | None  # None leaves each model its own
    decoding: Decoding


def clean_text(text: str, limit: int) -> str:
    if len(text) > limit:
        raise ArenaError("The text is longer than the limit of {limit} characters.", limit=limit)
    return re.sub("[\0\ud800-\udfff]", "\ufffd", text).strip()


def clean_prompt(text: str) -> str:
    if prompt := clean_text(text, MAX_PROMPT_CHARACTERS):
        return prompt
    raise ArenaError("Type a question first.")


def under_prompts(specs: Sequence[ModelSpec], systems: Sequence[str | None]) -> list[ModelSpec]:
    """One system prompt for every model, one for each, or several for one model, which then meets itself.

    None leaves a model its entry's prompt, and "" gives it none.
    """
    systems = list(systems or [None])
    if len(specs) == 1:
        specs = [*specs] * len(systems)
    elif len(systems) == 1:
        systems *= len(specs)
    elif len(systems) != len(specs):
        raise ArenaError(
            "There are {prompts} system prompts for {models} models. Give one for all, or one for each.",
            prompts=len(systems),
            models=len(specs),
        )
    return [
        spec if text is None else replace(spec, system=tidy_system(clean_text(text, MAX_SYSTEM_CHARACTERS)))
        for spec, text in zip(specs, systems, strict=True)
    ]


def person(name: str) -> Actor:
    """The same person however the name was typed: full-width or half-width, composed or not."""
    if name := " ".join(unicodedata.normalize("NFKC", clean_text(name, MAX_NAME_CHARACTERS)).split()):
        return Actor(name)
    raise ArenaError("Enter a name for your votes.")


def question_like(earlier: Answer, prompt: str, asker: Actor) -> Question:
    """A new question with an earlier answer's picture and settings."""
    return Question(prompt, earlier.picture_id, asker, _detail_of(earlier), earlier.decoding or Decoding())


def _detail_of(answer: Answer) -> Detail:
    return "high" if answer.reply.model.detail == "high" else "low"


def request_for(arena: Arena, spec: ModelSpec, question: Question, previous: Answer | None = None) -> Request:
    earlier = arena.store.answers.conversation(previous) if previous else []
    turns = [
        text for answer in earlier for text in (answer.prompt, split_reasoning(answer.reply.text).answer)
    ]
    picture = arena.store.pictures.path_of(question.picture_id)
    detail = question.detail or (_detail_of(previous) if previous else arena.catalog.detail_for(spec))
    return Request((*turns, question.prompt), picture, detail, question.decoding)


def ask(
    arena: Arena,
    spec: ModelSpec,
    question: Question,
    *,
    previous: Answer | None = None,
    stop: Event | None = None,
    on_update: Callable[[Update], None] = lambda _: None,
    background: bool = False,
) -> Answer:
    """The model's answer, failed or not, for the caller to store. `previous` is the turn before."""
    for update in arena.pool.generate(
        spec, [request_for(arena, spec, question, previous)], stop, background=background
    ):
        on_update(update)
        if isinstance(update, Done):
            reply = update.reply
    return Answer(
        prompt=question.prompt,
        picture_id=question.picture_id,
        reply=reply,
        decoding=question.decoding,
        owner=question.asker,
        parent_id=previous.id if previous else None,
        relation="follows" if previous else None,
    )


def refuse_controls(models: Iterable[ModelIdentity]) -> None:
    """Where answers are labelled or checked, a control's would count as the model's hallucinations."""
    for model in models:
        if model.control:
            raise ArenaError(
                "{model} is a control, which was not shown the question's picture. Use the run that was.",
                model=model.label,
            )
