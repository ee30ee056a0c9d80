"""Taking a thing's box out of a caption with the thing."""

import re
from collections.abc import Sequence, Set

from evaluators.claims.grammar import Claim, Grammar, overlap
from evaluators.claims.markup import OPENER, Grounding, groundings, hidden_places
from evaluators.verification.tracing import Traced

# A repair's new words may land on the wrong side of a mark: "<ref>There is a boat", "A<ref> boat".
_ASTRAY = (
    re.compile(rf"({OPENER})((?:\. )?(?:There )?(?:is|are) |(?:\. )?The picture shows )"),
    re.compile(rf"\b([Aa]n?|[Tt]he)({OPENER})(?= )"),
)


def without_empty_boxes(text: str, mended: Traced, cut: Set[str], grammar: Grammar) -> str:
    left = {place for character, place in mended if character.isalnum()}
    gone = empty_boxes(text, left, cut, grammar)
    result = "".join(character for character, place in mended if place not in gone)
    for astray in _ASTRAY:
        result = result if astray.search(text) else astray.sub(r"\2\1", result)
    return result


def empty_boxes(text: str, left: Set[int], cut: Set[str], grammar: Grammar) -> set[int]:
    """Their places. `cut` has the keys of claims that were taken out, whose places other words may have."""
    if not (grounded := groundings(text)):
        return set()
    things = [claim for claim in grammar.claims(text) if claim.kind in ("object", "name")]
    markup = hidden_places(text)[0]
    words, gone = left - markup, set[int]()
    for each in grounded:
        thing = _thing_of(each, things, grammar)
        if (thing and thing.key in cut) or words.isdisjoint(range(*(thing.span if thing else each.words))):
            gone |= markup.intersection(range(*each.span))
    return gone


def _thing_of(grounding: Grounding, things: Sequence[Claim], grammar: Grammar) -> Claim | None:
    """The man, in "a man with a kite" and in 凧を持つ男性."""
    named = [thing for thing in things if overlap(thing.span, grounding.words)]
    return (max if grammar.language == "ja" else min)(named, key=lambda thing: thing.span, default=None)
