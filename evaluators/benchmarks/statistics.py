"""Intervals for a headline, the paired test between two models and its correction, mean ranks and sampling.

The items of a case are not independent, nor are the cases on one picture. So the unit throughout is a
cluster: a picture, or a case that has none. `pictures` names them by case. In shapes, C counts clusters.

Sources:
- Clustered standard errors and paired differences: Miller (2024), "Adding Error Bars to Evals",
  arXiv:2411.00640. A headline that is a ratio is first made linear, by the delta method.
- McNemar's exact test and Holm's adjustment: statsmodels' `mcnemar` and `multipletests`.
- That test on clusters: SciPy's `permutation_test`, on each cluster's pair of totals.
- The jackknife on groups of clusters: Kott (2001), "The delete-a-group jackknife", J. Official Statistics 17.
"""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from evaluators.agreement import FEWEST_ITEMS, Array, Estimate, Z, numbered
from evaluators.benchmarks.protocol import Item, Term
from evaluators.clusters import clustered_rate

LEVEL = 0.05
_JACKKNIFE_GROUPS = 50  # at most, since each costs a pass over all the results
PicturesByCase = Mapping[str, str] | None


@dataclass(frozen=True)
class PairedTest:
    cases: int
    difference: Estimate  # the first less the second
    p_value: float | None  # two-sided
    method: Literal["mcnemar", "t", "jackknife"]


def _clusters(terms: Sequence[Term], pictures: PicturesByCase) -> dict[str, int]:
    """Each case's, numbered from 0."""
    cases, known = sorted({term.case for term in terms}), pictures or {}
    names = [("picture", known[case]) if case in known else ("case", case) for case in cases]
    return dict(zip(cases, numbered(names).tolist(), strict=True))


def _influence(terms: Sequence[Term], clusters: Mapping[str, int]) -> tuple[float, Array] | None:
    """The headline, and each cluster's first-order effect on it, of shape (C,)."""
    row, group = [clusters[term.case] for term in terms], numbered([term.group for term in terms])
    top, bottom = np.array([t.numerator for t in terms]), np.array([t.denominator for t in terms])
    totals = np.bincount(group, bottom)
    if not (used := int((totals > 0).sum())):
        return None
    totals[totals == 0] = np.inf  # such a group has no ratio
    ratios = np.bincount(group, top) / totals
    effects = (top - ratios[group] * bottom) / totals[group] / used
    return float(ratios.sum() / used), np.bincount(row, effects).astype(float)


def _right_or_wrong(terms: Sequence[Term]) -> bool:
    plain = all(term.denominator == 1 and term.numerator in (0, 1) for term in terms)
    return plain and len({term.group for term in terms}) == 1


def _standard_error(effects: Array) -> float | None:
    size = len(effects)
    error = math.sqrt(float(effects @ effects) * size / (size - 1)) if size >= FEWEST_ITEMS else 0
    return error if error > 1e-12 else None  # equal results do not make a figure certain


def _around(value: float, effects: Array, lowest: float) -> Estimate:
    from scipy.special import stdtrit

    if (error := _standard_error(effects)) is None:
        return Estimate(value)
    margin = float(stdtrit(len(effects) - 1, 0.975)) * error
    return Estimate(value, max(lowest, value - margin), value + margin)


def headline(terms: Sequence[Term], pictures: PicturesByCase = None) -> Estimate:
    """With Wilson's interval where each term is right or wrong, and otherwise the delta method's."""
    clusters = _clusters(terms, pictures)
    if not terms or (found := _influence(terms, clusters)) is None:
        return Estimate()
    if _right_or_wrong(terms):
        return clustered_rate([term.numerator for term in terms], [clusters[term.case] for term in terms])
    return _around(*found, lowest=0)


def paired_test(
    first: Sequence[Term], second: Sequence[Term], pictures: PicturesByCase = None
) -> PairedTest | None:
    """McNemar's exact test where each term is right or wrong, and otherwise a paired t test.

    It is made on the cases that both have; None if there are none.
    """
    shared = {term.case for term in first} & {term.case for term in second}
    first, second = ([term for term in terms if term.case in shared] for terms in (first, second))
    clusters = _clusters(first, pictures)
    if not shared or not (a := _influence(first, clusters)) or not (b := _influence(second, clusters)):
        return None
    difference, effects = a[0] - b[0], a[1] - b[1]
    matched = Counter(term.case for term in first) == Counter(term.case for term in second)
    if matched and _right_or_wrong(first) and _right_or_wrong(second):
        estimate, p_value = _around(difference, effects, -math.inf), sign_flip_test(first, second, pictures)
        return PairedTest(len(shared), _in_step(estimate, p_value), p_value, "mcnemar")
    return _t_test(len(shared), difference, effects, "t")


