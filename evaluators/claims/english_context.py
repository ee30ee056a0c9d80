"""Rules that mend an English word's tag by its neighbours. Each gives the new tag, or nothing to keep it."""

from collections.abc import Sequence

from evaluators.claims.english_inflection import can_be_noun, ing_form, singular_of
from evaluators.claims.english_lexicon import (
    ANIMATE,
    COLOUR_WORDS,
    COMPOUNDS,
    DESCRIBING,
    DESCRIPTIONS,
    ING_NOUNS,
    META_ADJECTIVES,
    OTHER_COLOURS,
    PICTURES,
    SHADES,
    is_thing,
    word_set,
)
from evaluators.claims.english_tags import AUXILIARIES, BE, CLAUSE_OPENERS, Word, at
from evaluators.claims.english_word_list import listed_tag

_SINGULAR_OPENERS = word_set("a an another this each every one")
_SUBJECT_PRONOUNS = word_set("he she it they we who which someone")
# After a noun, a caption nearly always has these as verbs.
_VERBS = word_set(
    """feature display show stand capture rest point face form cast offer present showcase sit lie look walk
    run play ride wait hold span line tower rise hang lean head travel work pose smile soar flow filter shine
    stream fall crash"""
)


def in_set_phrase(words: Sequence[Word], place: int) -> str:
    previous, word, following = at(words, place - 1), words[place], at(words, place + 1)
    if f"{word.lower} {singular_of(following.lower)}" in COMPOUNDS:
        return "NN"
    if f"{previous.lower} {singular_of(word.lower)}" in COMPOUNDS:
        return "NN" if singular_of(word.lower) == word.lower else "NNS"
    if word.proper:
        return ""
    if {f"{previous.lower} {word.lower}", f"{word.lower} {following.lower}"} & DESCRIPTIONS:
        return "MOD"
    if word.lower in SHADES and following.lower in COLOUR_WORDS:
        return "MOD"
    after = at(words, place + 2)
    if (
        following.lower in DESCRIBING
        and word.role in ("noun", "adjective")
        and (after.tag[:2] in ("NN", "JJ") or after.tag == "VBG")
    ):
        is_verb = following.lower in ("looking", "like", "flying", "dressed") and word.role == "noun"
        return "" if is_verb or word.lower in COLOUR_WORDS | OTHER_COLOURS else "MOD"
    return "MOD" if word.lower in DESCRIBING and previous.tag == "MOD" else ""


def in_context(words: Sequence[Word], place: int) -> str:
    """The words before it are mended already."""
    word, previous = words[place], at(words, place - 1)
    if word.tag == "POS":
        return "VBZ" if previous.lower in word_set("it there that here he she what") else ""
    if word.lower == "can" and previous.role == "article":
        return "NN"
    if word.lower in AUXILIARIES or word.proper:
        return ""
    if f"{previous.lower} {word.singular}" in COMPOUNDS:
        return ""
    if previous.lower == "in" and not listed_tag(word.lower) and listed_tag(word.text.title()) == "NNP":
        return "NNP"  # "in asia"
    is_a_side = word.lower in ("left", "right", "inside", "outside") and not _noun_follows(words, place)
    if previous.lower == "the" and (is_a_side or (word.tag != "NNS" and at(words, place + 1).lower == "of")):
        return "NN"
    if word.tag in ("VBG", "VBN", "VBD"):
        return _participle(words, place)
    if word.tag in ("VB", "VBP", "VBZ"):
        if _is_noun_after_all(words, place):
            return "NNS" if word.tag == "VBZ" else "NN"
        return "" if word.tag == "VBZ" else _plain_verb(words, place)
    if word.role == "noun" and _is_verb_after_all(words, place):
        return "VBG" if word.lower in ING_NOUNS else "VBZ" if word.plural else _plain_verb(words, place)
    if word.tag == "JJ" and _ends_a_phrase(words, place):
        return "NN"
    could_describe = word.tag in ("RB", "IN") and word.lower not in CLAUSE_OPENERS
    if could_describe and previous.role == "article" and _noun_follows(words, place):
        return "MOD"  # "a nearby table", "a very tall man"
    return ""


def _plain_verb(words: Sequence[Word], place: int) -> str:
    previous = at(words, place - 1)
    return "VBP" if previous.role in ("noun", "adjective") or previous.tag in ("PRP", "WP", "WDT") else "VB"


def _is_open(words: Sequence[Word], place: int) -> bool:
    """Whether the words before this place have begun a noun phrase, which still lacks its noun."""
    previous = at(words, place - 1)
    if previous.role == "adjective":
        lead = at(words, place - 2)
        return lead.lower not in BE and not (lead.lower == "in" and words[place].lower in _VERBS)
    if previous.role == "number" or previous.lower == "another":  # these can stand for a noun
        base = singular_of(words[place].lower)
        return (
            previous.lower != "one"
            and can_be_noun(base)
            and not (base in _VERBS and previous.lower == "another")
        )
    return (
        (previous.determiner and previous.lower != "this")
        or previous.tag == "MOD"
        or previous.lower in word_set("several many few numerous multiple various")
    )


def _noun_follows(words: Sequence[Word], place: int) -> bool:
    for word in words[place + 1 : place + 5]:
        if word.role == "noun" or (word.tag == "VB" and can_be_noun(word.lower)):
            return True
        if not (word.describes or word.tag in ("VBN", "VBG")):
            break
    return False


