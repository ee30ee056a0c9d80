"""Where a battle's answers disagree: for Python, `--json`, the page and the report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from arena.display.blocks import Block, Bullets, Paragraph
from arena.errors import Message, message
from arena.io.translation import joined
from arena.records.battles import side_letter
from arena.records.disputes import BattleCheck
from arena.records.page_fields import PAGE_ONLY, page_field
from arena.store import Store
from arena.workflows.check.checking import NOTHING_CHECKED
from arena.workflows.check.evidence import KINDS
from arena.workflows.check.results import UNCALIBRATED, ClaimCounts, VerifyResult, check_result
from arena.workflows.compare.comparing import Comparison
from evaluators.claims.grammar import ClaimKind, ClaimVerdict
from evaluators.disputes.points import Grounds, Mention, Point
from evaluators.disputes.weighing import claim_at, sentence_at
from evaluators.verification.protocol import Edges

HEADING = message("Where they disagree")
NO_PROOF = message("Agreement between models is no proof.")
_WHY: dict[Grounds, Message] = {
    "claims": message("Its claim is doubted much less than its rival."),
    "sentences": message("The verifier accepts its sentence more readily than the rival's."),
    "close": message("The evidence is much the same for each."),
    "both_doubted": message("Each is in doubt."),
    "unchecked": message("Not every claim could be checked."),
}


@dataclass(frozen=True)
class SideClaim:
    """What one answer says. The offsets are into its text."""

    side: str
    start: int
    end: int
    phrase: str
    verdict: ClaimVerdict | None  # from the check of this answer by itself
    doubt: float | None
    evidence: list[Message]
    wording: str = field(repr=False, metadata=PAGE_ONLY)
    answer_id: str = field(repr=False, metadata=PAGE_ONLY)
    version: int = field(repr=False, metadata=PAGE_ONLY)  # the same for those who say the same


@dataclass(frozen=True)
class PointResult:
    kind: ClaimKind
    claims: list[SideClaim]  # one from each answer that speaks of it
    favoured: str | None  # in a dispute, the first side whose version the witnesses favour
    why: Message | None  # in a dispute
    look_for: str = field(repr=False, metadata=PAGE_ONLY)
    box: Edges | None = field(repr=False, metadata=PAGE_ONLY)  # where a witness found it

    @page_field
    def kind_text(self) -> Message:
        return KINDS[self.kind]


@dataclass(frozen=True)
class CheckedSide:
    side: str
    answer_id: str
    check_id: str
    counts: ClaimCounts


@dataclass(frozen=True)
class BattleCheckResult:
    id: str
    battle_id: str
    verifier: str | None
    disputes: list[PointResult]
    shared: list[PointResult]  # said by two answers or more, those that most say first
    alone: list[PointResult]  # said by one
    sides: list[CheckedSide]
    warnings: list[Message]


def dispute_blocks(disputes: Sequence[PointResult], *, evidence: bool = True) -> list[Block]:
    blocks: list[Block] = []
    for dispute in disputes:
        said = [f"{claim.side}: {' '.join(claim.wording.split())}" for claim in dispute.claims]
        seen = [(claim.side, ": ", line) for claim in dispute.claims if evidence for line in claim.evidence]
        blocks += [Paragraph(joined(" · ", [*said, dispute.kind_text])), Bullets([dispute.why or "", *seen])]
    return blocks or [Paragraph((message("No conflict was found."), " ", NO_PROOF))]


def battle_checks_in(store: Store, comparison: Comparison) -> dict[str, BattleCheckResult]:
    """The latest check of each turn, by battle id. Nothing for a viewer who has yet to vote blind."""
    if comparison.hidden:
        return {}
    found = store.battle_checks.latest(battle.id for battle in comparison.battles)
    return {battle_id: battle_check_result(store, each) for battle_id, each in found.items()}


def battle_check_result(store: Store, stored: BattleCheck) -> BattleCheckResult:
    checks = store.checks.get_many(stored.check_ids.values())
    results = {place: check_result(store, checks[id_]) for place, id_ in stored.check_ids.items()}
    answer_ids = {place: checks[id_].caption_id for place, id_ in stored.check_ids.items()}
    points = [(point, _point_result(point, results, answer_ids)) for point in stored.points]
    undisputed = [result for point, result in points if not point.is_dispute]
    return BattleCheckResult(
        id=stored.id,
        battle_id=stored.battle_id,
        verifier=next((each.verifier for each in results.values() if each.verifier), None),
        disputes=[result for point, result in points if point.is_dispute],
        shared=sorted((p for p in undisputed if len(p.claims) > 1), key=lambda p: -len(p.claims)),
        alone=[each for each in undisputed if len(each.claims) == 1],
        sides=[
            CheckedSide(side_letter(p), answer_ids[p], each.id, each.counts) for p, each in results.items()
        ],
        warnings=_warnings(results),
    )


def _point_result(
    point: Point, results: Mapping[int, VerifyResult], answer_ids: Mapping[int, str]
) -> PointResult:
    claims = [
        _side_claim(point, each, results[each.answer], answer_ids[each.answer]) for each in point.mentions
    ]
    favoured = [claim.side for claim in claims if claim.version == point.favoured]
    favoured_first = sorted(point.mentions, key=lambda each: each.version != point.favoured)
    found = (claim_at(point.kind, each, results[each.answer].claims) for each in favoured_first)
    boxes = (probe.box for each in found if each for probe in each.probes if probe.style != "closer")
    return PointResult(
        kind=point.kind,
        claims=claims,
        favoured=favoured[0] if favoured else None,
        why=_why(point.grounds, favoured) if point.grounds else None,
        look_for=point.subject,
        box=next(filter(None, boxes), None),
    )


def _side_claim(point: Point, mention: Mention, result: VerifyResult, answer_id: str) -> SideClaim:
    found = claim_at(point.kind, mention, result.claims)
    sentence = sentence_at(mention, result.claims) if point.like_sentences else None
    evidence = [line for each in (found, sentence) if each for line in each.evidence]
    if not evidence and found and found.why_unchecked:
        evidence = [found.why_unchecked]
    return SideClaim(
        side=side_letter(mention.answer),
        start=mention.start,
        end=mention.end,
        phrase=result.caption[mention.start : mention.end],
        verdict=found.verdict if found else None,
        doubt=found.doubt if found else None,
        evidence=evidence,
        wording=point.wording(mention, result.caption),
        answer_id=answer_id,
        version=mention.version,
    )


def _why(grounds: Grounds, favoured: list[str]) -> Message:
    if favoured:
        return message("The witnesses favour {sides}. {why}", sides=", ".join(favoured), why=_WHY[grounds])
    return message("The witnesses cannot tell. {why}", why=_WHY[grounds])


def _warnings(results: Mapping[int, VerifyResult]) -> list[Message]:
    unchecked = [
        message("{side} was not checked. {why}", side=side_letter(place), why=each.message)
        for place, each in results.items()
        if each.outcome in NOTHING_CHECKED
    ]
    general = [w for each in results.values() for w in [UNCALIBRATED] * each.uncalibrated + each.warnings]
    return [*unchecked, *dict.fromkeys(general)]
