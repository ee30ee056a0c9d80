"""The smallest cut that takes a claim out of English prose and leaves a sentence that reads.

Tried in turn: the word alone, its place in a list, the phrase or clause that brings it in, the sentence.
"""

import re

from evaluators.claims.denials import mentions
from evaluators.claims.english_clauses import (
    without_aside,
    without_clause,
    without_place,
    without_predicate,
)
from evaluators.claims.english_correction import agreement
from evaluators.claims.english_cuts import (
    clause_start,
    cut,
    dependants_end,
    has_verb,
    opens_a_clause,
    stretch_end,
)
from evaluators.claims.english_lists import needs_two, with_its_partner, without_member
from evaluators.claims.english_phrases import PRESENTING, Phrase, Sentence, sentence_at
from evaluators.claims.english_predicates import PARTICLES
from evaluators.claims.english_words import article_for, sentences
from evaluators.claims.grammar import SIDES, Claim, Edit

_REFERS_BACK = re.compile(r"(?:It|Its|They|Their|He|She|His|Her|These|This|Both|One|The other|Each)\b")
_NOT_A_THING = re.compile(
    r"It (?:is|appears|seems|looks) (?:\w+ )?(?:that|like)|This (?:image|picture|photo|scene)"
)


def removal(text: str, claim: Claim) -> list[Edit]:
    offset, sentence = sentence_at(text, claim.focus[0][0])
    focus = sentence.within((claim.focus[0][0] - offset, claim.focus[-1][1] - offset))
    start = sentence.within((claim.span[0] - offset, claim.span[1] - offset)).start
    edits = _within(sentence, claim, start, focus[0], focus[-1])
    if not edits or _only_repeats(text, offset, sentence, edits):
        return _whole(text, offset, offset + len(sentence.text), _is_subject(sentence, claim, focus[0]))
    return [Edit(offset + edit.start, offset + edit.end, edit.text) for edit in edits]


def _within(sentence: Sentence, claim: Claim, start: int, first: int, last: int) -> list[Edit]:
    match claim.kind:
        case "object" | "name" | "denial":
            return _thing(sentence, first, last)
        case "attribute" | "count":
            return (
                _modifier(sentence, first, last) if sentence.around(last) else _quality(sentence, first, last)
            )
        case "action":
            return _action(sentence, first, last)
        case "position":
            return _side(sentence, first) if claim.value in SIDES else _place(sentence, first, last)
        case "writing":
            return _writing(sentence, start, first, last)
    return []


def _thing(sentence: Sentence, first: int, last: int) -> list[Edit]:
    opening, phrase = sentence.around(first), sentence.around(last)
    if not (opening and phrase):
        return without_aside(sentence, first)
    if sentence.at(last).proper and last < phrase.last:  # "the London skyline"
        return _modifier(sentence, first, last)
    link = sentence.at(phrase.last + 1)
    if link.tag == "POS":  # "the dog's bowl"
        owned = sentence.starting(phrase.last + 1)
        new = owned and not owned.plural and sentence.at(opening.start).lower in ("a", "an")
        article = article_for(sentence.at(phrase.last + 2).text) if new else "the"
        return cut(sentence, opening.start, phrase.last + 1, article)
    contents = sentence.phrase_after(phrase.last + 1) if link.lower == "of" else None
    if contents and contents.nouns:  # "a bowl of fruit" leaves the fruit
        verbs = agreement(sentence, opening.start, contents.last, contents.plural)
        return cut(sentence, opening.start, phrase.last + 1) + verbs
    last = sentence.whole_end(phrase)
    if _shares_its_measure(sentence, opening.start, last):
        return without_member(sentence, opening.start, last)
    first = _with_its_measures(sentence, opening)
    is_contents = sentence.preposition_before(first) == first - 1 and sentence.at(first - 1).lower == "of"
    listed = [] if is_contents else without_member(sentence, first, last)
    return listed or _with_what_brings_it_in(sentence, first, last)