def _participle(words: Sequence[Word], place: int) -> str:
    word, previous, following = words[place], at(words, place - 1), at(words, place + 1)
    opened = _is_open(words, place)
    past_after_preposition = word.tag != "VBG" and (previous.tag == "IN" or not previous.text)
    in_a_row = previous.text in (",", "and") and at(words, place - 2).describes and _is_open(words, place - 2)
    if (opened or past_after_preposition or in_a_row) and _noun_follows(words, place):
        return "MOD"
    if opened and following.text in (",", "and") and previous.determiner:
        return "MOD"
    if opened and word.lower in ING_NOUNS:
        return "NN"
    # "A bus stopped at a curb" may be a phrase, and "a group seated at a table" is one.
    return "VBN" if word.tag == "VBD" and word.lower.endswith("ed") else ""


def _clause_before(words: Sequence[Word], place: int) -> Sequence[Word]:
    start = place
    while start and words[start - 1].lower not in CLAUSE_OPENERS:
        if words[start - 1].lower == "and" and at(words, start - 2).text == ",":
            break
        start -= 1
    return words[start:place]


def _verb_is_due(words: Sequence[Word], place: int) -> bool:
    """Whether its clause has no other verb."""
    for word in words[place + 1 :]:
        if word.lower in CLAUSE_OPENERS or word.text in (",", "and"):
            break
        if word.lower in AUXILIARIES or word.tag == "MD":
            return False
    return not any(word.finite for word in _clause_before(words, place))


def _takes_an_object(words: Sequence[Word], place: int) -> bool:
    following = at(words, place + 1)
    return following.role == "article" or following.tag == "PRP$" or following.lower in ("it", "them", "him")


def _is_noun_after_all(words: Sequence[Word], place: int) -> bool:
    word, previous = words[place], at(words, place - 1)
    if _is_open(words, place):
        return word.lower != "close"
    base = singular_of(word.lower)
    if _takes_an_object(words, place):
        return False
    if not can_be_noun(base):  # all the same in "shows a train stop"
        after_a_noun = previous.tag == "NN" and _opener(words, place).lower in ("a", "an")
        return after_a_noun and word.tag == "VB" and not _verb_is_due(words, place)
    if previous.tag == "IN" or (previous.lower in ("up", "down") and word.tag == "VBZ"):
        return previous.lower not in CLAUSE_OPENERS
    if base in _VERBS or word.tag == "VBZ":
        return False
    if previous.text in (",", "and", "or"):  # in a list of things, unless it is one of verbs
        return at(words, place - 2).role == "noun" and not any(w.tag in ("VB", "VBP") for w in words[:place])
    several = any(each.plural or each.lower == "and" for each in _clause_before(words, place))
    return previous.tag == "NN" and not (several and _verb_is_due(words, place))


def _opener(words: Sequence[Word], place: int) -> Word:
    """The word before the nouns and adjectives that lead up to this place."""
    while at(words, place - 1).role == "noun" or at(words, place - 1).describes:
        place -= 1
    return at(words, place - 1)


def _is_verb_after_all(words: Sequence[Word], place: int) -> bool:
    word, previous, following = words[place], at(words, place - 1), at(words, place + 1)
    if word.lower in ING_NOUNS:
        being_done = previous.lower in BE and at(words, place - 2).lower != "there"
        by_someone = being_done or previous.singular in ANIMATE
        return by_someone or (_takes_an_object(words, place) and not _is_open(words, place))
    if not (ing_form(word.lower) or word.singular in _VERBS) or _is_open(words, place):
        return False
    if previous.lower in _SUBJECT_PRONOUNS or previous.tag == "MD" or previous.lower in ("don't", "doesn't"):
        return True
    if previous.lower == "to":
        return not word.plural and (
            _takes_an_object(words, place) or following.role != "noun" or not is_thing(word.lower)
        )
    if _takes_an_object(words, place) and previous.tag != "IN" and not previous.tag.startswith("VB"):
        return True
    if not previous.text:  # an order: "Peel off the label"
        return not word.plural and following.lower in ("off", "up", "out")
    if previous.lower in ("also", "that", "this"):
        return word.plural and at(words, place - 2).lower not in BE
    if previous.role != "noun":
        return False
    singular_opener = _opener(words, place).lower in _SINGULAR_OPENERS
    if not word.plural:
        by_several = previous.plural and not singular_opener and previous.lower != "sports"
        return by_several or (
            word.lower in _VERBS - {"tower", "line", "head"} and _after_a_list(words, place)
        )
    if previous.plural or previous.lower in ("couple", "dozen"):
        return False
    by_someone = previous.lower in ANIMATE or previous.lower in PICTURES
    likely = by_someone or (word.singular in _VERBS and following.text not in ".,")
    return singular_opener or (likely and _verb_is_due(words, place))


def _after_a_list(words: Sequence[Word], place: int) -> bool:
    """As the verb in "a cat and a dog play"."""
    listed = any(word.lower == "and" for word in _clause_before(words, place))
    return listed and words[place - 1].lower in ANIMATE and _verb_is_due(words, place)


def _is_another_thing(word: Word) -> bool:
    return word.determiner or word.role == "number" or word.plural


def _ends_a_phrase(words: Sequence[Word], place: int) -> bool:
    """As "oval" does in "a small oval": whatever ends a phrase that an article opened is its noun."""
    word, following = words[place], at(words, place + 1)
    if _opener(words, place).role != "article" or at(words, place - 1).role == "noun":
        return False
    joined = following.text in (",", "and", "or") and not _is_another_thing(at(words, place + 2))
    goes_on = joined or following.role in ("noun", "adjective") or _noun_follows(words, place)
    is_noun = word.lower in ("orange", "oval") or (
        can_be_noun(word.lower) and word.lower not in COLOUR_WORDS | META_ADJECTIVES
    )
    return (is_noun or following.lower == "of") and not goes_on and following.tag != "MOD"
