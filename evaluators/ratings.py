"""Bradley-Terry ratings by maximum likelihood, with cluster-robust 95% intervals.

Each model has a strength, and a beats b with probability sigmoid(strength[a] - strength[b]). A tie is
half a win each. Ratings are strengths on the Elo scale, where 400 points are odds of ten to one.

A model that wins three votes of four is 400 * log10(3) = 191 points ahead:

    >>> votes = Votes(
    ...     a=np.array([0, 0, 0, 0]),
    ...     b=np.array([1, 1, 1, 1]),
    ...     outcome=np.array([1.0, 1.0, 1.0, 0.0]),
    ...     battle=np.array([0, 1, 2, 3]),
    ... )
    >>> [(each.model, round(each.rating), each.caveat) for each in rate(votes)]
    [(0, 1095, 'few_votes'), (1, 905, 'few_votes')]

In shapes, V counts votes, M models, C clusters and R rows of the fit. There are M + 1 coefficients: each
model's strength, and last the effect of length. A group is a connected component of the graph of who met
whom. An SCC is a strongly connected component of the graph of who won or tied against whom.

Sources:
- The model: Bradley and Terry (1952), "Rank analysis of incomplete block designs: I", Biometrika 39.
- The estimate is finite only within an SCC: Ford (1957), "Solution of a ranking problem from binary
  comparisons", American Mathematical Monthly 64.
- The cluster-robust sandwich covariance: Liang and Zeger (1986), "Longitudinal data analysis using
  generalized linear models", Biometrika 73.
- Ranking language models this way: Chiang et al. (2024), "Chatbot Arena", arXiv:2403.04132.
- Length as a covariate, with an L2 penalty: `ContextualBradleyTerry` in github.com/lmarena/arena-rank.

The pseudo-ties between SCCs and the floor under the variance are our own.
"""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from evaluators.agreement import Array, Z

Indexes = NDArray[np.int64]
Caveat = Literal["unbeaten", "winless", "one_sided", "few_votes", "few_pictures"]
POINTS = 400 / math.log(10)
CENTRE = 1000
ENOUGH_BATTLES = 30
_LENGTH_RIDGE = 0.1  # an L2 penalty, which keeps the fit finite where the longer answer always wins


@dataclass(frozen=True)
class Votes:
    """Every array has shape (V,). Models, battles and clusters are numbered from 0."""

    a: Indexes
    b: Indexes
    outcome: Array  # 1 if a won, 0 if b won, a half for a tie
    battle: Indexes  # votes that share one are not independent
    length: Array | None = None  # (a's - b's) / (a's + b's), to control for
    cluster: Indexes | None = None  # the battle's picture, which joins battles; by default each is its own


@dataclass(frozen=True)
class Rating:
    model: int
    rating: float
    lower: float
    upper: float
    rank: int  # the best that it may hold: one more than the models whose whole interval lies above
    votes: int
    group: int  # ratings in different groups cannot be compared; 0 is the largest
    caveat: Caveat | None
    position: int = 0  # by rating within its group, from 1; equal ratings share one
    worst_rank: int = 0  # the group's size, less the models whose whole interval lies below


@dataclass(frozen=True)
class _FitRows:
    """Binomial observations, each array of shape (R,). Without length control, a pair's votes are summed."""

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
    met = _by_pair(votes.a, votes.b, np.ones(len(votes.a)), size)  # (M, M)
    won = _by_pair(votes.a, votes.b, votes.outcome, size)
    points = won + (met - won).T  # (M, M): the row's wins over the column, a tie as half
    groups = connected_components(met, connection="weak")[1]  # (M,)
    sccs = connected_components(points, connection="strong")[1]  # (M,)
    pseudo_ties = _pseudo_ties(met, sccs)
    coefficients = _fit(_fit_rows(votes, met, won, pseudo_ties), groups)
    reference = _reference_sets(groups, sccs)
    # (M, M): contrasts that take from each strength the mean of its reference set
    centring = np.eye(size) - reference / reference.sum(axis=1, keepdims=True)
    robust, model_based, battles = _variances(votes, coefficients, pseudo_ties, groups, centring)
    crowding = _battles_per_cluster(votes, size)
    independent = battles / crowding
    caveats = [
        _caveat(m, points, (sccs[reference[m]] == sccs[m]).all(), battles[m], independent[m])
        for m in range(size)
    ]
    # Without a caveat, the floor is what one decisive vote would add: ties alone make nothing certain.
    # With one, it takes each picture as a single decisive vote.
    floor = model_based * np.where([caveat is None for caveat in caveats], 1 / battles.clip(1), crowding)
    margins = Z * POINTS * np.sqrt(np.maximum(robust, floor).clip(0))
    values = CENTRE + POINTS * (centring @ coefficients[:size])
    counts = (met + met.T).sum(axis=1)
    order = list(np.argsort(-np.bincount(groups, counts), kind="stable"))
    rivals = groups[:, None] == groups[None, :]  # (M, M), like the next two
    ahead = rivals & (values[:, None] > values[None, :] + 1e-6)  # the row is ahead of the column
    clearly_ahead = rivals & ((values - margins)[:, None] > (values + margins)[None, :] + 1e-6)
    ratings = [
        Rating(
            model=m,
            rating=float(values[m]),
            lower=float(values[m] - margins[m]),
            upper=float(values[m] + margins[m]),
            rank=1 + int(clearly_ahead[:, m].sum()),
            votes=int(counts[m]),
            group=order.index(groups[m]),
            caveat=caveats[m],
            position=1 + int(ahead[:, m].sum()),
            worst_rank=int(rivals[m].sum() - clearly_ahead[m].sum()),
        )
        for m in range(size)
        if counts[m]
    ]
    return sorted(ratings, key=lambda each: (each.group, -each.rating))


