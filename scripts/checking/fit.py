"""Fits evaluators/verification/calibrations.toml on the `tune/` halves."""

import argparse
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
import tomli_w
from scipy.optimize import minimize
from scipy.special import expit

from arena.workflows.context import Arena
from evaluators.verification import Caption
from evaluators.verification.calibration import FILE, UNMEASURED, WITNESSES, Calibration, Rule, log_odds
from evaluators.verification.thorough import Case, gather
from scripts.checking.examples import BY_WITNESSES, SETS, Example
from scripts.checking.figures import auroc
from scripts.checking.marker import Marker, overlaps
from scripts.checking.recorded import VERIFIER, with_verifiers

MEASURED_AT = "int8@low"
_FOLDS, _RIDGE = 5, 1.0
_TOLD_APART = 0.7  # the least AUROC at which a topic is checked
_UNMARKED = 0.9  # of true claims
# What each rule weighs, and the share of true claims that it must leave in place; None if it only marks.
_TOPICS: dict[str, tuple[tuple[str, ...], float | None]] = {
    "object": (("yes_no", "closer", "sentence", "place", "mentions"), 0.984),
    "colour": (("yes_no", "short", "sentence"), 0.99),
    "count": (("yes_no", "short", "sentence"), 0.99),
    "attribute": (("yes_no", "sentence"), None),
    "action": (("yes_no", "sentence"), None),
    "position": (("yes_no", "sentence"), None),
    "statement": (("yes_no", "weakest"), None),  # last, since it weighs the others' doubts
}
_OF_WITNESSES = {"name": 0.99, "side": 0.98, "writing": 0.99}
_THROUGH_THE_DICTIONARY = {"object": 0.99, "colour": 0.99, "count": 0.99}  # a gloss may be wrong
_ROW_KINDS = {"relation": ("action", "position"), "position": ("position", "side"), "caption": tuple(_TOPICS)}


@dataclass(frozen=True)
class Labelled:
    example: Example
    case: Case
    false: bool | None  # None where the example does not say


def labelled(example: Example, cases: Sequence[Case], marker: Marker) -> Iterator[Labelled]:
    """In a false caption, a claim is false if it is the only one of the wrong kind where the fault is."""
    suspects = [
        case
        for case in cases
        if case.topic in _ROW_KINDS.get(example.kind, (example.kind,))
        and case.topic != "statement"
        and (not example.wrong or any(overlaps(span, example.wrong) for span in case.claim.focus))
    ]
    mentions = marker.mentions(example.caption, example.picture.name) if example.true is None else []
    for case in cases:
        if example.true is None:
            about = [
                each for each in mentions if case.topic == "object" and overlaps(case.claim.span, each.spans)
            ]
            false = not about[-1].true if about else None
        elif example.true or case.topic == "statement":
            false = not example.true
        else:
            false = True if len(suspects) == 1 and suspects[0] is case else None
        yield Labelled(example, case, false)


def fitted_weights(rows: Sequence[Labelled], names: Sequence[str]) -> dict[str, float]:
    """Logistic regression, with a light ridge on all but the intercept."""
    names = ("intercept", *names)
    table = np.array([[features[name] for name in names] for features in (r.case.features for r in rows)])
    false, penalised = np.array([bool(row.false) for row in rows]), np.arange(len(names)) > 0

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores, ridge = table @ weights, _RIDGE * penalised * weights
        value = np.logaddexp(0, scores).sum() - scores[false].sum() + ridge @ weights / 2
        return value, table.T @ (expit(scores) - false) + ridge

    found = minimize(loss, np.zeros(len(names)), jac=True).x
    return {name: round(float(weight), 3) for name, weight in zip(names, found, strict=True)}


def fitted(rows: Sequence[Labelled], names: Sequence[str], kept: float | None) -> Rule:
    """Its AUROC and cut-offs come from doubts that were cross-validated by picture."""
    folds = [zlib.crc32(row.example.picture.name.encode()) % _FOLDS for row in rows]
    rules = [
        Rule(fitted_weights([row for row, own in zip(rows, folds, strict=True) if own != fold], names))
        for fold in range(_FOLDS)
    ]
    doubts = [rules[fold].doubt(row.case.features) for row, fold in zip(rows, folds, strict=True)]
    true = [(doubt, row.case) for doubt, row in zip(doubts, rows, strict=True) if not row.false]
    return Rule(
        fitted_weights(rows, names),
        unsure_from=_marked_from([doubt for doubt, _ in true]),
        refuted_from=kept and _cut_off([doubt * case.may_be_refuted for doubt, case in true], kept),
        auroc=round(auroc(doubts, [bool(row.false) for row in rows]), 2),
    )


