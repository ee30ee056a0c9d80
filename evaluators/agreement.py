"""How far voters agree: people with each other, and a judge with people.

Votes on one item are not independent, nor are items on one picture. So intervals are a percentile bootstrap
over whole `clusters`, which name each item's picture. Without them, each item is its own.

For N items, `counts` has shape (N, LABELS) and holds how many people chose each label. A judge's `Choices`
have shape (N,). Here two people vote on each of two items, and the judge matches three of the four votes:

    >>> match(counts=np.array([[2.0, 0, 0], [1, 1, 0]]), judge=np.array([0, 1]))
    Estimate(value=0.75, lower=None, upper=None)

Sources, each of which gives the same figure:
- Krippendorff's alpha: the `krippendorff` package, at the nominal level.
- Cohen's kappa: scikit-learn's `cohen_kappa_score`, with one row for each person's vote.
- Wilson's score interval: SciPy's `binomtest(...).proportion_ci(method="wilson")`.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Choices = NDArray[np.int64]  # one label for each item: 0 is A, 1 is B, 2 is a tie
Clusters = Sequence[Hashable] | None  # a name for each item; those that share one are not independent
LABELS = 3
Z = 1.959964  # the normal quantile of a two-sided 95% interval
_RESAMPLES = 1000
FEWEST_ITEMS = 10  # a bootstrap over fewer looks far surer than it is


@dataclass(frozen=True)
class Estimate:
    """A figure with its 95% interval; None where the data cannot give one."""

    value: float | None = None
    lower: float | None = None
    upper: float | None = None


def numbered(names: Sequence[Hashable]) -> NDArray[np.int64]:
    """Equal names get equal numbers, from 0 in order of appearance."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(name, len(numbers)) for name in names], dtype=np.int64)


def _estimate(per_item: Array, statistic: Callable[[Array], Array], clusters: Clusters) -> Estimate:
    """`statistic` maps sums of `per_item`'s rows, of shape (samples, columns), to one figure each.

    A row of zeros stands for an item that does not count.
    """
    counted = per_item.any(axis=1)
    cluster = (np.arange(len(per_item)) if clusters is None else numbered(clusters))[counted]
    sums = np.column_stack([np.bincount(cluster, column) for column in per_item[counted].T]).astype(float)
    per_cluster = sums[np.unique(cluster)]
    size = len(per_cluster)
    with np.errstate(divide="ignore", invalid="ignore"):
        value = float(statistic(per_item.sum(axis=0, keepdims=True))[0])
        if not np.isfinite(value):
            return Estimate()
        if size < FEWEST_ITEMS:
            return Estimate(value)
        # Clusters with equal rows are interchangeable, so the cost does not grow with their number.
        rows, counts = _distinct_rows(per_cluster)
        draws = np.random.default_rng(0).multinomial(size, counts / size, size=_RESAMPLES)
        samples = statistic(draws @ rows)
    tail = _tail(size, len(cluster))
    lower, upper = np.quantile(samples[np.isfinite(samples)], [tail, 1 - tail])
    if upper - lower < 1e-12:  # every resample is alike, but ten matches of ten do not make 100% certain
        return Estimate(value)
    return Estimate(value, float(lower), float(upper))


def _tail(clusters: int, items: int) -> float:
    """The share of resamples to cut at each end: under 2.5% where many items come down to a few clusters.

    A bootstrap is too narrow by the ratio of Student's interval to the normal one.
    """
    from scipy.special import ndtr, ndtri, stdtrit

    few, many = (stdtrit(count - 1, 0.975) * (count / (count - 1)) ** 0.5 for count in (clusters, items))
    return float(ndtr(ndtri(0.025) * few / many))


def _distinct_rows(table: Array) -> tuple[Array, Choices]:
    """As `np.unique(table, axis=0, return_counts=True)`, which is slow to compare whole rows."""
    ordered = table[np.lexsort(table.T[::-1])]
    starts = np.flatnonzero(np.append(True, (ordered[1:] != ordered[:-1]).any(axis=1)))
    return ordered[starts], np.diff(starts, append=len(table))