def _shares_its_measure(sentence: Sentence, first: int, last: int) -> bool:
    """As the noodles do in "a bowl of noodles and broccoli"."""
    other = sentence.starting(last + 2) if sentence.at(last + 1).text in (",", "and") else None
    if not other or sentence.at(first - 1).lower != "of" or sentence.whole_end(other) > other.last:
        return False
    return sentence.at(other.start).role != "article" and bool(without_member(sentence, first, last))


def _with_its_measures(sentence: Sentence, phrase: Phrase) -> int:
    """Where "a group of people" and "the top of the table" start, or "the man's hat"."""
    start, whole = phrase.start, sentence.whole_start(phrase)
    while start > whole:
        owned = sentence.at(start).tag == "POS"
        earlier = sentence.ending(start - (1 if owned else 2))
        if not earlier or (earlier.nouns and not owned):
            break
        start = earlier.start
    if sentence.at(start - 1).lower == "of" and sentence.at(start - 2).role in ("number", "quantifier"):
        start -= 2
    while _is_rough(sentence, start - 1):
        start -= 1
    return start


def _is_rough(sentence: Sentence, place: int) -> bool:
    """Whether it is one of the words before the number in "at least three" or "around ten"."""
    word, following = sentence.at(place), sentence.at(place + 1)
    if word.lower in ("about", "around", "over") and sentence.at(place - 1).lower not in PRESENTING:
        return False
    rough = word.lower in ("least", "about", "around", "over", "approximately", "exactly", "only")
    return (rough and following.role == "number") or sentence.lower(place, place + 1) == "at least"


def _with_what_brings_it_in(sentence: Sentence, first: int, last: int) -> list[Edit]:
    if needs_two(sentence, first, last):
        first, last = with_its_partner(sentence, first, last)
    if sentence.at(first - 1).lower == "also" and sentence.at(first - 2).finite:
        first -= 1
    lead, preposition = sentence.at(first - 1), sentence.preposition_before(first)
    if lead.text == "(" and sentence.at(last + 1).text == ")":
        return cut(sentence, first, last)
    if lead.text == "," and sentence.ending(first - 2) and not opens_a_clause(sentence, first):
        return cut(sentence, first, stretch_end(sentence, last))  # "Yokohama, Japan, at night"
    phrasal = lead.lower in PARTICLES and sentence.at(first - 2).tag.startswith("VB")
    if preposition is not None:
        whole = sentence.ending(preposition - 1)
        if sentence.at(preposition).lower == "of" and not (whole and whole.nouns):
            return without_aside(sentence, first)
        held = lead.lower in ("with", "without", "of", "including", "as")
        return without_place(sentence, preposition, dependants_end(sentence, last, held))
    if lead.tag.startswith("VB") or phrasal:
        presents = (
            lead.lower in PRESENTING
            and lead.finite
            and not has_verb(sentence, clause_start(sentence, first), first - 1)
        )
        if presents:
            return without_clause(sentence, first)
        return without_predicate(sentence, first - 1 - phrasal, dependants_end(sentence, last, held=True))
    return without_aside(sentence, first)


def _modifier(sentence: Sentence, first: int, last: int) -> list[Edit]:
    """A number, an adjective or a name before its noun."""
    while sentence.at(first - 1).lower in ("very", "exactly", "only", "just", "slightly", "brightly"):
        first -= 1
    if sentence.lower(first - 3, first - 1) == "a total of":
        first -= 3
    following = last + 1
    while sentence.at(following).text in (",", "and"):
        following += 1
    joined = first
    while sentence.at(joined - 1).text in (",", "and"):
        joined -= 1
    if following == last + 1 and joined < first and sentence.at(joined - 1).describes:
        return cut(sentence, joined, last)  # the last of "tall, red and white"
    lead, article = sentence.at(first - 1), article_for(sentence.at(following).text)
    if lead.lower in ("a", "an") and lead.lower != article:
        return cut(sentence, first - 1, following - 1, article)
    is_one = sentence.at(last).lower in ("one", "1") and not lead.determiner
    if first and not is_one:
        return [Edit(sentence.at(first).span[0], sentence.at(following).span[0])]
    return cut(sentence, first, following - 1, article if is_one else "")


