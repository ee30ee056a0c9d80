"""Rules from a user's labelled captions, and the curve of false claims removed against true claims kept."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from evaluators.agreement import Array, Estimate, Z
from evaluators.clusters import clustered_rate
from evaluators.verification.calibration import Rule, Rules
from evaluators.verification.cut_offs import NEVER, UNMARKED, cut_off_for, marking_from
from evaluators.verification.fitting import FOLDS, auroc, fitted_weights, fold_of, without_each_fold
from evaluators.verification.labelled import Evidence, Kind, Label, LabelledCaption, labels_in

KEEP = 0.97

_LEAST_TRUE, _LEAST_FALSE = 20, 5  # claims of a kind, for a rule of its own
_LEAST_SURE = 10  # claims that are known to be false, for an AUROC
_RIDGE = 0.1
_LEAST_SPREAD = 0.05  # in log-odds; anything less is not scaled up
# Only the replies about the claim itself. A false caption's sentence would condemn its true claims too.
_YES_NO, _CLOSER, _SHORT = "exact_yes_no", "exact_closer", "exact_short"
_WEIGHED = {"object": (_YES_NO, _CLOSER), "colour": (_YES_NO, _SHORT), "count": (_YES_NO, _SHORT)}
_KEEPING = [each / 1000 for each in (*range(1000, 900, -5), *range(900, 800, -20), *range(800, 499, -50))]
# A share of true claims to keep, and of the faults that this allows to remove; None for those above the
# widest gap. Stopping short of the true claims gives points that keep them on other pictures too.
_AIMS = [*((1, taken) for taken in (0.25, 0.5, 0.75, 0.9, None)), *((kept, 1) for kept in _KEEPING)]


@dataclass(frozen=True)
class Point:
    """Both shares are of pictures that the rules and the cut-off were not fitted on."""

    cut_off: float | None  # the doubt from which a claim is refuted; None if none is
    kept: Estimate
    removed: Estimate
    kept_in_fit: float  # of all the true claims, by the rules that were fitted on them all


@dataclass(frozen=True)
class KindFit:
    language: str
    topic: str
    # Unless the labels show that the verifier tells it apart, a kind keeps its built-in rule. That only
    # marks, if they show that it refutes too many true claims.
    rule: Literal["fitted", "built_in", "marks"]
    true: int  # its true claims
    built_in_lost: int  # those of them that the built-in rule refutes
    auroc: float | None = None  # where enough faults are known to lie in one claim


@dataclass(frozen=True)
class Curve:
    rules: Rules  # without their cut-off
    points: Sequence[Point]  # from the one that removes least
    built_in: Point  # the built-in rules, on the same claims
    kinds: Sequence[KindFit]
    true_captions: int
    false_captions: int

    def point(self, keep: float) -> Point:
        """The one that removes most while keeping this share."""
        enough = [each for each in self.points if min(each.kept.value or 0, each.kept_in_fit) >= keep - 1e-9]
        return max(
            reversed(enough or self.points[:1]), key=lambda each: (each.removed.value, each.kept.value)
        )

    def rules_at(self, point: Point) -> Rules:
        moved = {(k.language, k.topic) for k in self.kinds if k.rule == "fitted" and k.topic != "statement"}
        return {
            language: {
                topic: replace(rule, refuted_from=point.cut_off if (language, topic) in moved else None)
                for topic, rule in own.items()
            }
            for language, own in self.rules.items()
        }


def fitted_curve(captions: Sequence[LabelledCaption]) -> Curve:
    # In turn, so that few pictures still fill the folds.
    pictures = sorted({each.picture for each in captions}, key=lambda each: (fold_of(each), each))
    folds = {picture: place % FOLDS for place, picture in enumerate(pictures)}

    def labels(sentences: bool) -> list[Label]:
        own = (label for caption in captions for label in labels_in(caption, sentences))
        return [replace(label, fold=folds[label.picture]) for label in own]

    claims, sentences = _Fit(labels(sentences=False)), _Fit(labels(sentences=True))
    rules: Rules = {}
    for (language, topic), rule in (claims.marking_rules() | sentences.marking_rules()).items():
        rules.setdefault(language, {})[topic] = rule
    true = sum(each.true for each in captions)
    kinds = [*claims.kinds.values(), *sentences.kinds.values()]
    return Curve(rules, claims.points(), claims.built_in(), kinds, true, len(captions) - true)


class _Fit:
    """Rules from all the labels, and from all but each fold."""

    def __init__(self, labels: Sequence[Label]) -> None:
        self._labels = labels
        true = Counter(label.claims[0].kind for label in labels if not label.false)
        weighed = [kind for kind, count in true.items() if count >= _LEAST_TRUE]
        self._rules = _rules(labels, weighed)
        self._without = without_each_fold(
            labels, lambda label: label.fold, lambda rest: _rules(rest, weighed)
        )
        self._built_in = {c.kind: c.built_in for label in labels for c in label.claims if c.features}
        self.kinds = {kind: self._kind_fit(kind) for kind in sorted(self._built_in)}
        # The curve is of what it moves. True claims of other kinds would only pad the share that is kept.
        moved = self._with("fitted") or self._with("marks")
        self._counted = [label for label in labels if label.false or label.claims[0].kind in moved]
        self._false = np.array([label.false for label in self._counted], dtype=bool)

    def _with(self, rule: str) -> list[Kind]:
        return [kind for kind, each in self.kinds.items() if each.rule == rule]

    def _kind_fit(self, kind: Kind) -> KindFit:
        def held_out(label: Label, claim: Evidence) -> float:
            return self._without[label.fold].get(kind, Rule()).doubt(claim.features)

        true = [each for each in self._labels if not each.false and each.claims[0].kind == kind]
        lost = [each.claims[0].refuted for each in true]
        true_doubts = [held_out(label, label.claims[0]) for label in true]
        suspects = [
            (held_out(label, claim), chance, len(given.claims) == 1)
            for given, label in zip(self._labels, _narrowed(self._labels), strict=True)
            if label.false
            for claim, chance in _chances(label, self._rules)
            if claim.kind == kind
        ]
        doubts, chances = [doubt for doubt, _, _ in suspects], [chance for _, chance, _ in suspects]
        if _told_apart(true_doubts, doubts, chances) and _doubts_a_no(self._rules[kind]):
            sure = [doubt for doubt, _, alone in suspects if alone]
            measured = round(auroc(true_doubts, sure), 2) if len(sure) >= _LEAST_SURE else None
            return KindFit(*kind, "fitted", len(true), sum(lost), measured)
        least_lost = clustered_rate(lost, [each.picture for each in true]).lower or 0
        harmful = len(true) >= _LEAST_TRUE and least_lost > 1 - KEEP
        return KindFit(*kind, "marks" if harmful else "built_in", len(true), sum(lost))

    def marking_rules(self) -> dict[Kind, Rule]:
        doubts = self._doubts(self._rules)
        unsure_from = marking_from(cut_off_for(doubts[~self._false], doubts[self._false], UNMARKED))
        fitted = {
            kind: Rule(self._rules[kind].weights, unsure_from, None, self.kinds[kind].auroc, cautious=False)
            for kind in self._with("fitted")
        }
        return fitted | {
            kind: replace(self._built_in[kind], refuted_from=None, auroc=None) for kind in self._with("marks")
        }

    def points(self) -> list[Point]:
        """A fold meets the cut-off that the other folds chose for the same aim."""
        doubts, points = self._doubts(self._rules), []
        by_fold = [*map(self._doubts, self._without)]
        folds = np.array([label.fold for label in self._counted])
        true, false = doubts[~self._false], doubts[self._false]
        aims_at = defaultdict(list)
        for aim in _AIMS:
            aims_at[cut_off_for(true, false, *aim)].append(aim)
        for cut_off in sorted(aims_at.keys() - {NEVER}, reverse=True):
            aims = aims_at[cut_off]
            refuted = np.zeros(len(folds), dtype=bool)
            for fold, own in enumerate(by_fold):
                rest = folds != fold
                chosen = cut_off_for(own[rest & ~self._false], own[rest & self._false], *aims[len(aims) // 2])
                refuted[~rest] = own[~rest] >= chosen
            points.append(self._point(cut_off, refuted, float(np.mean(true < cut_off))))
        return [self._point(None, doubts >= NEVER, 1), *points]

    def built_in(self) -> Point:
        refuted = np.array([any(c.refuted for c in label.claims) for label in self._counted], dtype=bool)
        point = self._point(None, refuted, 1)
        return replace(point, kept_in_fit=point.kept.value or 0)

    def _point(self, cut_off: float | None, refuted: np.ndarray, kept_in_fit: float) -> Point:
        pictures, false = np.array([label.picture for label in self._counted]), self._false
        kept = clustered_rate((~refuted[~false]).tolist(), pictures[~false].tolist())
        return Point(
            cut_off, kept, clustered_rate(refuted[false].tolist(), pictures[false].tolist()), kept_in_fit
        )

    def _doubts(self, rules: Mapping[Kind, Rule]) -> Array:
        """Each label's highest: 0 if no cut-off refutes it, and infinite if a built-in rule does."""

        def doubt(claim: Evidence) -> float:
            rule = self.kinds[claim.kind].rule if claim.features else "built_in"
            if rule == "fitted" and claim.kind in rules:
                return rules[claim.kind].doubt(claim.features)
            return np.inf if rule == "built_in" and claim.refuted else 0

        return np.array([max(map(doubt, label.claims), default=0) for label in self._counted], dtype=float)


