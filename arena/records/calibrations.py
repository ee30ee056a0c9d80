"""The stored records of a calibration from a user's labels."""

import time
from dataclasses import dataclass, field

from arena.records.answers import Actor, ModelIdentity
from evaluators.verification.calibration import Rules
from evaluators.verification.curve import Curve


@dataclass(frozen=True)
class OwnRules:
    """All that a check needs of a calibration."""

    id: str
    rules: Rules


@dataclass(frozen=True)
class OwnCalibration:
    """One point of a curve. Another point is another calibration, so that a check's id says what it used."""

    id: str
    name: str  # of the labels
    verifier: ModelIdentity
    owner: Actor
    keep: float  # the share of true claims that was asked for
    rules: Rules
    curve: Curve
    created_at: float = field(default_factory=time.time)


@dataclass(frozen=True)
class CalibrationItem:
    """A labelled caption, by the check that holds its evidence."""

    verification_id: str
    is_true: bool
    doubts: list[float]  # of its claims, by which to tell without reading it that a new cut-off changes it
