"""Finds a caption's claims about known things, and marks each true or false.

It shares no code with the verifier that it measures, so that a blind spot there is not a blind spot here.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from scripts.verification.truth import Thing

Span = tuple[int, int]
Kind = Literal["object", "colour", "count"]

_NUMBERS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
_COLOUR = r"\b(?:red|blue|green|yellow|purple|violet|black|white|orange|pink|brown|gr[ae]y|silver)\b"
_COLOURS = rf"{_COLOUR}(?:(?:,? and |, ){_COLOUR})*"
_FILLER = (
    r"(?:(?:small|smaller|large|larger|big|tall|solid|bright|dark|light|deep|plain|simple|identical|"
    r"geometric|colou?red|colou?rful|wooden|ceramic|metal|equilateral|five-pointed),? )*"
)
_BEFORE = re.compile(
    rf"(?:\b(?P<number>{'|'.join(_NUMBERS)}|\d+) )?{_FILLER}(?:(?P<colours>{_COLOURS})[ -])?{_FILLER}$"
)
_AFTER = re.compile(
    r"(?: shapes?)?(?:,? (?:which|that))?(?: (?:is|are) (?:positioned|located) [a-z ]+? and)?"
    rf" (?:is|are) (?:all |both |also |a |colou?red in )?{_FILLER}"
    rf"(?P<colours>{_COLOURS})(?= in colou?r| colou?r| with| and|,|\.|;|\n|$)"
)
_NEGATION = re.compile(r"\b(?:no|not|without|neither|nor|none|devoid|absence|lacks?)\b|n['’]t\b")
_DENIED = re.compile(r" (?:is|are)(?: not|n['’]t| absent)")
_CLAUSE_END = re.compile(r"[.;:!?\n]|\bbut\b")
_PLACE = re.compile(r"\b(?:left|right|top|bottom|middle|cent(?:er|re)|row|column|corner|above|below)\b")
_SPELLINGS = {"violet": "purple", "grey": "gray"}
_ALWAYS_THERE = ("background", "shape")


@dataclass(frozen=True)
class Claim:
    kind: Kind
    subject: str
    value: str  # the colour or the number; empty for an object
    true: bool
    spans: tuple[Span, ...]  # the noun, colour or number, each time that the claim is made

    @property
    def key(self) -> tuple[Kind, str, str]:
        return self.kind, self.subject, self.value


def check(caption: str, things: Sequence[Thing]) -> list[Claim]:
    """Each claim once, however often it is repeated."""
    text = "".join(letter.lower() if letter.isascii() else letter for letter in caption)
    by_form = {form: thing for thing in things for name in thing.names for form in (name, _plural(name))}
    nouns = "|".join(sorted(by_form, key=len, reverse=True))
    # In "star shapes" the noun is the star, and "light blue" names no light.
    pattern = rf"(?<![\w-])(?!light {_COLOUR})({nouns})(?: shapes?)?(?![\w-])"
    claims: dict[tuple[Kind, str, str], Claim] = {}
    for mention in re.finditer(pattern, text):
        for claim in _claims(text, mention.span(1), by_form[mention[1]]):
            spans = claims[claim.key].spans if claim.key in claims else ()
            claims[claim.key] = replace(claim, spans=spans + claim.spans)
    return list(claims.values())


def _plural(name: str) -> str:
    if re.search("[^aeiou]y$", name):
        return name[:-1] + "ies"
    return name + ("es" if name.endswith(("s", "x", "ch", "sh")) else "s")


def _claims(text: str, noun: Span, thing: Thing) -> Iterator[Claim]:
    start, end = noun
    lead, rest = _CLAUSE_END.split(text[:start])[-1], _CLAUSE_END.split(text[end:])[0]
    if _NEGATION.search(lead) or _DENIED.match(rest):
        return
    subject = thing.names[0]
    if subject not in _ALWAYS_THERE:
        yield Claim("object", subject, "", thing.present, (noun,))
    before = _BEFORE.search(text, start - len(lead), start)
    assert before  # every part of the pattern is optional
    # In "the top of the cup is white", the colour is not the cup's.
    owned = re.search(r"\b(?:of|on|in|to|behind|below|above) (?:the|a|an|each) $", text[: before.start()])
    for phrase in (before, None if owned else _AFTER.match(text, end)):
        if phrase and phrase["colours"] and (thing.colours or not thing.present):
            for word in re.compile(_COLOUR).finditer(text, *phrase.span("colours")):
                colour = _SPELLINGS.get(word[0], word[0])
                yield Claim("colour", subject, colour, colour in (thing.colours or ()), (word.span(),))
    if (said := before["number"]) and (thing.count or not thing.present):
        number = int(said) if said.isdecimal() else _NUMBERS.index(said) + 1
        # "Two stars on the left" does not say that there are no others.
        if number >= (thing.count or 0) or not _PLACE.search(lead + rest):
            yield Claim("count", subject, str(number), number == thing.count, (before.span("number"),))