def _marked_from(true_doubts: Sequence[float]) -> float:
    return round(float(np.clip(np.quantile(true_doubts, _UNMARKED), 0.1, 0.5)), 3)


def _cut_off(true_doubts: Sequence[float], kept: float) -> float:
    """Never under a half: a claim that is more likely true than not stays."""
    return round(max(0.5, float(np.quantile(true_doubts, kept, method="higher")) + 0.001), 3)


def _denial(objects: Sequence[Labelled]) -> Rule:
    """As its object, reversed. Before any evidence, a denial is as seldom false as a mention is."""
    rule = fitted(objects, ("yes_no",), None)
    prior = log_odds(float(np.mean([bool(row.false) for row in objects])))
    reversed_ = Rule(rule.weights | {"intercept": round(2 * prior - rule.weights["intercept"], 3)})
    noes = [{"intercept": 1, "yes_no": -row.case.features["yes_no"]} for row in objects if row.false]
    true = [*map(reversed_.doubt, noes)]
    return Rule(reversed_.weights, _marked_from(true), _cut_off(true, 0.98), rule.auroc)


def calibrations(rows: Sequence[Labelled]) -> tuple[Calibration, Calibration]:
    """The verifier's, and the witnesses'."""
    known: dict[tuple[str, str], list[Labelled]] = defaultdict(list)
    for row in rows:
        if row.false is not None and row.case.features:
            known[row.case.topic, row.example.language].append(row)
    english, japanese = dict[str, Rule](), dict[str, Rule]()
    for topic, (names, kept) in _TOPICS.items():
        rule = fitted(own := known[topic, "en"], names, kept)
        print(f"{topic}: {sum(bool(row.false) for row in own)} false of {len(own)}, AUROC {rule.auroc}")
        if (rule.auroc or 0) >= _TOLD_APART:
            english[topic] = rule
        for row in rows:
            if row.case.topic == topic:
                row.case.rule = english.get(topic)
    for topic, kept in _THROUGH_THE_DICTIONARY.items():
        # The questions are the English ones, without the sentence. Its true captions move the cut-off.
        names, _ = _TOPICS[topic]
        rule = fitted(known[topic, "en"], [name for name in names if name != "sentence"], kept)
        true = [
            rule.doubt(r.case.features) * r.case.may_be_refuted for r in known[topic, "ja"] if not r.false
        ]
        japanese[topic] = replace(rule, refuted_from=max(rule.refuted_from or 1, _cut_off(true or [0], kept)))
    english["denial"] = _denial(known["object", "en"])
    seen = {
        language: {
            topic: fitted(own, ("yes_no",), kept)
            for topic, kept in _OF_WITNESSES.items()
            if (own := [row for row in known[topic, language] if row.example.kind == topic])
        }
        for language in ("en", "ja")
    }
    return Calibration({"en": english, "ja": japanese}, MEASURED_AT), Calibration(seen)


def as_toml(entries: dict[str, Calibration]) -> str:
    def without_none(pairs: list[tuple[str, object]]) -> dict[str, object]:
        return {name: value for name, value in pairs if value is not None and value != ""}

    heading = "# Written by `python -m scripts.checking.fit`; scripts/checking/README.md has the method.\n\n"
    return heading + tomli_w.dumps({k: asdict(v, dict_factory=without_none) for k, v in entries.items()})


def gathered(arena: Arena, data: Path, sets: Sequence[str]) -> list[Labelled]:
    everything, nothing = replace(UNMEASURED, measured_at=MEASURED_AT), Calibration({"en": {}})
    marker, rows = Marker(data / "coco-long" / "tune", data / "coco"), list[Labelled]()
    for name in sets:
        # A true caption recurs beside each of its false twins, and counts once.
        examples = {(each.picture, each.caption): each for each in SETS[name](data, "tune")}
        for example, verifier in with_verifiers(arena, [*examples.values()]):
            cases = gather(
                Caption(example.caption), verifier, nothing if name in BY_WITNESSES else everything
            )
            rows += labelled(example, [*cases.values()], marker)
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.checking.fit")
    parser.add_argument("data", type=Path, help="with sentences/, coco/, coco-long/, places/ and writing/")
    parser.add_argument("work", type=Path, help="a data folder to work in, or to resume from")
    given = parser.parse_args()
    with Arena(given.work) as arena:
        verifier, witnesses = calibrations(
            gathered(arena, given.data, ("sentences", "long_captions", *BY_WITNESSES))
        )
        model = arena.catalog.resolve(VERIFIER).entry.id
    FILE.write_text(as_toml({model: verifier, WITNESSES: witnesses}), encoding="utf-8")


if __name__ == "__main__":
    main()
