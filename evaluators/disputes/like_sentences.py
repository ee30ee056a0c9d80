"""Sentences of two answers that are much alike, and the words in which they contradict each other."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import product

from evaluators.claims.grammar import ClaimKind, Offsets, overlap
from evaluators.claims.japanese_dictionary import share_a_sense
from evaluators.claims.places import known_places
from evaluators.disputes.meanings import Questions, are_siblings, may_be_one_thing, rule_out, say_the_same
from evaluators.disputes.reading import Conflict, Reading, Said, Sentence
from evaluators.disputes.terms import SEVERAL, Role, Term
from evaluators.disputes.vocabulary import DOINGS, GO_WITH_ANY, PLACES, QUALITIES, SAME_DOINGS

_TWINS = 0.65  # the share of terms that two whole answers have in common, if one could be the other retold
_ALIKE_IN_TWINS, _ALIKE = 0.4, 0.75  # and two sentences
_LONGEST_GAP = 4  # terms: a longer stretch says something else, not the opposite
_ONLY_LISTS = re.compile(r"\b(?:there|also)\b|見え|も[写映]って|あります|ある。|[がも]います", re.IGNORECASE)
_YES_OR_NO = re.compile(
    r"[\s*]*(?:(?P<yes>yes|はい)|(?P<no>no|いいえ))(?=[\s*]*(?:[.,!。、]|\Z))", re.IGNORECASE
)
_OPPOSITES: dict[ClaimKind, Questions] = {"action": DOINGS, "position": PLACES, "attribute": QUALITIES}
_LISTED = [*QUALITIES, *DOINGS, *PLACES]


@dataclass(frozen=True)
class _Gap:
    """What each of two sentences has where they differ."""

    ours: Sequence[Term]
    theirs: Sequence[Term]
    following: tuple[Term, Term] | None = None  # the next thing, if both have it


@dataclass(frozen=True)
class LikeSentences:
    one: Sentence
    other: Sentence
    gaps: Sequence[_Gap]
    likeness: float


def like_sentences(one: Reading, other: Reading) -> list[LikeSentences]:
    """Each sentence with its likest at most. Answers that are told apart need liker sentences."""
    least = _ALIKE_IN_TWINS if _are_twins(one, other) else _ALIKE
    in_order = one.language == other.language
    pairs = [_aligned(a, b, in_order=in_order) for a, b in product(one.sentences, other.sentences)]
    if len(pairs) == 1 and len(pairs[0].one.terms) + len(pairs[0].other.terms) <= 3:
        return pairs  # "A cat." and "A dog." answer one question, though they share nothing
    found: list[LikeSentences] = []
    for pair in sorted(pairs, key=lambda each: -each.likeness):
        if pair.likeness >= least and not any(pair.one is f.one or pair.other is f.other for f in found):
            found.append(pair)
    return found


def contradictions(pair: LikeSentences, one: Reading, other: Reading) -> Iterator[Conflict]:
    negations = [sum(term.role == "not" for term in each.terms) for each in (pair.one, pair.other)]
    subject = next((term.word for term in pair.one.terms if term.role in ("thing", "name")), "")
    for gap in pair.gaps:
        if any(negations):  # "no cat" and "no dog" do not conflict
            if len(pair.gaps) == 1 and [term.role for term in (*gap.ours, *gap.theirs)] == ["not"]:
                said = (
                    Said(s.span, "denial" if n else "")
                    for s, n in zip((pair.one, pair.other), negations, strict=True)
                )
                yield Conflict("denial", subject, *said)
        elif max(len(gap.ours), len(gap.theirs)) <= _LONGEST_GAP and (found := _in(gap, pair, one, other)):
            kind, a, b = found
            about = (
                a.word if kind in ("object", "name") else gap.following[0].word if gap.following else subject
            )
            yield Conflict(kind, about, Said(a.span, a.word), Said(b.span, b.word))
        elif gap is pair.gaps[0] and _of_two_things(gap):
            return  # the rest is said of them


def yes_against_no(one: Reading, other: Reading) -> Iterator[Conflict]:
    ours, theirs = _YES_OR_NO.match(one.text), _YES_OR_NO.match(other.text)
    if ours and theirs and ours.lastgroup and theirs.lastgroup and ours.lastgroup != theirs.lastgroup:
        said = Said(ours.span(ours.lastgroup), ours.lastgroup)
        yield Conflict("statement", "", said, Said(theirs.span(theirs.lastgroup), theirs.lastgroup))


def _are_twins(one: Reading, other: Reading) -> bool:
    if len(one.sentences) == len(other.sentences) == 1:
        return True
    ours, theirs = ([term for each in r.sentences for term in each.terms] for r in (one, other))
    in_order = one.language == other.language
    return _aligned(Sentence((0, 0), ours), Sentence((0, 0), theirs), in_order=in_order).likeness >= _TWINS


def _match(one: Term, other: Term) -> bool:
    if one.role == other.role == "thing":
        return may_be_one_thing(one.word, other.word)
    return one.word == other.word or (one.role == other.role and say_the_same(one.word, other.word, _LISTED))


def _aligned(one: Sentence, other: Sentence, *, in_order: bool) -> LikeSentences:
    """Across languages the order says nothing, so all that differs is one gap."""
    ours, theirs = one.terms, other.terms
    words = [term.word for term in ours]
    as_ours = [
        b.word if b.word in words else next((a.word for a in ours if _match(a, b)), b.word) for b in theirs
    ]
    if not in_order:
        gap = _Gap(
            [term for term in ours if term.word not in as_ours],
            [term for term, word in zip(theirs, as_ours, strict=True) if word not in words],
        )
        # Japanese says with particles much that English says with prepositions.
        total, unmatched = (
            sum(term.role != "place" for term in each)
            for each in ([*ours, *theirs], [*gap.ours, *gap.theirs])
        )
        return LikeSentences(one, other, [gap], 1 - unmatched / max(total, 1))
    matcher = SequenceMatcher(None, words, as_ours, autojunk=False)
    gaps = [
        _Gap(ours[start:end], theirs[other_start:other_end], _next_thing(ours[end:], theirs[other_end:]))
        for change, start, end, other_start, other_end in matcher.get_opcodes()
        if change != "equal"
    ]
    return LikeSentences(one, other, gaps, matcher.ratio())


def _next_thing(ours: Sequence[Term], theirs: Sequence[Term]) -> tuple[Term, Term] | None:
    a, b = (next((term for term in each if term.role != "quality"), None) for each in (ours, theirs))
    return (a, b) if a and b and a.role == "thing" and _match(a, b) else None


def _in(gap: _Gap, pair: LikeSentences, one: Reading, other: Reading) -> tuple[ClaimKind, Term, Term] | None:
    """The first that holds. What is said of two different things is not compared."""
    pairs = [*product(gap.ours, gap.theirs)]
    for a, b in _of_role(pairs, "name"):
        if _are_rival_names(a, b, one, other):
            return "name", a, b
    if _of_two_things(gap):
        things = _of_role(pairs, "thing")
        is_plain = len(things) == 1 or one.language == other.language  # which stands in place of which
        return (
            ("object", *things[0]) if is_plain and _are_rival_things(*things[0], pair, one, other) else None
        )
    for a, b in _of_role(pairs, "number"):
        differ = a.word != b.word and (SEVERAL not in (a.word, b.word) or "1" in (a.word, b.word))
        if differ and not _counts_a_part(a, b, gap):
            return "count", a, b
    if counted := _one_against_more(gap):
        return "count", *counted
    for kind, questions in _OPPOSITES.items():
        for a, b in pairs:
            if rule_out(a.word, b.word, questions):
                return kind, a, b
    return _unlisted(gap) if len(pair.gaps) == 1 and one.language == other.language else None


def _of_two_things(gap: _Gap) -> bool:
    things = _of_role([*product(gap.ours, gap.theirs)], "thing")
    return bool(things) and not any(_match(a, b) for a, b in things)


def _of_role(pairs: Sequence[tuple[Term, Term]], role: Role) -> list[tuple[Term, Term]]:
    return [(a, b) for a, b in pairs if a.role == b.role == role]


def _are_rival_names(a: Term, b: Term, one: Reading, other: Reading) -> bool:
    places = known_places()
    ours, theirs = places.named(a.word), places.named(b.word)
    if ours and theirs:
        inside = ours in places.around(theirs) or theirs in places.around(ours)
    else:  # an unlisted place may lie in a listed one, and one name may be the other in another script
        inside = any(each and each.level != "landmark" for each in (ours, theirs))
        inside |= one.language != other.language or a.word in b.word or b.word in a.word
    named = [{claim.subject for claim in each.of_kind("name")} for each in (one, other)]
    return not inside and a.word not in named[1] and b.word not in named[0]


def _are_rival_things(a: Term, b: Term, pair: LikeSentences, one: Reading, other: Reading) -> bool:
    if one.language != other.language and not (a.word.isascii() and b.word.isascii()):
        return False  # the dictionary lacks it, so it may be the same thing
    there, here = _mentions(a, other), _mentions(b, one)
    if (there and here) or _is_outside(there, pair.other) or _is_outside(here, pair.one):
        return False
    # "There is a tree" and "there is a car" only list what each has noticed.
    lists = any(_ONLY_LISTS.search(r.text[slice(*s.span)]) for r, s in ((one, pair.one), (other, pair.other)))
    anchored = any(t.role in ("thing", "name") and t is not a for t in pair.one.terms)
    return not lists or (_are_twins(one, other) and (anchored or are_siblings(a.word, b.word)))


def _mentions(thing: Term, reading: Reading) -> list[Offsets]:
    return [each.span for each in reading.of_kind("object") if may_be_one_thing(thing.word, each.subject)]


def _is_outside(mentions: Sequence[Offsets], sentence: Sentence) -> bool:
    return any(not overlap(each, sentence.span) for each in mentions)


def _counts_a_part(a: Term, b: Term, gap: _Gap) -> bool:
    """ "Two black cats" may be among "three cats"."""
    if not (a.word.isdecimal() and b.word.isdecimal()):
        return False
    fewer, more = (gap.ours, gap.theirs) if int(a.word) < int(b.word) else (gap.theirs, gap.ours)
    return any(term.role == "quality" for term in fewer) and all(term.role != "quality" for term in more)


def _one_against_more(gap: _Gap) -> tuple[Term, Term] | None:
    """ "A cat" against "two cats"."""
    numbers = [term for term in (*gap.ours, *gap.theirs) if term.role == "number"]
    if len(numbers) != 1 or numbers[0].word == "1" or not gap.following:
        return None
    (number,), (ours, theirs) = numbers, gap.following
    if number in gap.ours:
        return (number, theirs) if theirs.just_one else None
    return (ours, number) if ours.just_one else None


def _unlisted(gap: _Gap) -> tuple[ClaimKind, Term, Term] | None:
    """Where nothing else differs, one verb in another's place is taken to contradict it."""
    if max(len(gap.ours), len(gap.theirs)) > 2:  # a verb and its preposition
        return None
    for a, b in _of_role([*product(gap.ours, gap.theirs)], "doing"):
        if GO_WITH_ANY.isdisjoint((a.word, b.word)) and not _mean_the_same(a.word, b.word):
            return "action", a, b
    return None


def _mean_the_same(verb: str, other: str) -> bool:
    return share_a_sense(verb, other) or say_the_same(verb, other, SAME_DOINGS)
