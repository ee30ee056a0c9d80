"""Percentile intervals from a seeded bootstrap over pictures."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

_RESAMPLES = 10_000


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float


def ratio(numerators: Sequence[float], denominators: Sequence[float]) -> Estimate | None:
    """The ratio of two sums with its 95% interval, from one pair per picture; None if there is no ratio.

    Every call with as many pictures draws the same resamples, so comparisons are paired.
    """
    above, below = np.array(numerators, float), np.array(denominators, float)
    if not below.any():
        return None
    picks = np.random.default_rng(0).integers(len(below), size=(_RESAMPLES, len(below)))
    picks = picks[below[picks].any(axis=1)]
    low, high = np.percentile(above[picks].sum(axis=1) / below[picks].sum(axis=1), (2.5, 97.5))
    return Estimate(float(above.sum() / below.sum()), float(low), float(high))
