"""The interval of a rate whose trials come in clusters, such as the answers about one picture.

It is Wilson's, at the number of independent trials that would be as precise. That number lies between the
pictures and the answers, so with one answer a picture nothing changes:

    >>> clustered_rate([1, 1, 0, 0], ["cat", "cat", "dog", "dog"]) == wilson(1, 2)
    True

Sources:
- The design effect: Kish (1965), "Survey Sampling".
- An effective sample size that allows for the variance's degrees of freedom: Korn and Graubard (1998),
  "Confidence intervals for proportions with small expected number of positive counts", Survey Methodology 24.
"""

from collections.abc import Hashable, Sequence

import numpy as np

from evaluators.agreement import Array, Estimate, Z, numbered, wilson


def clustered_rate(values: Sequence[float], clusters: Sequence[Hashable]) -> Estimate:
    """The mean of `values`, which are from 0 to 1. Each has its cluster's name in `clusters`."""
    if not len(values):
        return Estimate()
    given = np.asarray(values, dtype=float)
    return rate_interval(float(given.mean()), len(given) / design_effect(given - given.mean(), clusters))


def clustered_share(hits: Array, trials: Array) -> Estimate:
    """`clustered_rate` of trials that are 0 or 1, from each cluster's counts. Every cluster has a trial."""
    if not (total := float(trials.sum())):
        return Estimate()
    rate = float(hits.sum()) / total
    if len(trials) == total:
        return rate_interval(rate, total)
    effect = _effect(trials, hits - rate * trials, total * rate * (1 - rate), total)
    return rate_interval(rate, total / effect)


def rate_interval(rate: float, trials: float) -> Estimate:
    """Wilson's, around exactly this rate."""
    interval = wilson(rate * trials, trials)
    return Estimate(rate, min(rate, interval.lower or 0), max(rate, interval.upper or 0))


def design_effect(errors: Array, clusters: Sequence[Hashable], scales: Array | None = None) -> float:
    """How many times the clusters multiply the variance of a sum of centred `errors`. It is at least 1.

    `scales` are the errors' standard deviations, where those differ.
    """
    if len(errors) != len(clusters):
        raise ValueError("Give one cluster for each value.")
    cluster, scales = numbered(clusters), np.ones(len(errors)) if scales is None else scales
    sizes = np.bincount(cluster, scales)
    if len(sizes) == len(errors):
        return 1
    sums = np.bincount(cluster, errors).astype(float)
    return _effect(sizes.astype(float), sums, float(errors @ errors), float(scales @ scales))


def _effect(sizes: Array, errors: Array, squared_errors: float, squared_scales: float) -> float:
    """From each cluster's size and summed error, and two sums over all their members."""
    from scipy.special import stdtrit

    most = float(sizes @ sizes / squared_scales)  # if the members of a cluster always agree
    if len(sizes) == 1 or squared_errors < 1e-20:
        return most  # nothing shows that they do not
    # A cluster pulls the mean towards itself, which hides part of its error.
    squares = errors**2 / (1 - sizes / sizes.sum())
    # Satterthwaite's degrees of freedom, which are few where a few clusters hold all the hits.
    scatter = max(len(sizes) * squares.var(), 1e-300)
    freedom = min(2 * squares.sum() ** 2 / scatter, sizes.sum() ** 2 / (sizes @ sizes) - 1)
    caution = (stdtrit(max(freedom, 1), 0.975) / Z) ** 2
    return float(np.clip(caution * squares.sum() / squared_errors, 1, most))
