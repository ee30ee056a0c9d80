"""Fitting a rule's weights to labelled claims. The built-in calibration and a user's both come from here."""

import zlib
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

import numpy as np

from evaluators.agreement import Array

FOLDS = 5
Group = TypeVar("Group")  # claims that share a rule
Row = TypeVar("Row")
Fitted = TypeVar("Fitted")
_TINY = 1e-300


def fold_of(picture: str) -> int:
    return zlib.crc32(picture.encode()) % FOLDS


def without_each_fold(
    rows: Sequence[Row], fold: Callable[[Row], int], fit: Callable[[Sequence[Row]], Fitted]
) -> list[Fitted]:
    """At a fold's number, what was fitted on all the others."""
    return [fit([row for row in rows if fold(row) != number]) for number in range(FOLDS)]


def fitted_weights(
    claims: Sequence[tuple[Group, Mapping[str, float]]],
    true: Sequence[int],
    faults: Sequence[Sequence[int]],
    names: Mapping[Group, Sequence[str]],
    ridge: float,
) -> dict[Group, dict[str, float]]:
    """Logistic regression on the features that `names` gives each group, with a ridge on all but intercepts.

    `true` and `faults` are places in `claims`. A fault is some claims of which at least one is false, and
    its likelihood is the chance of that: multiple-instance learning by noisy-or (Viola et al., 2005).
    """
    from scipy.optimize import minimize  # slow to import
    from scipy.special import expit

    columns = [(group, name) for group, own in names.items() for name in ("intercept", *own)]
    table = np.array(
        [[features[name] if group == own else 0 for group, name in columns] for own, features in claims]
    )
    penalised = np.array([name != "intercept" for _, name in columns])
    of_true = table[np.array(true, dtype=int)]
    of_suspects = table[np.array([place for fault in faults for place in fault], dtype=int)]
    fault_of = np.array([number for number, fault in enumerate(faults) for _ in fault], dtype=int)

    def loss(weights: Array) -> tuple[float, Array]:
        scores, suspects, shrinking = of_true @ weights, of_suspects @ weights, ridge * penalised * weights
        log_all_true = -np.bincount(fault_of, np.logaddexp(0, suspects))
        some_false = np.maximum(-np.expm1(log_all_true), _TINY)
        value = np.logaddexp(0, scores).sum() - np.log(some_false).sum() + shrinking @ weights / 2
        pull = expit(suspects) * (np.exp(log_all_true) / some_false)[fault_of]
        return value, of_true.T @ expit(scores) - of_suspects.T @ pull + shrinking

    found = minimize(loss, np.zeros(len(columns)), jac=True).x
    weights: dict[Group, dict[str, float]] = {group: {} for group in names}
    for (group, name), weight in zip(columns, found, strict=True):
        weights[group][name] = float(weight)
    return weights


def auroc(true: Sequence[float], false: Sequence[float], shares: Sequence[float] | None = None) -> float:
    """The chance that a false claim is doubted more than a true one, with ties as a half.

    `shares` say how far each of the false claims counts.
    """
    ordered = np.sort(true)
    below = (np.searchsorted(ordered, false, "left") + np.searchsorted(ordered, false, "right")) / 2
    return float(np.average(below, weights=shares) / len(ordered))
