"""A Japanese sentence's noun phrases: what each names, and what part it plays."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from evaluators.claims.grammar import Offsets, canonical
from evaluators.claims.japanese_clauses import QUOTATION
from evaluators.claims.japanese_dictionary import senses
from evaluators.claims.japanese_parse import Sentence, Word
from evaluators.claims.japanese_things import is_thing
from evaluators.claims.japanese_vocabulary import (
    AMOUNT,
    COLOURS,
    RELATIONS,
    SIDE,
    VISIBLE_QUALITIES,
    word_set,
)
from evaluators.claims.places import find_places

Sort = Literal["thing", "place", "person", "other"]

_PLACE_ENTITIES = word_set(
    """City Province County Country GPE_Other Domestic_Region Mountain Island River Lake Sea Bay Spa
    GOE_Other Facility_Other Worship_Place Park Museum Zoo Amusement_Park Theater Sports_Facility Station
    Airport Port Bridge Archaeological_Place_Other"""
)
_NAME_ENTITIES = _PLACE_ENTITIES | word_set("Company Corporation_Other Character Movie")
_THING_ENTITIES = word_set("Mammal Bird Fish Insect Reptile Flora Food_Other Dish Clothing")
_SET_APART = re.compile(rf"{QUOTATION.pattern}|[（(][^（）()]*[）)]")
_KATAKANA_NAME = re.compile("(?<=[ァ-ヴー])・(?=[ァ-ヴー])")
_COUNTED = re.compile(rf"(?:{AMOUNT.pattern})の\Z")
_TRAILING = word_set("達 等 上 内 中 側 部分 全体 付近 周辺 沿い 越し 自体 同士")  # 子供たち, 机上
_TAKES_A_THING = word_set(
    """写る 映る 有る 居る 見える 置く 座る 立つ 並ぶ 止まる 走る 飛ぶ 歩く 投げる 握る 被る 着る 履く
    食べる 乗る"""
)
_DESCRIBING = re.compile(r".+[用製状的風型形柄色性式系さ]")
_JOINER = re.compile("(?:と|や|および|及び)、?|、(?:そして|および)?")
_NOT_A_COLOUR_BEFORE = re.compile(r"(?:[とや、・]|から|がかった|っぽい)\Z")
_SAYS_BLUE_FOR_GREEN = re.compile("信号|葉|芝|草|木|森|山|りんご|リンゴ|野菜|バナナ")


@dataclass(frozen=True)
class Phrase:
    start: int
    end: int
    text: str
    head: Word  # its last word, which may be a suffix that `text` leaves out
    sort: Sort

    @property
    def is_a_location(self) -> bool:
        return self.text in RELATIONS or bool(SIDE.fullmatch(self.text))


@dataclass(frozen=True)
class Modifier:
    """赤い, 木製の or 三匹の."""

    start: int
    end: int  # without の or な
    text: str  # in dictionary form

    @property
    def is_amount(self) -> bool:
        return bool(AMOUNT.fullmatch(self.text))


@lru_cache(maxsize=2048)
def phrases(sentence: Sentence) -> tuple[Phrase, ...]:
    places = [(start, end) for start, end, _ in find_places(sentence.text)]
    return tuple(_phrase(sentence, run, places) for run in _runs(sentence, places))


def _runs(sentence: Sentence, places: Sequence[Offsets]) -> Iterator[list[Word]]:
    amounts = [found.span() for found in AMOUNT.finditer(sentence.text)]
    run: list[Word] = []
    for word in sentence.words:
        named = _within(word, places)
        nominal = word.tag.startswith(("名詞", "接頭辞", "接尾辞-名詞的")) or (
            word.role == "compound" and word.tag.startswith(("形状詞", "動詞", "記号"))
        )
        belongs = (
            named
            or (word.text == "・" and bool(_KATAKANA_NAME.match(sentence.text, word.start)))
            or (nominal and not _within(word, amounts))
        )
        adverbial = run and "副詞可能" in run[-1].tag and run[-1].role != "compound" and not named
        if run and (not belongs or adverbial):
            yield run
            run = []
        if belongs:
            run.append(word)
    if run:
        yield run


def _within(word: Word, spans: Sequence[Offsets]) -> bool:
    return any(start <= word.start and word.end <= end for start, end in spans)


def _phrase(sentence: Sentence, run: list[Word], places: Sequence[Offsets]) -> Phrase:
    head = run[-1]
    while len(run) > 1 and run[-1].norm in _TRAILING and not _within(run[-1], places):
        run = run[:-1]
    start = run[0].start
    text = re.sub(
        "(?<=.)[（(].*", "", sentence.text[start : run[-1].end]
    )  # Sudachi joins a reading to its word
    return Phrase(start, start + len(text), text, head, _sort(sentence, run, text, places))


def _sort(sentence: Sentence, run: Sequence[Word], text: str, places: Sequence[Offsets]) -> Sort:
    last = run[-1]
    is_quoted = _within(last, [found.span() for found in _SET_APART.finditer(sentence.text)])
    if _within(last, places) or (not is_quoted and _looks_like_a_place(run, places)):
        return "place"
    if any("人名" in word.tag and word.entity == "Person" for word in run):
        return "person"
    is_counted = _COUNTED.search(sentence.text, 0, run[0].start) and not sentence.text.endswith(
        "つの", 0, run[0].start
    )
    shown = bool(is_counted) or _is_shown(sentence, last) or last.entity in _THING_ENTITIES
    is_verb = any(word.norm in ("為る", "出来る") for word in sentence.words[last.index + 1 :][:1])
    is_number = last.tag == "名詞-数詞" or (run[0].tag == "名詞-数詞" and "助数詞" in last.tag)
    is_colour = text.endswith("色") or (canonical(text, COLOURS) in COLOURS and text != "オレンジ")
    describes = (
        is_colour
        or SIDE.fullmatch(text)
        or ((len(run) > 1 or text.endswith("製")) and _DESCRIBING.fullmatch(text))
    )
    if is_quoted or is_verb or is_number or describes or text.isascii() or _is_another_name(run, text, shown):
        return "other"
    return "thing" if is_thing(text, last.norm, shown) else "other"


def _looks_like_a_place(run: Sequence[Word], places: Sequence[Offsets]) -> bool:
    last = run[-1]
    if not any("固有名詞" in word.tag or _within(word, places) for word in run):
        return False
    if all("地名" in word.tag or word.text in "都府県市区町村" for word in run):
        return True
    could_be_one = "固有名詞" in last.tag or last.tag.startswith("接尾辞") or is_thing(last.text, last.norm)
    return could_be_one and all(word.entity in _PLACE_ENTITIES for word in run)


def _is_another_name(run: Sequence[Word], text: str, shown: bool) -> bool:
    """Such as a brand. Sudachi and GiNZA take some common nouns for names, so JMdict has the last word."""
    if "固有名詞" not in run[-1].tag and not all(word.entity in _NAME_ENTITIES for word in run):
        return False
    glosses = [sense[0] for sense in senses(text, "", "noun (common)")]
    return not any(shown or gloss[0].islower() for gloss in glosses)


def _is_shown(sentence: Sentence, noun: Word) -> bool:
    while noun.role in ("nmod", "compound") and sentence.text.startswith(
        ("と", "や", "、", "たち"), noun.end
    ):
        noun = sentence.words[noun.head]
    return noun.role in ("nsubj", "obj") and sentence.words[noun.head].norm in _TAKES_A_THING


def phrase_of(sentence: Sentence, word: Word) -> Phrase | None:
    return next((each for each in phrases(sentence) if each.start <= word.start <= each.head.start), None)


def particle_of(sentence: Sentence, phrase: Phrase) -> str:
    return "".join(word.text for word in sentence.ending(phrase.head)).removeprefix("など")


def owner(sentence: Sentence, phrase: Phrase) -> Phrase | None:
    """The A of AのB."""
    return next((each for each in phrases(sentence) if owned(sentence, each) == phrase), None)


def owned(sentence: Sentence, phrase: Phrase) -> Phrase | None:
    """The B of AのB."""
    return _next(sentence, phrase, re.compile("の"))


def next_in_list(sentence: Sentence, phrase: Phrase) -> Phrase | None:
    following = _next(sentence, phrase, _JOINER)
    return None if not following or phrase.is_a_location or following.is_a_location else following


@lru_cache(maxsize=8192)
def _next(sentence: Sentence, phrase: Phrase, link: re.Pattern[str]) -> Phrase | None:
    if not (found := link.match(sentence.text, phrase.head.end)):
        return None
    following = [each for each in phrases(sentence) if each.start >= found.end()]
    led_up_to = [each for each in following[:4] if opening(sentence, each) <= found.end()]
    return led_up_to[-1] if led_up_to else None


@lru_cache(maxsize=8192)
def last_in_list(sentence: Sentence, phrase: Phrase) -> Phrase:
    """The item that bears the list's particle."""
    following = next_in_list(sentence, phrase)
    return last_in_list(sentence, following) if following else phrase


