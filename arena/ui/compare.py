"""The Compare page's actions."""

from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import Field

from arena.errors import ArenaError
from arena.models.catalog import ModelSpec
from arena.records import Decoding, Detail, Mode, Picture, Quantization
from arena.settings import MAX_TOKENS_LIMIT
from arena.ui.actions import Caller
from arena.ui.start import offered_models
from arena.ui.views import ComparisonView, RoundView, comparison_view, round_view
from arena.workflows import comparing, voting
from arena.workflows.asking import Question, clean_prompt
from arena.workflows.rounds import Round
from evaluators.votes import Choice

Chosen = Annotated[list[tuple[str, Quantization | None]], Field(min_length=2, max_length=4)]


@dataclass(frozen=True)
class Reopened:
    picture: Picture | None
    comparison: ComparisonView | None  # None while its first question is being answered
    round: RoundView | None


def ask(
    caller: Caller,
    prompt: str,
    picture_id: str | None,
    mode: Mode,
    models: Chosen | None,
    detail: Detail,
    max_tokens: Annotated[int, Field(ge=1, le=MAX_TOKENS_LIMIT)],
    temperature: Annotated[float, Field(ge=0, le=2)],
    seed: Annotated[int, Field(ge=0, lt=2**31)],
) -> RoundView:
    _picture(caller, picture_id)
    question = Question(
        clean_prompt(prompt), picture_id, caller.actor, detail, Decoding(max_tokens, temperature, seed)
    )
    specs = [_offered(caller, *chosen) for chosen in models] if models else comparing.draw_pair(caller.arena)
    return _start(caller, comparing.first_round(question, specs, mode))


def follow_up(caller: Caller, comparison_id: str, prompt: str) -> RoundView:
    comparison = comparing.load_comparison(caller.arena, comparison_id, caller.actor)
    return _start(caller, comparing.next_round(caller.arena, comparison, prompt, caller.actor))


def watch(caller: Caller, comparison_id: str) -> RoundView | None:
    """None if the server has restarted since."""
    round_ = caller.services.rounds.find(comparison_id)
    return _view(caller, round_) if round_ else None


def stop(caller: Caller, comparison_id: str) -> None:
    if round_ := caller.services.rounds.find(comparison_id):
        caller.services.rounds.stop(round_)


def reopen(caller: Caller, comparison_id: str) -> Reopened:
    round_ = caller.services.rounds.find(comparison_id)
    live = _view(caller, round_) if round_ and not round_.ended else None
    if round_ and live and round_.id == comparison_id:
        return Reopened(_picture(caller, round_.question.picture_id), None, live)
    comparison = comparing.load_comparison(caller.arena, comparison_id, caller.actor)
    picture = _picture(caller, comparison.latest.picture_id)
    # Someone who has voted may be following up with the names showing.
    withheld = comparison.hidden and round_ is not None and round_.pace is None
    return Reopened(picture, comparison_view(comparison), None if withheld else live)


def vote(caller: Caller, battle_id: str, choice: Choice, reason: str, revises: str | None) -> ComparisonView:
    voting.vote(caller.arena, battle_id, caller.actor, choice, reason, revises)
    comparison_id = caller.arena.store.battles.get(battle_id).comparison_id
    return comparison_view(comparing.load_comparison(caller.arena, comparison_id, caller.actor))


def _offered(caller: Caller, name: str, quantization: Quantization | None) -> ModelSpec:
    spec = offered_models(caller).get(name)
    if spec is None:
        raise ArenaError("This page is out of date. Reload it.")
    return replace(spec, quantization=quantization) if quantization and not spec.entry.hosted else spec


def _picture(caller: Caller, picture_id: str | None) -> Picture | None:
    return None if picture_id is None else caller.arena.store.pictures.get(picture_id)


def _start(caller: Caller, round_: Round) -> RoundView:
    caller.services.rounds.start(round_)
    return _view(caller, round_)


def _view(caller: Caller, round_: Round) -> RoundView:
    return round_view(round_, caller.services.rounds.place_in_queue(round_))


ACTIONS = (ask, follow_up, watch, stop, reopen, vote)