def _quality(sentence: Sentence, first: int, last: int) -> list[Edit]:
    """After its verb: "is tall and red"."""
    following, previous = last + 1, first - 1
    while sentence.at(following).text in (",", "and"):
        following += 1
    while sentence.at(previous).text in (",", "and"):
        previous -= 1
    if following > last + 1 and sentence.at(following).describes and not sentence.around(following):
        return (
            cut(sentence, first, following - 1)
            if previous == first - 1
            else cut(sentence, previous + 1, last)
        )
    if sentence.at(previous).describes:
        return cut(sentence, previous + 1, last)
    last += 2 * (sentence.lower(last + 1, last + 2) == "in color")
    return without_predicate(sentence, previous, last)


def _action(sentence: Sentence, verb: int, last: int) -> list[Edit]:
    target = sentence.starting(verb + 1)
    follows_its_subject = sentence.at(verb).tag == "VBG" and sentence.ending(verb - 1)
    has_one_object = target and target.nouns and not sentence.starting(last + 1)
    if follows_its_subject and has_one_object and sentence.at(verb + 1).tag != "PRP$":
        return cut(sentence, verb, verb, "with")  # "a man riding a horse" keeps its horse
    return without_predicate(sentence, verb, dependants_end(sentence, last, held=last > verb + 1))


def _side(sentence: Sentence, place: int) -> list[Edit]:
    first = next(i for i in range(place, -1, -1) if sentence.at(i).lower == "the") - 1
    last = place + (sentence.at(place + 1).lower == "hand")
    last += sentence.at(last + 1).lower in ("side", "edge", "corner", "half", "part")
    picture = sentence.phrase_after(last + 1)
    if picture and not picture.nouns:
        last = picture.last
    if sentence.at(first).tag.startswith("VB"):  # "occupies the left side"
        return without_predicate(sentence, first, last)
    return _place(sentence, first, last)


def _place(sentence: Sentence, first: int, last: int) -> list[Edit]:
    thing = sentence.ending(last)
    return without_place(sentence, first, dependants_end(sentence, last) if thing and thing.nouns else last)


def _writing(sentence: Sentence, start: int, first: int, last: int) -> list[Edit]:
    if sentence.at(first - 1).tag == "SYM" and sentence.at(first - 1).text != ":":  # in quotation marks
        first -= 1
        last = next((i for i in range(last + 1, last + 3) if sentence.at(i).text in tuple("\"”’'」")), last)
    if sentence.at(last + 1).role == "noun" and first:  # 'a "STOP" sign'
        return _modifier(sentence, first, last)
    if sentence.at(last + 1).lower == "in":  # "in red letters"
        last = stretch_end(sentence, last)
    if start < first and sentence.at(start).tag.startswith("VB"):
        return without_predicate(sentence, start, last)
    noun = sentence.around(start)
    return _with_what_brings_it_in(sentence, noun.start if noun and start < first else first, last)


def _only_repeats(text: str, offset: int, sentence: Sentence, edits: list[Edit]) -> bool:
    """Whether "The cat is black" would leave "There is a cat", where the cat is named before."""
    subject = sentence.starting(0)
    if not (subject and sentence.at(0).lower == "the" and edits[0].text.lower().startswith("there ")):
        return False
    return bool(mentions(text[:offset], sentence.at(sentence.main(subject).last).singular))


def _is_subject(sentence: Sentence, claim: Claim, place: int) -> bool:
    """Whether "it" in the next sentence would mean this thing."""
    return claim.kind in ("object", "name") and not any(p.nouns and p.last < place for p in sentence.phrases)


def _whole(text: str, start: int, end: int, with_sequels: bool) -> list[Edit]:
    """Its sequels are the sentences that go on about the same thing as "it"."""
    for first, last in sentences(text) if with_sequels else ():
        if first == end and _REFERS_BACK.match(text, end) and not _NOT_A_THING.match(text, end):
            end = last
    if end == len(text):  # the space before it goes, and any at the end of the line stays
        return [Edit(len(text[:start].rstrip()), len(text.rstrip()))]
    return [Edit(start, end)]
