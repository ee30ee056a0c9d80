"""How calibrations.toml is made, from claims whose truth is known one by one."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

import numpy as np

from evaluators.verification.calibration import Calibration, Rule, log_odds
from evaluators.verification.cut_offs import UNMARKED, highest_kept, marking_from
from evaluators.verification.fitting import auroc, fitted_weights, fold_of, without_each_fold
from evaluators.verification.thorough import Case

_RIDGE = 1.0
_TOLD_APART = 0.7  # the least AUROC at which a topic is checked
# What each rule weighs, and the share of true claims that it must leave in place; None if it only marks.
TOPICS: dict[str, tuple[tuple[str, ...], float | None]] = {
    "object": (("yes_no", "closer", "sentence", "place", "mentions"), 0.982),
    "colour": (("yes_no", "short", "sentence"), 0.99),
    "count": (("yes_no", "short", "sentence"), 0.99),
    "attribute": (("yes_no", "sentence"), None),
    "action": (("yes_no", "sentence"), None),
    "position": (("yes_no", "sentence"), None),
    "statement": (("yes_no", "weakest"), None),  # last, since it weighs the others' doubts
}
_OF_WITNESSES = {"name": 0.99, "side": 0.98, "writing": 0.99}
_THROUGH_THE_DICTIONARY = {"object": 0.99, "colour": 0.99, "count": 0.99}  # a gloss may be wrong
# The fit has no false Japanese claims of these kinds. This AUROC is from `scripts.checking.report`.
_MEASURED_IN_JAPANESE = {"object": 0.91}


@dataclass(frozen=True)
class LabelledClaim:
    picture: str
    language: str
    kind: str  # what its caption was made to test
    case: Case
    false: bool | None  # None where that is not known


def calibrations(rows: Sequence[LabelledClaim], measured_at: str) -> tuple[Calibration, Calibration]:
    """The verifier's, and the witnesses'."""
    known: dict[tuple[str, str], list[LabelledClaim]] = defaultdict(list)
    for row in rows:
        if row.false is not None and row.case.features:
            known[row.case.topic, row.language].append(row)
    english, japanese = dict[str, Rule](), dict[str, Rule]()
    for topic, (names, kept) in TOPICS.items():
        rule = _fitted(known[topic, "en"], names, kept)
        if (rule.auroc or 0) >= _TOLD_APART:
            english[topic] = rule
        for row in rows:
            if row.case.topic == topic:
                row.case.rule = english.get(topic)
    for topic, kept in _THROUGH_THE_DICTIONARY.items():
        # The questions are the English ones, without the sentence. Its true captions move the cut-off.
        names, _ = TOPICS[topic]
        rule = _fitted(known[topic, "en"], [name for name in names if name != "sentence"], kept)
        true = [
            rule.doubt(r.case.features) * r.case.may_be_refuted for r in known[topic, "ja"] if not r.false
        ]
        refuted_from = max(rule.refuted_from or 1, _cut_off(true or [0], kept))
        japanese[topic] = replace(rule, refuted_from=refuted_from, auroc=_MEASURED_IN_JAPANESE.get(topic))
    english["denial"] = _denial(known["object", "en"])
    seen = {
        language: {
            topic: _fitted(own, ("yes_no",), kept)
            for topic, kept in _OF_WITNESSES.items()
            if (own := [row for row in known[topic, language] if row.kind == topic])
        }
        for language in ("en", "ja")
    }
    return Calibration({"en": english, "ja": japanese}, measured_at), Calibration(seen)


def without_defaults(calibration: Calibration) -> dict[str, object]:
    """As TOML can hold it, which has no None."""

    def stated(pairs: list[tuple[str, object]]) -> dict[str, object]:
        return {name: value for name, value in pairs if value not in (None, "") and value is not True}

    return asdict(calibration, dict_factory=stated)


def _weights(rows: Sequence[LabelledClaim], names: Sequence[str]) -> dict[str, float]:
    true = [place for place, row in enumerate(rows) if not row.false]
    faults = [[place] for place, row in enumerate(rows) if row.false]
    found = fitted_weights([("", row.case.features) for row in rows], true, faults, {"": names}, _RIDGE)
    return {name: round(weight, 3) for name, weight in found[""].items()}


def _fitted(rows: Sequence[LabelledClaim], names: Sequence[str], kept: float | None) -> Rule:
    """Its AUROC and cut-offs come from doubts that were cross-validated by picture."""
    rules = without_each_fold(
        rows, lambda row: fold_of(row.picture), lambda rest: Rule(_weights(rest, names))
    )
    doubts = [(rules[fold_of(row.picture)].doubt(row.case.features), row) for row in rows]
    true = [doubt for doubt, row in doubts if not row.false]
    refutable = [doubt * row.case.may_be_refuted for doubt, row in doubts if not row.false]
    return Rule(
        _weights(rows, names),
        unsure_from=_marked_from(true),
        refuted_from=kept and _cut_off(refutable, kept),
        auroc=round(auroc(true, [doubt for doubt, row in doubts if row.false]), 2),
    )


def _marked_from(true_doubts: Sequence[float]) -> float:
    return round(marking_from(float(np.quantile(true_doubts, UNMARKED))), 3)


def _cut_off(true_doubts: Sequence[float], kept: float) -> float:
    """Never under a half: a claim that is more likely true than not stays."""
    return round(max(0.5, highest_kept(true_doubts, kept) + 0.001), 3)


def _denial(objects: Sequence[LabelledClaim]) -> Rule:
    """As its object, reversed. Before any evidence, a denial is as seldom false as a mention is."""
    rule = _fitted(objects, ("yes_no",), None)
    prior = log_odds(float(np.mean([bool(row.false) for row in objects])))
    reversed_ = Rule(rule.weights | {"intercept": round(2 * prior - rule.weights["intercept"], 3)})
    noes = [{"intercept": 1, "yes_no": -row.case.features["yes_no"]} for row in objects if row.false]
    true = [*map(reversed_.doubt, noes)]
    return Rule(reversed_.weights, _marked_from(true), _cut_off(true, 0.98), rule.auroc)
