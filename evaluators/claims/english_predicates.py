"""What an English sentence says that its things do, and where it says that they are."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from evaluators.claims.english_inflection import ing_form
from evaluators.claims.english_lexicon import COLOUR_WORDS, PICTURES, phrase_set, word_set
from evaluators.claims.english_names import Name, name_at
from evaluators.claims.english_phrases import Phrase, Sentence
from evaluators.claims.english_questions import action_claim, named_position_claim, placed, position_claim
from evaluators.claims.english_tags import AUXILIARIES, BE
from evaluators.claims.grammar import Claim, Offsets

PARTICLES = word_set("up down out off away around")
# These are whole without an object.
INTRANSITIVE = word_set(
    """sitting standing lying laying walking running swimming sleeping resting flying jumping skiing surfing
    skating skateboarding snowboarding grazing sailing floating smiling laughing posing squatting kneeling
    dancing driving traveling travelling eating drinking cooking working playing waiting reading relaxing"""
)
_MOVING = word_set("flying sailing floating driving traveling travelling pulling towing lifting burning")
_UNSEEN = word_set(
    """being having showing featuring including depicting appearing seeming enjoying making taking getting
    trying preparing attempting engaging participating spending sharing adding creating providing giving
    showcasing displaying capturing doing going coming wanting thinking considering occupying surrounding"""
)
_RELATIONS = phrase_set(
    """behind, in front of, under, underneath, beneath, below, above, over, on top of, next to, beside, near,
    inside, inside of, across from, left of, right of"""
)
_BESIDE = re.compile(r"\b(?:to|on|at) the (?:left|right)(?:(?:[- ]hand)? side)? of ", re.IGNORECASE)
_SIDE = re.compile(
    r"\b(?P<lead>on|at|in|to|towards?|near|occupies) the (?:(?:far|upper|lower|top|bottom)[- ])?"
    r"(?P<side>left|right)(?:[- ]hand)?(?: (?:side|edge|corner|half|part))?"
    rf"(?P<picture> (?:of|in) (?:the|this) (?:{'|'.join(sorted(PICTURES))}))?(?![\w-])",
    re.IGNORECASE,
)
_BETWEEN_SUBJECT_AND_VERB = AUXILIARIES | word_set("can seen visible that which who ,")


@dataclass(frozen=True)
class Side:
    """Of the picture."""

    value: str
    word: Offsets
    span: Offsets
    thing: Phrase | None  # None where it is said of "it"


def subject_before(sentence: Sentence, place: int) -> Phrase | None:
    """Of the verb at this place; None unless that is plain."""
    end = _before_auxiliaries(sentence, place)
    between, nearest = sentence.words[end:place], sentence.ending(end - 1)
    if any(word.lower in ("that", "which", "who") for word in between):
        return sentence.main(nearest) if nearest and not sentence.is_object(nearest) else None
    if nearest and not sentence.is_object(nearest) and sentence.at(end).text != ",":
        in_a_phrase = sentence.at(nearest.start - 1).lower == "and" and _follows_a_preposition(
            sentence, nearest
        )
        if not in_a_phrase:  # unlike the hat of "a man in a coat and a hat walks"
            return sentence.main(nearest)
    if any(word.finite for word in (*between, sentence.at(place))) and sentence.at(end - 1).lower != "and":
        return _clause_subject(sentence, end)
    # "A man in a hat holding a cup" is about the man, but "a man next to a boy holding a cup" is not plain.
    beings = [phrase for phrase in sentence.phrases if phrase.animate and phrase.last < place]
    if len(beings) != 1:
        return None
    joined = sentence.at(end - 1).lower in ("and", "while") or sentence.at(end).text == ","
    if joined:
        return None if sentence.is_object(beings[0]) else beings[0]
    return beings[0] if beings[0] in (nearest, sentence.head_before(end)) else None


def _follows_a_preposition(sentence: Sentence, phrase: Phrase) -> bool:
    earlier = sentence.ending(phrase.start - 2)
    first_clause = not any(word.finite for word in sentence.words[: phrase.start])
    return bool(earlier and sentence.is_object(earlier) and first_clause and not phrase.animate)


def _clause_subject(sentence: Sentence, end: int) -> Phrase | None:
    """The phrase that opens the sentence, if this is its first verb."""
    first = sentence.starting(0)
    plain = not any(
        word.finite or word.text in (",", ";") or word.tag == "PRP" for word in sentence.words[:end]
    )
    return sentence.main(first) if first and plain else None


def _before_auxiliaries(sentence: Sentence, place: int) -> int:
    while sentence.at(place - 1).lower in _BETWEEN_SUBJECT_AND_VERB or sentence.at(place - 1).tag == "RB":
        place -= 1
    return place


def actions(sentence: Sentence) -> Iterator[Claim]:
    for place, word in enumerate(sentence.words):
        if word.tag not in ("VBG", "VBZ", "VBP") or word.lower in AUXILIARIES:
            continue
        doing = word.lower if word.tag == "VBG" else ing_form(word.lower)
        subject = subject_before(sentence, place)
        if not (doing and subject) or doing in _UNSEEN or sentence.at(place - 1).lower in ("not", "never"):
            continue
        if (last := _action_end(sentence, place, doing)) is None:
            continue
        finite = _has_a_finite_verb(sentence, subject, place + 1)
        phrase, span = (
            doing + sentence.text[word.span[1] : sentence.at(last).span[1]],
            sentence.span(place, last),
        )
        # In "a cat and a dog wearing a hat" only the dog may wear one.
        for doer in sentence.subjects_with(subject, finite) if finite or doing in INTRANSITIVE else [subject]:
            if doer.nouns and (doer.animate or doing in _MOVING):
                yield placed(action_claim(doer.name, phrase, doer.plural), (doer.span[0], span[1]), span)


def _has_a_finite_verb(sentence: Sentence, subject: Phrase, end: int) -> bool:
    return any(word.finite for word in sentence.words[subject.last : end])


def _action_end(sentence: Sentence, verb: int, doing: str) -> int | None:
    last = verb + (sentence.at(verb + 1).lower in PARTICLES)
    has_an_object = sentence.starting(verb + 1) and sentence.lower(verb + 1, verb + 3) != "side by side"
    if doing in INTRANSITIVE and not has_an_object:
        return verb if sentence.phrase_after(verb + 1) or sentence.starting(verb + 2) else last
    target = sentence.starting(last + 1) or sentence.phrase_after(last + 1)
    if not target or sentence.at(sentence.whole_end(target)).singular in PICTURES | {"side", "group"}:
        return None
    return sentence.whole_end(target)


def relations(sentence: Sentence, names: Sequence[Name]) -> Iterator[Claim]:
    """Where one thing is by another."""
    beside = {
        sentence.within(each.span())[0]: sentence.within(each.span()).stop
        for each in _BESIDE.finditer(sentence.text)
    }
    place = 0
    while place < len(sentence.words):
        end = beside.get(place) or sentence.after_preposition(place) or place + 1
        words, other = sentence.lower(place, end - 1), sentence.starting(end)
        stated = words in ("on", "in") and sentence.at(place - 1).lower in BE
        if other and (place in beside or words in _RELATIONS or stated):
            subject = located_before(sentence, place)
            is_somewhere = other.nouns or sentence.main(other).nouns or sentence.at(other.last).proper
            if subject and is_somewhere:
                span = sentence.span(place, sentence.whole_end(other))
                for each in sentence.subjects_with(subject, _has_a_finite_verb(sentence, subject, place)):
                    if claim := position_of(name_at(names, each) or each, sentence.text[slice(*span)]):
                        yield placed(claim, (sentence.at(each.first).span[0], span[1]), span)
        place = end


def position_of(subject: Name | Phrase | None, where: str) -> Claim | None:
    if isinstance(subject, Name):
        return None if subject.person else named_position_claim(subject.spoken, where)
    return position_claim(subject.name, where, subject.plural) if subject and subject.nouns else None


def located_before(sentence: Sentence, place: int) -> Phrase | None:
    """What a place that starts here is said of."""
    verb = _before_auxiliaries(sentence, place) - 1
    if sentence.at(verb).tag.startswith("VB"):
        return subject_before(sentence, verb)
    nearest = sentence.ending(verb)
    if nearest and verb < place - 1:
        return subject_before(sentence, place)
    return sentence.main(nearest) if nearest and not sentence.is_object(nearest) else None


def sides(sentence: Sentence) -> Iterator[Side]:
    for found in _SIDE.finditer(sentence.text):
        places = sentence.within(found.span())
        after = sentence.at(places.stop)
        both = after.lower in ("and", "or") and sentence.at(places.stop + 1).lower in ("left", "right")
        # "To the left" may be of anything, and "on the left bank" or "on the left of the crane" is.
        by_itself = (
            found["lead"].lower() in ("on", "at", "in") and after.lower != "of" and after.role != "noun"
        )
        if both or not (found["picture"] or by_itself):
            continue
        thing = _thing_on_a_side(sentence, places)
        it = sentence.at(0).lower in ("it", "they") and not any(
            p.last < places.start for p in sentence.phrases
        )
        shared = thing and _has_a_finite_verb(sentence, thing, places.start)
        for each in sentence.subjects_with(thing, finite=True) if thing and shared else [thing]:
            if each or it:
                yield Side(found["side"].lower(), found.span("side"), found.span(), each)


def _thing_on_a_side(sentence: Sentence, places: range) -> Phrase | None:
    opens = sentence.at(places.start - 1).lower in ("", ",", ";", "and", "while", "but")
    goes_on = sentence.at(places.stop).lower in ("is", "are", "there") or sentence.starting(places.stop)
    if opens and (places.start == 0 or goes_on):
        place = places.stop
        while sentence.at(place).lower in word_set(", there is are stands stand sits we you can see"):
            place += 1
        phrase = sentence.starting(place)
    else:  # in "a cat on a sofa on the left" the sofa is there, whichever was meant
        last = places.start - 1
        last -= 2 * (sentence.at(last).lower in COLOUR_WORDS and sentence.at(last - 1).lower == "in")
        last -= sentence.at(last).tag in ("VBN", "VBD", "VBG")  # "a tower lit in red on the left"
        phrase = sentence.ending(last) or _before_an_aside(sentence, last, places)
        phrase = phrase or located_before(sentence, places.start)
    return sentence.main(phrase) if phrase else None


def _before_an_aside(sentence: Sentence, comma: int, aside: range) -> Phrase | None:
    """The tower of "It is a tower, on the left." In "a man holds a cup, on the left" it may be either."""
    phrase = sentence.ending(comma - 1)
    if not phrase or sentence.at(comma).text != "," or sentence.at(aside.stop).text not in ("", ".", "!"):
        return None
    return phrase if phrase.start == 0 or sentence.at(phrase.start - 1).lower in BE else None
