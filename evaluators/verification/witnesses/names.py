"""Checks a place's name by how it scores against every listed place."""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property

from scipy.special import expit

from evaluators.claims.grammar import Claim, Grammar
from evaluators.claims.places import Place, Places
from evaluators.verification.protocol import Edges, Probe
from evaluators.verification.witnesses.senses import WHOLE, Match

# All in logits. A city or a country needs more to count as recognised, as any street or field suggests one.
_RECOGNISED_SIGHT, _RECOGNISED_AREA = -2.5, 0.0
_CLEAR = 3.0  # a correction's lead over the claim
_AHEAD = 1.0  # and over any other correction
_LENT = 3.0  # the most that a place gains from what it lies in: not every view of Paris has its tower
_SIGHTS = ("district", "landmark", "mountain")
_PARTS: tuple[Edges, ...] = ((0, 0, 0.5, 1), (0.25, 0, 0.75, 1), (0.5, 0, 1, 1))
_PEOPLE = ("a photo of a person.", "a photo of a man.", "a photo of a woman.", "a photo of a child.")
_SCENERY = tuple(f"a photo of a {each}." for each in ("building", "city", "landscape", "monument", "temple"))


def standing_texts(places: Places) -> list[str]:
    """What is scored on every picture, whatever its caption."""
    return [*(place.english for place in places), *_PEOPLE, *_SCENERY]


class Names:
    """A listed place is scored by its English name, which the model knows best, in either language."""

    def __init__(self, name: str, match: Match, places: Places) -> None:
        self.name, self._match, self._places = name, match, places

    def sees(self, claim: Claim, grammar: Grammar) -> bool:
        return claim.kind == "name" and claim.value != "person"

    def evidence(self, claims: Sequence[Claim], grammar: Grammar) -> list[Probe | None]:
        places = [self._places.named(claim.subject) for claim in claims]
        named = {place for place in places if place}
        return [
            self._listed(claim, place, named, grammar) if place else self._unlisted(claim, grammar)
            for claim, place in zip(claims, places, strict=True)
        ]

    def _listed(self, claim: Claim, place: Place, named: set[Place], grammar: Grammar) -> Probe | None:
        if not self._is_recognised(self._top):
            return None
        own = self._family(place)
        # Two sights of one city may well be in one picture, but neither vouches for the other.
        beside = {each for other in named if self._share_a_city(place, other) for each in self._inside(other)}
        rivals = self._scores.keys() - own - beside - self._places.near(place)
        lead = min(self._best(own), self._best(self._inside(place)) + _LENT) - self._best(rivals)
        better = self._better(place, named) if lead < 0 else None
        return Probe(
            "match",
            claim.subject,
            self._top.name_in(grammar.language),
            float(expit(lead)),
            self.name,
            better.name_in(grammar.language) if better else None,
        )

    def _unlisted(self, claim: Claim, grammar: Grammar) -> Probe | None:
        if self._shows_a_person:  # the name may be theirs
            return None
        english = grammar.in_english(claim) or claim
        score = max(self._match([claim.subject, english.subject], WHOLE))
        if score < _RECOGNISED_SIGHT and not self._is_recognised(self._top):
            return None
        lead = score - self._scores[self._top]
        reply = claim.subject if lead > 0 else self._top.name_in(grammar.language)
        return Probe("match", claim.subject, reply, float(expit(lead)), self.name)

    def _better(self, place: Place, named: set[Place]) -> Place | None:
        peers = {each: self._best(self._inside(each)) for each in self._scores if each.level == place.level}
        rival = max(peers, key=peers.__getitem__)
        shown = self._inside(rival)
        if rival in named or self._top not in self._family(rival) or not any(map(self._is_recognised, shown)):
            return None
        others = peers.keys() - {rival} - self._places.near(rival)
        own = self._family(place) - set(self._places.around(rival))  # what holds both favours neither
        if shown & (own | self._places.near(place)) or peers[rival] - self._best(own) < _CLEAR:
            return None
        if any(peers[rival] - peers[other] < _AHEAD for other in others):
            return None
        return None if self._is_in_a_part(place) else rival

    def _is_in_a_part(self, place: Place) -> bool:
        """It may stand to one side of something more striking."""
        for part in _PARTS:
            scores = self._scores_in(part)
            top = max(scores, key=scores.__getitem__)
            if top in self._inside(place) and scores[top] >= _RECOGNISED_SIGHT:
                return True
        return False

    def _scores_in(self, part: Edges) -> dict[Place, float]:
        scores = self._match([place.english for place in self._places], part)
        return dict(zip(self._places, scores, strict=True))

    @cached_property
    def _scores(self) -> dict[Place, float]:
        return self._scores_in(WHOLE)

    @cached_property
    def _top(self) -> Place:
        return max(self._scores, key=self._scores.__getitem__)

    @cached_property
    def _shows_a_person(self) -> bool:
        return max(self._match(_PEOPLE, WHOLE)) > max(self._match(_SCENERY, WHOLE))

    def _best(self, places: Iterable[Place]) -> float:
        return max((self._scores[place] for place in places), default=-math.inf)

    def _is_recognised(self, place: Place) -> bool:
        return self._scores[place] >= (_RECOGNISED_SIGHT if place.level in _SIGHTS else _RECOGNISED_AREA)

    def _inside(self, place: Place) -> set[Place]:
        return {place, *self._places.inside(place)}

    def _family(self, place: Place) -> set[Place]:
        return self._inside(place).union(self._places.around(place))

    def _share_a_city(self, one: Place, other: Place) -> bool:
        shared = set(self._places.around(one)).intersection(self._places.around(other))
        return any(each.level == "city" for each in shared)
