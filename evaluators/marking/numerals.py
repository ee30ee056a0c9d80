"""Numbers in English or Japanese words, rewritten as digits."""

import re
from decimal import Decimal
from functools import lru_cache

from kanjize import kanji2number
from text_to_num import alpha2digit

from evaluators.claims import japanese_words
from evaluators.marking.separators import with_points

_KANJI = "〇零一二三四五六七八九十百千万億"
_WITH_KANJI = re.compile(rf"(?<![\d.])(?:\d++(?:\.\d++)?)?[{_KANJI}][\d{_KANJI}]*")
_LONGEST = 30  # characters; more is a model that repeats itself
_NATIVE = ("ひとつ", "ふたつ", "みっつ", "よっつ", "いつつ", "むっつ", "ななつ", "やっつ", "ここのつ")
_IN_KANA = {
    **{word: f"{count}つ" for count, word in enumerate(_NATIVE, 1)},
    **{"ひとり": "1人", "ふたり": "2人", "ゼロ": "0"},
}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_SCALED = re.compile(rf"(?<![\d.])(\d{{1,9}}(?:\.\d+)?) ({'|'.join(_SCALES)})\b")
# text2num would convert these, though they count nothing.
_NO_NUMBER = re.compile(
    r"\b(?:no|the|this|that|which|each|any|every|another|other|last|(?:the|that|this) (?!is\b)[a-z]+) one\b"
    r"(?! (?:hundred|thousand|million))|\bone (?:of|more thing|another|can|could|might|may|would)\b"
    r"|\b(?:hundreds|thousands|millions|billions|seconds|thirds|oh?)\b"
)


def with_digits(text: str) -> str:
    """Takes lower case. Numbers get one notation, and words such as "no one" and 一緒 stay."""
    text = _SCALED.sub(_scaled, with_points(text))
    text = re.sub(r"\bhalf a dozen\b", "6", text)
    text = re.sub(r"\ba (?=(?:dozen|hundred|thousand|million)\b)", "one ", text)
    text = re.sub(rf"({_NO_NUMBER.pattern})|[a-z]+(?:[ -](?!{_NO_NUMBER.pattern})[a-z]+)*", _english, text)
    text = re.sub(r"\b(?:minus|negative) (?=\d)|マイナス(?=[\d一-龥])", "-", _SCALED.sub(_scaled, text))
    text = _WITH_KANJI.sub(_japanese, text)
    return re.sub("|".join(_IN_KANA), lambda word: _IN_KANA[word[0]], text)


def _scaled(found: re.Match[str]) -> str:
    return f"{(Decimal(found[1]) * _SCALES[found[2]]).normalize():f}"


def _english(found: re.Match[str]) -> str:
    return found[0] if found[1] else str(alpha2digit(found[0], "en", threshold=0))


def _japanese(found: re.Match[str]) -> str:
    start, end = found.span()
    if end - start > _LONGEST:
        return found[0]
    return _in_context(found.string[max(0, start - 4) : start], found[0], found.string[end : end + 4])


@lru_cache(maxsize=1024)
def _in_context(before: str, numeral: str, after: str) -> str:
    """Only where the dictionary ends a word, so not in 三角形 or 九州, nor in the rough 数十."""
    edges = {edge - len(before) for word in japanese_words.words(before + numeral + after) for edge in word}
    is_whole = 0 in edges and (len(numeral) in edges or after.startswith(("つ", "人", "色")))
    if not is_whole or before.endswith(("数", "何")) or after.startswith("数"):
        return numeral
    if numeral in ("二三", "三四", "四五", "五六"):  # "two or three"
        return "~".join(str(kanji2number(each)) for each in numeral)
    try:
        return str(kanji2number(numeral))
    except (ValueError, ArithmeticError):
        return numeral
