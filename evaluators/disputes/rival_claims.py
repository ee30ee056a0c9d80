"""Claims of two answers that are about the same thing and cannot both hold, wherever they stand."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product

from rapidfuzz.distance import Levenshtein

from evaluators.claims.english_inflection import singular_of
from evaluators.claims.english_lexicon import word_set
from evaluators.claims.grammar import SIDES, Claim, ClaimKind
from evaluators.claims.places import Place, known_places
from evaluators.disputes.meanings import head_of, is_a, rule_out, same_thing, say_the_same
from evaluators.disputes.reading import Conflict, Reading, Said
from evaluators.disputes.vocabulary import DOINGS, OPPOSITE_PLACES, PLACES, QUALITIES
from evaluators.verification.witnesses.passages import plain

_WORN = word_set(
    "shirt t-shirt jacket coat dress pants shorts jeans hat cap helmet uniform tie hair shoe suit"
)
_ONE_WAY = ("left", "right", "behind", "in front of", "on top of", "above", "under", "below", "beneath")
_NEAR = 0.6  # the share of characters that two readings of one text have in common


def rival_claims(one: Reading, other: Reading) -> Iterator[Conflict]:
    names = [*_names(one, other)]
    yield from names
    rivals = {(each.one.words, each.other.words) for each in names}
    for kind, conflict in _RULES.items():
        for ours, theirs in product(one.of_kind(kind), other.of_kind(kind)):
            about_one = same_thing(ours.subject.lower(), theirs.subject.lower())
            if not (about_one or (ours.subject, theirs.subject) in rivals) or not conflict(ours, theirs):
                continue
            if kind != "count" and (_is_one_of_several(ours, one) or _is_one_of_several(theirs, other)):
                continue
            if not (is_said_in(other, ours) or is_said_in(one, theirs)):
                yield Conflict(kind, ours.subject, _said(ours), _said(theirs))
    yield from _changed_places(one, other)
    yield from _writing(one, other)
    yield from (Conflict("denial", c.subject, _said(d), _said(c)) for d, c in _denied(one, other))
    yield from (Conflict("denial", c.subject, _said(c), _said(d)) for d, c in _denied(other, one))


def agree(one: Claim, other: Claim) -> bool:
    if one.kind != other.kind:
        return False
    if one.kind == "writing":
        return plain(one.value) == plain(other.value)
    if one.kind == "name":
        return one.subject == other.subject
    if not same_thing(one.subject.lower(), other.subject.lower()):
        return False
    if one.kind not in ("action", "position"):
        return say_the_same(one.value, other.value, QUALITIES)
    (lead, thing), (other_lead, other_thing) = _parts(one.value), _parts(other.value)
    return say_the_same(lead, other_lead, [*DOINGS, *PLACES]) and same_thing(thing, other_thing)


def is_said_in(reading: Reading, claim: Claim) -> bool:
    return any(agree(claim, each) for each in reading.claims)


def _said(claim: Claim) -> Said:
    return Said(claim.span, claim.kind if claim.kind == "denial" else claim.value or claim.subject)


def _parts(phrase: str) -> tuple[str, str]:
    """ "Behind" and "red car", of "behind the red car"."""
    words = phrase.lower().split()
    if side := next((each for each in SIDES if each in words[:3]), None):
        return side, singular_of(words[-1]) if len(words) > 1 else ""
    article = next((place for place, word in enumerate(words) if word in ("a", "an", "the")), None)
    if article is None:
        return " ".join(words[:1]), singular_of(" ".join(words[1:]))
    return " ".join(words[:article]), singular_of(" ".join(words[article + 1 :]))


def _counts(one: Claim, other: Claim) -> bool:
    """Two black cats may be among three cats, but not three among two."""
    if not (one.value.isdecimal() and other.value.isdecimal()):
        return False
    fewer, more = sorted((one, other), key=lambda claim: int(claim.value))
    return one.value != other.value and len(fewer.subject.split()) <= len(more.subject.split())


def _positions(one: Claim, other: Claim) -> bool:
    (lead, thing), (other_lead, other_thing) = _parts(one.value), _parts(other.value)
    return rule_out(lead, other_lead, OPPOSITE_PLACES) and same_thing(thing, other_thing)


def _changed_places(one: Reading, other: Reading) -> Iterator[Conflict]:
    """A cat behind a dog, against a dog behind a cat."""
    for ours, theirs in product(one.of_kind("position"), other.of_kind("position")):
        (lead, thing), (other_lead, other_thing) = _parts(ours.value), _parts(theirs.value)
        changed = same_thing(ours.subject, other_thing) and same_thing(thing, theirs.subject)
        if changed and lead == other_lead and lead in _ONE_WAY and not same_thing(thing, other_thing):
            yield Conflict("position", ours.subject, _said(ours), _said(theirs))


def _actions(one: Claim, other: Claim) -> bool:
    return rule_out(one.value.partition(" ")[0], other.value.partition(" ")[0], DOINGS[:1])


_RULES: dict[ClaimKind, Callable[[Claim, Claim], bool]] = {
    "count": _counts,
    "attribute": lambda one, other: rule_out(one.value, other.value, QUALITIES),
    "position": _positions,
    "action": _actions,
}


def _is_one_of_several(claim: Claim, reading: Reading) -> bool:
    """Then the other answer may speak of another. A shirt is one of several where people are."""
    subject = "person" if head_of(claim.subject) in _WORN else claim.subject
    mentions = [each for each in reading.of_kind("object") if is_a(each.subject, head_of(subject))]
    plural = {each.question.startswith("Are ") for each in mentions}
    if subject == "person" and (True in plural or len({head_of(each.subject) for each in mentions}) > 1):
        return True
    another = any("other " in reading.text[max(each.span[0] - 8, 0) : each.span[1]] for each in mentions)
    return another or len(plural) > 1 or (True in plural and claim.kind != "attribute")


def _names(one: Reading, other: Reading) -> Iterator[Conflict]:
    """Of listed places. Where one answer names a city and the other a sight, only if nothing fits."""
    ours, theirs = _places(one), _places(other)
    pairs = [(a, b) for a, b in product(ours, theirs) if a not in theirs and b not in ours and not _fit(a, b)]
    peers = [(a, b) for a, b in pairs if a.level == b.level]
    if not peers and not any(_fit(a, b) or _share_a_city(a, b) for a, b in product(ours, theirs)):
        peers = pairs[:1]
    for a, b in peers:
        yield Conflict("name", a.english, Said(ours[a].span, a.english), Said(theirs[b].span, b.english))


def _places(reading: Reading) -> dict[Place, Claim]:
    found: dict[Place, Claim] = {}
    for claim in reading.of_kind("name"):
        if place := known_places().named(claim.subject):
            found.setdefault(place, claim)
    return found


def _fit(one: Place, other: Place) -> bool:
    places = known_places()
    return one in (other, *places.around(other), *places.inside(other), *places.near(other))


def _share_a_city(one: Place, other: Place) -> bool:
    around = known_places().around
    return any(each.level == "city" and each in around(other) for each in around(one))


def _writing(one: Reading, other: Reading) -> Iterator[Conflict]:
    """Two readings of one text: they are nearly the same, or each is all that is quoted from one thing."""
    ours, theirs = one.of_kind("writing"), other.of_kind("writing")
    for a, b in product(_unmatched(ours, theirs), _unmatched(theirs, ours)):
        near = Levenshtein.normalized_similarity(plain(a.value), plain(b.value)) >= _NEAR
        on_one_thing = not (a.subject and b.subject) or same_thing(a.subject, b.subject)
        if near or (on_one_thing and len({c.value for c in ours}) == len({c.value for c in theirs}) == 1):
            yield Conflict("writing", a.subject or b.subject or "text", _said(a), _said(b))


def _unmatched(ours: Sequence[Claim], theirs: Sequence[Claim]) -> list[Claim]:
    """A part of a text does not contradict the whole."""
    texts = [plain(each.value) for each in theirs]
    return [c for c in ours if not any(plain(c.value) in text or text in plain(c.value) for text in texts)]


def _denied(denier: Reading, other: Reading) -> Iterator[tuple[Claim, Claim]]:
    """ "No people" rules out a man, but "no man" leaves room for a person."""
    for denial in denier.of_kind("denial"):
        kind: ClaimKind = "name" if denial.value == "name" else "object"
        ours, theirs = (
            [c for c in r.of_kind(kind) if is_a(c.subject, denial.subject)] for r in (denier, other)
        )
        if theirs and not ours:
            yield denial, theirs[0]
