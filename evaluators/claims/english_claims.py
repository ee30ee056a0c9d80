"""The claims of English prose, found a sentence at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from evaluators.claims.denials import is_said_absent
from evaluators.claims.english_lexicon import META_ADJECTIVES, PICTURES, word_set
from evaluators.claims.english_names import Name, name_at, names_in
from evaluators.claims.english_phrases import Phrase, Sentence, parsed
from evaluators.claims.english_predicates import actions, position_of, relations, sides
from evaluators.claims.english_questions import (
    denial_claim,
    name_claim,
    of_any_such_thing,
    placed,
    statement_claim,
    writing_claim,
)
from evaluators.claims.english_scope import is_negation, unasserted
from evaluators.claims.english_tags import BE
from evaluators.claims.english_things import about, is_one_of_several
from evaluators.claims.english_words import sentences
from evaluators.claims.english_writing import quotations, writings_in
from evaluators.claims.grammar import SIDES, Claim, Offsets
from evaluators.claims.places import Places, known_places

_Topic = Name | Phrase | None  # what "it" means in the next sentence
_SUPPOSED = word_set("instead rather if may might")
_PARTLY_DENIED = word_set("other more longer many much all every")


def claims_in_prose(text: str) -> list[Claim]:
    claims: list[Claim] = []
    topic: _Topic = None
    for start, end in sentences(text):
        found, topic = _read(text[start:end], topic, known_places())
        claims += (moved(claim, start) for claim in found)
    return list(_among_others(claims))


def _among_others(claims: Sequence[Claim]) -> Iterator[Claim]:
    """Where a text has several cars, "a red car" and "two cars by a wall" are only some of them."""
    plurals = [c for c in claims if c.kind == "object" and c.question.startswith("Are ")]
    several = {claim.subject for claim in plurals}
    counted = {claim.span[1] for claim in claims if claim.kind == "count"}
    first_uncounted = {c.subject: c.span[0] for c in reversed(plurals) if c.span[1] not in counted}
    for claim in claims:
        one_of_them = claim.subject in several and claim.question.startswith("Is ")
        if claim.kind == "count" and first_uncounted.get(claim.subject, claim.span[0]) < claim.span[0]:
            continue
        if one_of_them and claim.kind == "position" and claim.value in SIDES:
            continue
        if one_of_them and claim.kind == "attribute" and claim.open_question:
            yield of_any_such_thing(claim)
        else:
            yield claim


def moved(claim: Claim, by: int) -> Claim:
    span, *focus = ((start + by, end + by) for start, end in (claim.span, *claim.focus))
    return placed(claim, span, *focus)


@lru_cache(maxsize=1024)
def _read(text: str, topic: _Topic, _places: Places) -> tuple[Sequence[Claim], _Topic]:
    """The list of places is part of the cache's key, since a user can add to it."""
    sentence = parsed(text)
    if not sentence.words or sentence.words[-1].text == "?":
        return (), None
    writings, names, unsaid = writings_in(sentence), names_in(sentence), unasserted(sentence)
    quoted = _words_in(sentence, [*quotations(sentence), *(writing.words for writing in writings)])
    named = {place for name in names for place in range(name.first, name.last + 1)}
    absent = [p for p in sentence.phrases if is_said_absent(text, sentence.span(p.first, p.last))]
    denied = {place for phrase in absent for place in range(phrase.start, _denial_end(sentence, phrase) + 1)}
    hidden = unsaid | quoted | denied
    phrases = [p for p in sentence.phrases if p.last not in hidden and p.last not in named]
    names = [name for name in names if name.last not in hidden]

    claims = [claim for phrase in phrases for claim in about(sentence, phrase)]
    claims += (_name(sentence, name) for name in names)
    claims += (c for c in (*actions(sentence), *relations(sentence, names)) if _is_said(sentence, c, hidden))
    claims += (c for c in _sides(sentence, phrases, names, topic) if _is_said(sentence, c, hidden))
    for writing in writings:
        if sentence.within(writing.span).start not in unsaid | denied:
            claim = writing_claim(text[slice(*writing.words)], writing.surface)
            claims.append(placed(claim, writing.span, writing.words))
    claims = [c for c in claims if c.kind != "attribute" or unsaid.isdisjoint(sentence.within(c.focus[0]))]
    claims += _statement(sentence, bool(claims), bool(hidden))
    claims += (c for p in absent if p.last not in quoted for c in _denial(sentence, p))
    return tuple(sorted(claims, key=lambda c: c.kind == "statement")), _topic(sentence, phrases, names, topic)


