"""How well a detector of hallucinations matches people's spans, and how two detectors differ.

| Kind               | Counts                        | One is false when              |
| "answer"           | answers                       | people found anything in it    |
| "character"        | characters                    | people marked it               |
| a kind of claim    | the claims of that kind       | people marked any of its words |
| "type:" and a type | characters, less other types' | people gave it that type       |

Precision, recall and AUROC are scikit-learn's on those. The IoU of "character" is Mu-SHROOM's: the mean over
answers, with 1 where neither marks anything.

Pictures are the independent unit. A share has the interval of `clusters.py`. AUROC and differences have the
delta method's, from each picture's influence on the figure: Obuchowski (1997), "Nonparametric analysis of
clustered ROC curve data", Biometrics 53, which extends DeLong's test.
"""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evaluators.agreement import FEWEST_ITEMS, Array, Estimate, numbered
from evaluators.claims.grammar import Claim, Offsets
from evaluators.clusters import clustered_rate
from evaluators.spans import Marks

ANSWER, CHARACTER, TYPE = "answer", "character", "type:"
_SENTENCE = "statement"
Mask = NDArray[np.bool_]
Numbers = NDArray[np.int64]


@dataclass(frozen=True)
class Truth:
    """One answer, as people settled it."""

    length: int
    picture: Hashable
    spans: Marks
    false: bool | None  # None where they are evenly split
    claims: Sequence[Claim] = ()


@dataclass(frozen=True)
class Detected:
    start: int
    end: int
    score: float  # from 0 to 1; the higher, the likelier to be false
    flagged: bool
    kind: str = ""  # of the claim that it is about, if the detector goes claim by claim


@dataclass(frozen=True)
class Detection:
    """What a detector said of one answer. The rest of the text has a score of 0."""

    spans: Sequence[Detected]
    scored: bool = True  # False if it only marks, which gives no AUROC
    by_claim: bool = False  # then a claim without a span was not checked


@dataclass(frozen=True)
class Figures:
    kind: str
    count: int  # of answers, characters or claims
    checked: int  # of those. The others count as not flagged
    false: int
    precision: Estimate
    recall: Estimate
    auroc: Estimate
    iou: Estimate


@dataclass(frozen=True)
class Differences:
    """The first detector's figures less the second's."""

    kind: str
    precision: Estimate
    recall: Estimate
    auroc: Estimate
    iou: Estimate


class Units(NamedTuple):
    """What one kind counts in one answer."""

    false: Mask
    flagged: Mask
    score: Array
    checked: int
    iou: float | None = None


@dataclass(frozen=True)
class Measured:
    """A detection set against the truth."""

    picture: Hashable
    scored: bool
    units: dict[str, Units]  # by kind


def measure(truth: Truth, detection: Detection) -> Measured:
    return Measured(truth.picture, detection.scored, dict(_units(truth, detection)))


def _mask(length: int, spans: Sequence[Offsets]) -> Mask:
    mask = np.zeros(length, dtype=bool)
    for start, end in spans:
        mask[start:end] = True
    return mask


def _painted(length: int, spans: Sequence[Detected]) -> tuple[Mask, Array]:
    """Whether each character is flagged, and its highest score."""
    score = np.zeros(length)
    for span in spans:
        score[span.start : span.end] = np.maximum(score[span.start : span.end], span.score)
    return _mask(length, [(span.start, span.end) for span in spans if span.flagged]), score


def _iou(one: Mask, other: Mask) -> float | None:
    either = int((one | other).sum())
    return int((one & other).sum()) / either if either else None


def _units(truth: Truth, detection: Detection) -> Iterator[tuple[str, Units]]:
    spans, length = detection.spans, truth.length
    if truth.false is not None:
        highest = max((span.score for span in spans), default=0)
        flags = np.array([any(span.flagged for span in spans)])
        yield ANSWER, Units(np.array([truth.false]), flags, np.array([highest], dtype=float), 1)
    false = _mask(length, [(span.start, span.end) for span in truth.spans])
    # A doubt about a whole sentence points to no words.
    flagged, score = _painted(length, [span for span in spans if span.kind != _SENTENCE])
    iou = _iou(false, flagged)
    yield CHARACTER, Units(false, flagged, score, length, 1 if iou is None else iou)
    for kind in {claim.kind for claim in truth.claims}:
        yield kind, _claim_units(truth, false, detection, kind)
    yield TYPE, Units(false[~false], flagged[~false], score[~false], int((~false).sum()))
    for label in {span.label for span in truth.spans} - {""}:
        own = _mask(length, [(span.start, span.end) for span in truth.spans if span.label == label])
        yield TYPE + label, Units(false[own], flagged[own], score[own], int(own.sum()))


def _claim_units(truth: Truth, false: Mask, detection: Detection, kind: str) -> Units:
    """Claims share words, so a span that is about one kind of claim counts for no other but the sentence."""
    spans = [span for span in detection.spans if span.kind in ("", kind) or kind == _SENTENCE]
    flagged, score = _painted(truth.length, spans)
    seen = _mask(truth.length, [(span.start, span.end) for span in spans])
    claims = [_mask(truth.length, claim.focus) for claim in truth.claims if claim.kind == kind]
    words = np.logical_or.reduce(claims)
    return Units(
        false=np.array([false[own].any() for own in claims]),
        flagged=np.array([flagged[own].any() for own in claims]),
        score=np.array([score[own].max(initial=0) for own in claims]),
        checked=sum(bool(seen[own].any()) or not detection.by_claim for own in claims),
        iou=None if kind == _SENTENCE else _iou(false & words, flagged & words),
    )


