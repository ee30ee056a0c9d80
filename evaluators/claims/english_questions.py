"""English claims from plain words, with their questions. They have no place in a text until given one."""

import re
from collections.abc import Sequence
from dataclasses import replace

from evaluators.claims.english_inflection import plural_of, singular_of
from evaluators.claims.english_lexicon import COLOURS, MASS_NOUNS
from evaluators.claims.english_names import with_article
from evaluators.claims.english_words import article_for
from evaluators.claims.grammar import NUMBER_SPELLINGS, SIDES, Claim, ClaimKind, Offsets, canonical


def _claim(kind: ClaimKind, subject: str, value: str, question: str, **more: str) -> Claim:
    return Claim(kind, (0, 0), (), subject, value, question, **more)


def placed(claim: Claim, span: Offsets, *focus: Offsets) -> Claim:
    return replace(claim, span=span, focus=focus or (span,))


def _subject(name: str, plural: bool) -> str:
    return singular_of(name.lower()) if plural else name.lower()


def _be(plural: bool) -> str:
    return "are" if plural else "is"


def _is_mass(name: str) -> bool:
    return name.lower().split()[-1] in MASS_NOUNS


def _indefinite(name: str, plural: bool) -> str:
    return name if plural or _is_mass(name) else f"{article_for(name)} {name}"


def thing_claim(name: str, plural: bool = False) -> Claim:
    verb, some = _be(plural), _indefinite(name, plural)
    things = name if plural else plural_of(name)
    return _claim(
        "object",
        _subject(name, plural),
        "",
        f"{verb.capitalize()} there {'any ' * (some == name)}{some} in the picture?",
        statement=f"There {verb} {some}.",
        denial=f"There {verb} no {name}.",
        open_question="" if _is_mass(name) else f"How many {things} are there?",
    )


def denial_claim(name: str, plural: bool = False) -> Claim:
    thing = thing_claim(name, plural)
    return replace(thing, kind="denial", statement=thing.denial, denial=thing.statement)


def attribute_claim(name: str, quality: str, plural: bool = False) -> Claim:
    verb, value = _be(plural), canonical(quality.lower(), COLOURS)
    return _claim(
        "attribute",
        _subject(name, plural),
        value,
        f"{verb.capitalize()} the {name} {quality}?",
        statement=f"The {name} {verb} {quality}.",
        denial=f"The {name} {verb} not {quality}.",
        open_question=f"What color {verb} the {name}?"
        if value in COLOURS
        else f"What {verb} the {name} like?",
    )


def of_any_such_thing(attribute: Claim) -> Claim:
    """For one of several things, of which "the car" might mean another. No other colour is its rival."""
    plural = attribute.question.startswith("Are ")
    name = plural_of(attribute.subject) if plural else attribute.subject
    return replace(
        attribute, question=thing_claim(f"{attribute.value} {name}", plural).question, open_question=""
    )


def number_word(digits: str) -> str:
    return NUMBER_SPELLINGS[digits][1] if digits in NUMBER_SPELLINGS else digits


def count_claim(name: str, number: str, plural: bool = False) -> Claim:
    """`plural` says which form `name` has. The number is in digits or a word."""
    one, several = (singular_of(name), name) if plural else (name, plural_of(name))
    value = canonical(number.lower(), NUMBER_SPELLINGS)
    word = number_word(value)
    verb, amount = ("is", f"exactly one {one}") if value == "1" else ("are", f"{word} {several}")
    return _claim(
        "count",
        one.lower(),
        value,
        f"{verb.capitalize()} there {amount}?",
        statement=f"There {verb} {amount}.",
        denial=f"The number of {several} is not {word}.",
        open_question=f"How many {several} are there?",
    )


def action_claim(name: str, phrase: str, plural: bool = False) -> Claim:
    """`phrase` follows "is": "holding a cup"."""
    verb = _be(plural)
    return _claim(
        "action",
        _subject(name, plural),
        phrase,
        f"{verb.capitalize()} the {name} {phrase}?",
        statement=f"The {name} {verb} {phrase}.",
        denial=f"The {name} {verb} not {phrase}.",
    )


def position_claim(name: str, where: str, plural: bool = False) -> Claim:
    """`where` is a side of the picture, "left" or "right", or a phrase such as "behind the crane"."""
    if where not in SIDES:
        return replace(action_claim(name, where, plural), kind="position")
    return replace(
        action_claim(name, f"on the {where} side of the picture", plural),
        kind="position",
        value=where,
        open_question=f"On which side of the picture {_be(plural)} the {name}?",
    )


def name_claim(name: str) -> Claim:
    """`name` has its article, if it takes one: "the Eiffel Tower"."""
    return _claim(
        "name",
        name.removeprefix("the "),
        "",
        f"Does the picture show {name}?",
        statement=f"It shows {name}.",
        denial=f"It does not show {name}.",
    )


def named_position_claim(name: str, where: str) -> Claim:
    """Of a place: "Is Tokyo Tower on the left side of the picture?" `name` has its article."""
    bare = name.removeprefix("the ")
    claim = position_claim(bare, where)
    return replace(
        claim,
        subject=bare,
        question=claim.question.replace(f"the {bare}", name, 1),
        statement=claim.statement.replace(f"The {bare}", name[0].upper() + name[1:], 1),
        denial=claim.denial.replace(f"The {bare}", name[0].upper() + name[1:], 1),
        open_question=claim.open_question.replace(f"the {bare}", name, 1),
    )


def writing_claim(words: str, surface: str = "") -> Claim:
    """`surface` is what the words are on, if that is said."""
    where = f"on the {surface}" if surface else "in the picture"
    return _claim(
        "writing",
        surface.lower(),
        words,
        f'Is "{words}" written {where}?',
        statement=f'"{words}" is written {where}.',
        denial=f'"{words}" is not written {where}.',
        open_question=f"What is written {where}?",
    )


def statement_claim(sentence: str) -> Claim:
    question = f'Does this picture show "{sentence.rstrip(".!,;: ")}"?'
    return _claim("statement", sentence, "", question, statement=sentence)


def restated(claim: Claim, value: str) -> Claim:
    """With another colour, number, side, name or quoted word."""
    plural = claim.question.startswith("Are ")
    name = plural_of(claim.subject) if plural else claim.subject
    match claim.kind:
        case "attribute":
            other = attribute_claim(name, value, plural)
        case "count":
            other = count_claim(claim.subject, value)
        case "position" if claim.subject.islower():
            other = position_claim(name, value, plural)
        case "position":
            other = named_position_claim(with_article(claim.subject), value)
        case "name":
            other = name_claim(with_article(value))
        case "writing":
            other = writing_claim(value, claim.subject)
        case _:
            return claim
    return placed(other, claim.span, *claim.focus)


def listing(claims: Sequence[Claim]) -> str:
    """Sentences that say only that these things and places are there."""
    said = [re.fullmatch(r"There (is|are) (.+)\.", c.statement) for c in claims if c.kind == "object"]
    verbs = {found[2]: found[1] for found in said if found}
    names = dict.fromkeys(with_article(claim.subject) for claim in claims if claim.kind == "name")
    things = f"There {next(iter(verbs.values()))} {_joined(list(verbs))}." if verbs else ""
    places = f"The picture shows {_joined(list(names))}." if names else ""
    return f"{things} {places}".strip()


def _joined(items: Sequence[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last
