"""Asking one fact in three forms, and comparing the replies with each other and with a caption."""

import re
import unicodedata
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import combinations

from more_itertools import sliding_window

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
from evaluators.claims.grammar import SIDES, Claim, Grammar, Offsets
from evaluators.claims.places import Place, find_places, known_places
from evaluators.claims.triggers import grammar_for
from evaluators.marking.numbers import Quantity, read_quantity
from evaluators.marking.numerals import with_digits

_CLAUSE_END = re.compile(r"[.,;:!?。、！？\n]|\bbut\b")
_NEGATIVE = re.compile(r"\b(?:no|not|never|cannot)\b|n['’]t\b|ません|(?<![少危])な[いく]", re.IGNORECASE)
_NEGATING = re.compile(r"no|not|never|longer|cannot|\w+n['’]t|do|does|ませ|ん|な[いく]|で|じゃ")
_DENIED_BEFORE = re.compile(r"(?:\bno|(?:not|n['’]t) true that(?: an?| the)?|\bnot an?) \Z", re.IGNORECASE)
_DENIED_AFTER = re.compile("(?:て|で|は|が|も|い|あり|じゃ|写って)*(?:ません|な[いく])")
_FRAMING = {"it", "that", "says", "say", "reads", "read", "これ", "それ", "ここ"}  # they state nothing
_SIDE_WORDS = {"left": r"\bleft\b|左", "right": r"\bright\b|右"}
# For the claims that come without an open question, since a check asks them none.
_OPEN_QUESTIONS = {
    "en": {"action": "What is the {subject} doing?", "name": "What place is this?"},
    "ja": {
        "action": "{subject}は何をしていますか？",
        "name": "これはどこの画像ですか？",
        "position": "{subject}は画像の左右どちら側に写っていますか？",
        "writing": "画像には何と書かれていますか？",
        "denial": "{subject}はいくつ写っていますか？",
    },
}


@dataclass(frozen=True)
class Reading:
    """What one reply says about a fact."""

    affirms: bool | None  # None if it does not say
    values: frozenset[str] = frozenset()  # the number, colours or side that it gives
    offered: frozenset[str] = frozenset()  # the values that a choice had room for


def stated_fact(text: str, grammar: Grammar) -> Claim | None:
    """The claim that says all that the sentence does, or else the sentence itself, to be asked whole.

    None for a question, and for a text that names nothing in the picture.
    """
    claims = [claim for claim in grammar.claims(text) if claim.kind != "statement"]
    if not claims or text.rstrip().endswith(("?", "？")):
        return None
    # Nobody is asked who a person is.
    whole = [c for c in claims if not (c.kind == "name" and c.value) and _says_all(c, text, grammar)]
    digits = with_digits(text.lower())  # a grammar knows only the small numbers as words
    whole += [c for c in grammar.claims(digits) if c.kind == "count" and _says_all(c, digits, grammar)]
    rank = {"count": 0, "object": 2}
    return min(whole, key=lambda claim: rank.get(claim.kind, 1), default=_as_stated(text, grammar))


def _says_all(claim: Claim, text: str, grammar: Grammar) -> bool:
    inflected = text[slice(*claim.span)] if claim.kind == "action" else ""  # "sleeps" for "is sleeping"
    return _words(text, grammar) <= _words(f"{claim.statement} {inflected}", grammar) | _FRAMING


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
    elif _is_a_side(fact):
        (other,) = (grammar.restated(fact, side) for side in SIDES if side != fact.value)
        choice = either_or_forms(replace(fact, denial=other.statement), grammar)[_place(fact) % 2]
    else:
        choice = either_or_forms(fact, grammar)[_place(fact) % 2]
    yes_no = yes_no_form(fact, grammar)
    return _reversed(yes_no) if fact.kind == "denial" else yes_no, choice, _short_form(fact, grammar)


def _is_a_side(fact: Claim) -> bool:
    return fact.kind == "position" and fact.value in SIDES


def _reversed(form: Form) -> Form:
    """Small models affirm a negated question, so a denial is asked as its thing."""
    return replace(form, agree=form.disagree, disagree=form.agree)


def _open_question(fact: Claim, grammar: Grammar) -> str:
    """Empty where a reply in other words could not be read, as for "behind the sofa"."""
    if fact.kind == "position" and not _is_a_side(fact):
        return ""
    if fact.kind == "denial" and fact.value == "name":
        return ""
    if fact.kind == "name" and not known_places().named(fact.subject):
        return ""
    return fact.open_question or _OPEN_QUESTIONS[grammar.language].get(fact.kind, "").format(
        subject=fact.subject
    )


