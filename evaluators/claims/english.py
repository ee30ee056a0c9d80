"""English claims, from tagged words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from textblob.en.inflect import pluralize, singularize

from evaluators.claims.english_removal import removal
from evaluators.claims.english_words import COLOURS, TOKEN, Word, article_for, tagged, word_set
from evaluators.claims.grammar import NUMBER_SPELLINGS, Claim, Grammar, Wording, canonical
from evaluators.claims.prose import through_markdown

_NEGATIONS = word_set("no not without neither nor none never devoid absence lack lacks")
# About the description, the frame or the viewer's mood: nothing to look for in the picture.
_META_NOUNS = word_set(
    """image picture photo photograph illustration scene view background foreground backdrop frame
    description caption detail left right top bottom center centre middle side corner edge front back row
    column position part area section portion distance type kind sort variety series set group pair
    collection number total mix range color colour shade hue tone shape size style pattern design texture
    appearance look atmosphere mood setting sense feature element object item thing composition
    arrangement layout focus point contrast presence perspective time day moment purpose context analysis
    summary addition example overall representation order direction left-hand right-hand top-left
    top-right bottom-left bottom-right o'clock medium breakdown overview impression palette subject"""
)
# Ideas, measures and stand-ins for other nouns. Asked for one, a model says no to a true sentence.
_ABSTRACT_NOUNS = word_set(
    """other one something someone anything everything individual viewer way manner process form place spot
    space line angle length width height depth amount half level piece bit hint touch array bunch midst air
    mid-air midground close-up indoors outdoors figure structure surface material base body component model
    breed name brand age season spring summer autumn winter weather daytime hour lighting sound breeze wind
    event task action role need choice value state charge speed energy life peace beauty appeal comfort
    aesthetic flavor taste theme story posture pose stance demeanor gaze motion stride build finish accent
    support access use effect experience interest care ease warmth charm glow sheen decor setup leisure
    attire habitat landscape terrain boundary gap vantage sight fact note information conclusion
    largest smallest tallest closest nearest pop swing stretch"""
)
_ABSTRACT_ENDING = re.compile(r"\w{3,}(?:ness|ity|tion|sion|ment|[ae]nc[ey]|ism)")
_CONCRETE_ALL_THE_SAME = word_set(
    """station television mansion intersection vegetation decoration reflection inscription monument pavement
    apartment equipment instrument ornament document garment condiment compartment advertisement
    appliance ambulance entrance audience harness"""
)
_META_ADJECTIVES = word_set(
    """likely possible probable visible main overall various different other same similar specific certain
    typical distinct prominent notable detailed beautiful stunning picturesque serene vibrant simple
    additional following first second third last next left right top bottom upper lower middle central
    single such more most own present identical uniform close-up due"""
)
_MASS_NOUNS = word_set(
    """water grass sand snow ice smoke steam text writing coffee tea milk food bread rice paper foam fur
    hair wood metal liquid sunlight lighting foliage greenery vegetation traffic furniture equipment
    machinery land ink clothing attire scenery signage"""
)


def _claims(text: str) -> list[Claim]:
    words, claims = tagged(text), list[Claim]()
    negated, index = False, 0
    while index < len(words):
        word, end = words[index], index + 1
        if word.lower in _NEGATIONS or word.lower.endswith(("n't", "n’t")):
            negated = True
        elif word.lower in (".", ";", ":", "!", "?", "but"):
            negated = False
        elif word.role == "noun":
            while (
                end < len(words)
                and words[end].role == "noun"
                and text[words[end - 1].span[1] : words[end].span[0]] == " "
            ):
                end += 1
            if not negated and not _denied_afterwards(words[end : end + 2]):
                claims += _about(words[:index], words[index:end], words[end:])
        index = end
    return claims


def _denied_afterwards(after: Sequence[Word]) -> bool:
    return bool(re.match(r"(is|are)( not|n['’]t| absent)", " ".join(word.lower for word in after)))


def _modifiers(before: Sequence[Word]) -> tuple[Word | None, list[Word]]:
    """The number and the adjectives that lead up to a noun, as in "three tall, red and white"."""
    adjectives: list[Word] = []
    for word in reversed(before):
        if word.role == "adjective":
            adjectives.insert(0, word)
        elif not (adjectives and word.lower in (",", "and")):
            joined = not adjectives or word.span[1] + 1 == adjectives[0].span[0]
            return (word if word.role == "number" and joined else None), adjectives
    return None, adjectives


def _predicates(before: Sequence[Word], after: Sequence[Word]) -> list[Word]:
    """The adjective in "the sky is blue". In "the top of the sky is blue" it belongs to another noun."""
    lead = next((w for w in reversed(before) if w.role == "other"), None)
    if (
        len(after) < 2
        or after[0].lower not in ("is", "are")
        or (lead and lead.tag == "IN" and lead.lower != "while")
    ):
        return []
    adjectives = []
    for word in after[1:]:
        if word.role == "adjective":
            adjectives.append(word)
        elif word.lower != "and" or not adjectives:
            return [] if word.role == "noun" else adjectives
    return adjectives


