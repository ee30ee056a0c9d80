"""A rate from a few labels and a model's predictions on all, by PPI++.

Angelopoulos, Duchi and Zrnic, "PPI++: Efficient Prediction-Powered Inference", arXiv:2311.01453.
With n labelled items and N others, the rate is

    mean(labels) + weight * (mean(predictions on the others) - mean(predictions on the labelled))

A biased model costs precision, not correctness, provided that the labelled items were drawn at random.
The rate is that of items like these, so its interval does not close when all of them are labelled.

`clusters` name each item's picture: the labelled items' first, and then the others'. Items that share one
are not independent. Without them, each item is its own.
"""

from bisect import bisect_left
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from evaluators.agreement import Array, Clusters, Estimate, numbered
from evaluators.clusters import design_effect, rate_interval

# Half an item for each way in which a label and a prediction can agree or differ. Without them, a small
# sample in which the model happens never to err would be taken to show that it never does.
_PADDING = np.array([[0.0, 0, 1, 1], [0, 1, 0, 1]])
_PADDING_WEIGHT = 0.5


@dataclass(frozen=True)
class PoweredRate:
    rate: Estimate
    weight: float  # the paper's lambda: 0 where the predictions tell nothing, and at most 1
    effective_labels: float  # how many labels alone would be as precise


def powered_rate(
    labels: Sequence[float], predictions: Sequence[float], others: Sequence[float], clusters: Clusters = None
) -> PoweredRate:
    """`labels` and `predictions` have shape (n,), and the predictions on the `others` (N,). All are 0 to 1.

    The estimate is the paper's, kept from 0 to 1. The paper's normal interval has no width where the labels
    are all alike, so this is Wilson's at the effective number of labels, which tends to it as they grow.
    """
    truth, predicted, rest = _checked(labels, predictions, others)
    names, weight = _named(clusters, len(truth) + len(rest)), _weight(truth, predicted, rest)
    alone = len(truth) / design_effect(truth - truth.mean(), names[: len(truth)])
    if weight == 0:
        return PoweredRate(rate_interval(float(truth.mean()), alone), 0, alone)
    value = float(np.clip(truth.mean() + weight * (rest.mean() - predicted.mean()), 0, 1))
    spread, contrast = _padded_covariance(truth, predicted), np.array([1, -weight])
    # The estimate is a sum with one part from each item.
    parts = (truth - weight * predicted) / len(truth), weight * rest / len(rest)
    errors = np.concatenate([part - part.mean() for part in parts])
    deviations = (contrast @ spread @ contrast) ** 0.5 / len(truth), parts[1].std()
    scales = np.repeat(deviations, [len(truth), len(rest)])
    variance = scales @ scales * design_effect(errors, names, scales)
    effective = float(spread[0, 0] / variance)
    return PoweredRate(rate_interval(value, effective), weight, effective)


def more_labels_needed(
    labels: Sequence[float],
    predictions: Sequence[float],
    others: Sequence[float],
    margin: float,
    clusters: Clusters = None,
) -> int | None:
    """How many of the others to label for an interval of half-width `margin`; None if all are too few.

    It is a forecast, from the rate, the model's accuracy and the likeness of a picture's labels so far.
    """
    if not 0 < margin < 1:
        raise ValueError("The margin must be between 0 and 1.")
    now = powered_rate(labels, predictions, others, clusters)
    if _half_width(now.rate) <= margin:
        return 0
    truth, predicted, rest = _checked(labels, predictions, others)
    spread, total = _padded_covariance(truth, predicted), len(truth) + len(rest)
    explained = max(spread[0, 1], 0) ** 2 / (spread[0, 0] * spread[1, 1]) if now.weight else 0
    # Padded too, since a sample without a hit would promise that none will ever come.
    rate = ((now.rate.value or 0) * now.effective_labels + 1) / (now.effective_labels + 2)
    from_pictures = _variance_from_clusters(truth, _named(clusters, total))

    def enough(more: int) -> bool:
        labelled = len(truth) + more
        variance = (1 - explained * (1 - labelled / total)) / labelled + from_pictures
        return _half_width(rate_interval(rate, 1 / variance)) <= margin

    more = 1 + bisect_left(range(1, len(rest) + 1), True, key=enough)
    return more if more <= len(rest) else None


def _variance_from_clusters(truth: Array, names: Sequence[Hashable]) -> float:
    """What having so few pictures adds, in units of one label's variance. No further label takes it away."""
    cluster = numbered(names)
    # How many others an item shares its picture with, on average
    in_sample, in_all = (np.bincount(own)[own].mean() - 1 for own in (cluster[: len(truth)], cluster))
    excess = design_effect(truth - truth.mean(), names[: len(truth)]) - 1
    correlation = excess / in_sample if in_sample else 1
    return float(correlation * in_all / len(names))


def _named(clusters: Clusters, items: int) -> Sequence[Hashable]:
    if clusters is not None and len(clusters) != items:
        raise ValueError("Give one cluster for each label, and then one for each of the others.")
    return range(items) if clusters is None else clusters


def _checked(*given: Sequence[float]) -> tuple[Array, Array, Array]:
    truth, predicted, rest = (np.asarray(values, dtype=float) for values in given)
    if not len(truth) or len(truth) != len(predicted):
        raise ValueError("Give at least one label, and one prediction for each label.")
    if not all(
        values.ndim == 1 and ((values >= 0) & (values <= 1)).all() for values in (truth, predicted, rest)
    ):
        raise ValueError("Labels and predictions must be numbers from 0 to 1.")
    return truth, predicted, rest


def _weight(truth: Array, predicted: Array, rest: Array) -> float:
    """The one that gives the least variance."""
    if not len(rest) or not np.ptp(truth) or not np.ptp(predicted):
        return 0
    covariance = np.cov(truth, predicted, ddof=0)[0, 1]
    variance = np.concatenate([predicted, rest]).var(ddof=1)
    return float(np.clip(covariance / ((1 + len(truth) / len(rest)) * variance), 0, 1))


def _padded_covariance(truth: Array, predicted: Array) -> Array:
    """Of labels and predictions, with shape (2, 2)."""
    weights = np.concatenate([np.ones(len(truth)), np.full(_PADDING.shape[1], _PADDING_WEIGHT)])
    return np.asarray(
        np.cov(np.hstack([[truth, predicted], _PADDING]), aweights=weights, ddof=0), dtype=float
    )


def _half_width(estimate: Estimate) -> float:
    return ((estimate.upper or 0) - (estimate.lower or 0)) / 2