def _words_in(sentence: Sentence, spans: Sequence[Offsets]) -> set[int]:
    return {place for span in spans for place in sentence.within(span)}


def _is_said(sentence: Sentence, claim: Claim, hidden: set[int]) -> bool:
    return hidden.isdisjoint(_words_in(sentence, [(claim.span[0], claim.span[0] + 1), *claim.focus]))


def _name(sentence: Sentence, name: Name) -> Claim:
    claim = replace(name_claim(name.spoken), value="person" if name.person else "")
    return placed(claim, sentence.span(name.first, name.last))


def _topic(sentence: Sentence, phrases: Sequence[Phrase], names: Sequence[Name], earlier: _Topic) -> _Topic:
    if sentence.at(0).lower in ("it", "they") and not names:
        return earlier
    named = [(name.first, name) for name in names]
    things = [(phrase.first, phrase) for phrase in phrases if phrase.nouns]
    mentions: list[tuple[int, _Topic]] = [*named, *things]
    return min(mentions, key=lambda each: each[0])[1] if mentions else None


def _sides(
    sentence: Sentence, phrases: Sequence[Phrase], names: Sequence[Name], topic: _Topic
) -> Iterator[Claim]:
    for side in sides(sentence):
        subject, span = topic, side.span
        if thing := side.thing:
            subject = name_at(names, thing)
            if thing in phrases and thing.nouns and not is_one_of_several(sentence, thing):
                subject = thing
            start, end = sentence.span(thing.first, thing.last)
            span = min(start, span[0]), max(end, span[1])
        elif isinstance(topic, Phrase) and topic.plural != (sentence.at(0).lower == "they"):
            continue
        if claim := position_of(subject, side.value):
            yield placed(claim, span, side.word)


def _statement(sentence: Sentence, has_claims: bool, has_reservations: bool) -> Iterator[Claim]:
    """Not for an order, nor for a bare denial or guess: a small model affirms those whatever it sees."""
    says_something = any(word.role in ("noun", "adjective") or word.tag == "VBG" for word in sentence.words)
    says_something &= sentence.words[-1].text != ":"
    is_order = sentence.at(0).tag == "VB" and not sentence.starting(0)
    if (has_claims or (says_something and not has_reservations)) and not is_order:
        last = len(sentence.words) - 1
        yield placed(statement_claim(sentence.written(0, last)), sentence.span(0, last))


def _denial_end(sentence: Sentence, phrase: Phrase) -> int:
    """With what narrows it, but for another noun phrase: "no people walking"."""
    return phrase.last + (sentence.at(phrase.last + 1).tag in ("VBG", "VBN"))


def _is_absence(sentence: Sentence, phrase: Phrase) -> bool:
    """Both "it is not a tower" and "no other towers" leave room for one."""
    before = [word.lower for word in sentence.words[: phrase.first]]
    if _SUPPOSED.intersection(before) or _PARTLY_DENIED.intersection(before[phrase.start :]):
        return False
    negation = max((place for place, word in enumerate(before) if is_negation(word)), default=None)
    return negation is None or "there" in before or BE.isdisjoint(before[max(negation - 1, 0) : negation + 1])


def _denial(sentence: Sentence, phrase: Phrase) -> Iterator[Claim]:
    if not _is_absence(sentence, phrase):
        return
    leading = sentence.words[phrase.start : phrase.first]
    span = sentence.span(phrase.first, phrase.last)
    if phrase.nouns:
        kinds = [word.text for word in leading if word.describes and word.lower not in META_ADJECTIVES]
        claim = denial_claim(" ".join([*kinds, phrase.name]), phrase.plural)
        if narrowing := _narrowing(sentence, phrase):
            question = claim.question.replace(" in the picture?", f" {narrowing}?")
            claim = replace(
                claim, subject=f"{claim.subject} {narrowing}", question=question, open_question=""
            )
        yield placed(claim, span)
    for name in names_in(sentence):
        if name.last == phrase.last and not name.person:
            shown = name_claim(name.spoken)
            claim = replace(
                shown, kind="denial", value="name", statement=shown.denial, denial=shown.statement
            )
            yield placed(claim, sentence.span(name.first, name.last))


def _narrowing(sentence: Sentence, phrase: Phrase) -> str:
    """As in "no cars parked on the road", which is no claim about other cars."""
    last = _denial_end(sentence, phrase)
    place = sentence.phrase_after(last + 1)
    if place and sentence.at(place.last).singular not in PICTURES | {"sight"}:
        last = sentence.whole_end(place)
    narrows = last > phrase.last and sentence.at(last).lower not in ("seen", "shown", "pictured")
    return sentence.written(phrase.last + 1, last) if narrows else ""
