"""Taking a preposition's phrase, a predicate or a clause out of an English sentence.

Where the words left would not be whole, each tries the next larger cut. If none will do, it gives no edits.
"""

from evaluators.claims.english_cuts import (
    PLACING,
    RELATIVES,
    clause_end,
    clause_start,
    cut,
    dependants_end,
    end_of,
    has_verb,
    joins_clauses,
    opens_a_clause,
    stretch_end,
)
from evaluators.claims.english_inflection import ing_form
from evaluators.claims.english_lexicon import MASS_NOUNS, word_set
from evaluators.claims.english_phrases import Sentence
from evaluators.claims.english_predicates import INTRANSITIVE, PARTICLES
from evaluators.claims.english_scope import GUESSES
from evaluators.claims.english_tags import AUXILIARIES, BE
from evaluators.claims.english_words import article_for
from evaluators.claims.grammar import Edit

_WHOLE_ALONE = word_set("parked seated gathered stopped visible seen present displayed shown flying sailing")
_HELPING = AUXILIARIES | word_set("can appear appears seem seems seen found")
_LEADING_A_PLACE = (
    GUESSES | PARTICLES | word_set("directly right just close closer high further farther far slightly back")
)
_STANDING_FOR_A_THING = word_set("one some other others another two three both each few more several")
_NEEDING_A_PLACE = BE | _STANDING_FOR_A_THING | word_set("placed located situated positioned")


def without_place(sentence: Sentence, first: int, last: int) -> list[Edit]:
    """From a preposition to the end of its phrase."""
    while sentence.at(first - 1).lower in _LEADING_A_PLACE and not sentence.ending(first - 1):
        first -= 1
    lead, following = sentence.at(first - 1), sentence.at(last + 1)
    if first == 0:
        if following.lower in ("is", "are"):  # "On the table is a cup."
            return cut(sentence, 0, last, "there")
        last = stretch_end(sentence, last)
        return cut(sentence, 0, last) if sentence.at(last + 1).text == "," else []
    if lead.text == ",":
        return cut(sentence, first, stretch_end(sentence, last))
    if lead.lower in ("and", "or"):
        return cut(sentence, first - 1, last)
    if following.lower == "and" and sentence.after_preposition(last + 2):
        return cut(sentence, first, last + 1)
    if following.lower in PLACING and lead.lower in _NEEDING_A_PLACE:
        return cut(sentence, first, last)
    if lead.lower in _STANDING_FOR_A_THING:
        return without_aside(sentence, first)
    verb = first - 1
    while sentence.at(verb).tag == "RB" and sentence.at(verb).lower not in _WHOLE_ALONE:
        verb -= 1
    if sentence.at(verb).tag.startswith("VB") and not _is_whole_alone(sentence, verb):
        return without_predicate(sentence, verb, last)
    return cut(sentence, first, last)


def _is_whole_alone(sentence: Sentence, verb: int) -> bool:
    word = sentence.at(verb)
    if sentence.at(verb - 1).text == ",":  # "the goat, standing, is white"
        return False
    doing = word.lower if word.tag == "VBG" else ing_form(word.lower)
    someone = any(phrase.animate and phrase.last < verb for phrase in sentence.phrases)
    someone |= sentence.at(0).lower in ("he", "she", "they")
    return word.lower in _WHOLE_ALONE or (someone and doing in INTRANSITIVE - {"lying", "laying"})


def verb_start(sentence: Sentence, verb: int) -> int:
    """With its auxiliaries: "can also be seen holding"."""
    while True:
        word = sentence.at(verb - 1)
        governor = sentence.at(verb - 2)  # as in "appears to hold", but not "jumps to catch"
        seeming = word.lower == "to" and governor.tag.startswith("VB") and governor.lower not in INTRANSITIVE
        possesses = word.lower in ("has", "have") and sentence.at(verb).tag != "VBN"
        helps = word.lower in _HELPING and not possesses
        if seeming:
            verb -= 2
        elif helps or word.tag in ("RB", "MD") or word.lower in GUESSES:
            verb -= 1
        else:
            return verb


