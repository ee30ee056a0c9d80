"""The measures, each with a 95% interval from resampling photographs."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from evaluators.verification.fitting import auroc
from scripts.verification.intervals import Estimate, ratio

_RESAMPLES = 2000


@dataclass(frozen=True)
class Outcome:
    """What became of one claim."""

    picture: str
    true: bool
    kept: bool
    doubt: float = 0


def _by_picture(outcomes: Sequence[Outcome]) -> list[list[Outcome]]:
    groups = defaultdict(list)
    for each in outcomes:
        groups[each.picture].append(each)
    return list(groups.values())


def doubt_auroc(outcomes: Sequence[Outcome]) -> Estimate | None:
    def of(some: Sequence[Outcome]) -> float | None:
        true, false = ([each.doubt for each in some if each.true == sort] for sort in (True, False))
        return auroc(true, false) if true and false else None

    groups = _by_picture(outcomes)
    if (value := of(outcomes)) is None:
        return None
    picks = np.random.default_rng(0).integers(len(groups), size=(_RESAMPLES, len(groups)))
    resampled = (of([each for index in row for each in groups[index]]) for row in picks)
    low, high = np.percentile([each for each in resampled if each is not None], (2.5, 97.5))
    return Estimate(value, float(low), float(high))


def share(outcomes: Sequence[Outcome], *, true: bool, kept: bool) -> Estimate | None:
    """Of the true claims, or of the false ones, those that were kept, or that went."""
    groups = [[each for each in group if each.true == true] for group in _by_picture(outcomes)]
    return ratio([sum(each.kept == kept for each in group) for group in groups], [*map(len, groups)])
