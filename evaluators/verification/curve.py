"""Rules from a user's labelled captions, and the curve of false claims removed against true claims kept.

A fault is one thing that is known to be false: a marked span, or a false caption that has no spans. It lies
in at least one of its suspects, and counts as removed when any of them is refuted.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from evaluators.agreement import Array, Estimate
from evaluators.claims.grammar import Offsets
from evaluators.clusters import clustered_rate
from evaluators.verification.calibration import Rule, Rules
from evaluators.verification.fitting import FOLDS, auroc, fitted_weights, fold_of
from evaluators.verification.thorough import Case

KEEP = 0.97
Kind = tuple[str, str]  # a language and a topic

_LEAST_TRUE, _LEAST_FALSE = 20, 5  # claims of a kind, for a rule of its own
_TOLD_APART = 0.6  # the least AUROC at which a kind's claims are refuted
_UNMARKED = 0.9  # of true claims
_RIDGE = 0.1
_LEAST_SPREAD = 0.05  # in log-odds; anything less is not scaled up
# Only the replies about the claim itself. A false caption's sentence would condemn its true claims too.
_WEIGHED = {"object": ("yes_no", "closer"), "colour": ("yes_no", "short"), "count": ("yes_no", "short")}
_AIMS = [each / 1000 for each in (*range(1000, 900, -5), *range(900, 800, -20), *range(800, 499, -50))]
_NEVER = 2.0  # a cut-off that no doubt reaches


@dataclass(frozen=True)
class LabelledCaption:
    picture: str
    language: str
    cases: Sequence[Case]  # under the built-in rules
    true: bool
    spans: Sequence[Offsets] = ()  # of a false one, if it is known where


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
    true: int
    false: int  # estimated, where a fault has several suspects
    auroc: float | None  # None if the labels say too little, so that it keeps its built-in rule
    refutes: bool  # whether the curve moves it
    built_in_lost: int  # of its true claims, those that the built-in rule refutes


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
        moved = {(each.language, each.topic) for each in self.kinds if each.refutes}
        return {
            language: {
                topic: replace(rule, refuted_from=point.cut_off if (language, topic) in moved else None)
                for topic, rule in own.items()
            }
            for language, own in self.rules.items()
        }


@dataclass(frozen=True)
class _Claim:
    kind: Kind
    features: Mapping[str, float]  # empty if it is not the verifier's to judge
    refuted: bool  # by the built-in rules


@dataclass(frozen=True)
class _Label:
    """A true claim, or a fault's suspects."""

    picture: str
    false: bool
    claims: Sequence[_Claim]
    fold: int = 0


def fitted_curve(captions: Sequence[LabelledCaption]) -> Curve:
    # In turn, so that few pictures still fill the folds.
    pictures = sorted({each.picture for each in captions}, key=lambda each: (fold_of(each), each))
    folds = {picture: place % FOLDS for place, picture in enumerate(pictures)}

    def labels(sentences: bool) -> list[_Label]:
        own = (label for caption in captions for label in _labels(caption, sentences))
        return [replace(label, fold=folds[label.picture]) for label in own]

    claims, sentences = _Fit(labels(sentences=False)), _Fit(labels(sentences=True))
    rules: Rules = {}
    for (language, topic), rule in (claims.marking_rules() | sentences.marking_rules()).items():
        rules.setdefault(language, {})[topic] = rule
    true = sum(each.true for each in captions)
    kinds = [*claims.kinds, *(replace(each, refutes=False) for each in sentences.kinds)]
    return Curve(rules, claims.points(), claims.built_in(), kinds, true, len(captions) - true)


