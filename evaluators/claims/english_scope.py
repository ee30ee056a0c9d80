"""Which words of an English sentence say nothing of what the picture holds.

Those are guesses, comparisons, purposes, comments, negations, and what lies outside the frame.
"""

import re

from evaluators.claims.english_lexicon import word_set
from evaluators.claims.english_phrases import Sentence
from evaluators.claims.english_tags import BE

NEGATIONS = word_set("not never cannot nor")
GUESSES = word_set("likely possibly probably perhaps maybe presumably potentially apparently seemingly")
_SEEMING = word_set("appear appears appearing seem seems seeming")
# These reach to the end of their clause, across commas.
_SUPPOSING = word_set(
    """may might could would should must if whether unless suggest suggests suggesting indicate indicates
    indicating imply implies implying hinting evoking evokes conveys conveying possible unclear think guess
    usually typically often commonly"""
)
_COMMENTING = word_set(
    """creating creates adding adds providing provides offering offers contributing contributes emphasizing
    highlighting ensuring allowing allows enhancing enhances giving making symbolizing representing"""
)
_COMPARING = word_set("like unlike resembling resembles resemble reminiscent similar than instead except")
# What someone is about to do these to is at hand.
_HANDLING = word_set("catch hit throw kick ride fly cut eat grab hold feed pet blow swing pick reveal show")
_PLACING = word_set("in on at near beside behind under next with")
_ELSEWHERE = re.compile(
    r"(?:just )?(?:(?:out of|outside(?: of)?|beyond) (?:the )?(?:frame|picture|image|photo|view|shot|sight)"
    r"|off[- ](?:screen|camera|frame))\b"
)


def unasserted(sentence: Sentence) -> set[int]:
    """The places of those words."""
    hidden = set[int]()
    for place in range(len(sentence.words)):
        hidden.update(range(place, _reach(sentence, place)))
    for found in _ELSEWHERE.finditer(sentence.text):
        place = sentence.within(found.span()).start
        before = [phrase for phrase in sentence.phrases if phrase.last < place]
        hidden.update(range(before[-1].start if before else 0, place))
    for phrase in sentence.phrases:  # "a dog or a bear" is a guess at one thing
        other = sentence.starting(phrase.last + 2)
        if other and sentence.at(phrase.last + 1).lower == "or":
            hidden.update(range(phrase.start, other.last + 1))
    return hidden


def is_negation(word: str) -> bool:
    return word in NEGATIONS or word.endswith("n't")


def _reach(sentence: Sentence, place: int) -> int:
    """The end of what the word at this place hides."""
    word, previous, following = (sentence.at(place + step) for step in (0, -1, 1))
    if word.lower in _SUPPOSING or sentence.lower(place, place + 1) in (
        "as though",
        "seems like",
        "looks like",
    ):
        return _until(sentence, place, ";", "but", "while")
    if word.lower in _COMMENTING and word.tag.startswith("VB") and previous.lower not in BE:
        is_done = previous.role == "noun" and word.tag == "VBG"  # "a man making pizza"
        return place if is_done else _until(sentence, place, ";", "but", "while")
    if is_negation(word.lower) and following.lower != "only":
        return _until(sentence, place, ",", ";", "but", "while", "and")
    if word.lower in GUESSES or word.lower in _COMPARING:
        return _until(sentence, place, ",", ";", ")", "but", "while")
    if word.lower in _SEEMING and sentence.lower(place + 1, place + 2) == "to be":
        acts = sentence.at(place + 3).tag == "VBG"  # what it is done to is there all the same
        return place + 4 if acts else _until(sentence, place, ",", ";", "but", "while", "with")
    if word.lower == "to" and following.tag == "VB" and previous.lower not in _SEEMING:
        return place + 2 if following.lower in _HANDLING else _until(sentence, place, ",", ";", *_PLACING)
    if word.lower == "for" or (word.lower == "as" and previous.tag.startswith("VB")):
        return _until(sentence, place, ",", ";", "is", "are", "while", *_PLACING)
    return place


def _until(sentence: Sentence, place: int, *stops: str) -> int:
    for end in range(place + 1, len(sentence.words)):
        inside = sentence.words[end].text in (",", "and") and sentence.around(end)
        if sentence.words[end].lower in stops and not inside:
            return end
    return len(sentence.words)
