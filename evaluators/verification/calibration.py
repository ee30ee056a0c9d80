"""From the evidence on a claim to a doubt and a verdict, by weights fitted for each kind and language."""

import math
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from pydantic import TypeAdapter

from evaluators.claims.grammar import SIDES, Claim, Grammar

FILE = Path(__file__).with_name("calibrations.toml")
WITNESSES = "witnesses"  # the entry for what they see by themselves, beside any verifier
LEANS_TO_NO = 0.5
_SUREST = 1e-4  # keeps log-odds finite
_FARTHEST = 30  # in log-odds; keeps a doubt short of 0 and 1


@dataclass(frozen=True)
class Rule:
    """For one topic: a logistic model of the chance that a claim is false, and where to act on it."""

    weights: dict[str, float] = field(default_factory=lambda: {"yes_no": -1})  # the probability of no
    unsure_from: float = 0.5
    refuted_from: float | None = None  # None where the evidence cannot be trusted to change a caption
    auroc: float | None = None  # on claims in its language that it was not fitted to
    # Whether, to refute, every look must lean to no, and a value must have lost to a rival. A rule from a
    # user's labels has measured where that verifier's no lies, and needs neither.
    cautious: bool = True

    def doubt(self, features: Mapping[str, float]) -> float:
        score = sum(weight * features.get(name, 0) for name, weight in self.weights.items())
        return 1 / (1 + math.exp(-min(max(score, -_FARTHEST), _FARTHEST)))


Rules = dict[str, dict[str, Rule]]  # by language, and then by topic


@dataclass(frozen=True)
class Calibration:
    rules: Rules
    measured_at: str = ""  # quantization and detail, as in "int8@low"; empty for the default

    def rule(self, topic: str, language: str) -> Rule | None:
        """None for a topic that cannot be told apart. Japanese shares English's where it has none."""
        if own := self.rules.get(language, {}).get(topic):
            return own
        english = self.rules["en"].get(topic)
        return replace(english, auroc=None) if english else None  # which was measured on English


# It changes no kind of claim that a measured verifier only marks.
_CHANGED, _MARKED = Rule(refuted_from=0.8), Rule()
UNMEASURED = Calibration(
    {
        "en": dict.fromkeys(("object", "denial", "colour", "count", "side", "name"), _CHANGED)
        | dict.fromkeys(("attribute", "action", "position", "writing", "statement"), _MARKED)
    }
)


def topic_of(claim: Claim, grammar: Grammar) -> str:
    """Its kind, but that colours and sides have rivals, and so evidence of their own."""
    if claim.kind == "attribute" and claim.value in grammar.colours:
        return "colour"
    return "side" if claim.kind == "position" and claim.value in SIDES else claim.kind


def log_odds(probability: float, surest: float = _SUREST) -> float:
    probability = min(max(probability, surest), 1 - surest)
    return math.log(probability / (1 - probability))


@cache
def calibration_of(model: str) -> Calibration:
    measured = TypeAdapter(dict[str, Calibration]).validate_python(tomllib.loads(FILE.read_text("utf-8")))
    return measured.get(model, UNMEASURED)
