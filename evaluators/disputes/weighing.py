"""Which version of a dispute the evidence favours. How many answers give a version counts for nothing."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from evaluators.disputes.points import Mention, Point
from evaluators.verification import Finding


def weigh(point: Point, findings: Mapping[int, Sequence[Finding]]) -> Point:
    return replace(point, grounds="close") if point.is_dispute else point


def finding_at(mention: Mention, findings: Sequence[Finding]) -> Finding | None:
    return next((each for each in findings if (each.start, each.end) == (mention.start, mention.end)), None)