def chance_of_wrong_order(one: Rating | None, other: Rating | None) -> float:
    """By the normal approximation, taking the two as independent. A half where nothing is known."""
    if one is None or other is None or one.group != other.group:
        return 0.5
    error = math.hypot(one.upper - one.rating, other.upper - other.rating) / Z
    return 0.5 * math.erfc(abs(one.rating - other.rating) / max(error, 1e-9) / math.sqrt(2))


def _by_pair(a: Indexes, b: Indexes, weights: Array, size: int) -> Array:
    """(M, M): the sum of the weights for each ordered pair."""
    return np.bincount(a * size + b, weights, size * size).astype(float).reshape(size, size)


def _pseudo_ties(met: Array, sccs: Indexes) -> Array:
    """(M, M): ties to add to the votes, as a weak prior.

    Between SCCs the estimated gap would be infinite, so each gets about one tie, spread over its votes there.
    """
    across = met * (sccs[:, None] != sccs[None, :])
    votes = np.bincount(sccs, (across + across.T).sum(axis=1))[sccs]
    ties: Array = across / np.minimum.outer(votes, votes).clip(1)
    return ties


def _fit_rows(votes: Votes, met: Array, won: Array, pseudo_ties: Array) -> _FitRows:
    plain = votes.length is None
    total = pseudo_ties + met * plain
    a, b = np.nonzero(total)
    summed = (a, b, (pseudo_ties / 2 + won * plain)[a, b], total[a, b], np.zeros(len(a)))
    if votes.length is None:
        return _FitRows(*summed)
    each = (votes.a, votes.b, votes.outcome, np.ones(len(votes.a)), votes.length)
    return _FitRows(*(np.concatenate(pair) for pair in zip(summed, each, strict=True)))


def _logits(a: Indexes, b: Indexes, length: Array, coefficients: Array) -> Array:
    logits: Array = coefficients[a] - coefficients[b] + coefficients[-1] * length
    return logits


