"""The things that an answer names, as phrases to look for."""

import re
from dataclasses import dataclass

from evaluators.claims.grammar import Offsets
from evaluators.claims.triggers import grammar_for

_LONGEST_TEXT = 20_000  # characters; the rest of an answer can still be selected by hand
_THINGS = ("object", "name")
_DESCRIBING = (*_THINGS, "attribute", "count")


@dataclass(frozen=True)
class Thing:
    text: str  # the claim's words, without markup: "red crane", "sky is blue"
    phrase: str  # what to look for: "red crane", "sky"
    noun: str  # "crane", "sky"


def things_in(text: str) -> list[Thing]:
    """Each once, in reading order, by the longest claim about it. None outside English and Japanese."""
    text = text[:_LONGEST_TEXT]
    grammar = grammar_for(text)
    claims = [claim for claim in grammar.claims(text) if claim.kind in _DESCRIBING] if grammar else []

    def words(span: Offsets) -> str:
        return re.sub(r"[*_`~]", "", text[slice(*span)])

    things = []
    for start, end in sorted(
        claim.span for claim in claims if claim.kind in _THINGS and claim.value != "person"
    ):
        around = [claim.span for claim in claims if claim.span[0] <= start and end <= claim.span[1]]
        widest = max(around, key=lambda span: span[1] - span[0])
        # A map is read from a phrase's last word, so the phrase ends with the noun.
        things.append(Thing(words(widest), words((widest[0], end)), words((start, end))))
    return list(dict.fromkeys(things))
