"""Lining up the claims that several answers make about the same thing."""

from collections import defaultdict
from collections.abc import Mapping

from evaluators.disputes.points import Mention, Point
from evaluators.verification import Caption


def line_up(captions: Mapping[int, Caption]) -> list[Point]:
    said = defaultdict(dict)  # type: ignore[var-annotated]
    for place, caption in captions.items():
        for claim in caption.grammar.claims(caption.text):
            if claim.kind != "statement":
                said[claim.kind, claim.subject].setdefault(place, claim)
    return [
        Point(
            kind,
            subject,
            tuple(Mention(p, *c.span, [x.value for x in by.values()].index(c.value)) for p, c in by.items()),
        )
        for (kind, subject), by in said.items()
    ]
