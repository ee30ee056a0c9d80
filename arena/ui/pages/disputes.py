"""The actions behind "Where they disagree". None tells anything to someone who has yet to vote blind."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from arena.errors import ArenaError, Message
from arena.io.html import to_html
from arena.io.markdown import Highlight, rendered
from arena.models.protocol import Progress
from arena.records.answers import Answer
from arena.records.battles import Battle
from arena.ui.access.permissions import own_comparison, own_job
from arena.ui.actions import Caller, open_to
from arena.ui.pages.check import usable_verifiers
from arena.workflows.check.choosing import VerifierAtHand
from arena.workflows.compare.comparing import Comparison
from arena.workflows.compare.dispute_results import BattleCheckResult, battle_checks_in
from arena.workflows.compare.disputes import CheckAnswers, job_key
from arena.workflows.label import rulings

Side = Literal["A", "B", "C", "D"]


@dataclass(frozen=True)
class MarkedPiece:
    text: str
    attributes: dict[str, str] | None  # of its mark


@dataclass(frozen=True)
class MarkedAnswer:
    pieces: list[MarkedPiece]  # the raw text
    html: str


@dataclass(frozen=True)
class DisputesFound:
    result: BattleCheckResult
    marked: dict[str, MarkedAnswer]  # by answer id
    ruled_wrong: list[list[str]]  # for each dispute, the sides that the viewer has ruled against


@dataclass(frozen=True)
class DisputesWait:
    key: str  # by which to stop it
    done: int
    total: int
    progress: Progress
    place_in_queue: int


@dataclass(frozen=True)
class OfferedVerifier:
    name: str
    hosted: bool


@dataclass(frozen=True)
class DisputesView:
    found: DisputesFound | None = None
    working: DisputesWait | None = None
    error: Message | None = None
    verifiers: tuple[OfferedVerifier, ...] = ()  # the usual one first; none for someone who may not check


@open_to("visitor", "drafts")
def battle_disputes(caller: Caller, comparison_id: str, battle_id: str) -> DisputesView:
    comparison, battle = _revealed(caller, comparison_id, battle_id)
    job = own_job(caller, job_key(battle_id, caller.actor), CheckAnswers)
    if job and not job.ended:
        place = caller.services.jobs.place_in_queue(job)
        return DisputesView(working=DisputesWait(job.key, job.done, job.total, job.progress, place))
    verifiers = [] if caller.role == "visitor" else _verifiers(caller, comparison, battle).values()
    return DisputesView(
        found=_found(caller, comparison, battle),
        error=job.error if job else None,
        verifiers=tuple(OfferedVerifier(each.spec.name, each.spec.entry.hosted) for each in verifiers),
    )


@open_to("annotator")
def check_answers(caller: Caller, comparison_id: str, battle_id: str, verifier: str) -> None:
    comparison, battle = _revealed(caller, comparison_id, battle_id)
    if (chosen := _verifiers(caller, comparison, battle).get(verifier)) is None:
        raise ArenaError("There is no model called {name} that you can use here.", name=verifier[:100])
    caller.services.jobs.start(
        CheckAnswers(comparison, battle, chosen.spec, caller.actor, detail=chosen.detail)
    )


@open_to("annotator")
def rule_on_dispute(
    caller: Caller,
    comparison_id: str,
    battle_id: str,
    check_id: str,
    number: Annotated[int, Field(ge=0)],
    wrong: list[Side],
) -> list[list[str]]:
    """With no side `wrong`, the ruling is taken back. Gives the caller's rulings on all the disputes."""
    store, (comparison, _) = caller.arena.store, _revealed(caller, comparison_id, battle_id)
    result = battle_checks_in(store, comparison).get(battle_id)
    if result is None or result.id != check_id or number >= len(result.disputes):
        raise ArenaError("These answers have been checked again since. Reload to see how.")
    rulings.rule(store, result, result.disputes[number], wrong, caller.actor)
    return rulings.ruled_wrong(store, result.disputes, caller.actor)


def _revealed(caller: Caller, comparison_id: str, battle_id: str) -> tuple[Comparison, Battle]:
    comparison = own_comparison(caller, comparison_id)
    if comparison.hidden:
        raise ArenaError("Vote first. The check could sway a blind vote.")
    for battle in comparison.battles:
        if battle.id == battle_id:
            return comparison, battle
    raise ArenaError("That comparison is not in the store.")


def _verifiers(caller: Caller, comparison: Comparison, battle: Battle) -> dict[str, VerifierAtHand]:
    """By name. One that wrote an answer would side with itself, so unless it is measured it comes last."""
    writers = {answer.reply.model.source for answer in comparison.contenders(battle).values()}
    usable = usable_verifiers(caller)
    found = dict[str, VerifierAtHand]()
    for each in sorted(usable, key=lambda each: each.auroc is None and each.spec.entry.id in writers):
        found.setdefault(each.spec.name, each)
    return found


def _found(caller: Caller, comparison: Comparison, battle: Battle) -> DisputesFound | None:
    store = caller.arena.store
    if (result := battle_checks_in(store, comparison).get(battle.id)) is None:
        return None
    marked = {each.answer_id: _marked(comparison.answers[each.answer_id], result) for each in result.sides}
    return DisputesFound(result, marked, rulings.ruled_wrong(store, result.disputes, caller.actor))


def _marked(answer: Answer, result: BattleCheckResult) -> MarkedAnswer:
    text, kept = answer.reply.text, list[Highlight]()
    for each in _highlights(answer.id, result):
        if not any(each.start < other.end and other.start < each.end for other in kept):
            kept.append(each)
    pieces, done = list[MarkedPiece](), 0
    for each in sorted(kept, key=lambda each: each.start):
        pieces.append(MarkedPiece(text[done : each.start], None))
        pieces.append(MarkedPiece(text[each.start : each.end], dict(each.attributes)))
        done = each.end
    return MarkedAnswer([*pieces, MarkedPiece(text[done:], None)], to_html(rendered(text, kept)))


def _highlights(answer_id: str, result: BattleCheckResult) -> Iterator[Highlight]:
    """Its disputed claims by their numbers, and then whatever else is in doubt."""
    for number, dispute in enumerate(result.disputes, 1):
        for claim in (each for each in dispute.claims if each.answer_id == answer_id):
            yield Highlight(
                claim.start, claim.end, "mark", {"class": "disputed", "data-dispute": str(number)}
            )
    others = (
        claim
        for point in (*result.alone, *result.shared)
        if point.kind != "statement"
        for claim in point.claims
    )
    for claim in others:
        if claim.answer_id == answer_id and claim.verdict in ("refuted", "unsure"):
            yield Highlight(claim.start, claim.end, "span", {"class": f"claim {claim.verdict}"})


ACTIONS = (battle_disputes, check_answers, rule_on_dispute)
