"""Asking one fact in three forms, and comparing the replies with each other and with a caption."""

import zlib
from collections.abc import Mapping
from itertools import combinations

from evaluators.claims.forms import Form, choice_form, either_or_forms, rivals, short_form, yes_no_form
from evaluators.claims.grammar import Claim, Grammar
from evaluators.claims.triggers import grammar_for


def stated_fact(text: str, grammar: Grammar) -> Claim | None:
    """The most specific claim in a sentence: "three red cups" is about the three."""
    claims = [claim for claim in grammar.claims(text) if claim.open_question]
    rank = {"count": 0, "attribute": 1}
    return min(claims, key=lambda c: (rank.get(c.kind, 2), not rivals(c, grammar)), default=None)


def three_forms(fact: Claim, grammar: Grammar) -> tuple[Form, Form, Form]:
    # The right option's place varies from fact to fact, but is the same for every model.
    place = zlib.crc32(fact.key.encode())
    values = list(rivals(fact, grammar))
    if values:
        first = min(max(values.index(fact.value) - place % 4, 0), len(values) - 4)
        options = values[first : first + 4]
        choice = choice_form(fact.open_question, options, options.index(fact.value), grammar)
    else:
        choice = either_or_forms(fact, grammar)[place % 2]
    return yes_no_form(fact, grammar), choice, short_form(fact, grammar)


def caption_stance(fact: Claim, caption: str, grammar: Grammar) -> bool | None:
    """True if the caption states the fact, False if it gives another colour or number, else None."""
    if grammar_for(caption) is not grammar:
        return None
    same = [c for c in grammar.claims(caption) if (c.kind, c.subject) == (fact.kind, fact.subject)]
    if any(claim.value == fact.value for claim in same):
        return True
    return False if any(claim.value in rivals(fact, grammar) for claim in same) else None


def contradictions(stances: Mapping[str, bool | None]) -> list[tuple[str, str]]:
    return [(a, b) for a, b in combinations(stances, 2) if {stances[a], stances[b]} == {True, False}]
