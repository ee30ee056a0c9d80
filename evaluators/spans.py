"""Agreement and consensus on marked spans of one text. Offsets are half-open, in code points.

Overlap is the intersection over union (IoU) of marked characters. That, the soft labels and the majority
follow Mu-SHROOM (SemEval-2025 Task 3). The types, and the consensus that keeps spans whole, are our own.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, groupby
from operator import attrgetter
from statistics import fmean
from typing import NamedTuple, Protocol

import numpy as np

from evaluators import agreement
from evaluators.agreement import Clusters, Estimate


class Marked(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...
    @property
    def label(self) -> str: ...


Marks = Sequence[Marked]  # one annotator's, on one answer
_UNKNOWN = Estimate()


@dataclass(frozen=True)
class SoftSpan:
    start: int
    end: int
    prob: float  # the share of annotators who marked it
    label: str  # the type that most of them gave; empty where they are evenly split


@dataclass(frozen=True)
class SpanAgreement:
    answers: int  # that could be compared
    iou: Estimate  # of marked characters: the mean over pairs, then over answers
    type: Estimate  # of the characters that both marked with a type, those where a type is shared
    alpha: Estimate  # Krippendorff's, on whether the answer has any hallucination
    # Two who mark nothing have an IoU of 1, so where most answers are clean it is high for anyone.
    baseline_iou: Estimate = _UNKNOWN  # what marking nothing would score against these people
    precision: Estimate = _UNKNOWN  # of the characters that it marked, those that a person marked too
    recall: Estimate = _UNKNOWN  # of the characters that a person marked, those that it marked too


def _labels_at(marks: Marks) -> dict[int, set[str]]:
    found: dict[int, set[str]] = {}
    for mark in marks:
        for position in range(mark.start, mark.end):
            found.setdefault(position, set()).add(mark.label)
    return found


@dataclass(frozen=True)
class Overlap:
    """How far some pairs of annotators agree on one answer."""

    iou: float
    typed: int
    same_type: int
    votes: tuple[float, float]  # for clean, and for hallucinated
    # Means over the pairs, in which the first is measured against the second
    baseline_iou: float = 0
    by_both: float = 0  # characters
    by_first: float = 0
    by_second: float = 0


def _overlap(annotators: Sequence[Marks], pairs: Iterable[tuple[int, int]], votes: Sequence[bool]) -> Overlap:
    at, ious, typed, same = [_labels_at(marks) for marks in annotators], [], 0, 0
    counts = []
    for one, other in ((at[a], at[b]) for a, b in pairs):
        both, either = one.keys() & other.keys(), one.keys() | other.keys()
        ious.append(len(both) / len(either) if either else 1)
        named = [p for p in both if any(one[p]) and any(other[p])]
        typed, same = typed + len(named), same + sum(any(one[p] & other[p]) for p in named)
        counts.append((not other, len(both), len(one), len(other)))
    means = map(fmean, zip(*counts, strict=True))
    return Overlap(fmean(ious), typed, same, (votes.count(False), votes.count(True)), *means)


def among(people: Sequence[Marks]) -> Overlap:
    """For two or more annotators."""
    found = _overlap(people, combinations(range(len(people)), 2), [bool(marks) for marks in people])
    # Nobody comes first, so each is measured against the others.
    marked = (found.by_first + found.by_second) / 2
    return replace(found, baseline_iou=found.votes[0] / len(people), by_first=marked, by_second=marked)


def against(model: Marks, people: Sequence[Marks]) -> Overlap:
    """A model against each person. Per answer it is set against their majority, and a tie is left out."""
    lead = sum(1 if marks else -1 for marks in people)
    pairs = ((0, person) for person in range(1, len(people) + 1))
    return _overlap([model, *people], pairs, [bool(model), lead > 0] if lead else [])


def span_agreement(overlaps: Sequence[Overlap], clusters: Clusters = None) -> SpanAgreement:
    """`clusters` names each answer's picture."""

    def share(hits: Callable[[Overlap], float], total: Callable[[Overlap], float] = lambda _: 1) -> Estimate:
        top, bottom = (np.array([*map(part, overlaps)], dtype=float) for part in (hits, total))
        return agreement.share(top, bottom, clusters)

    votes = np.array([(*o.votes, 0) for o in overlaps], dtype=float)  # the 0 is alpha's count of ties
    return SpanAgreement(
        answers=len(overlaps),
        iou=share(lambda o: o.iou),
        type=share(lambda o: o.same_type, lambda o: o.typed),
        alpha=agreement.alpha(votes.reshape(-1, agreement.LABELS), clusters),
        baseline_iou=share(lambda o: o.baseline_iou),
        precision=share(lambda o: o.by_both, lambda o: o.by_first),
        recall=share(lambda o: o.by_both, lambda o: o.by_second),
    )


