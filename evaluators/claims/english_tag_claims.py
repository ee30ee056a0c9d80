"""The claims of one tag in an English list."""

import re

from evaluators.claims.english_claims import claims_in_prose, moved
from evaluators.claims.english_inflection import singular_of
from evaluators.claims.english_questions import placed, statement_claim, thing_claim
from evaluators.claims.english_word_list import listed_tag
from evaluators.claims.grammar import Claim
from evaluators.claims.japanese_dictionary import is_english_word
from evaluators.claims.tag_lists import PROSE_FROM
from evaluators.claims.tag_vocabulary import MANNER, is_visual

_CREDIT = re.compile(r"(?:art )?by |(?:in the )?style of |.*\\\(", re.IGNORECASE)  # or a name with its series
_NOT_WORDS = re.compile(r"[^\W\d]\d|\d[^\W\d]|[^\0-ɏ’“”]")
_TAKEN_FOR_VERBS = ("rose", "swing", "saw", "slide", "bow")


def claims_in_tag(tag: str) -> list[Claim]:
    """None for a word that no dictionary has: it is a trigger word or a character, and must stay."""
    words = _words(tag)
    if len(words) >= PROSE_FROM and not _CREDIT.match(tag):
        found = claims_in_prose(tag)
        return [c for c in found if c.kind == "statement" or all(map(is_known, _words(c.subject)))]
    if not is_visual(tag):
        return []
    if _NOT_WORDS.search(tag) or len("".join(words)) < 2:
        return []
    if tag.isascii() and tag[1:].islower() and listed_tag(words[0]):
        tag = tag.lower()  # the capital that opens a list makes no name
    whole = placed(statement_claim(tag), (0, len(tag)))
    if MANNER.fullmatch(tag.lower()):
        return [whole]
    claims = [claim for claim in _claims(tag) if claim.kind != "statement"]
    if not all(map(is_known, words)):
        return [claim for claim in claims if claim.kind == "name" and not claim.value]
    return claims or [whole]


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d]+", text.lower())


def _claims(tag: str) -> list[Claim]:
    """After "the", a lone "watch" or "fly" is read as a noun."""
    if tag in _TAKEN_FOR_VERBS:
        return [placed(thing_claim(tag), (0, len(tag)))]
    found = claims_in_prose(tag)
    if any(claim.kind != "statement" for claim in found) or not tag.islower():
        return found
    return [moved(claim, -len("the ")) for claim in claims_in_prose(f"the {tag}")]


def is_known(word: str) -> bool:
    return any(listed_tag(form) or is_english_word(form) for form in (word, singular_of(word)))
