"""Lining up what several answers say: where they conflict, what they share, and what only one says."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from evaluators.claims.grammar import Claim, ClaimKind, overlap
from evaluators.disputes.like_sentences import contradictions, like_sentences, yes_against_no
from evaluators.disputes.meanings import may_be_one_thing, say_the_same
from evaluators.disputes.points import Mention, Point
from evaluators.disputes.reading import Conflict, Reading, Said, read
from evaluators.disputes.rival_claims import agree, rival_claims
from evaluators.disputes.vocabulary import DOINGS, PLACES, QUALITIES
from evaluators.verification import Caption


@dataclass
class _Dispute:
    kind: ClaimKind
    subject: str
    said: dict[int, Said] = field(default_factory=dict)  # by answer
    rivals: set[tuple[int, int]] = field(default_factory=set)  # pairs of answers, the lower first
    like_sentences: bool = True

    def takes(self, kind: ClaimKind, said: Mapping[int, Said]) -> bool:
        """Whether it has one of these already, and nothing else from their answers."""
        known = [overlap(self.said[answer].span, said[answer].span) for answer in said if answer in self.said]
        return kind == self.kind and bool(known) and all(known)


def line_up(captions: Mapping[int, Caption]) -> list[Point]:
    """Disputes come first. Each caption goes by its answer's place."""
    readings = {answer: read(caption) for answer, caption in sorted(captions.items())}
    disputes: list[_Dispute] = []
    for first, second in combinations(readings, 2):
        for conflict, alike in _conflicts(readings[first], readings[second]):
            said = {first: conflict.one, second: conflict.other}
            dispute = next((each for each in disputes if each.takes(conflict.kind, said)), None)
            if dispute is None:
                disputes.append(dispute := _Dispute(conflict.kind, conflict.subject))
            dispute.said = said | dispute.said
            dispute.rivals.add((first, second))
            dispute.like_sentences &= alike
    undisputed = [group for group in _agreeing(readings) if not _joins(group, disputes)]
    return [*map(_dispute_point, disputes), *map(_point, undisputed)]


def _conflicts(one: Reading, other: Reading) -> Iterator[tuple[Conflict, bool]]:
    """Each with whether it stands in like sentences. No words are in two, and a repeat is left out."""
    pairs = like_sentences(one, other)
    in_sentences = (conflict for pair in pairs for conflict in contradictions(pair, one, other))
    found: list[Conflict] = []
    for conflict in (*rival_claims(one, other), *in_sentences):
        if not any(_is_the_same(conflict, each) for each in found):
            found.append(conflict)
    for each in found or yes_against_no(one, other):
        yield (
            each,
            any(overlap(p.one.span, each.one.span) and overlap(p.other.span, each.other.span) for p in pairs),
        )


def _is_the_same(new: Conflict, known: Conflict) -> bool:
    here, there = overlap(new.one.span, known.one.span), overlap(new.other.span, known.other.span)
    if new.kind != known.kind:
        return here and there and {new.kind, known.kind} <= {"action", "position"}
    said = [(each.subject, each.one.words, each.other.words) for each in (new, known)]
    return here or there or said[0] == said[1]


def _agreeing(readings: Mapping[int, Reading]) -> list[dict[int, Claim]]:
    """Each claim once, with its first mention in every answer that makes it."""
    groups: list[dict[int, Claim]] = []
    for answer, reading in readings.items():
        for claim in reading.claims:
            group = next((each for each in groups if agree(next(iter(each.values())), claim)), None)
            if group is None:
                groups.append(group := {})
            group.setdefault(answer, claim)
    return groups


def _joins(group: Mapping[int, Claim], disputes: Sequence[_Dispute]) -> bool:
    """If one of the group is in a dispute, the others are on its side."""
    for dispute in disputes:
        kinds = ("denial", "object", "name") if dispute.kind == "denial" else (dispute.kind,)
        for answer, claim in group.items():
            said = dispute.said.get(answer)
            if said and claim.kind in kinds and overlap(said.span, claim.span):
                dispute.said = {a: Said(c.span, said.words) for a, c in group.items()} | dispute.said
                return True
    return False


def _dispute_point(dispute: _Dispute) -> Point:
    def at_one(first: int, second: int) -> bool:
        one, other = dispute.said[first].words, dispute.said[second].words
        if (first, second) in dispute.rivals:
            return False
        if dispute.kind == "denial":
            return (one == "denial") == (other == "denial")
        if dispute.kind == "object":
            return may_be_one_thing(one, other)
        return say_the_same(one, other, [*QUALITIES, *DOINGS, *PLACES])

    versions: list[list[int]] = []
    mentions = []
    for answer, said in sorted(dispute.said.items()):
        version = next((each for each in versions if all(at_one(known, answer) for known in each)), None)
        if version is None:
            versions.append(version := [])
        version.append(answer)
        mentions.append(Mention(answer, *said.span, versions.index(version)))
    return Point(dispute.kind, dispute.subject, tuple(mentions), like_sentences=dispute.like_sentences)


def _point(group: Mapping[int, Claim]) -> Point:
    first = next(iter(group.values()))
    return Point(first.kind, first.subject, tuple(Mention(a, *claim.span) for a, claim in group.items()))
