"""Asking one fact in three forms, and comparing the replies with each other and with a caption."""

import re
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import combinations

from more_itertools import sliding_window

from evaluators.claims.denials import is_said_absent, mentions
from evaluators.claims.forms import (
    Form,
    choice_form,
    either_or_forms,
    expected_reply,
    rivals,
    short_form,
    stance,
    yes_no_form,
)
from evaluators.claims.grammar import Claim, Grammar, Offsets
from evaluators.claims.triggers import grammar_for
from evaluators.marking.numbers import Quantity, read_quantity
from evaluators.marking.numerals import with_digits

_CLAUSE_END = re.compile(r"[.,;:!?。、！？\n]|\bbut\b")
_NEGATIVE = re.compile(r"\b(?:no|not|never|cannot)\b|n['’]t\b|ません|(?<![少危])な[いく]", re.IGNORECASE)
_NEGATING = re.compile(r"no|not|never|longer|cannot|\w+n['’]t|do|does|ませ|ん|な[いく]|で|じゃ")
_DENIED_BEFORE = re.compile(r"(?:\bno|(?:not|n['’]t) true that(?: an?| the)?|\bnot an?) \Z", re.IGNORECASE)
_DENIED_AFTER = re.compile("(?:て|で|は|が|も|い|あり|じゃ|写って)*(?:ません|な[いく])")


@dataclass(frozen=True)
class Reading:
    """What one reply says about a fact."""

    affirms: bool | None  # None if it does not say
    values: frozenset[str] = frozenset()  # the number or the colours that it gives
    offered: frozenset[str] = frozenset()  # the values that a choice had room for


def stated_fact(text: str, grammar: Grammar) -> Claim | None:
    """The claim that says all that the sentence does, or else the sentence itself, to be asked whole.

    None for a question, and for a text that names nothing in the picture.
    """
    claims = [claim for claim in grammar.claims(text) if claim.kind != "statement"]
    if not claims or text.rstrip().endswith(("?", "？")):
        return None
    stated = _words(text, grammar)
    rank = {"count": 0, "attribute": 1, "object": 2}  # the kinds that a short answer settles
    askable = [claim for claim in claims if claim.kind in rank and claim.open_question]
    whole = [claim for claim in askable if stated <= _words(claim.statement, grammar)]
    return min(whole, key=lambda claim: rank[claim.kind], default=_as_stated(text, grammar))


def _words(text: str, grammar: Grammar) -> set[str]:
    words = (text[slice(*span)].lower() for span in grammar.words(text))
    return {word for word in words if word[0].isalnum()} - grammar.filler


def _as_stated(text: str, grammar: Grammar) -> Claim:
    sentence, wording, span = " ".join(text.split()), grammar.wording, (0, len(text))
    question, denial, either = (
        template.format(statement=sentence)
        for template in (wording.is_it_true, wording.not_true, wording.true_or_false)
    )
    return Claim("statement", span, (span,), sentence, "", question, sentence, denial, either)


def _options(fact: Claim, grammar: Grammar) -> Sequence[str]:
    """Four values around the stated one; none unless its rivals can be listed."""
    values = list(rivals(fact, grammar))
    first = min(max(values.index(fact.value) - _place(fact) % 4, 0), len(values) - 4) if values else 0
    return values[first : first + 4]


def _place(fact: Claim) -> int:
    """The right option's place varies from fact to fact, but is the same for every model."""
    return zlib.crc32(fact.key.encode())


def three_forms(fact: Claim, grammar: Grammar) -> tuple[Form, Form, Form]:
    if options := _options(fact, grammar):
        shown = [rivals(fact, grammar)[value][0] for value in options]  # in the fact's language
        choice = choice_form(fact.open_question, shown, options.index(fact.value), grammar)
    else:
        choice = either_or_forms(fact, grammar)[_place(fact) % 2]
    return yes_no_form(fact, grammar), choice, short_form(fact, grammar)


def read_reply(fact: Claim, form: Form, reply: str, grammar: Grammar) -> Reading:
    options = _options(fact, grammar)
    if form.style == "choice" and options and (letter := expected_reply(form, reply)):
        return _giving(fact, {options[ord(letter) - ord("a")]}, options)
    if form.style == "short" and fact.kind == "count":
        said = read_quantity(reply, fact.open_question, like=Quantity(Decimal(0), unit=""))
        return _giving(fact, {str(said)} if said else set())
    if form.style == "short" and options:
        return _giving(fact, _colours(reply, grammar))
    return Reading(stance(form, reply))