class _Character(NamedTuple):
    position: int
    marked_by: int  # how many annotators
    label: str  # their commonest type


def _characters(annotators: Sequence[Marks]) -> list[_Character]:
    """Those that anyone marked, in order."""
    at = [_labels_at(marks) for marks in annotators]
    found = []
    for position in sorted({position for each in at for position in each}):
        given = [each[position] for each in at if position in each]
        found.append(_Character(position, len(given), _commonest_type(given)))
    return found


def _commonest_type(given: Sequence[Collection[str]]) -> str:
    """Of each annotator's types for one place. A tie has none, unless most of them gave both."""
    counts = Counter(label for labels in given for label in labels if label)
    most = max(counts.values(), default=0)
    leading = [label for label, count in counts.items() if count == most]
    undisputed = len(leading) == 1 or most * 2 > sum(map(any, given))
    return min(leading) if undisputed else ""


def _spans(
    characters: Sequence[_Character], annotators: int, key: Callable[[_Character], object]
) -> list[SoftSpan]:
    """Joins the characters that touch and have the same key."""
    spans = []
    # Along a stretch without gaps, a position less its index stays the same.
    for _, group in groupby(enumerate(characters), lambda pair: (pair[1].position - pair[0], key(pair[1]))):
        run = [character for _, character in group]
        share = fmean(each.marked_by for each in run) / annotators
        spans.append(SoftSpan(run[0].position, run[-1].position + 1, share, run[0].label))
    return spans


def soft_labels(annotators: Sequence[Marks]) -> list[SoftSpan]:
    """Every marked character, with a new span wherever the share or the type changes."""
    return _spans(_characters(annotators), len(annotators), attrgetter("marked_by", "label"))


def majority(annotators: Sequence[Marks]) -> list[SoftSpan]:
    """The characters that more than half marked, joined where they touch and share a type."""
    return _held_by_most(_characters(annotators), len(annotators))


def _held_by_most(characters: Sequence[_Character], annotators: int) -> list[SoftSpan]:
    held = [each for each in characters if each.marked_by * 2 > annotators]
    return _spans(held, annotators, attrgetter("label"))


def consensus(annotators: Sequence[Marks]) -> list[SoftSpan]:
    """The majority's characters, as spans that may overlap, so that none that people agree on is cut up.

    First come the spans that most annotators gave exactly, then what most marked with one type, and
    then whatever else most marked.
    """
    found = list(_given_by_most(annotators))
    whole = {(span.start, span.end) for span in found}
    rest = [[mark for mark in marks if (mark.start, mark.end) not in whole] for marks in annotators]
    for label in sorted({mark.label for marks in rest for mark in marks} - {""}):
        found += majority([[mark for mark in marks if mark.label == label] for marks in rest])
    covered = _labels_at(found)
    left = [each for each in _characters(annotators) if each.position not in covered]
    return sorted([*found, *_held_by_most(left, len(annotators))], key=lambda span: (span.start, span.end))


def _given_by_most(annotators: Sequence[Marks]) -> Iterator[SoftSpan]:
    types: dict[tuple[int, int], dict[int, set[str]]] = {}
    for person, marks in enumerate(annotators):
        for mark in marks:
            types.setdefault((mark.start, mark.end), {}).setdefault(person, set()).add(mark.label)
    for (start, end), given in types.items():
        if len(given) * 2 > len(annotators):
            counts = Counter(label for labels in given.values() for label in labels if label)
            agreed = sorted(label for label, count in counts.items() if count * 2 > len(annotators))
            for label in agreed or [_commonest_type([*given.values()])]:
                yield SoftSpan(start, end, len(given) / len(annotators), label)
