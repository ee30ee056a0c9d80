"""The claims of one tag in a Japanese list."""

import re

from evaluators.claims.grammar import Claim
from evaluators.claims.japanese_claims import claims
from evaluators.claims.japanese_dictionary import senses
from evaluators.claims.japanese_questions import worded
from evaluators.claims.japanese_words import tagged
from evaluators.claims.tag_vocabulary import MANNER, is_visual
from evaluators.language import has_japanese

_ABSENT = re.compile("(.+?)(?:なし|無し)")


def claims_in_tag(tag: str) -> list[Claim]:
    """None for a word that no dictionary has: it is a trigger word or a character, and must stay."""
    if not (has_japanese(tag) and is_visual(tag)):
        return []
    if absent := _ABSENT.fullmatch(tag):
        return [worded("denial", absent.span(1), absent.span(1), absent[1])]
    whole = worded("statement", (0, len(tag)), (0, len(tag)), tag)
    if MANNER.fullmatch(tag):
        return [whole]
    found = [claim for claim in claims(tag) if claim.kind != "statement"]
    if not all(_is_known(claim.subject) for claim in found if claim.kind == "object"):
        return []
    return found or [whole]


def _is_known(noun: str) -> bool:
    return bool(senses(noun, "", "noun")) or all(senses(word.text, "", "noun") for word in tagged(noun))
