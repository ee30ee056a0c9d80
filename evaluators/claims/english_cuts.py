"""Cutting words out of an English sentence, and how far the words about a thing reach."""

from evaluators.claims.english_lexicon import PICTURES, word_set
from evaluators.claims.english_phrases import Sentence
from evaluators.claims.english_scope import GUESSES
from evaluators.claims.english_tags import CLAUSE_OPENERS
from evaluators.claims.grammar import Edit

RELATIVES = word_set("which that who where whose")
PLACING = word_set("in on at near beside behind under next close outside inside along across down by")
# Whoever holds a thing that is in one of these is there too, unlike "a pizza in a box".
_SETTINGS = PICTURES | word_set(
    """background foreground field park kitchen room bedroom bathroom street road sidewalk beach court grass
    snow water ocean city forest yard garden restaurant store office station airport slope hill bench sofa
    couch bed night distance area"""
)
_ADDING = GUESSES | RELATIVES | word_set("such including some one each both all two mostly")
_SAYING_MORE = RELATIVES | word_set("with of for to visible present nearby full close closer further")
_OF_THINGS = word_set("hanging floating containing resting lying covering showing leading sticking")


def cut(sentence: Sentence, first: int, last: int, text: str = "") -> list[Edit]:
    """These words, with the commas that stood around them. What comes to open the sentence gets a capital."""
    previous, following = sentence.at(first - 1), sentence.at(last + 1)
    if text:
        opens = sentence.at(first - 1).text in ("", ":") and sentence.written(first, first)[0].isupper()
        return [Edit(*sentence.span(first, last), text[0].upper() + text[1:] if opens else text)]
    if first == 0:
        last += following.text in (",", ";")
        if last + 1 >= end_of(sentence):
            return []
        start, after = sentence.at(0).span[0], sentence.at(last + 1).span[0]
        letter = sentence.text[after]
        return [Edit(start, after + 1, letter.upper() if sentence.text[start].isupper() else letter)]
    if previous.text == "(" and following.text == ")" and first > 1:
        first, last = first - 1, last + 1
    elif previous.text in (",", ";", "–", "-", ":") and first > 1 and not following.text[:1].isalnum():
        first -= 1
        last += following.text == "," and sentence.at(last + 2).finite
    return [Edit(sentence.at(first - 1).span[1], sentence.at(last).span[1])]


def end_of(sentence: Sentence) -> int:
    """The place of its closing marks."""
    end = len(sentence.words)
    while end and sentence.words[end - 1].text in ".!?":
        end -= 1
    return end


def has_verb(sentence: Sentence, first: int, end: int) -> bool:
    return any(word.finite for word in sentence.words[max(first, 0) : end])


def opens_a_clause(sentence: Sentence, place: int) -> bool:
    """Whether a subject and its verb start here."""
    if sentence.at(place).lower in word_set("there it he she they we others some another one both each"):
        end = place
    elif phrase := sentence.starting(place):
        end = sentence.whole_end(phrase)
    else:
        return False
    for word in sentence.words[end + 1 :]:
        if word.finite:
            return True
        if word.text in (",", "and") or word.lower in CLAUSE_OPENERS:
            break
    return False


def joins_clauses(sentence: Sentence, place: int) -> bool:
    word = sentence.at(place).lower
    if word in (";", "while", "whereas", "but", "although", "because"):
        return True
    if word == ",":  # unlike that of "while on the right, a boy stands"
        opening = next(
            (i for i in range(place, 0, -1) if sentence.at(i).lower in ("while", "but", "and", ";")), 0
        )
        return has_verb(sentence, opening, place) and opens_a_clause(sentence, place + 1)
    return word in ("and", "as") and has_verb(sentence, 0, place) and opens_a_clause(sentence, place + 1)


def clause_start(sentence: Sentence, place: int) -> int:
    """The word that joins its clause to the one before, or 0."""
    return next((start for start in range(place - 1, 0, -1) if joins_clauses(sentence, start)), 0)


def clause_end(sentence: Sentence, place: int) -> int:
    """Its last word."""
    end = end_of(sentence)
    end = next((each for each in range(place + 1, end) if joins_clauses(sentence, each)), end)
    return end - 1 - (sentence.at(end - 1).text == ",")


def stretch_end(sentence: Sentence, place: int) -> int:
    """The last word before a comma, the end of the clause, or the verb that its subject still awaits."""
    awaits = not has_verb(sentence, clause_start(sentence, place), place + 1)
    in_a_relative = False
    last = clause_end(sentence, place)
    for end in range(place + 1, last + 1):
        word = sentence.at(end)
        in_a_relative |= word.lower in RELATIVES
        if word.text == ")" or (word.text == "," and not _is_in_a_list(sentence, end)):
            return end - 1
        if word.finite and awaits and not in_a_relative:
            return end - 1 - (sentence.at(end - 1).tag == "RB")
        in_a_relative &= not word.finite
    return max(last, place)


def _is_in_a_list(sentence: Sentence, comma: int) -> bool:
    if sentence.around(comma):
        return True
    joined = sentence.at(comma + 1).lower in ("and", "or")
    following = sentence.starting(comma + 1 + joined)
    if not (following and sentence.ending(comma - 1)):
        return False
    return joined or sentence.at(sentence.whole_end(following) + 1).text in (",", "and", "or")


def dependants_end(sentence: Sentence, last: int, held: bool = False) -> int:
    """The last of the words that say more of the thing that ends here, and would pass to its neighbour.

    Where a thing is stays true of its neighbour, unless the thing is `held`, or what it is in is worn.
    """
    thing = sentence.ending(last)
    held |= bool(thing and thing.animate)  # "a boy in a blue shirt"
    while (end := _dependant_end(sentence, last, held)) > last:
        last = end
    return min(last, end_of(sentence) - 1)


def _dependant_end(sentence: Sentence, last: int, held: bool) -> int:
    following, after = sentence.at(last + 1), sentence.at(last + 2)
    if following.text == ",":
        adds = after.lower in _ADDING and not opens_a_clause(sentence, last + 2)
        return stretch_end(sentence, last + 1) if adds else last
    if following.text == "(":
        end = stretch_end(sentence, last + 1) + 1
        return end if sentence.at(end).text == ")" else last
    if following.tag == "VBG" and _is_about_someone_else(sentence, last):
        return last
    is_a_side = sentence.lower(last + 1, last + 3) in ("to the left", "to the right")
    if following.tag in ("VBG", "VBN") or (following.lower in _SAYING_MORE and not is_a_side):
        return stretch_end(sentence, last)
    if following.tag in ("IN", "TO") and after.lower in ("it", "them"):
        return last + 2
    place = sentence.phrase_after(last + 1)
    held |= bool(place and {"left", "right"} & set(sentence.lower(place.start, place.last).split()))
    if place and held and not _is_a_setting(sentence, last + 1, place.last):
        end = sentence.whole_end(place)
        shares = sentence.at(end + 1).lower == "and" and sentence.at(end + 2).role == "noun"
        return end + 2 * shares  # "on its head and neck"
    return last + (held and following.tag == "RB" and following.lower != "also")


def _is_a_setting(sentence: Sentence, preposition: int, noun: int) -> bool:
    return sentence.at(preposition).lower in PLACING and sentence.at(noun).singular in _SETTINGS


def _is_about_someone_else(sentence: Sentence, last: int) -> bool:
    """As "holding" is in "a man in a hat holding a cup"."""
    thing = sentence.ending(last)
    someone = any(phrase.animate and phrase.last < last for phrase in sentence.phrases)
    return bool(thing and not thing.animate and someone and sentence.at(last + 1).lower not in _OF_THINGS)