def predicate_of(sentence: Sentence, phrase: Phrase) -> Word | None:
    """The verb or adjective that a phrase belongs to, through any nouns between them."""
    for word in sentence.ancestors(phrase.head):
        is_verb = any(each.norm in ("為る", "出来る") for each in sentence.ending(word)[:1])
        if word.norm != "無い" and is_a_modifier(sentence, word.start):
            continue
        if is_verb or word.tag.startswith(("動詞", "形容詞")):
            return word
    return None


@lru_cache(maxsize=8192)
def is_a_modifier(sentence: Sentence, position: int) -> bool:
    every = (each for phrase in phrases(sentence) for each in modifiers(sentence, phrase))
    return any(each.start <= position < each.end for each in every)


def opening(sentence: Sentence, phrase: Phrase) -> int:
    """Where a phrase begins, with its modifiers."""
    return min((each.start for each in modifiers(sentence, phrase)), default=phrase.start)


@lru_cache(maxsize=8192)
def modifiers(sentence: Sentence, phrase: Phrase) -> tuple[Modifier, ...]:
    """Those straight before it. The parser often gives them to the wrong noun, or to the verb."""
    found: list[Modifier] = []
    position = phrase.start
    while modifier := _modifier_before(sentence, position):
        found.insert(0, modifier)
        position = modifier.start
    return tuple(found)