def _rules(labels: Sequence[Label], kinds: Sequence[Kind]) -> dict[Kind, Rule]:
    """Fitted on standard scores, so that it does not matter where a verifier's probabilities lie."""
    claims, true, faults = list[Evidence](), list[int](), list[range]()
    for label in _narrowed(labels):
        own = [claim for claim in label.claims if claim.features and claim.kind in kinds]
        places = range(len(claims), len(claims) + len(own))
        claims += own
        if not label.false:
            true += places
        elif own:
            faults.append(places)
    names = {claim.kind: _WEIGHED.get(claim.kind[1], (_YES_NO,)) for claim in claims}
    if not (true and faults):
        return {}
    scales = {}
    for kind, own_names in names.items():
        for name in own_names:
            values = [claim.features[name] for claim in claims if claim.kind == kind]
            scales[kind, name] = float(np.mean(values)), max(float(np.std(values)), _LEAST_SPREAD)

    def standard(claim: Evidence) -> dict[str, float]:
        own = ((name, *scales[claim.kind, name]) for name in names[claim.kind])
        return {"intercept": 1} | {name: (claim.features[name] - mean) / spread for name, mean, spread in own}

    found = fitted_weights([(each.kind, standard(each)) for each in claims], true, faults, names, _RIDGE)
    for (kind, name), (mean, spread) in scales.items():
        found[kind][name] /= spread
        found[kind]["intercept"] -= found[kind][name] * mean
    return {kind: Rule(weights) for kind, weights in found.items()}


