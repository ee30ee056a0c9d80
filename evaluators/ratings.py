"""Bradley-Terry ratings with intervals. A tie is half a win each, and 400 points are odds of ten to one."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from evaluators.agreement import Array

Indexes = NDArray[np.int64]
Caveat = Literal["unbeaten", "winless", "one_sided", "few_votes"]
POINTS = 400 / math.log(10)
CENTRE = 1000
ENOUGH_BATTLES = 30
_Z = 1.959964
_LENGTH_RIDGE = 0.1  # keeps the fit finite where the longer answer always wins


@dataclass(frozen=True)
class Votes:
    """One entry of each array for each vote. Models and battles are numbered from 0."""

    a: Indexes
    b: Indexes
    outcome: Array  # 1 if a won, 0 if b won, a half for a tie
    battle: Indexes  # votes that share one are not independent
    length: Array | None = None  # (a's - b's) / (a's + b's), to control for


@dataclass(frozen=True)
class Rating:
    model: int
    rating: float
    lower: float
    upper: float
    rank: int  # one more than the models whose whole interval lies above
    votes: int
    group: int  # ratings in different groups cannot be compared; 0 is the largest
    caveat: Caveat | None


@dataclass(frozen=True)
class _Rows:
    """Votes, summed where they have the same models and length."""

    a: Indexes
    b: Indexes
    wins: Array
    total: Array
    length: Array


def rate(votes: Votes) -> list[Rating]:
    """For every model that has a vote, best first within each group."""
    from scipy.sparse.csgraph import connected_components

    if not len(votes.a):
        return []
    size = int(max(votes.a.max(), votes.b.max())) + 1
    met = _by_pair(votes.a, votes.b, np.ones(len(votes.a)), size)
    won = _by_pair(votes.a, votes.b, votes.outcome, size)
    points = won + (met - won).T  # what the row took from the column
    groups = connected_components(met, connection="weak")[1]
    circles = connected_components(points, connection="strong")[1]
    prior = _virtual_ties(met, circles)
    strengths = _fit(_rows(votes, met, won, prior), groups)
    cores = _cores(groups, circles)
    anchor = np.eye(size) - cores / cores.sum(axis=1, keepdims=True)
    robust, cautious, battles = _variances(votes, strengths, prior, groups, anchor)
    caveats = [_caveat(m, points, (circles[cores[m]] == circles[m]).all(), battles[m]) for m in range(size)]
    # Without a caveat, the floor is what one decisive vote would add: ties alone make nothing certain.
    floor = cautious / np.where([caveat is None for caveat in caveats], battles.clip(1), 1)
    margins = _Z * POINTS * np.sqrt(np.maximum(robust, floor).clip(0))
    values = CENTRE + POINTS * (anchor @ strengths[:size])
    counts = (met + met.T).sum(axis=1)
    order = list(np.argsort(-np.bincount(groups, counts), kind="stable"))
    ratings = [
        Rating(
            model=m,
            rating=float(values[m]),
            lower=float(values[m] - margins[m]),
            upper=float(values[m] + margins[m]),
            rank=1 + int(((values - margins > values[m] + margins[m] + 1e-6) & (groups == groups[m])).sum()),
            votes=int(counts[m]),
            group=order.index(groups[m]),
            caveat=caveats[m],
        )
        for m in range(size)
        if counts[m]
    ]
    return sorted(ratings, key=lambda each: (each.group, -each.rating))


def chance_of_wrong_order(one: Rating | None, other: Rating | None) -> float:
    """From a half, where nothing is known, down to 0."""
    if one is None or other is None or one.group != other.group:
        return 0.5
    error = math.hypot(one.upper - one.rating, other.upper - other.rating) / _Z
    return 0.5 * math.erfc(abs(one.rating - other.rating) / max(error, 1e-9) / math.sqrt(2))


def _by_pair(a: Indexes, b: Indexes, weights: Array, size: int) -> Array:
    return np.bincount(a * size + b, weights, size * size).astype(float).reshape(size, size)


def _virtual_ties(met: Array, circles: Indexes) -> Array:
    """The plain fit exists only within a circle of models that have all taken points from each other.

    Between circles the gap would be infinite, so each gets about one tie, spread over its votes there.
    """
    across = met * (circles[:, None] != circles[None, :])
    votes = np.bincount(circles, (across + across.T).sum(axis=1))[circles]
    ties: Array = across / np.minimum.outer(votes, votes).clip(1)
    return ties


def _rows(votes: Votes, met: Array, won: Array, prior: Array) -> _Rows:
    plain = votes.length is None
    total = prior + met * plain
    a, b = np.nonzero(total)
    summed = (a, b, (prior / 2 + won * plain)[a, b], total[a, b], np.zeros(len(a)))
    if votes.length is None:
        return _Rows(*summed)
    each = (votes.a, votes.b, votes.outcome, np.ones(len(votes.a)), votes.length)
    return _Rows(*(np.concatenate(pair) for pair in zip(summed, each, strict=True)))


def _logits(a: Indexes, b: Indexes, length: Array, strengths: Array) -> Array:
    logits: Array = strengths[a] - strengths[b] + strengths[-1] * length
    return logits


def _chance(logits: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(logits / 2)


def _signed_sums(a: Indexes, b: Indexes, values: Array, size: int) -> Array:
    return (np.bincount(a, values, size) - np.bincount(b, values, size)).astype(float)


def _information(a: Indexes, b: Indexes, length: Array, weights: Array, groups: Indexes) -> Array:
    """With a last row for the length, and each group's mean held still so that it can be inverted."""
    size = len(groups)
    pairs = _by_pair(a, b, weights, size)
    pairs += pairs.T
    matrix = np.zeros((size + 1, size + 1))
    matrix[:size, :size] = np.diag(pairs.sum(axis=1)) - pairs + (groups[:, None] == groups[None, :])
    matrix[size, :size] = matrix[:size, size] = _signed_sums(a, b, weights * length, size)
    matrix[size, size] = weights @ length**2 + _LENGTH_RIDGE
    return matrix