def _modifier_before(sentence: Sentence, position: int) -> Modifier | None:
    before = [word for word in sentence.words if word.end <= position]
    if before and before[-1].text in ("の", "な", "て"):
        link = before.pop()
        if link.text == "の":
            return _noun_modifier(sentence, link.start)
    if not before or not (
        before[-1].tag.startswith(("形容詞", "形状詞-一般")) or before[-1].text in ("大きな", "小さな")
    ):
        return None
    word = before[-1]
    return Modifier(word.start, word.end, dictionary_form(word))


def _noun_modifier(sentence: Sentence, end: int) -> Modifier | None:
    for amount in AMOUNT.finditer(sentence.text):
        if amount.end() == end:
            return Modifier(amount.start(), end, amount[0])
    for each in phrases(sentence):
        describes = each.sort == "other" and _DESCRIBING.fullmatch(each.text)
        if each.end == end and (describes or canonical(each.text, COLOURS) in COLOURS):
            return Modifier(each.start, end, each.text)
    return None


def dictionary_form(word: Word) -> str:
    """赤い for 赤く, and 大きい for 大きな."""
    return re.sub(r"(?:く|かっ|(?<=[きさ])な)\Z", "い", word.text)


def is_visible_quality(sentence: Sentence, quality: Modifier, thing: Phrase) -> bool:
    """Not one colour of several, since a witness that names another would seem to refute it."""
    colour = canonical(quality.text, COLOURS)
    if colour not in COLOURS:
        return quality.text in VISIBLE_QUALITIES or bool(
            re.fullmatch("(?:木|金属|鉄|革|ガラス)製|.+色", quality.text)
        )
    if colour == "blue" and _SAYS_BLUE_FOR_GREEN.search(thing.text):
        return False
    joined = _NOT_A_COLOUR_BEFORE.search(sentence.text, 0, quality.start)
    before = sentence.text[: joined.start()] if joined else ""
    return not before.endswith(("色", *(form for forms in COLOURS.values() for form in forms)))