def _sigmoid(logits: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(logits / 2)


def _signed_sums(a: Indexes, b: Indexes, values: Array, size: int) -> Array:
    """(M,): X.T @ values, for the design matrix X whose rows have +1 at a and -1 at b."""
    return (np.bincount(a, values, size) - np.bincount(b, values, size)).astype(float)


def _fisher_information(a: Indexes, b: Indexes, length: Array, weights: Array, groups: Indexes) -> Array:
    """(M + 1, M + 1): X.T @ diag(weights) @ X, where a vote's weight is its variance p(1 - p).

    Only differences are identified, so each group's mean is pinned to make the matrix invertible.
    """
    size = len(groups)
    pairs = _by_pair(a, b, weights, size)
    pairs += pairs.T
    matrix = np.zeros((size + 1, size + 1))
    matrix[:size, :size] = np.diag(pairs.sum(axis=1)) - pairs + (groups[:, None] == groups[None, :])
    matrix[size, :size] = matrix[:size, size] = _signed_sums(a, b, weights * length, size)
    matrix[size, size] = weights @ length**2 + _LENGTH_RIDGE
    return matrix


def _fit(rows: _FitRows, groups: Indexes) -> Array:
    """(M + 1,): the maximum-likelihood coefficients, by Newton-Raphson with step halving."""

    def loss(coefficients: Array) -> float:
        """The negative log-likelihood, with the penalty on length."""
        logits = _logits(rows.a, rows.b, rows.length, coefficients)
        ridge = _LENGTH_RIDGE * coefficients[-1] ** 2 / 2
        return float(rows.total @ np.logaddexp(0, logits) - rows.wins @ logits + ridge)

    coefficients = np.zeros(len(groups) + 1)
    for _ in range(100):
        probability = _sigmoid(_logits(rows.a, rows.b, rows.length, coefficients))
        residuals = rows.wins - rows.total * probability
        weights = rows.total * probability * (1 - probability)
        of_length = residuals @ rows.length - _LENGTH_RIDGE * coefficients[-1]
        gradient = np.append(_signed_sums(rows.a, rows.b, residuals, len(groups)), of_length)
        step = np.linalg.solve(_fisher_information(rows.a, rows.b, rows.length, weights, groups), gradient)
        while np.abs(step).max() > 0.5 and loss(coefficients + step) > loss(coefficients):  # it overshot
            step /= 2
        coefficients += step
        if np.abs(step).max() < 1e-6:
            break
    return coefficients


def _reference_sets(groups: Indexes, sccs: Indexes) -> NDArray[np.bool_]:
    """(M, M): each row marks the largest SCC of its group. Centred on that, a newcomer moves nobody."""
    sizes = np.bincount(sccs)[sccs] * (groups[:, None] == groups[None, :])
    reference: NDArray[np.bool_] = sizes == sizes.max(axis=1, keepdims=True)
    return reference


def _variances(
    votes: Votes, coefficients: Array, pseudo_ties: Array, groups: Indexes, centring: Array
) -> tuple[Array, Array, Array]:
    """Three arrays of shape (M,): the cluster-robust variance, the model-based one, and the battles.

    The first is the sandwich inv(I) @ S.T @ S @ inv(I), of the Fisher information I and each cluster's
    score vector S, of shape (C, M + 1). With few clusters it can shrink to nothing. The second is inv(I)
    with each battle weighted as one vote, which cannot.
    """
    from scipy.sparse import coo_array

    a, b, size = votes.a, votes.b, len(groups)
    length = np.zeros(len(a)) if votes.length is None else votes.length
    probability = _sigmoid(_logits(a, b, length, coefficients))
    residuals, weights = votes.outcome - probability, probability * (1 - probability)
    columns = [(residuals, a), (-residuals, b)]
    columns += [] if votes.length is None else [(residuals * length, np.full(len(a), size))]
    values, places = (np.concatenate(part) for part in zip(*columns, strict=True))
    cluster = _clusters(votes)
    scores = coo_array(
        (values, (np.tile(cluster, len(columns)), places)), (cluster.max() + 1, size + 1)
    ).tocsr()
    pa, pb = np.nonzero(pseudo_ties)
    tie_probability = _sigmoid(coefficients[pa] - coefficients[pb])
    from_pseudo_ties = _fisher_information(
        pa, pb, np.zeros(len(pa)), pseudo_ties[pa, pb] * tie_probability * (1 - tie_probability), groups
    )
    from_pseudo_ties[size, size] = 0

    def centred_inverse(vote_weights: Array) -> Array:
        information = _fisher_information(a, b, length, vote_weights, groups) + from_pseudo_ties
        rows: Array = centring @ np.linalg.inv(information)[:size]  # (M, M + 1)
        return rows

    inverse_information, share = centred_inverse(weights), _shares(votes)
    robust = ((inverse_information @ (scores.T @ scores).toarray()) * inverse_information).sum(axis=1)
    model_based = (centred_inverse(weights * share)[:, :size] * centring).sum(axis=1)
    return robust, model_based, (np.bincount(a, share, size) + np.bincount(b, share, size)).astype(float)


def _clusters(votes: Votes) -> Indexes:
    return votes.battle if votes.cluster is None else votes.cluster


def _shares(votes: Votes) -> Array:
    """(V,): each vote's part of its battle."""
    return 1 / np.bincount(votes.battle)[votes.battle]


def _battles_per_cluster(votes: Votes, size: int) -> Array:
    """(M,): how many of a model's battles lie in the cluster of a typical one of them. It is at least 1."""
    places = np.tile(_clusters(votes), 2) * size + np.concatenate([votes.a, votes.b])
    cells, cell = np.unique(places, return_inverse=True)  # one for each cluster and model
    battles, model = np.bincount(cell, np.tile(_shares(votes), 2)), cells % size
    weighted, total = (np.bincount(model, each, size) for each in (battles * battles.clip(1), battles))
    return np.divide(weighted, total, out=np.ones(size), where=total > 0)


def _caveat(
    model: int, points: Array, in_reference: np.bool_, battles: float, independent: float
) -> Caveat | None:
    if not points[:, model].any():
        return "unbeaten"
    if not points[model].any():
        return "winless"
    if not in_reference:
        return "one_sided"
    if battles < ENOUGH_BATTLES - 1e-6:
        return "few_votes"
    return "few_pictures" if independent < ENOUGH_BATTLES - 1e-6 else None