def _labels(caption: LabelledCaption, sentences: bool) -> Iterable[_Label]:
    cases = [case for case in caption.cases if (case.topic == "statement") == sentences]
    claims = [
        _Claim(
            (caption.language, case.topic),
            case.features if case.rests_on_verifier else {},
            case.verdict == "refuted",
        )
        for case in cases
    ]
    if not (caption.true or caption.spans):
        yield _Label(caption.picture, True, claims)
        return
    faults = {_suspects(cases, span) or span: _suspects(cases, span) for span in caption.spans}
    for suspects in faults.values():
        yield _Label(caption.picture, True, [claims[place] for place in sorted(suspects)])
    # What is said of a thing that may not be there is neither true nor false.
    suspected = [cases[place] for suspects in faults.values() for place in suspects]
    absent = {case.claim.subject for case in suspected if case.topic == "object"}
    for case, claim in zip(cases, claims, strict=True):
        touched = any(_overlap(each.span, span) for each in case.mentions for span in caption.spans)
        if claim.features and not touched and case.claim.subject not in absent:
            yield _Label(caption.picture, False, [claim])


def _suspects(cases: Sequence[Case], span: Offsets) -> frozenset[int]:
    """The claims whose own words it marks, or else those that it touches."""
    marked = frozenset(
        place
        for place, case in enumerate(cases)
        if any(_overlap(words, span) for each in case.mentions for words in each.focus)
    )
    return marked or frozenset(
        place for place, case in enumerate(cases) if any(_overlap(each.span, span) for each in case.mentions)
    )


def _overlap(one: Offsets, other: Offsets) -> bool:
    return one[0] < other[1] and other[0] < one[1]


