"""A sentence as the words that carry its meaning, in English as far as the dictionary goes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from evaluators.claims import japanese_vocabulary as japanese
from evaluators.claims import japanese_words
from evaluators.claims.english_inflection import ing_form
from evaluators.claims.english_lexicon import META_ADJECTIVES, PICTURES, word_set
from evaluators.claims.english_scope import is_negation
from evaluators.claims.english_tags import AUXILIARIES, Word
from evaluators.claims.english_words import tagged
from evaluators.claims.grammar import NUMBER_SPELLINGS, Offsets, canonical
from evaluators.claims.japanese_english import to_english
from evaluators.disputes.meanings import is_listed
from evaluators.disputes.vocabulary import DOINGS, PLACES, QUALITIES

Role = Literal["thing", "name", "noun", "quality", "number", "doing", "place", "not"]  # a noun is no thing
SEVERAL = "several"

_FILLER = word_set(
    """shows show showing features depicts displays captures see seen visible appears appear seems of to that
    as while for scene"""
)
_SEVERAL = word_set("several many some few numerous multiple number group bunch lots")
_YEAR = re.compile(r"(?:1[5-9]|20)\d\d")
_ONE = word_set("single solo lone")
_JAPANESE_FILLER = word_set("ある いる する なる れる られる できる 写る 映る 見える 描く 写す おる くる")


@dataclass(frozen=True)
class Term:
    word: str
    span: Offsets
    role: Role
    just_one: bool = False  # of a thing: "a cat"


def english_terms(sentence: str) -> list[Term]:
    words, place = tagged(sentence), 0
    terms: list[Term] = []
    while place < len(words):
        if found := _set_phrase(words[place : place + 3]):
            term, length = found
            terms.append(term)
            place += length
            continue
        word = words[place]
        if read := _english(word):
            before = next((w for w in reversed(words[:place]) if not w.describes and w.role != "noun"), word)
            terms.append(Term(read[0], word.span, read[1], before.lower in ("a", "an") and not word.plural))
        place += 1
    return terms


def _set_phrase(words: Sequence[Word]) -> tuple[Term, int] | None:
    """Such as "in front of", with its number of words."""
    for length in range(len(words), 1, -1):
        phrase = " ".join(word.lower for word in words[:length])
        span = words[0].span[0], words[length - 1].span[1]
        if is_listed(phrase, PLACES):
            return Term(phrase, span, "place"), length
        if is_listed(phrase, DOINGS):
            return Term(phrase, span, "doing"), length
        if phrase in [f"in {the} {picture}" for the in ("the", "this") for picture in PICTURES]:
            return Term("", span, "noun"), length
    return None


def _english(word: Word) -> tuple[str, Role] | None:
    lower = word.lower
    if is_negation(lower) and lower != "without":
        return "not", "not"
    if _YEAR.fullmatch(lower):
        return lower, "noun"
    if word.role == "number" or lower in _ONE:
        return "1" if lower in _ONE else canonical(lower, NUMBER_SPELLINGS), "number"
    if lower in _SEVERAL:
        return SEVERAL, "number"
    if lower in AUXILIARIES | _FILLER | PICTURES:
        return None
    if word.role == "noun":
        return word.singular, "noun"
    if word.tag.startswith("VB"):
        return (word.tag in ("VB", "VBZ", "VBP") and ing_form(lower)) or lower, "doing"
    if is_listed(lower, QUALITIES) or (word.describes and lower not in META_ADJECTIVES):
        return lower, "quality"
    return (lower, "place") if word.tag == "IN" or is_listed(lower, PLACES) else None


def japanese_terms(sentence: str) -> list[Term]:
    amounts = [*japanese.AMOUNT.finditer(sentence)]
    terms = [Term(_number(each), each.span(), "number") for each in amounts]
    for word in japanese_words.tagged(sentence):
        if not any(each.start() <= word.span[0] < each.end() for each in amounts):
            terms += _japanese(word)
    return sorted(terms, key=lambda term: term.span)


def _number(amount: re.Match[str]) -> str:
    numeral = amount["numeral"] or ("1" if amount[0].startswith("ひと") else "2")
    return str(int(numeral)) if numeral.isdecimal() else canonical(numeral, NUMBER_SPELLINGS)


def _japanese(word: japanese_words.Tagged) -> Iterator[Term]:
    part, kind = word.features[:2]
    if word.base in ("ない", "ん", "ぬ") and part != "名詞":
        yield Term("not", word.span, "not")
    elif (colour := canonical(word.base, japanese.COLOURS)) in japanese.COLOURS:
        yield Term(colour, word.span, "quality")
    elif side := japanese.SIDE.fullmatch(word.text):
        yield Term("left" if side["side"] == "左" else "right", word.span, "place")
    elif word.text in japanese.RELATIONS:
        yield Term(japanese.RELATIONS[word.text], word.span, "place")
    elif word.base in _JAPANESE_FILLER | japanese.PICTURE or kind in ("非自立", "代名詞"):
        return
    elif role := _japanese_role(word):
        yield Term((to_english(word.base) or word.base).lower(), word.span, role)


def _japanese_role(word: japanese_words.Tagged) -> Role | None:
    part, kind = word.features[:2]
    if part == "形容詞" or kind == "形容動詞語幹" or word.text.endswith(("大きな", "小さな", "製", "色")):
        return "quality"
    if part == "動詞":
        return "doing"
    return "noun" if part == "名詞" and word.text[0].isalnum() else None


def moved(term: Term, by: int) -> Term:
    return replace(term, span=(term.span[0] + by, term.span[1] + by))