def _about(before: Sequence[Word], nouns: Sequence[Word], after: Sequence[Word]) -> Iterator[Claim]:
    # "circle shapes" are circles.
    while len(nouns) > 1 and singularize(nouns[-1].lower) in _META_NOUNS:
        nouns = [
            *nouns[:-2],
            replace(nouns[-2], text=pluralize(nouns[-2].text), tag="NNS") if nouns[-1].plural else nouns[-2],
        ]
    while len(nouns) > 1 and nouns[0].lower in ("left", "right"):  # the tagger takes them for nouns
        nouns = nouns[1:]
    head = nouns[-1]
    name = " ".join(noun.text for noun in nouns)
    subject = singularize(name.lower()) if head.plural else name.lower()
    if _is_abstract(singularize(head.lower) if head.plural else head.lower):
        return
    number, adjectives = _modifiers(before)
    start, end = nouns[0].span[0], head.span[1]
    if subject not in _META_NOUNS and len(name) > 1:
        thing = _object(name, subject, nouns)
        if lead := _lead(before):
            thing = replace(thing, full_question=_object(f"{lead} {name}", subject, nouns).question)
        yield thing
        if (
            number
            and number.lower.isalnum()
            and (head.plural or canonical(number.lower, NUMBER_SPELLINGS) == "1")
        ):
            yield _count(number, adjectives, name, subject, head)
    elif subject != "background":  # it is always there, but what is said of it can be wrong
        return
    verb = "are" if head.plural else "is"
    for word in (*adjectives, *_predicates(before, after)):
        if word.lower in _META_ADJECTIVES or word.tag in ("JJR", "JJS"):
            continue
        value = canonical(word.lower, COLOURS)
        yield Claim(
            kind="attribute",
            span=(min(start, word.span[0]), max(end, word.span[1])),
            focus=(word.span,),
            subject=subject,
            value=value,
            question=f"{verb.capitalize()} the {name} {word.text}?",
            statement=f"The {name} {verb} {word.text}.",
            denial=f"The {name} {verb} not {word.text}.",
            open_question=f"What color {verb} the {name}?"
            if value in COLOURS
            else f"What {verb} the {name} like?",
        )


def _is_abstract(noun: str) -> bool:
    return noun in _ABSTRACT_NOUNS or (
        bool(_ABSTRACT_ENDING.fullmatch(noun)) and noun not in _CONCRETE_ALL_THE_SAME
    )


def _lead(before: Sequence[Word]) -> str:
    """The word before a noun, where the two may be one name: a hot dog, a dining table."""
    word = before[-1] if before else None
    describes = word and word.role == "adjective" and word.lower not in _META_ADJECTIVES
    opened = len(before) > 1 and before[-2].role in ("article", "adjective", "number")
    return word.text if word and (describes or (opened and word.tag.startswith("VB"))) else ""


def _object(name: str, subject: str, nouns: Sequence[Word]) -> Claim:
    head = nouns[-1]
    mass, proper = head.lower in _MASS_NOUNS, head.tag == "NNP"
    verb = "are" if head.plural else "is"
    article = "" if head.plural or mass or proper else f"{article_for(name)} "
    if proper:
        question = f"Does the picture show {name}?"
        statement, denial = f"It shows {name}.", f"It does not show {name}."
    else:
        question = f"{verb.capitalize()} there {article or 'any '}{name} in the picture?"
        statement, denial = f"There {verb} {article}{name}.", f"There {verb} no {name}."
    countable = not (mass or proper)
    return Claim(
        kind="object",
        span=(nouns[0].span[0], head.span[1]),
        focus=tuple(noun.span for noun in nouns),
        subject=subject,
        value="",
        question=question,
        statement=statement,
        denial=denial,
        open_question=f"How many {name if head.plural else pluralize(name)} are there?" if countable else "",
    )


def _count(number: Word, adjectives: Sequence[Word], name: str, subject: str, head: Word) -> Claim:
    described = "".join(f"{word.lower} " for word in adjectives if word.lower not in _META_ADJECTIVES)
    verb, things = ("are", name) if head.plural else ("is", pluralize(name))
    amount = number.lower if head.plural else "exactly one"
    return Claim(
        kind="count",
        span=(number.span[0], head.span[1]),
        focus=(number.span,),
        subject=described + subject,
        value=canonical(number.lower, NUMBER_SPELLINGS),
        question=f"{verb.capitalize()} there {amount} {described}{name}?",
        statement=f"There {verb} {amount} {described}{name}.",
        denial=f"The number of {described}{things} is not {number.lower}.",
        open_question=f"How many {described}{things} are there?",
    )


GRAMMAR = Grammar(
    words=lambda text: [match.span() for match in TOKEN.finditer(text)],
    content_words=lambda text: [word.span for word in tagged(text) if word.role not in ("article", "other")],
    claims=through_markdown(_claims),
    claims_in_prose=_claims,
    removal=removal,
    colours=COLOURS,
    filler=word_set("there is are a an the this in picture image photo photograph i can see shows exactly"),
    wording=Wording(
        word_question="Is there {word} in the picture?",
        yes_or_no="{question} Answer yes or no.",
        # Told to answer with a letter, SmolVLM starts with "Answer:", and its first token says nothing.
        choice="{question}\n{options}\n{letters} or {last}?",
        which_is_true="Which is true of the picture?",
        short_answer="{question} Answer in one word.",
        recount=(
            'You were asked: "{question}" You answered: "{answer}" With that in mind, try again. {prompt}'
        ),
        describe="Describe this picture in detail.",
    ),
)