def jackknife_test(
    difference_without: Callable[[set[str]], float], cases: Sequence[str], pictures: PicturesByCase = None
) -> PairedTest:
    """For a difference that is no ratio of sums. `difference_without` gives it with some cases left out."""
    clusters = _clusters([Term(case, 0) for case in cases], pictures)
    size = min(len(set(clusters.values())), _JACKKNIFE_GROUPS)
    groups = ({case for case in cases if clusters[case] % size == group} for group in range(size))
    replicates = np.array([*map(difference_without, groups)])
    effects = (replicates.mean() - replicates) * (size - 1) / size
    return _t_test(len(cases), difference_without(set()), effects, "jackknife")


def _t_test(cases: int, difference: float, effects: Array, method: Literal["t", "jackknife"]) -> PairedTest:
    from scipy.special import stdtr

    estimate = _around(difference, effects, lowest=-math.inf)
    if (error := _standard_error(effects)) is not None:
        p_value = 2 * float(stdtr(len(effects) - 1, -abs(difference) / error))
        return PairedTest(cases, estimate, p_value, method)
    if len(effects) < FEWEST_ITEMS:
        return PairedTest(cases, estimate, None, method)
    # Every cluster moved alike, or none did, which leaves no variance for t but suits the exact test.
    return PairedTest(cases, estimate, _mcnemar([int(abs(difference) > 1e-9)] * len(effects)), "mcnemar")


def sign_flip_test(first: Sequence[Term], second: Sequence[Term], pictures: PicturesByCase = None) -> float:
    """The exact two-sided p-value, for terms on the same cases whose numerators are whole numbers."""
    clusters = _clusters(first, pictures)
    a, b = (
        np.bincount([clusters[t.case] for t in terms], [t.numerator for t in terms])
        for terms in (first, second)
    )
    return _mcnemar((a - b).astype(int).tolist())


def _mcnemar(gains: Sequence[int]) -> float:
    """The chance of a total as far from 0, if each cluster's net gain might as well have been a loss."""
    from scipy.special import gammaln

    sizes = [abs(gain) for gain in gains if gain]
    chances = np.ones(1)  # of each sum of the sizes that fall as gains
    for size, count in Counter(sizes).items():  # how many clusters of one size do so is binomial
        logs = gammaln(np.arange(count + 1) + 1)
        of_size = np.zeros(size * count + 1)
        of_size[::size] = np.exp(logs[-1] - logs - logs[::-1] - count * math.log(2))
        chances = np.convolve(chances, of_size)
    lesser_side = (sum(sizes) - abs(sum(gains))) // 2
    return min(1.0, float(f"{2 * chances[: lesser_side + 1].sum():.12g}"))  # less the logarithms' noise


def _in_step(difference: Estimate, p_value: float) -> Estimate:
    """Makes the approximate interval hold 0 just when the exact test says chance.

    Five fixes and no regression put Student's interval above 0, yet five coins fall alike once in 16 times.
    Where the two disagree so, the standard error is the one that the p-value implies.
    """
    from scipy.special import ndtri

    value, lower, upper = difference.value, difference.lower, difference.upper
    if value is None or lower is None or upper is None:
        return difference
    if (lower <= 0 <= upper) == (p_value >= LEVEL):
        return Estimate(value, max(-1, lower), min(1, upper))
    margin = abs(value) * Z / -float(ndtri(p_value / 2))
    return Estimate(value, max(-1, value - margin), min(1, value + margin))


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's (1979) adjustment: the chance of any false alarm among all the tests stays at the level."""
    adjusted, floor = [1.0] * len(p_values), 0.0
    for rank, place in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        floor = adjusted[place] = min(1.0, max(floor, (len(p_values) - rank) * p_values[place]))
    return adjusted


def mean_ranks(scores: Sequence[Sequence[float]]) -> list[float]:
    """`scores` is models by benchmarks. Tied models share the better rank."""
    rounded = [[round(score, 9) for score in row] for row in scores]
    return [
        1 + sum(other[k] > own for other in rounded for k, own in enumerate(row)) / len(row)
        for row in rounded
    ]


def sample_cases(items: Sequence[Item], limit: int, seed: int) -> set[str]:
    """One case of every category, then more in proportion. A larger sample contains the smaller."""
    shuffler, cases = random.Random(seed), defaultdict[str, list[str]](list)
    for case, category in {item.case: item.category for item in reversed(items)}.items():
        cases[category].append(case)
    turns = [
        (place / len(own), shuffler.random(), case)
        for _, own in sorted(cases.items())
        for place, case in enumerate(shuffler.sample(sorted(own), len(own)))
    ]
    return {case for *_, case in sorted(turns)[:limit]}