def _short_form(fact: Claim, grammar: Grammar) -> Form:
    if not (question := _open_question(fact, grammar)):
        return short_form(_as_stated(fact.statement, grammar), grammar)
    if fact.kind in ("action", "name", "writing"):  # these take more than one word
        return Form("short", question, (), ())
    if fact.kind == "denial":
        return _reversed(short_form(replace(fact, kind="object", open_question=question), grammar))
    return short_form(replace(fact, open_question=question), grammar)


def read_reply(fact: Claim, form: Form, reply: str, grammar: Grammar) -> Reading:
    options = _options(fact, grammar)
    if form.style == "choice" and options and (letter := expected_reply(form, reply)):
        return _giving(fact, {options[ord(letter) - ord("a")]}, options)
    if form.style != "short" or not _open_question(fact, grammar):
        return Reading(stance(form, reply))
    match fact.kind:
        case "count":
            said = read_quantity(reply, fact.open_question, like=Quantity(Decimal(0), unit=""))
            return _giving(fact, {str(said)} if said else set())
        case "attribute" if options:
            return _giving(fact, _colours(reply, grammar))
        case "position":
            return _giving(fact, {side for side in SIDES if re.search(_SIDE_WORDS[side], reply.lower())})
        case "action":  # another action need not rule this one out
            named = _restates(fact.value, reply, grammar) is not None
            return Reading(not _is_negative(reply) if named else None)
        case "name":
            return Reading(_same_place(fact, [place for *_, place in find_places(reply)]))
        case "writing":
            return Reading(_same_writing(fact, [reply]))
    return Reading(stance(form, reply))


def read_caption(fact: Claim, caption: str, grammar: Grammar) -> Reading:
    """By the caption's own claims of the fact's kind."""
    if grammar_for(caption) is not grammar:
        return Reading(None)
    if fact.kind == "statement":
        return Reading(_restates(fact.statement, caption, grammar))
    claims = grammar.claims(with_digits(caption.lower()) if fact.kind == "count" else caption)
    about = [c for c in claims if c.subject.lower() == fact.subject.lower()]
    kinds, same = {c.kind for c in about}, {c.value for c in about if c.kind == fact.kind}
    there, absent = bool(kinds & {"object", "name"}), "denial" in kinds
    if fact.kind in ("object", "denial"):
        return Reading(there == (fact.kind == "object") if there or absent else None)
    if fact.value not in same:
        if absent and not there and fact.value != "0":
            return Reading(False)
        if _restates(fact.statement, caption, grammar) is False:  # "is not red" makes no claim
            return Reading(False)
    if fact.kind == "name":
        places = (known_places().named(c.subject) for c in claims if c.kind == "name")
        return Reading(there or _same_place(fact, [*filter(None, places)]))
    if fact.kind == "writing":
        anywhere = _same_writing(fact, [c.value for c in claims if c.kind == "writing"])
        return Reading(anywhere or _same_writing(fact, [*same]))
    if _is_a_side(fact):
        return _giving(fact, same & {*SIDES})
    if fact.kind == "count" or rivals(fact, grammar):
        return _giving(fact, {v for v in same if v == fact.value or v.isdecimal() or v in grammar.colours})
    return Reading(fact.value in same or None)


def _same_place(fact: Claim, named: Sequence[Place]) -> bool | None:
    """Tokyo Tower affirms Tokyo. Only a place of the same level, and out of its sight, denies one."""
    places = known_places()
    if (stated := places.named(fact.subject)) is None:
        return None
    named = [each for place in named for each in (place, *places.around(place))]
    if stated in named:
        return True
    peers = [each for each in named if each.level == stated.level and each not in places.around(stated)]
    apart = (each.english not in stated.near and stated.english not in each.near for each in peers)
    return False if any(apart) else None


def _same_writing(fact: Claim, texts: Sequence[str]) -> bool | None:
    """A part of the words neither affirms nor denies them."""
    stated, read = _letters(fact.value), [*filter(None, map(_letters, texts))]
    if any(stated in each for each in read):
        return True
    return False if any(each not in stated for each in read) else None


def _letters(text: str) -> str:
    return re.sub(r"\W", "", unicodedata.normalize("NFKC", text).casefold())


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
