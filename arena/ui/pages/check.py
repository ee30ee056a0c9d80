"""The Check page's actions."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, cast

from pydantic import Field

from arena.errors import ArenaError, Message, message
from arena.io.text import Strict
from arena.lab.arguments import MaxTokens, Positive, Rounds
from arena.models.protocol import Progress
from arena.records.answers import CAPTION_PROMPT, Decoding, Detail, Picture, Quantization
from arena.ui.access.permissions import (
    check_may_run,
    offered,
    own_job,
    owns,
    refuse_before_vote,
    revealed_answer,
)
from arena.ui.actions import Caller, open_to
from arena.ui.pages.check_views import (
    CheckWithVote,
    ProbeView,
    check_with_vote,
    given_prompt,
    has_writer,
    probe_view,
)
from arena.ui.pages.start import ChosenModel, picture_of
from arena.workflows.asking import Question, clean_prompt
from arena.workflows.check import checking, consistency
from arena.workflows.check.choosing import VerifierAtHand, verifiers_at_hand
from arena.workflows.check.jobs import CaptionCheck, CheckJob, FactCheck, NewCaption, given_caption
from arena.workflows.check.results import ShadedPiece, shaded_pieces

OneOrTwo = Field(min_length=1, max_length=2)


class How(Strict):
    mode: str
    threshold: float = Field(ge=0, le=1)
    verifier: ChosenModel | None
    vote_first: bool
    triggers: Positive = 1
    rounds: Rounds = 1
    detail: Detail | None = None  # the verifier's


@dataclass(frozen=True)
class VerifierChoice:
    model: ChosenModel
    detail: Detail | None
    measured: bool


@dataclass(frozen=True)
class Working:
    step: str
    progress: Progress
    place_in_queue: int
    text: str


@dataclass(frozen=True)
class CheckColumn:
    """One column of the page. Exactly one of the last four fields is set."""

    model: str
    picture: Picture | None
    working: Working | None = None
    check: CheckWithVote | None = None
    probe: ProbeView | None = None
    error: Message | None = None


@dataclass(frozen=True)
class StoredAnswer:
    id: str
    model: str
    picture: Picture | None
    prompt: str
    pieces: list[ShadedPiece]
    writer: str  # the model's name alone
    has_writer: bool


def usable_verifiers(caller: Caller) -> Iterator[VerifierAtHand]:
    """Those at hand that this caller may run, the best measured first."""
    for each in verifiers_at_hand(caller.arena):
        with suppress(ArenaError):
            offered(caller, *_named(each))
            yield each


def _named(verifier: VerifierAtHand) -> ChosenModel:
    spec = verifier.spec
    return spec.name, None if spec.entry.hosted else cast(Quantization, spec.quantization)


@open_to("annotator")
def verifier_choices(caller: Caller) -> list[VerifierChoice]:
    return [VerifierChoice(_named(v), v.detail, v.auroc is not None) for v in usable_verifiers(caller)]


@open_to("annotator")
def verify_captions(
    caller: Caller,
    picture_id: str,
    prompt: str,
    models: Annotated[list[ChosenModel], OneOrTwo],
    detail: Detail | None,
    max_tokens: MaxTokens,
    how: How,
) -> list[str]:
    question = Question(clean_prompt(prompt), picture_id, caller.actor, detail, Decoding(max_tokens))
    picture_of(caller, picture_id)
    captions = [NewCaption(offered(caller, *chosen), question) for chosen in models]
    return _start(
        caller, [CaptionCheck(c, _method(caller, how), caller.actor, blind=how.vote_first) for c in captions]
    )


@open_to("annotator")
def verify_answers(caller: Caller, answer_ids: Annotated[list[str], OneOrTwo], how: How) -> list[str]:
    answers = [revealed_answer(caller, id_) for id_ in answer_ids]
    writers = [] if caller.admin or how.verifier else [answer.reply.model for answer in answers]
    check_may_run(caller, *map(caller.arena.catalog.spec_of, writers))
    # Never blind: the page has just shown these captions.
    return _start(caller, [CaptionCheck(answer, _method(caller, how), caller.actor) for answer in answers])


@open_to("annotator")
def verify_pasted(
    caller: Caller,
    picture_id: str,
    caption: str,
    verifiers: Annotated[list[ChosenModel], OneOrTwo],
    detail: Detail | None,
) -> list[str]:
    if not caption.strip():
        raise ArenaError("Paste a caption first.")
    picture_of(caller, picture_id)
    plans = [checking.CheckPlan(verifier=offered(caller, *each), detail=detail) for each in verifiers]
    question = Question(CAPTION_PROMPT, picture_id, caller.actor, detail, Decoding(caller.usual_max_tokens))
    answer = given_caption(caller.arena, caption, question)
    return _start(caller, [CaptionCheck(answer, plan, caller.actor) for plan in plans])


def _method(caller: Caller, how: How) -> checking.CheckPlan:
    verifier = offered(caller, *how.verifier) if how.verifier else None
    return checking.CheckPlan(how.mode, how.threshold, verifier, how.detail, how.triggers, how.rounds)


def _start(caller: Caller, checks: Sequence[CheckJob]) -> list[str]:
    for check in checks:
        caller.services.jobs.start(check)
    return [check.key for check in checks]


@open_to("annotator")
def probe_fact(
    caller: Caller,
    picture_id: str,
    fact: str,
    models: Annotated[list[ChosenModel], OneOrTwo],
    detail: Detail | None,
    max_tokens: MaxTokens,
) -> list[str]:
    stated = consistency.read_fact(fact)
    settings = Question("", picture_id, caller.actor, detail, Decoding(max_tokens))
    picture_of(caller, picture_id)
    return _start(caller, [FactCheck(offered(caller, *chosen), stated, settings) for chosen in models])


@open_to("annotator")
def check_result(caller: Caller, id: str) -> CheckColumn:
    store, job = caller.arena.store, own_job(caller, id, CheckJob)  # type: ignore[type-abstract]
    if job and not job.ended:
        working = Working(job.step, job.progress, caller.services.jobs.place_in_queue(job), job.text)
        return CheckColumn(job.model, picture_of(caller, job.picture_id), working=working)
    if (check := store.checks.get(id)) and owns(caller, check.owner):
        caption = store.answers.get(check.caption_id)
        view = check_with_vote(caller.arena, check, caller.actor)
        if (
            view.result
        ):  # someone else may have checked an answer of a battle that is still blind to this caller
            refuse_before_vote(caller, caption)
        return CheckColumn(caption.reply.model.label, picture_of(caller, caption.picture_id), check=view)
    if (probe := store.checks.probe(id)) and owns(caller, probe.owner):
        answers = store.answers.get_many(stance.answer_id for stance in probe.stances)
        caption = answers[probe.stances[-1].answer_id]
        return CheckColumn(
            caption.reply.model.label,
            picture_of(caller, caption.picture_id),
            probe=probe_view(probe, answers),
        )
    if job:
        return CheckColumn(
            job.model, picture_of(caller, job.picture_id), error=job.error or message("Stopped")
        )
    raise ArenaError("That check is not in the store.")


@open_to("annotator")
def stored_answer(caller: Caller, id: str) -> StoredAnswer:
    answer = revealed_answer(caller, id)
    prompt = given_prompt(caller.arena.store.answers.original(answer))
    return StoredAnswer(
        id,
        answer.reply.model.label,
        picture_of(caller, answer.picture_id),
        prompt,
        shaded_pieces(answer, ()),
        answer.reply.model.name,
        has_writer(caller.arena, answer.reply.model),
    )


ACTIONS = (
    *(verifier_choices, verify_captions, verify_answers, verify_pasted, probe_fact),
    *(check_result, stored_answer),
)