class _Figure(NamedTuple):
    value: float
    influence: Array  # each picture's part in its error
    pictures: Mask  # those that it rests on


class _Pool:
    """One kind's units in many answers."""

    def __init__(self, measured: Sequence[Measured], kind: str) -> None:
        numbers = numbered([each.picture for each in measured])
        self._size, self._typed = int(numbers.max()) + 1, kind.startswith(TYPE)
        # A type's characters are set against those that nobody marked.
        wanted = (kind, TYPE) if self._typed else (kind,)
        found = [
            (n, m.units[key])
            for n, m in zip(numbers, measured, strict=True)
            for key in wanted
            if key in m.units
        ]
        self.checked, self._scored = sum(units.checked for _, units in found), all(m.scored for m in measured)
        self._picture = np.concatenate([np.full(len(units.false), number) for number, units in found])
        self.false = np.concatenate([units.false for _, units in found])
        self._flagged = np.concatenate([units.flagged for _, units in found])
        self._score = np.concatenate([units.score for _, units in found])
        self._ious = [(number, units.iou) for number, units in found if units.iou is not None]

    def shares(self) -> dict[str, tuple[Array, Numbers]]:
        """The values that each figure is the mean of, and their pictures."""
        flagged = self._flagged & (not self._typed)  # a false alarm has no type, so a type has no precision
        return {
            "precision": (self.false[flagged].astype(float), self._picture[flagged]),
            "recall": (self._flagged[self.false].astype(float), self._picture[self.false]),
            "iou": (
                np.array([iou for _, iou in self._ious]),
                np.array([n for n, _ in self._ious], dtype=np.int64),
            ),
        }

    def mean(self, values: Array, pictures: Numbers) -> _Figure | None:
        if not len(values):
            return None
        influence = np.bincount(pictures, values - values.mean(), self._size) / len(values)
        return _Figure(
            float(values.mean()), influence.astype(float), np.bincount(pictures, minlength=self._size) > 0
        )

    def auroc(self) -> _Figure | None:
        """The chance that a false one scores above a true one, with a tie as a half."""
        false, true = self._score[self.false], self._score[~self.false]
        if not self._scored:
            return None
        above = self.mean(_share_below(false, true), self._picture[self.false]) if len(true) else None
        below = self.mean(1 - _share_below(true, false), self._picture[~self.false]) if len(false) else None
        if above is None or below is None:
            return None
        scarcer = min(above.pictures, below.pictures, key=np.count_nonzero)
        return _Figure(above.value, above.influence + below.influence, scarcer)

    def figures(self) -> dict[str, _Figure | None]:
        return {"auroc": self.auroc(), **{name: self.mean(*each) for name, each in self.shares().items()}}


def _share_below(scores: Array, others: Array) -> Array:
    ordered = np.sort(others)
    return (np.searchsorted(ordered, scores, "left") + np.searchsorted(ordered, scores, "right")) / (
        2 * len(others)
    )


def _margin(influence: Array, pictures: int) -> float | None:
    """Half of a 95% interval; None with too few pictures, or where they are all alike."""
    from scipy.special import stdtrit

    squares = influence**2
    if pictures < FEWEST_ITEMS or squares.sum() < 1e-20:
        return None
    # Satterthwaite's degrees of freedom, which are few where a few pictures make all the difference.
    freedom = min(2 * squares.sum() ** 2 / max(len(squares) * squares.var(), 1e-300), pictures - 1)
    return float(stdtrit(freedom, 0.975) * np.sqrt(squares.sum() * pictures / (pictures - 1)))


def _auroc_interval(auroc: _Figure | None) -> Estimate:
    """On the scale of log-odds, so that it stays between 0 and 1."""
    from scipy.special import expit, logit

    if auroc is None:
        return Estimate()
    if (margin := _margin(auroc.influence, int(auroc.pictures.sum()))) is None:
        return Estimate(auroc.value)
    centre, margin = logit(auroc.value), margin / (auroc.value * (1 - auroc.value))
    return Estimate(auroc.value, float(expit(centre - margin)), float(expit(centre + margin)))


def _kinds(measured: Sequence[Measured]) -> list[str]:
    found = {kind for each in measured for kind in each.units} - {TYPE}
    return sorted(found, key=lambda kind: (kind != ANSWER, kind != CHARACTER, kind.startswith(TYPE), kind))


def figures(measured: Sequence[Measured]) -> list[Figures]:
    """For each kind that these answers have."""
    found = []
    for kind in _kinds(measured):
        pool = _Pool(measured, kind)
        shares = {
            name: clustered_rate(values.tolist(), pictures.tolist())
            for name, (values, pictures) in pool.shares().items()
        }
        count, false, auroc = len(pool.false), int(pool.false.sum()), _auroc_interval(pool.auroc())
        found.append(Figures(kind, count, pool.checked, false, auroc=auroc, **shares))
    return found


def differences(first: Sequence[Measured], second: Sequence[Measured]) -> list[Differences]:
    """Both are of the same answers, in the same order."""
    found = []
    for kind in _kinds(first):
        ours, theirs = _Pool(first, kind).figures(), _Pool(second, kind).figures()
        found.append(Differences(kind, **{name: _difference(ours[name], theirs[name]) for name in ours}))
    return found


def _difference(one: _Figure | None, other: _Figure | None) -> Estimate:
    if one is None or other is None:
        return Estimate()
    value = one.value - other.value
    margin = _margin(one.influence - other.influence, int(min(one.pictures.sum(), other.pictures.sum())))
    return (
        Estimate(value)
        if margin is None
        else Estimate(value, max(value - margin, -1), min(value + margin, 1))
    )
