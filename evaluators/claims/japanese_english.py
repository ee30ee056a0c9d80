"""Japanese claims and phrases in English, for a model that reads nothing else."""

import re
from collections.abc import Sequence
from dataclasses import replace

from evaluators.claims.grammar import SIDES, Claim, canonical
from evaluators.claims.japanese_dictionary import place_name, senses
from evaluators.claims.japanese_vocabulary import AMOUNT, COLOURS, RELATIONS
from evaluators.claims.japanese_words import Tagged, tagged
from evaluators.claims.places import known_places

_FULL_WIDTH = {code: code + 0xFEE0 for code in range(ord("!"), ord("~") + 1)}  # as in JMdict's Ｔシャツ
_PLAINEST = ("person", "food", "beard", "donkey", "sticker")  # JMdict has "man" or "cooking" before them
_SUFFIXES_THAT_NAME = "服店車船箱袋皿塔橋"  # unlike 機 and 場, they mean the same alone


def in_english(claim: Claim) -> Claim | None:
    found = _translated(claim)
    return found and replace(found, span=claim.span, focus=claim.focus)


def _translated(claim: Claim) -> Claim | None:
    from evaluators.claims import english_questions as english  # its tagger is slow to import
    from evaluators.claims.english_inflection import is_listed_plural

    if claim.kind == "statement" or (claim.kind, claim.value) == ("name", "person"):
        return None
    if claim.kind == "name" or (claim.kind, claim.value) == ("denial", "name"):
        place = _place(claim.subject)
        named = english.name_claim(place) if place else None
        if named and claim.kind == "denial":
            return replace(named, kind="denial", value="name", statement=named.denial, denial=named.statement)
        return named
    # Denying or counting fire engines says nothing of vehicles.
    name, *others = _things(claim.subject, exactly=claim.kind in ("denial", "count")) or [""]
    if claim.kind == "writing":
        return english.writing_claim(claim.value, name)
    if not name:
        return None
    plural = is_listed_plural(name)  # ジーンズ, 階段
    match claim.kind:
        case "denial":
            return english.denial_claim(name, plural)
        case "count":
            return english.count_claim(name, claim.value, plural)
        case "attribute":
            quality = claim.value if claim.value in COLOURS else _quality(claim.value)
            return english.attribute_claim(name, quality, plural) if quality else None
        case "position":
            where = claim.value if claim.value in SIDES else _relation(claim.value)
            return english.position_claim(name, where, plural) if where else None
        case "action":
            doing = _action(claim.value)
            return english.action_claim(name, doing, plural) if doing else None
        case _:
            second = english.thing_claim(others[0], is_listed_plural(others[0])).question if others else ""
            return replace(english.thing_claim(name, plural), kind=claim.kind, full_question=second)


def to_english(phrase: str) -> str | None:
    """A thing or a place with what describes it, or else an adjective or a verb."""
    phrase = re.sub(rf"(?:{AMOUNT.pattern})の(?=.)", "", phrase)
    last_noun = max((word.span[1] for word in tagged(phrase) if word.features[0] == "名詞"), default=0)
    names = _things(phrase, exactly=True) or _things(phrase[:last_noun])
    return names[0] if names else _quality(phrase) or _action(phrase)


def _place(name: str) -> str | None:
    return _listed_place(name) or place_name(name)


def _listed_place(name: str) -> str | None:
    place = known_places().named(name)
    return f"{'the ' if place.the else ''}{place.english}" if place else None


def _things(phrase: str, exactly: bool = False) -> list[str]:
    """Its English names, the likeliest first. A compound that the dictionary lacks is named by its head."""
    if not phrase:
        return []
    if place := _listed_place(phrase):
        return [place.removeprefix("the ")]
    words = tagged(f"{phrase}が")[:-1]  # alone, 人 and 本 would be read as counters
    for index, word in enumerate(words):
        if index and word.features[1] == "接尾" and word.text not in _SUFFIXES_THAT_NAME:
            continue
        if names := _nouns(phrase[word.span[0] :], words[index:]):
            before = phrase[: word.span[0]]
            qualities = [_quality(each) for each in re.findall(".+?(?:い|[のな]|\\Z)", before)]
            described = all(qualities) and before.endswith(("い", "の", "な"))
            if exactly and before and not described:
                return []
            return [" ".join((*filter(None, qualities if described else ()), name)) for name in names]
    return [] if exactly or not (place := place_name(phrase)) else [place]


def _nouns(text: str, words: Sequence[Tagged]) -> list[str]:
    reading = "".join(word.reading for word in words)
    found = senses(text.translate(_FULL_WIDTH), reading, "noun (common)")
    # One loanword often stands for several English words: バス, フォーク.
    meant = found if re.fullmatch("[ァ-ヴー]+", text) else found[:1]
    glosses = [gloss for sense in meant for gloss in sense]
    return sorted(dict.fromkeys(glosses), key=lambda gloss: gloss not in _PLAINEST)


def _quality(word: str) -> str | None:
    word = re.sub("(?<=[きさ])な$", "い", word).removesuffix("の").removesuffix("な")
    if (colour := canonical(word, COLOURS)) in COLOURS:
        return colour
    reading = "".join(each.reading for each in tagged(word))
    found = senses(word, reading, "adjectiv")
    if not found and word.endswith(("色", "製")):
        found = senses(word, reading, "noun")
    return found[0][0] if found else None


def _relation(phrase: str) -> str | None:
    landmark, _, relation = phrase.rpartition("の")
    sides = {"左": "to the left of", "右": "to the right of"}
    preposition, names = RELATIONS.get(relation) or sides.get(relation[:1]), _things(landmark)
    return f"{preposition} the {names[0]}" if preposition and names else None


def _action(phrase: str) -> str | None:
    """泳いでいる, or 傘を持っている. With に it would need a preposition, which the gloss does not give."""
    target, _, doing = phrase.rpartition("を")
    verb = next(iter(tagged(doing)), None)
    if (
        not verb
        or verb.features[0] != "動詞"
        or not re.fullmatch("(?:[てで]い[るた])?", doing[verb.span[1] :])
    ):
        return None
    found = senses(verb.base, "".join(word.reading for word in tagged(verb.base)), "verb")
    names = _things(target)
    if not found or (target and not names):
        return None
    first, *others = found[0][0].removeprefix("to ").split()
    doing = " ".join(others if first == "be" else (_participle(first), *others))
    return f"{doing} the {names[0]}" if names else doing


def _participle(verb: str) -> str:
    if re.fullmatch("[^aeiou]+[aeiou][^aeiouwxy]", verb):  # sit, swim
        return f"{verb}{verb[-1]}ing"
    return re.sub("(?<=[^e])e$", "", re.sub("ie$", "y", verb)) + "ing"