class _Fit:
    """Rules from all the labels, and from all but each fold."""

    def __init__(self, labels: Sequence[_Label]) -> None:
        self._labels = labels
        true = Counter(label.claims[0].kind for label in labels if not label.false)
        weighed = [kind for kind, count in true.items() if count >= _LEAST_TRUE]
        self._rules = _rules(labels, weighed)
        self._without = [
            _rules([label for label in labels if label.fold != fold], weighed) for fold in range(FOLDS)
        ]
        seen = {claim.kind for label in labels for claim in label.claims if claim.features}
        self.kinds = [self._kind_fit(kind) for kind in sorted(seen)]
        self._own = {(each.language, each.topic): each for each in self.kinds if each.auroc is not None}
        # The curve is of what it moves. True claims of other kinds would only pad the share that is kept.
        moved = {kind for kind, each in self._own.items() if each.refutes} or set(self._own)
        self._counted = [label for label in labels if label.false or label.claims[0].kind in moved]
        self._false = np.array([label.false for label in self._counted], dtype=bool)

    def _kind_fit(self, kind: Kind) -> KindFit:
        true = [each for each in self._labels if not each.false and each.claims[0].kind == kind]
        lost = sum(each.claims[0].refuted for each in true)
        suspects = [
            (label, claim, chance)
            for label in self._labels
            if label.false
            for claim, chance in _chances(label, self._rules)
            if claim.kind == kind
        ]
        false = round(sum(chance for _, _, chance in suspects))
        if false < _LEAST_FALSE:
            return KindFit(*kind, len(true), false, None, False, lost)

        def held_out(label: _Label, claim: _Claim) -> float:
            return self._without[label.fold].get(kind, Rule()).doubt(claim.features)

        told = auroc(
            [held_out(label, label.claims[0]) for label in true],
            [held_out(label, claim) for label, claim, _ in suspects],
            [chance for _, _, chance in suspects],
        )
        slope = sum(weight for name, weight in self._rules[kind].weights.items() if name != "intercept")
        return KindFit(*kind, len(true), false, round(told, 2), told >= _TOLD_APART and slope < 0, lost)

    def marking_rules(self) -> dict[Kind, Rule]:
        doubts = self._doubts(self._rules)
        cut_off = _cut_off(doubts[~self._false], doubts[self._false], _UNMARKED)
        return {
            kind: Rule(
                self._rules[kind].weights, min(max(cut_off, 0.1), 0.5), None, each.auroc, cautious=False
            )
            for kind, each in self._own.items()
        }

    def points(self) -> list[Point]:
        """Each aim is a share of true claims to keep. A fold meets the cut-off that the other folds chose."""
        doubts, points = self._doubts(self._rules), []
        by_fold = [*map(self._doubts, self._without)]
        folds = np.array([label.fold for label in self._counted])
        true, false = doubts[~self._false], doubts[self._false]
        for cut_off, same in groupby(_AIMS, lambda aim: _cut_off(true, false, aim)):
            if cut_off == _NEVER:
                continue
            aims = [*same]
            refuted = np.zeros(len(folds), dtype=bool)
            for fold, own in enumerate(by_fold):
                rest = folds != fold
                chosen = _cut_off(own[rest & ~self._false], own[rest & self._false], aims[len(aims) // 2])
                refuted[~rest] = own[~rest] >= chosen
            points.append(self._point(cut_off, refuted, float(np.mean(true < cut_off))))
        return [self._point(None, doubts >= _NEVER, 1), *points]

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

        def doubt(claim: _Claim) -> float:
            if not (claim.features and claim.kind in self._own):
                return np.inf if claim.refuted else 0
            moved = self._own[claim.kind].refutes and claim.kind in rules
            return rules[claim.kind].doubt(claim.features) if moved else 0

        return np.array([max(map(doubt, label.claims), default=0) for label in self._counted], dtype=float)


def _rules(labels: Sequence[_Label], kinds: Sequence[Kind]) -> dict[Kind, Rule]:
    """Fitted on standard scores, so that it does not matter where a verifier's probabilities lie."""
    claims, true, faults = list[_Claim](), list[int](), list[range]()
    for label in labels:
        own = [claim for claim in label.claims if claim.features and claim.kind in kinds]
        places = range(len(claims), len(claims) + len(own))
        claims += own
        if not label.false:
            true += places
        elif own:
            faults.append(places)
    names = {claim.kind: _WEIGHED.get(claim.kind[1], ("yes_no",)) for claim in claims}
    if not (true and faults):
        return {}
    scales = {}
    for kind, own_names in names.items():
        for name in own_names:
            values = [claim.features[name] for claim in claims if claim.kind == kind]
            scales[kind, name] = float(np.mean(values)), max(float(np.std(values)), _LEAST_SPREAD)

    def standard(claim: _Claim) -> dict[str, float]:
        own = ((name, *scales[claim.kind, name]) for name in names[claim.kind])
        return {"intercept": 1} | {name: (claim.features[name] - mean) / spread for name, mean, spread in own}

    found = fitted_weights([(each.kind, standard(each)) for each in claims], true, faults, names, _RIDGE)
    for (kind, name), (mean, spread) in scales.items():
        found[kind][name] /= spread
        found[kind]["intercept"] -= found[kind][name] * mean
    return {kind: Rule(weights) for kind, weights in found.items()}


def _chances(fault: _Label, rules: Mapping[Kind, Rule]) -> list[tuple[_Claim, float]]:
    """That each suspect is false, given that one of them is."""
    doubts = [(c, rules[c.kind].doubt(c.features)) for c in fault.claims if c.features and c.kind in rules]
    some_false = 1 - float(np.prod([1 - doubt for _, doubt in doubts]))
    return [(claim, doubt / some_false) for claim, doubt in doubts]


def _cut_off(true: Array, false: Array, aim: float) -> float:
    """It removes every fault that it can while keeping this share, and lies midway to the next true claim."""
    from scipy.special import expit, logit  # slow to import

    if not len(true):
        return _NEVER
    must_stay = np.sort(true)[int(np.ceil(aim * len(true) - 1e-9)) - 1]
    removable = false[(false > must_stay) & (false < _NEVER)]
    if not len(removable):
        return _NEVER
    lowest = removable.min()
    return float(expit((logit(lowest) + logit(true[true < lowest].max())) / 2))
