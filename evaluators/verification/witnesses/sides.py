"""Checks "on the left" and "on the right" by scoring the thing on each half of the picture."""

from collections.abc import Sequence

from scipy.special import expit

from evaluators.claims.grammar import SIDES, Claim, Grammar
from evaluators.claims.places import Places
from evaluators.verification.protocol import Edges, Probe
from evaluators.verification.witnesses.senses import WHOLE, Match

_HALVES: dict[str, Edges] = {"left": (0, 0, 0.5, 1), "right": (0.5, 0, 1, 1)}
_OTHER = {"left": "right", "right": "left"}
# All in logits
_MISSED = 1.5  # how much worse the claimed half must be than the other, and than the whole picture
_CLEAR = 3.0  # the other side's lead, once each has had a closer look
_SEEN = -6.0


class Sides:
    def __init__(self, name: str, match: Match, places: Places) -> None:
        self.name, self._match, self._places = name, match, places

    def sees(self, claim: Claim, grammar: Grammar) -> bool:
        return claim.kind == "position" and claim.value in SIDES

    def evidence(self, claims: Sequence[Claim], grammar: Grammar) -> list[Probe | None]:
        said = {(claim.subject, claim.value) for claim in claims}
        return [self._probe(c, grammar, (c.subject, _OTHER[c.value]) in said) for c in claims]

    def _probe(self, claim: Claim, grammar: Grammar, said_of_both_sides: bool) -> Probe:
        place = self._places.named(claim.subject)
        thing = place.english if place else (grammar.in_english(claim) or claim).subject
        side, other = claim.value, _OTHER[claim.value]
        lead = self._score(thing, _HALVES[side]) - self._score(thing, _HALVES[other])
        moved = not said_of_both_sides and self._is_only_on(other, thing)
        best = side if lead >= 0 else other
        return Probe("match", claim.subject, best, float(expit(lead)), self.name, other if moved else None)

    def _is_only_on(self, side: str, thing: str) -> bool:
        """A large one on this side does not rule out a small one on that, so both get a closer look."""
        here, there = _HALVES[side], _HALVES[_OTHER[side]]
        if min(self._score(thing, here), self._score(thing, WHOLE)) - self._score(thing, there) < _MISSED:
            return False
        best = self._closer(thing, here)
        return best >= _SEEN and best - self._closer(thing, there) >= _CLEAR

    def _closer(self, thing: str, half: Edges) -> float:
        left, _, right, _ = half
        return max(self._score(thing, part) for part in (half, (left, 0, right, 0.6), (left, 0.4, right, 1)))

    def _score(self, thing: str, part: Edges) -> float:
        return self._match([thing], part)[0]
