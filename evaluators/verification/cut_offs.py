"""Where to act on a doubt. The built-in calibration and a user's both take their cut-offs from here."""

import math
from collections.abc import Sequence

import numpy as np

from evaluators.agreement import Array

UNMARKED = 0.9  # the share of true claims that are not marked as unsure
NEVER = 2.0  # a cut-off that no doubt reaches


def highest_kept(true: Array | Sequence[float], kept: float) -> float:
    """The doubt that a cut-off must lie above, to keep this share of the true claims."""
    return float(np.sort(true)[math.ceil(kept * len(true) - 1e-9) - 1])


def cut_off_for(true: Array, false: Array, kept: float, taken: float | None = 1) -> float:
    """It lies midway between the last fault that goes and the next claim that stays.

    `taken` is the share to remove, of the faults that `kept` allows; None takes those above the widest gap.
    """
    from scipy.special import expit, logit  # slow to import

    if not len(true):
        return NEVER
    removable = -np.sort(-false[(false > highest_kept(true, kept)) & (false < NEVER)])
    if not len(removable):
        return NEVER
    doubts = np.unique(np.concatenate([true, false]))
    goes, stays = logit(removable), logit(doubts[np.searchsorted(doubts, removable) - 1])
    last = np.argmax(goes - stays) if taken is None else math.ceil(taken * len(removable)) - 1
    return float(expit((goes[last] + stays[last]) / 2))


def marking_from(doubt: float) -> float:
    """Whatever the share, a claim is marked when it is likelier false than true, and never under a tenth."""
    return min(max(doubt, 0.1), 0.5)