def wilson(hits: float, total: float) -> Estimate:
    """Wilson's interval for independent trials. Unlike a bootstrap's, it has width when all are hits."""
    if not total:
        return Estimate()
    z2, value = Z**2, hits / total
    centre = (hits + z2 / 2) / (total + z2)
    margin = (z2 * (hits * (1 - value) + z2 / 4)) ** 0.5 / (total + z2)
    return Estimate(value, max(0, min(value, centre - margin)), min(1, max(value, centre + margin)))


def share(hits: Array, totals: Array, clusters: Clusters = None) -> Estimate:
    """All the hits over all the totals. Both have shape (N,)."""
    rows = np.column_stack([hits, totals]) * (totals > 0)[:, None]
    return _estimate(rows, lambda sums: sums[:, 0] / sums[:, 1], clusters)


def _coincidences(counts: Array) -> tuple[Array, Array]:
    """Each item's counts, and how many of its votes another one matches. Both are 0 without two votes."""
    votes = counts.sum(axis=1)
    counts = counts * (votes > 1)[:, None]
    return counts, (counts * (counts - 1)).sum(axis=1) / np.where(votes > 1, votes - 1, 1)


def observed_agreement(counts: Array, clusters: Clusters = None) -> Estimate:
    """The chance that a vote matches another on the same item."""
    counts, matched = _coincidences(counts)
    return share(matched, counts.sum(axis=1), clusters)


def alpha(counts: Array, clusters: Clusters = None) -> Estimate:
    """Krippendorff's alpha for nominal labels."""

    def statistic(sums: Array) -> Array:
        totals, votes = sums[:, :LABELS], sums[:, :LABELS].sum(axis=1)
        result: Array = 1 - (votes - sums[:, LABELS]) * (votes - 1) / (votes**2 - (totals**2).sum(axis=1))
        return result

    return _estimate(np.column_stack(_coincidences(counts)), statistic, clusters)


def _matches(counts: Array, judge: Choices) -> Array:
    return counts[np.arange(len(counts)), judge]


def match(counts: Array, judge: Choices, clusters: Clusters = None) -> Estimate:
    """The share of people's votes that the judge's verdict matches."""
    return share(_matches(counts, judge), counts.sum(axis=1), clusters)


def match_difference(counts: Array, first: Choices, second: Choices, clusters: Clusters = None) -> Estimate:
    """The first judge's `match` less the second's, paired by item."""
    return share(_matches(counts, first) - _matches(counts, second), counts.sum(axis=1), clusters)


def confusion(counts: Array, judge: Choices) -> Array:
    """(LABELS, LABELS): people's votes (columns) by the judge's verdict (rows)."""
    return np.eye(LABELS)[judge].T @ counts


def kappa(counts: Array, judge: Choices, clusters: Clusters = None) -> Estimate:
    """Cohen's kappa between the judge and each person's vote."""

    def statistic(sums: Array) -> Array:
        table = (sums / sums.sum(axis=1, keepdims=True)).reshape(-1, LABELS, LABELS)
        chance = (table.sum(axis=1) * table.sum(axis=2)).sum(axis=1)
        result: Array = (np.trace(table, axis1=1, axis2=2) - chance) / (1 - chance)
        return result

    tables = np.eye(LABELS)[judge][:, :, None] * counts[:, None, :]
    return _estimate(tables.reshape(-1, LABELS**2), statistic, clusters)


@dataclass(frozen=True)
class Leanings:
    ties: Estimate
    first: Estimate  # of the votes with a winner, those for A; an unbiased voter gives a half
    longer: Estimate  # likewise for the longer answer, where the lengths are known and differ


def leanings(counts: Array, longer: Choices, clusters: Clusters = None) -> Leanings:
    """`longer` is the label of each item's longer answer, or that of a tie."""
    decided, known = counts[:, :2].sum(axis=1), longer < 2
    return Leanings(
        ties=share(counts[:, 2], counts.sum(axis=1), clusters),
        first=share(counts[:, 0], decided, clusters),
        longer=share(_matches(counts, longer), decided * known, clusters),
    )
