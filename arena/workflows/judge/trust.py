"""The trust report: each judge against people, beside people against people."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from arena.records.battles import Battle
from arena.store import Store
from arena.store.bulk import in_bulk
from arena.store.votes.tallies import Vote, VoteFilter
from arena.workflows.judge.reliability import Conduct, conduct
from evaluators import agreement
from evaluators.agreement import Array, Choices, Estimate, Leanings

_LABEL = {"model_a": 0, "model_b": 1, "tie": 2, "both_bad": 2}
_MOST_DISAGREEMENTS = 50


@dataclass(slots=True)
class _Item:
    """Two answers that were voted on."""

    battle_id: str
    cluster: str
    positions: tuple[int, int]
    longer: int
    people: list[int]  # votes for each label
    judges: dict[str, int]


@dataclass(frozen=True)
class People:
    votes: int
    items: int
    shared_items: int  # with two or more votes
    agreement: Estimate
    alpha: Estimate
    leanings: Leanings


@dataclass(frozen=True)
class Disagreement:
    battle_id: str
    comparison_id: str | None  # None for an imported battle that has no answers to open
    title: str
    positions: tuple[int, int]
    people: list[int]  # votes for the first, the second and a tie
    judge: int


@dataclass(frozen=True)
class JudgeTrust:
    judge: str
    match: Estimate
    kappa: Estimate
    confusion: list[list[int]]
    leanings: Leanings
    people: People  # on the same items
    disagreements: list[Disagreement]


@dataclass(frozen=True)
class Rivalry:
    """Two judges on the items that both, and people, have voted on."""

    judges: tuple[str, str]
    items: int
    matches: tuple[Estimate, Estimate]
    difference: Estimate


@dataclass(frozen=True)
class TrustReport:
    votes: People  # all of people's
    left_out: int  # people's votes that were not blind, or were flagged
    judges: list[JudgeTrust]
    rivalries: list[Rivalry]
    conduct: list[Conduct]


@in_bulk()
def trust_report(store: Store, *, blind_only: bool = True, collection: str | None = None) -> TrustReport:
    items, left_out = _items(store.tallies.votes(VoteFilter(collection=collection), lengths=True), blind_only)
    voted = [item for item in items if any(item.people)]
    names = sorted({name for item in voted for name in item.judges})
    rivalries = (
        _rivalry(pair, [i for i in voted if set(pair) <= set(i.judges)]) for pair in combinations(names, 2)
    )
    return TrustReport(
        votes=_people(voted),
        left_out=left_out,
        judges=[_judge(store, name, [item for item in voted if name in item.judges]) for name in names],
        rivalries=[rivalry for rivalry in rivalries if rivalry.items],
        conduct=conduct(store.judgments.outcomes()),
    )


def people_on(store: Store, battle_ids: Collection[str]) -> People:
    items, _ = _items(store.tallies.votes(VoteFilter(), lengths=True, among=battle_ids), blind_only=True)
    return _people([item for item in items if any(item.people)])


def _items(votes: Iterable[Vote], blind_only: bool) -> tuple[list[_Item], int]:
    """And how many of people's votes are left out."""
    items: dict[tuple[str, int, int], _Item] = {}
    left_out = 0
    for judge, _, battle_id, winner, fair, a, b, cluster in votes:
        if judge is None and blind_only and not fair:
            left_out += 1
            continue
        if (item := items.get(key := (battle_id, a.position, b.position))) is None:
            excess = (b.length or 0) - (a.length or 0)
            longer = int(excess > 0) if excess else _LABEL["tie"]
            item = items[key] = _Item(battle_id, cluster, key[1:], longer, [0] * agreement.LABELS, {})
        if judge is None:
            item.people[_LABEL[winner]] += 1
        else:
            item.judges.setdefault(judge, _LABEL[winner])
    return list(items.values()), left_out


def _counts(items: Sequence[_Item]) -> Array:
    return np.array([item.people for item in items], dtype=float).reshape(-1, agreement.LABELS)


def _clusters(items: Sequence[_Item]) -> list[str]:
    return [item.cluster for item in items]


def _labels(values: Sequence[int]) -> Choices:
    return np.array(values, dtype=np.int64)


def _people(items: Sequence[_Item]) -> People:
    counts, clusters = _counts(items), _clusters(items)
    return People(
        votes=int(counts.sum()),
        items=len(items),
        shared_items=int((counts.sum(axis=1) > 1).sum()),
        agreement=agreement.observed_agreement(counts, clusters),
        alpha=agreement.alpha(counts, clusters),
        leanings=agreement.leanings(counts, _labels([item.longer for item in items]), clusters),
    )


def _judge(store: Store, name: str, items: Sequence[_Item]) -> JudgeTrust:
    counts, verdicts = _counts(items), _labels([item.judges[name] for item in items])
    clusters, longer = _clusters(items), _labels([item.longer for item in items])

    def margin(item: _Item) -> int:
        return max(item.people) - item.people[item.judges[name]]

    worst = sorted(filter(margin, items), key=margin, reverse=True)[:_MOST_DISAGREEMENTS]
    battles = store.battles.get_many(item.battle_id for item in worst)
    return JudgeTrust(
        judge=name,
        match=agreement.match(counts, verdicts, clusters),
        kappa=agreement.kappa(counts, verdicts, clusters),
        confusion=agreement.confusion(counts, verdicts).astype(int).tolist(),
        leanings=agreement.leanings(np.eye(agreement.LABELS)[verdicts], longer, clusters),
        people=_people(items),
        disagreements=[
            _disagreement(battles[i.battle_id], i, i.judges[name]) for i in worst if i.battle_id in battles
        ],
    )


def _disagreement(battle: Battle, item: _Item, verdict: int) -> Disagreement:
    # A battle that can be opened may still be voted on blind, so its models are not named here.
    opens = all(side.answer_id for side in battle.sides)
    names = " / ".join(side.model.label for side in battle.sides)
    title = battle.prompt[:200] if opens else f"{battle.collection} {battle.external_id}: {names}"
    return Disagreement(
        battle.id, battle.comparison_id if opens else None, title, item.positions, item.people, verdict
    )


def _rivalry(names: tuple[str, str], items: Sequence[_Item]) -> Rivalry:
    counts, clusters = _counts(items), _clusters(items)
    first, second = (_labels([item.judges[name] for item in items]) for name in names)
    matches = (agreement.match(counts, first, clusters), agreement.match(counts, second, clusters))
    return Rivalry(names, len(items), matches, agreement.match_difference(counts, first, second, clusters))