def read_caption(fact: Claim, caption: str, grammar: Grammar) -> Reading:
    if grammar_for(caption) is not grammar:
        return Reading(None)
    if fact.kind == "statement":
        return Reading(_restates(fact.statement, caption, grammar))
    if fact.kind == "count":
        caption = with_digits(caption.lower())
    about = (fact.kind, fact.subject.lower())  # a Japanese subject keeps its capitals: Tシャツ
    same = {c.value for c in grammar.claims(caption) if (c.kind, c.subject.lower()) == about}
    if fact.value not in same and _denies(fact, caption, grammar):
        return Reading(False)
    if fact.kind != "count" and not rivals(fact, grammar):
        return Reading(fact.value in same or None)
    return _giving(fact, {v for v in same if v == fact.value or v.isdecimal() or v in grammar.colours})


def _denies(fact: Claim, caption: str, grammar: Grammar) -> bool:
    """The caption says that the thing is not there, or that it is not so."""
    named = mentions(caption, fact.subject)
    if named and all(is_said_absent(caption, span) for span in named):
        return fact.value != "0"
    return fact.kind != "object" and _restates(fact.statement, caption, grammar) is False


def _restates(statement: str, caption: str, grammar: Grammar) -> bool | None:
    """True if a clause has the statement's words, and False if it has them with the opposite sign.

    None otherwise: other words may say the same or the opposite, and we cannot tell which.
    """
    wanted, negative = _gist(statement, grammar), _is_negative(statement)
    for clause in _CLAUSE_END.split(caption):
        words = _key_words(clause, grammar)
        for spans in sliding_window(words, len(wanted)) if wanted else ():
            if [_stem(clause[slice(*span)]) for span in spans] == wanted:
                before, within = clause[: spans[0][0]], clause[spans[0][0] : spans[-1][1]]
                denied = _is_negative(within) or _DENIED_AFTER.match(clause, spans[-1][1])
                return bool(denied or _DENIED_BEFORE.search(before)) == negative
    return None


def _key_words(text: str, grammar: Grammar) -> list[Offsets]:
    """Without the filler and the words that negate."""
    words = ((span, text[slice(*span)].lower()) for span in grammar.words(text))
    return [
        span
        for span, word in words
        if word[0].isalnum() and word not in grammar.filler and not _NEGATING.fullmatch(word)
    ]


def _gist(text: str, grammar: Grammar) -> list[str]:
    return [_stem(text[slice(*span)]) for span in _key_words(text, grammar)]


def _stem(word: str) -> str:
    """So that "does not sleep" meets "is sleeping", and 赤くない meets 赤い."""
    return re.sub("(?<=[a-z]{3})(?:ing|e?s|e)$|(?<=.)[いく]$", "", word.lower())


def _is_negative(text: str) -> bool:
    return bool(_NEGATIVE.search(text))


def _giving(fact: Claim, values: set[str], offered: Sequence[str] = ()) -> Reading:
    # A claim has digits only for the small numbers, and "fifteen" is still 15.
    stated = with_digits(fact.value) if fact.kind == "count" else fact.value
    return Reading(stated in values if values else None, frozenset(values), frozenset(offered))


def _colours(reply: str, grammar: Grammar) -> set[str]:
    """All that it names and does not deny, since a thing may be white and red."""
    return {
        colour
        for colour, spellings in grammar.colours.items()
        if re.search(
            rf"(?<![a-z])(?<!not )(?>{'|'.join(sorted(spellings, key=len)[::-1])})(?![a-z]|では|じゃ)",
            reply.lower(),
        )
    }


def conflicts(readings: Mapping[str, Reading]) -> list[tuple[str, str]]:
    """The pairs that cannot both be right. Two may deny the fact, and still give different values."""
    return [(a, b) for a, b in combinations(readings, 2) if _conflict(readings[a], readings[b])]


def _conflict(one: Reading, other: Reading) -> bool:
    if one.values and other.values and one.values.isdisjoint(other.values):
        # A choice that lacked the other's value forced a different one.
        forced = any(a.offered and a.offered.isdisjoint(b.values) for a, b in ((one, other), (other, one)))
        return not forced or one.affirms != other.affirms
    return not one.values & other.values and {one.affirms, other.affirms} == {True, False}
