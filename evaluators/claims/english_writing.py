"""What an English sentence says is written in the picture."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from evaluators.claims.english_lexicon import word_set
from evaluators.claims.english_phrases import Phrase, Sentence
from evaluators.claims.grammar import Offsets

_QUOTED = re.compile(
    r"[\"“「]([^\"“”「」]+)(?:[\"”」]|\Z)|(?<!\w)['‘]((?:[^'‘’]|(?<=\w)['’](?=\w))+)['’](?!\w)"
)
_SAYING = word_set("reads read reading says say saying spells spelling labelled labeled marked titled")
_BEFORE_A_QUOTATION = _SAYING | word_set(
    """word words text letters letter number numbers name phrase message inscription slogan caption title
    displays displaying shows showing states stating written printed inscribed painted sign label logo"""
)
_AFTER_A_QUOTATION = word_set("written printed painted inscribed engraved displayed spelled sign label logo")
_SURFACES = word_set(
    """sign signboard label banner poster billboard board plaque placard sticker tag text writing lettering
    inscription clock screen shirt t-shirt jersey plate header badge note card logo"""
)
_LINKS = word_set("that which is are was were also clearly simply with as out : ,")


@dataclass(frozen=True)
class Writing:
    words: Offsets
    span: Offsets  # with its quotation marks, and the verb before it
    surface: str


def quotations(sentence: Sentence) -> list[Offsets]:
    return [found.span() for found in _QUOTED.finditer(sentence.text)]


def writings_in(sentence: Sentence) -> list[Writing]:
    return [*_quoted(sentence), *_unquoted(sentence)]


def _quoted(sentence: Sentence) -> Iterator[Writing]:
    listed_until = -1  # in 'reads "A" and "B"' the second is written too
    for found in _QUOTED.finditer(sentence.text):
        inner = found[1] or found[2]
        start = found.start() + 1 + len(inner) - len(inner.lstrip())
        words = start, start + len(inner.strip().rstrip(".,"))
        if not re.search(r"\w", inner) or found[0].endswith(inner):  # or it is never closed
            continue
        places = sentence.within(found.span())
        verb = places.start - 1
        while sentence.at(verb).lower in (*_LINKS, "and") and verb > listed_until:
            verb -= 1
        after = places.stop + (sentence.at(places.stop).lower in ("is", "are"))
        if sentence.at(verb).lower in _BEFORE_A_QUOTATION:
            owner = _owner(sentence, verb)
            if owner and owner.animate and sentence.at(verb).lower in _SAYING:
                continue  # "a man says", "a girl reading"
            span = sentence.at(verb).span[0], found.end()
            yield Writing(words, span, owner.name if owner and not owner.animate else "")
        elif sentence.at(after).lower in _AFTER_A_QUOTATION or 0 <= verb == listed_until:
            yield Writing(words, found.span(), "")
        else:
            continue
        listed_until = places[-1]


def _unquoted(sentence: Sentence) -> Iterator[Writing]:
    for verb, word in enumerate(sentence.words):
        names_words = word.lower in ("word", "words") and sentence.at(verb - 1).lower == "the"
        if not (names_words or word.lower in _SAYING):
            continue
        first = end = verb + 1 + (sentence.at(verb + 1).text == ":")
        while sentence.at(end).text[:1].isupper() or sentence.at(end).text[:1].isdecimal():
            end += 1
        owner = None if names_words else _owner(sentence, verb)
        if end == first and (names_words or (owner and owner.nouns[-1].singular in _SURFACES)):
            end = _plain_words_end(sentence, first)
        if end > first and (names_words or (owner and not owner.animate)):
            yield Writing(
                sentence.span(first, end - 1), sentence.span(verb, end - 1), owner.name if owner else ""
            )


def _plain_words_end(sentence: Sentence, first: int) -> int:
    """Of a few words in lower case, as in "says stop". More would be a report: "says to wash the bottle"."""
    word = sentence.at(first)
    if (
        word.tag in ("TO", "IN", "PRP", "WDT")
        or word.role == "article"
        or word.lower in ("something", "are", "is")
    ):
        return first
    for end in range(first, first + 4):
        if not sentence.at(end).text[:1].isalnum() or sentence.at(end).lower in ("in", "on", "written", "is"):
            return end
    return first


def _owner(sentence: Sentence, verb: int) -> Phrase | None:
    """What the words are on: the sign in "a sign on the wall that reads"."""
    end = verb
    while sentence.at(end - 1).lower in _LINKS:
        end -= 1
    phrase, chain = sentence.ending(end - 1), list[Phrase]()
    while phrase:
        chain += [phrase] if phrase.nouns else []
        preposition = sentence.preposition_before(phrase.start)
        phrase = None if preposition is None else sentence.ending(preposition - 1)
    return next(
        (each for each in chain if each.nouns[-1].singular in _SURFACES), chain[-1] if chain else None
    )
