"""From a labelled caption to what is known of its claims: those that are true, and its faults.

A fault is one thing that is known to be false: a marked span, or a false caption that has no spans. It lies
in at least one of its suspects, and counts as removed when any of them is refuted.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from evaluators.claims.grammar import Offsets, overlap
from evaluators.verification.calibration import Rule
from evaluators.verification.thorough import Case

Kind = tuple[str, str]  # a language and a topic


@dataclass(frozen=True)
class LabelledCaption:
    picture: str
    language: str
    cases: Sequence[Case]  # under the built-in rules
    true: bool
    spans: Sequence[Offsets] = ()  # of a false one, if it is known where


@dataclass(frozen=True)
class Evidence:
    """On one claim."""

    kind: Kind
    features: Mapping[str, float]  # empty if it is not the verifier's to judge
    built_in: Rule
    refuted: bool  # by that rule


@dataclass(frozen=True)
class Label:
    """A true claim, or a fault's suspects."""

    picture: str
    false: bool
    claims: Sequence[Evidence]
    fold: int = 0


def labels_in(caption: LabelledCaption, sentences: bool) -> Iterable[Label]:
    cases = [case for case in caption.cases if (case.topic == "statement") == sentences]
    claims = [
        Evidence(
            (caption.language, case.topic),
            case.features if case.rests_on_verifier else {},
            case.rule or Rule(),
            case.verdict == "refuted",
        )
        for case in cases
    ]
    if not (caption.true or caption.spans):
        yield Label(caption.picture, True, claims)
        return
    faults = {_suspects(cases, span) or span: _suspects(cases, span) for span in caption.spans}
    for suspects in faults.values():
        yield Label(caption.picture, True, [claims[place] for place in sorted(suspects)])
    # What is said of a thing that may not be there is neither true nor false.
    suspected = [cases[place] for suspects in faults.values() for place in suspects]
    absent = {case.claim.subject for case in suspected if case.topic == "object"}
    for case, claim in zip(cases, claims, strict=True):
        touched = any(overlap(each.span, span) for each in case.mentions for span in caption.spans)
        if claim.features and not touched and case.claim.subject not in absent:
            yield Label(caption.picture, False, [claim])


def _suspects(cases: Sequence[Case], span: Offsets) -> frozenset[int]:
    """The claims whose own words it marks, or else those that it touches."""
    marked = frozenset(
        place
        for place, case in enumerate(cases)
        if any(overlap(words, span) for each in case.mentions for words in each.focus)
    )
    return marked or frozenset(
        place for place, case in enumerate(cases) if any(overlap(each.span, span) for each in case.mentions)
    )
