"""A list of well-known places, and where a text names them."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal, get_args

from evaluators.errors import ArenaError
from evaluators.language import has_japanese

Level = Literal["country", "region", "city", "district", "landmark", "mountain"]

_REACH = 30  # characters on each side that tell whether a name is part of a longer one
_KANJI, _KATAKANA, _LATIN = "[一-鿿々]", "[ァ-ヺー]", "[A-Za-zÀ-ɏ0-9]"
# 東京都内 and パリ市街 are still the place; 日本酒 and フランス料理 are not.
_STILL_THE_PLACE = re.compile(
    f"(?:[都府県市区州]?(?:内|街地?|中心[部街]?|郊外|近郊|周辺|付近|上空|都心|沖|前|全体|方面)|[都府県市区州])(?!{_KANJI})"
)
_SORT = " (?:Temple|Shrine|Cathedral|River)"  # may follow a landmark's name
_SORT_AFTER = re.compile(rf"{_SORT}\b")
_WORD_BEFORE = re.compile(r"([A-Z][a-z]+|St\.)[ -]$")
_WORD_AFTER = re.compile(r"[ -]([A-Z][a-z]+)")
# Capitalised at the start of a sentence or in a heading, but no part of a name
_NOT_OF_A_NAME = re.compile(
    "A|An|The|This|That|In|At|On|Of|From|To|Near|Over|Above|Below|Behind|Beside|Across|Around|Under|With|By|"
    "And|Or|But|Is|Not|Both|Like|During|Visiting|Central|Downtown|Iconic|Famous|Modern|Historic|Beautiful|"
    "Skyline|Cityscape|Night|View|Probably|Likely|Possibly|Perhaps"
)
_LEADS_TO_A_PLACE = re.compile(r"(?:\b(?:[Ii]n|of|from|to|near|over|across|[Tt]his is)|[A-Z]\w+,) \**$")


@dataclass(frozen=True)
class Place:
    english: str  # without "the"
    japanese: str
    level: Level
    the: bool = False
    within: str | None = None  # the English name of what it lies in
    aliases: tuple[str, ...] = ()
    near: tuple[str, ...] = ()  # often in one view with it
    word: bool = False  # its English name is also an everyday word

    def name_in(self, language: str) -> str:
        return self.japanese if language == "ja" else self.english

    @property
    def spellings(self) -> tuple[str, ...]:
        return self.english, self.japanese, *self.aliases


class Places:
    def __init__(self, places: Iterable[Place]) -> None:
        self._by_english = {place.english: place for place in places}
        self._by_spelling = {_plain(spelling): place for place in self for spelling in place.spellings}
        longest_first = sorted(self._by_spelling, key=len, reverse=True)
        self._names = re.compile("|".join(map(_pattern, longest_first)))
        self._inside: dict[Place, list[Place]] = {place: [] for place in self}
        for place in self:
            for outer in self.around(place):
                self._inside[outer].append(place)

    def __iter__(self) -> Iterator[Place]:
        return iter(self._by_english.values())

    def named(self, name: str) -> Place | None:
        """By any of its spellings, with or without "the", or a word such as 市 or Temple after it."""
        name = _plain(re.sub("^[Tt]he ", "", name))
        if place := self._by_spelling.get(name) or self._by_spelling.get(re.sub("[都府県市区州]$", "", name)):
            return place
        place = self._by_spelling.get(re.sub(f"{_SORT}$", "", name, flags=re.IGNORECASE))
        return place if place and place.level == "landmark" else None  # Hakone Shrine is not Hakone

    def around(self, place: Place) -> list[Place]:
        """What it lies in, from the nearest outwards."""
        found = [place]
        while (outer := self._by_english.get(found[-1].within or "")) and outer not in found:
            found.append(outer)
        return found[1:]

    def inside(self, place: Place) -> list[Place]:
        """What lies in it, however deep."""
        return self._inside[place]

    def near(self, place: Place) -> set[Place]:
        """What is often in one view with it."""
        return {each for each in self if each.english in place.near or place.english in each.near}

    def find(self, text: str) -> list[tuple[int, int, Place]]:
        matches = list(self._names.finditer(text))
        starts, ends = {each.start() for each in matches}, {each.end() for each in matches}
        found = []
        for match in matches:
            (start, end), place = match.span(), self._by_spelling[_plain(match[0])]
            if place.level == "landmark" and (sort := _SORT_AFTER.match(text, end)):
                end = sort.end()
            before, after = text[max(0, start - _REACH) : start], text[end : end + _REACH]
            if not has_japanese(match[0]):
                alone = _alone_in_english(before, after, start - 1 in ends, end + 1 in starts)
                alone &= not (place.word and match[0] == place.english) or _is_used_as_a_place(before, after)
            else:
                alone = _alone_in_japanese(before, match[0], after, start in ends, end in starts)
            if alone:
                found.append((start, end, place))
        return found


def _plain(name: str) -> str:
    return name.replace("・", "").replace("’", "'")


def _pattern(name: str) -> str:
    """Writers differ on where the dots of a name in katakana go."""
    return re.sub(f"(?<={_KATAKANA})(?={_KATAKANA})", "・?", re.escape(name)).replace("'", "['’]")


def _alone_in_english(before: str, after: str, follows_a_place: bool, precedes_a_place: bool) -> bool:
    """Not so in "Parisian", "Paris Hilton" or "New London"."""
    if re.match(_LATIN, before[-1:]) or re.match(_LATIN, after):
        return False
    neighbours = (
        None if follows_a_place else _WORD_BEFORE.search(before),
        None if precedes_a_place else _WORD_AFTER.match(after),
    )
    return all(_NOT_OF_A_NAME.fullmatch(word[1]) for word in neighbours if word)


def _is_used_as_a_place(before: str, after: str) -> bool:
    """As in "a beach in Nice", but not "Nice weather" or "a bowl of Brussels sprouts"."""
    goes_on = re.match(r" (?!(?:and|or|at|in|on|with|is|during|under|by)\b)[a-z]", after)
    return bool(_LEADS_TO_A_PLACE.search(before)) and not goes_on


def _alone_in_japanese(
    before: str, name: str, after: str, follows_a_place: bool, precedes_a_place: bool
) -> bool:
    """Not so in ネクタイ, パリパリ or 日本酒."""
    if re.match(_KATAKANA, name[0]) and re.match(_KATAKANA, before[-1:]):
        return False
    if re.match(_KATAKANA, name[-1]) and re.match(_KATAKANA, after):
        return False
    in_an_address = follows_a_place or before.endswith(tuple("都府県市区"))
    if re.match(_KANJI, name[0]) and re.match(_KANJI, before[-1:]) and not in_an_address:
        return False
    runs_on = re.match(f"{_KANJI}|{_KATAKANA}", after)
    return not runs_on or precedes_a_place or bool(_STILL_THE_PLACE.match(after))


def read_places(path: Path) -> list[Place]:
    try:
        levels = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        return [_place(level, name, entry) for level in levels for name, entry in dict(levels[level]).items()]
    except (OSError, ValueError, TypeError) as error:
        raise ArenaError(
            "The list of places in {path} cannot be read: {cause}", path=path, cause=error
        ) from error


def _place(level: Any, name: str, entry: Any) -> Place:
    if level not in get_args(Level):
        raise ValueError(f"[{level}] is none of {', '.join(get_args(Level))}")
    types = {"ja": str, "the": bool, "within": str, "also": list, "near": list, "word": bool}
    if not isinstance(entry, dict) or not all(type(value) is types.get(key) for key, value in entry.items()):
        raise ValueError(f"{name}: ja and within take text, the and word take true, also and near take lists")
    japanese, aliases, near = entry.get("ja", name), entry.get("also", []), entry.get("near", [])
    if not all(isinstance(each, str) and each.strip() for each in (name, japanese, *aliases, *near)):
        raise ValueError(f"{name} has a name that is empty or is not text")
    the, word = entry.get("the", False), entry.get("word", False)
    return Place(name, japanese, level, the, entry.get("within"), tuple(aliases), tuple(near), word)


_added: tuple[Place, ...] = ()


def add_places(path: Path) -> None:
    """Know a user's list too, if the file is there, in place of any that was added before."""
    global _added
    _added = tuple(read_places(path)) if path.exists() else ()


def known_places() -> Places:
    return _with(_added)


@cache
def _with(added: tuple[Place, ...]) -> Places:
    return Places([*read_places(Path(__file__).with_name("places.toml")), *added])


def find_places(text: str) -> list[tuple[int, int, Place]]:
    """Each listed place that the text names, in order. A span leaves out "the"."""
    return known_places().find(text)
