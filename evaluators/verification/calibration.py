"""From the evidence on a claim to a doubt and a verdict, by weights that were fitted for each verifier."""

import math
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pydantic import TypeAdapter

from evaluators.claims.grammar import ClaimVerdict

FILE = Path(__file__).with_name("calibrations.toml")
LEANS_TO_NO = 0.5
_SENTENCE = 100  # characters
_SUREST = 1e-4  # keeps log-odds finite


@dataclass(frozen=True)
class Evidence:
    yes: float  # the verifier's probability of affirming the claim
    place: int = 0  # how many characters come before its first mention
    mentions: int = 1
    first_token: float | None = None  # the writer's probability as it began the first mention


@dataclass(frozen=True)
class Weights:
    """Of a logistic model of the chance that a claim is false although the verifier affirms it."""

    intercept: float
    place: float = 0
    mentions: float = 0
    first_token: float = 0

    def oversight(self, evidence: Evidence) -> float:
        score = (
            self.intercept
            + self.place * math.log1p(evidence.place / _SENTENCE)
            + self.mentions * math.log(evidence.mentions)
            + self.first_token * (0 if evidence.first_token is None else log_odds(evidence.first_token))
        )
        return 1 / (1 + math.exp(-score))


@dataclass(frozen=True)
class Rule:
    """For one kind of claim. Without weights, the doubt is the probability of no."""

    weights: Weights | None = None
    with_writer: Weights | None = None  # where the writer gave probabilities
    unsure_from: float = 0.5
    refuted_from: float | None = None  # None where the verifier cannot be trusted to remove such a claim

    def doubt(self, evidence: Evidence) -> float:
        """Other evidence only adds to a denial, so an early, confident claim is never excused."""
        weights = self.with_writer if self.with_writer and evidence.first_token is not None else self.weights
        return 1 - evidence.yes * (1 - (weights.oversight(evidence) if weights else 0))

    def verdict(self, evidence: Evidence) -> ClaimVerdict:
        """Only the picture can refute: a claim is not removed for coming late."""
        doubt = self.doubt(evidence)
        if self.refuted_from is not None and doubt >= self.refuted_from and evidence.yes < LEANS_TO_NO:
            return "refuted"
        return "unsure" if doubt >= self.unsure_from else "supported"


@dataclass(frozen=True)
class Calibration:
    kinds: dict[str, Rule]
    measured_at: str = ""  # quantization and detail, as in "int8@low"; empty for the default


# It cuts no kind of claim that a measured verifier only marks.
_UNMEASURED = Calibration({"object": Rule(refuted_from=0.8), "attribute": Rule(), "count": Rule()})


def log_odds(probability: float) -> float:
    probability = min(max(probability, _SUREST), 1 - _SUREST)
    return math.log(probability / (1 - probability))


@cache
def calibration_of(model: str) -> Calibration:
    measured = TypeAdapter(dict[str, Calibration]).validate_python(tomllib.loads(FILE.read_text("utf-8")))
    return measured.get(model, _UNMEASURED)
