"""The Compare page's actions."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from arena.lab.arguments import MaxTokens, Seed, Temperature
from arena.records.answers import Decoding, Detail, Picture
from arena.records.battles import BattleMode
from arena.ui.access.permissions import check_round, offered, own_comparison, own_job
from arena.ui.actions import Caller, open_to
from arena.ui.pages.compare_views import ComparisonView, RoundView, comparison_view, round_view
from arena.ui.pages.start import ChosenModel, picture_of
from arena.workflows.asking import Question, clean_prompt, under_prompts
from arena.workflows.compare import comparing, voting
from arena.workflows.compare.rounds import Round
from arena.workflows.jobs import Job
from arena.workflows.rank.matchmaking import draw_pair
from evaluators.votes import Choice

Chosen = Annotated[list[ChosenModel], Field(min_length=2, max_length=4)]
SystemPrompts = Annotated[tuple[str | None, ...], Field(max_length=4)]  # one for each column


@dataclass(frozen=True)
class Reopened:
    picture: Picture | None
    comparison: ComparisonView | None  # None while its first question is being answered
    round: RoundView | None


@dataclass(frozen=True)
class Voted(ComparisonView):
    taken: bool  # False if the page was out of date, and an earlier vote stands


@dataclass(frozen=True)
class Waiting:
    comparison_id: str | None
    count: int


@open_to("visitor", "questions")
def ask(
    caller: Caller,
    prompt: str,
    picture_id: str | None,
    mode: BattleMode,
    models: Chosen | None,
    detail: Detail | None,
    max_tokens: MaxTokens,
    temperature: Temperature,
    seed: Seed,
    systems: SystemPrompts = (),
) -> RoundView:
    picture_of(caller, picture_id)
    question = Question(
        clean_prompt(prompt), picture_id, caller.actor, detail, Decoding(max_tokens, temperature, seed)
    )
    specs = [offered(caller, *chosen) for chosen in models] if models else draw_pair(caller.arena, detail)
    return _start(caller, comparing.first_round(question, under_prompts(specs, systems), mode))


@open_to("visitor", "questions")
def follow_up(caller: Caller, comparison_id: str, prompt: str) -> RoundView:
    comparison = own_comparison(caller, comparison_id)
    return _start(caller, comparing.next_round(caller.arena, comparison, prompt, caller.actor))


@open_to("visitor")
def watch(caller: Caller, comparison_id: str) -> RoundView | None:
    """None if the server has restarted since."""
    round_ = own_job(caller, comparison_id, Round)
    return _view(caller, round_) if round_ else None


@open_to("visitor")
def stop(caller: Caller, id: str) -> None:
    if own_job(caller, id, Job):  # type: ignore[type-abstract]
        caller.services.jobs.stop(id)


@open_to("visitor")
def go_on(caller: Caller, comparison_id: str) -> None:
    """Without the models that are silent now. One that has begun to write since the offer stays."""
    if round_ := own_job(caller, comparison_id, Round):
        round_.go_on()


@open_to("visitor")
def reopen(caller: Caller, comparison_id: str) -> Reopened:
    round_ = own_job(caller, comparison_id, Round)
    live = _view(caller, round_) if round_ and not round_.ended else None
    if round_ and live and round_.id == comparison_id:
        return Reopened(picture_of(caller, round_.question.picture_id), None, live)
    comparison = own_comparison(caller, comparison_id)
    picture = picture_of(caller, comparison.latest.picture_id)
    # Someone who has voted may be following up with the names showing.
    withheld = comparison.hidden and round_ is not None and round_.pace is None
    return Reopened(picture, comparison_view(comparison), None if withheld else live)


@open_to("visitor", "votes")
def vote(
    caller: Caller, battle_id: str, choice: Choice, reason: str, revises: str | None, seen: bool = False
) -> Voted:
    comparison_id = caller.arena.store.battles.get(battle_id).comparison_id
    if not caller.admin:
        own_comparison(caller, comparison_id)
    ballot = voting.vote(caller.arena, battle_id, caller.actor, choice, reason, revises, seen=seen)
    view = comparison_view(comparing.load_comparison(caller.arena, comparison_id, caller.actor))
    return Voted(**vars(view), taken=voting.says_the_same(ballot, choice, reason))


def next_battle(caller: Caller, collection: str) -> Waiting:
    return Waiting(*caller.arena.store.battles.unvoted(caller.actor, collection))


def _start(caller: Caller, round_: Round) -> RoundView:
    check_round(caller, round_)
    caller.services.jobs.start(round_)
    return _view(caller, round_)


def _view(caller: Caller, round_: Round) -> RoundView:
    return round_view(round_, caller.services.jobs.place_in_queue(round_))


ACTIONS = (ask, follow_up, watch, stop, go_on, reopen, vote, next_battle)
