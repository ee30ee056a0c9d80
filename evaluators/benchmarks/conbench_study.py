"""The statistics of ConBench's study: ConScore[C] with its interval, and findings across models."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from operator import attrgetter
from statistics import fmean

from evaluators.agreement import Estimate
from evaluators.benchmarks.conbench_figures import TYPES
from evaluators.benchmarks.protocol import Result, Term
from evaluators.benchmarks.statistics import PairedTest, PicturesByCase, headline, paired_test

FEWEST_MODELS = 5  # for a trend across models
FEWEST_OF_A_KIND = 3  # for a difference between two kinds of model

_BEFORE, _AFTER = attrgetter("consistent"), attrgetter("consistent_refined")


def _terms(results: Sequence[Result], verdict: Callable[[Result], bool | None]) -> list[Term]:
    """ConScore[C] is the plain mean of the three types, so without one of them there is none."""
    judged = [each for each in results if each.item.kind in TYPES and verdict(each) is not None]
    sizes = Counter(each.item.kind for each in judged)
    if len(sizes) < len(TYPES):
        return []
    # Types of one size pool to the same mean, and then have Wilson's interval and an exact test.
    pooled = len(set(sizes.values())) == 1
    return [
        Term(each.item.case, float(bool(verdict(each))), group="" if pooled else each.item.kind)
        for each in judged
    ]


def conscore_c(results: Sequence[Result], pictures: PicturesByCase, *, refined: bool = False) -> Estimate:
    """From 0 to 1."""
    found = headline(_terms(results, _AFTER if refined else _BEFORE), pictures)
    return replace(found, upper=found.upper and min(1.0, found.upper))


def refining_gain(results: Sequence[Result], pictures: PicturesByCase) -> PairedTest | None:
    """On the answers that were judged against both captions."""
    both = [each for each in results if None not in (each.consistent, each.consistent_refined)]
    return paired_test(_terms(both, _AFTER), _terms(both, _BEFORE), pictures)


def correlation(points: Sequence[tuple[float, float]]) -> Estimate:
    """Pearson's, with Fisher's interval. Empty for too few points, or if they all share a value."""
    from scipy.stats import pearsonr

    if len(points) < FEWEST_MODELS or any(len(set(axis)) == 1 for axis in zip(*points, strict=True)):
        return Estimate()
    found = pearsonr(*zip(*points, strict=True))
    return Estimate(float(found.statistic), *map(float, found.confidence_interval()))


def difference_of_means(first: Sequence[float], second: Sequence[float]) -> Estimate:
    """With Welch's interval, where each side has enough values and they vary."""
    from scipy.stats import ttest_ind

    difference = fmean(first) - fmean(second)
    if any(len(side) < FEWEST_OF_A_KIND or len(set(side)) == 1 for side in (first, second)):
        return Estimate(difference)
    return Estimate(difference, *map(float, ttest_ind(first, second, equal_var=False).confidence_interval()))