def _fit(rows: _Rows, groups: Indexes) -> Array:
    """Newton's method. Gives each model's strength, and last the weight of length."""

    def loss(strengths: Array) -> float:
        logits = _logits(rows.a, rows.b, rows.length, strengths)
        ridge = _LENGTH_RIDGE * strengths[-1] ** 2 / 2
        return float(rows.total @ np.logaddexp(0, logits) - rows.wins @ logits + ridge)

    strengths = np.zeros(len(groups) + 1)
    for _ in range(100):
        chance = _chance(_logits(rows.a, rows.b, rows.length, strengths))
        surplus, weights = rows.wins - rows.total * chance, rows.total * chance * (1 - chance)
        of_length = surplus @ rows.length - _LENGTH_RIDGE * strengths[-1]
        slope = np.append(_signed_sums(rows.a, rows.b, surplus, len(groups)), of_length)
        step = np.linalg.solve(_information(rows.a, rows.b, rows.length, weights, groups), slope)
        while np.abs(step).max() > 0.5 and loss(strengths + step) > loss(strengths):  # it overshot
            step /= 2
        strengths += step
        if np.abs(step).max() < 1e-6:
            break
    return strengths


def _cores(groups: Indexes, circles: Indexes) -> NDArray[np.bool_]:
    """For each model, its group's largest circle. Ratings centre on that, so a newcomer moves nobody."""
    sizes = np.bincount(circles)[circles] * (groups[:, None] == groups[None, :])
    cores: NDArray[np.bool_] = sizes == sizes.max(axis=1, keepdims=True)
    return cores


def _variances(
    votes: Votes, strengths: Array, prior: Array, groups: Indexes, anchor: Array
) -> tuple[Array, Array, Array]:
    """For each model: the sandwich estimate by battle, a cautious one, and its number of battles.

    With few battles the sandwich can shrink to nothing. The cautious one counts each battle as one vote.
    """
    from scipy.sparse import coo_array

    a, b, size = votes.a, votes.b, len(groups)
    length = np.zeros(len(a)) if votes.length is None else votes.length
    chance = _chance(_logits(a, b, length, strengths))
    surplus, weights = votes.outcome - chance, chance * (1 - chance)
    columns = [(surplus, a), (-surplus, b)]
    columns += [] if votes.length is None else [(surplus * length, np.full(len(a), size))]
    values, places = (np.concatenate(part) for part in zip(*columns, strict=True))
    per_battle = np.bincount(votes.battle)
    scores = coo_array(
        (values, (np.tile(votes.battle, len(columns)), places)), (len(per_battle), size + 1)
    ).tocsr()
    pa, pb = np.nonzero(prior)
    virtual = _chance(strengths[pa] - strengths[pb])
    extra = _information(pa, pb, np.zeros(len(pa)), prior[pa, pb] * virtual * (1 - virtual), groups)
    extra[size, size] = 0

    def inverse(vote_weights: Array) -> Array:
        rows: Array = anchor @ np.linalg.inv(_information(a, b, length, vote_weights, groups) + extra)[:size]
        return rows

    bread, share = inverse(weights), 1 / per_battle[votes.battle]
    robust = ((bread @ (scores.T @ scores).toarray()) * bread).sum(axis=1)
    cautious = (inverse(weights * share)[:, :size] * anchor).sum(axis=1)
    return robust, cautious, (np.bincount(a, share, size) + np.bincount(b, share, size)).astype(float)


def _caveat(model: int, points: Array, in_core: np.bool_, battles: float) -> Caveat | None:
    if not points[:, model].any():
        return "unbeaten"
    if not points[model].any():
        return "winless"
    if not in_core:
        return "one_sided"
    return "few_votes" if battles < ENOUGH_BATTLES - 1e-6 else None