def without_predicate(sentence: Sentence, verb: int, last: int) -> list[Edit]:
    """From a verb to the end of what it needs."""
    first = verb_start(sentence, verb)
    lead, following = sentence.at(first - 1), sentence.at(last + 1)
    if first == 0:
        return cut(sentence, 0, last) if following.text == "," and opens_a_clause(sentence, last + 2) else []
    if lead.lower in ("and", "or"):
        return cut(sentence, first - 1, last)
    if lead.lower in word_set("while but before after to by as"):
        return cut(sentence, first - 1, dependants_end(sentence, stretch_end(sentence, last)))
    if (other := _next_verb(sentence, verb, last)) is not None:
        return cut(sentence, first if sentence.at(other).finite else verb, other - 1)
    if following.lower == "and" and sentence.at(last + 2).tag.startswith("VB"):
        last = stretch_end(sentence, last + 2)
    if lead.lower in RELATIVES:
        return cut(
            sentence, first - 1, stretch_end(sentence, last) if sentence.at(first - 2).text == "," else last
        )
    if not has_verb(sentence, first, verb + 1):
        if lead.text == ",":
            return cut(sentence, first, stretch_end(sentence, last))
        has_a_noun = sentence.ending(first - 1) and lead.lower not in _STANDING_FOR_A_THING
        if has_a_noun or lead.lower in _WHOLE_ALONE:
            return cut(sentence, first, last)
        return without_aside(sentence, first)
    if lead.lower in BE:
        return []
    if following.lower in PLACING and sentence.phrase_after(last + 1):  # "is holding a cup in a kitchen"
        be = max(
            (place for place in range(first, verb + 1) if sentence.at(place).lower in BE | {"seen"}),
            default=None,
        )
        if be is not None and be < last:
            return cut(sentence, be + 1, last)
        if sentence.at(verb).tag in ("VBZ", "VBP") and first == verb:
            return cut(sentence, verb, last, "is" if sentence.at(verb).tag == "VBZ" else "are")
    return _only_the_subject(sentence, first) or without_clause(sentence, verb)


def _next_verb(sentence: Sentence, verb: int, last: int) -> int | None:
    """One that can take this one's place: "is holding a cup and smiling"."""
    link = sentence.at(last + 1).lower
    other = last + 2 + (link == "," and sentence.at(last + 2).lower == "and")
    word = sentence.at(other)
    if link not in ("and", ",", "while") or not word.tag.startswith("VB"):
        return None
    if word.finite:
        return other if link != "while" and has_verb(sentence, verb_start(sentence, verb), verb + 1) else None
    both_participles = sentence.at(verb).tag in ("VBG", "VBN") and word.tag in ("VBG", "VBN")
    is_a_comment = (
        link == "," and word.tag == "VBG" and word.lower not in INTRANSITIVE | {"holding", "wearing"}
    )
    return other if both_participles and not is_a_comment else None


def _only_the_subject(sentence: Sentence, verb: int) -> list[Edit]:
    """ "A man in a hat holds a cup" leaves "There is a man in a hat"."""
    subject = sentence.starting(0)
    if not subject or has_verb(sentence, 0, verb) or clause_end(sentence, verb) + 1 < end_of(sentence):
        return []
    main, opener = sentence.main(subject), sentence.at(0)
    if (
        not main.nouns
        or (opener.determiner and opener.role != "article")
        or sentence.at(subject.last + 1).tag == "POS"
    ):
        return []
    plural = sentence.at(subject.last).plural
    opening = f"there {'are' if plural else 'is'}"
    if opener.lower != "the":
        opening += f" {opener.text}"
    elif not (plural or sentence.at(subject.last).lower in MASS_NOUNS):
        opening += f" {article_for(sentence.at(1).text)}"
    return [*cut(sentence, 0, 0, opening), *cut(sentence, verb, end_of(sentence) - 1)]


def without_clause(sentence: Sentence, place: int) -> list[Edit]:
    first, last = clause_start(sentence, place), clause_end(sentence, place)
    if first:
        return cut(sentence, first, last)
    joiner = last + 1 + (not joins_clauses(sentence, last + 1))
    goes_on = joins_clauses(sentence, joiner) and opens_a_clause(sentence, joiner + 1)
    subject = sentence.at(joiner + 1 + (sentence.at(joiner + 1).lower == "the"))
    refers_back = subject.tag in ("PRP", "PRP$") or subject.lower in _STANDING_FOR_A_THING
    return cut(sentence, 0, joiner) if goes_on and not refers_back else []


def without_aside(sentence: Sentence, place: int) -> list[Edit]:
    """From the comma before this place to the end of the clause, if that is whole before the comma."""
    first, last = clause_start(sentence, place), clause_end(sentence, place)
    for comma in range(place - 1, first, -1):
        is_a_break = sentence.at(comma).text in (",", ":", "–") and not sentence.around(comma)
        if is_a_break and has_verb(sentence, first, comma):
            return cut(sentence, comma, last)
    return without_clause(sentence, place)