def _narrowed(labels: Sequence[Label]) -> list[Label]:
    """Where a thing is doubted more than nearly every true one, only the fault's things stay suspects.

    Whatever is said of an absent thing is doubted with it. A rule that blamed that would leave the thing in.
    """
    true = defaultdict(list)
    for claim in (label.claims[0] for label in labels if not label.false):
        if claim.kind[1] == "object":
            true[claim.kind].append(claim.features[_CLOSER])
    least = {kind: np.quantile(own, 1 - KEEP) for kind, own in true.items() if len(own) >= _LEAST_TRUE}

    def narrowed(label: Label) -> Label:
        things = [claim for claim in label.claims if claim.kind in least and claim.features]
        absent = any(each.features[_CLOSER] < least[each.kind] for each in things)
        return replace(label, claims=things) if absent else label

    return [*map(narrowed, labels)]


def _chances(fault: Label, rules: Mapping[Kind, Rule]) -> list[tuple[Evidence, float]]:
    """That each suspect is false, given that one of them is."""
    doubts = [(c, rules[c.kind].doubt(c.features)) for c in fault.claims if c.features and c.kind in rules]
    some_false = 1 - float(np.prod([1 - doubt for _, doubt in doubts]))
    return [(claim, doubt / some_false) for claim, doubt in doubts]


def _told_apart(true: Sequence[float], suspects: Sequence[float], chances: Sequence[float]) -> bool:
    """Better than by chance, as in Mann and Whitney's test. A suspect counts by its chance of being false."""
    if (false := round(sum(chances))) < _LEAST_FALSE:
        return False
    error = ((1 / len(true) + 1 / false) / 12) ** 0.5
    return bool(auroc(true, suspects, chances) > 0.5 + Z * error)


def _doubts_a_no(rule: Rule) -> bool:
    return sum(weight for name, weight in rule.weights.items() if name != "intercept") < 0
