"""The edits that give an English claim another value, and leave its sentence grammatical."""

from collections.abc import Sequence

from evaluators.claims.english_inflection import agreeing, plural_of, singular_of
from evaluators.claims.english_names import with_article
from evaluators.claims.english_phrases import Sentence, sentence_at
from evaluators.claims.english_questions import number_word
from evaluators.claims.english_words import article_for
from evaluators.claims.grammar import Claim, Edit


def correction(text: str, claim: Claim, value: str) -> list[Edit]:
    start, end = claim.focus[0][0], claim.focus[-1][1]
    offset, sentence = sentence_at(text, start)
    places, old = sentence.within((start - offset, end - offset)), text[start:end]
    match claim.kind:
        case "attribute" if claim.open_question:
            new, others = _like(old, value), _article(sentence, places.start, value)
        case "count" if value != "0":
            new = value if old.isdecimal() else _like(old, number_word(value))
            others = _number(sentence, places.start, value != "1")
        case "position":
            new, others = _like(old, value), []
        case "name":
            new, others = _name(sentence, places, with_article(value))
        case "writing":
            new, others = value.upper() if old.isupper() else value, []
        case _:
            return []
    return [
        Edit(start, end, new),
        *(Edit(offset + each.start, offset + each.end, each.text) for each in others),
    ]


def _like(old: str, new: str) -> str:
    """With its capitals."""
    if len(old) > 1 and old.isupper():
        return new.upper()
    return new[0].upper() + new[1:] if old[0].isupper() else new


def changed(sentence: Sentence, place: int, new: str) -> list[Edit]:
    word = sentence.at(place)
    return [] if new == word.lower else [Edit(*word.span, _like(sentence.written(place, place), new))]


def _article(sentence: Sentence, place: int, word: str) -> list[Edit]:
    return (
        changed(sentence, place - 1, article_for(word)) if sentence.at(place - 1).lower in ("a", "an") else []
    )


def _name(sentence: Sentence, places: Sequence[int], spoken: str) -> tuple[str, list[Edit]]:
    first, bare = places[0], spoken.removeprefix("the ").removeprefix("The ")
    previous = sentence.at(first - 1)
    if sentence.at(places[-1] + 1).role == "noun":  # the article is that of "the London skyline"
        return bare, _article(sentence, first, bare)
    if previous.lower == "the":
        return bare, [] if bare != spoken else [Edit(previous.span[0], sentence.at(first).span[0])]
    if previous.describes or previous.determiner:
        return bare, _article(sentence, first, bare)
    return spoken if first else spoken[0].upper() + spoken[1:], []


def _number(sentence: Sentence, place: int, plural: bool) -> list[Edit]:
    phrase = sentence.around(place)
    if not phrase or phrase.plural == plural:
        return []
    noun = sentence.at(phrase.last).lower
    edits = changed(sentence, phrase.last, plural_of(noun) if plural else singular_of(noun))
    return edits + agreement(sentence, phrase.start, phrase.last, plural)


def agreement(sentence: Sentence, first: int, last: int, plural: bool) -> list[Edit]:
    """Of the verbs whose subject is these words, for its new number."""
    verb = first - 1
    while sentence.at(verb).tag == "RB" or sentence.at(verb).lower in ("only", "also"):
        verb -= 1
    if sentence.at(verb).lower in ("is", "are", "was", "were") and sentence.at(verb - 1).lower == "there":
        return changed(sentence, verb, agreeing(sentence.at(verb).lower, plural))
    relative = sentence.at(last + 2)
    own = sentence.at(last + 1).lower in ("that", "which", "who") and relative.tag in (
        "VBZ",
        "VBP",
        "VB",
        "NN",
    )
    edits = changed(sentence, last + 2, agreeing(relative.lower, plural)) if own else []
    lead = sentence.at(verb)
    in_a_list = lead.lower == "and" and sentence.at(verb - 1).text != ","
    if lead.tag.startswith("VB") or in_a_list or sentence.preposition_before(first) is not None:
        return edits
    found = False
    for place in range(last + 1, len(sentence.words)):
        word = sentence.at(place)
        if word.lower in ("while", "which", "that", "who", "where", "as", "but", ";") or word.tag == "MD":
            break
        present = word.tag in ("VBZ", "VBP", "VB") or word.lower in ("was", "were")
        link = sentence.at(place - 1).lower
        if present and word.lower != "be" and link != "to" and (not found or link == "and"):
            edits += changed(sentence, place, agreeing(word.lower, plural))
            found = True
    return edits
