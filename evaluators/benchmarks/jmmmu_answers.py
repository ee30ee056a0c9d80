"""Reading a letter or an open answer from a response, by JMMMU's rules. Nothing is ever guessed."""

import math
import re
from collections.abc import Sequence
from string import ascii_uppercase

_PUNCTUATION = ",.!?;:'、。！？；："
_JAPANESE = "[\u3040-\u30ff\u4e00-\u9fff]"
_IN_PARENTHESES = re.compile(r"\(([A-Z])\)")
_BARE_FORMS = (
    re.compile(r"(?<![A-Za-z0-9])([A-Z]) "),
    re.compile(rf"(?<={_JAPANESE})([A-Z])(?={_JAPANESE})"),
    re.compile(r"(?<![A-Za-z0-9])([A-Z])\."),
)
# Part of the published rule, which ends a sentence even where no space follows
_SENTENCE_END = re.compile(r"(?:[。！？]|(?<!\d)\.|\.(?!\d))\s*|\n")
_MARKERS = tuple(
    marker + comma for marker in ("よって", "答えは", "最終的に", "解答は", "回答は") for comma in ("", "、")
)
_NUMBER = re.compile(r"-?(?:(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|\.\d+)(?:[eE][+-]?\d+)?")


def read_letter(response: str, options: Sequence[str]) -> str | None:
    letters = ascii_uppercase[: len(options)]
    text = response.strip()
    for mark in _PUNCTUATION:
        text = text.strip(mark)
    text = f" {text} "
    if found := [letter for letter in _IN_PARENTHESES.findall(text) if letter in letters]:
        return str(found[-1])
    for form in _BARE_FORMS:
        if found := [letter for letter in form.findall(text) if letter in letters]:
            standing = {letter: text.rfind(f" {letter} ") for letter in set(found)}
            last = max(standing, key=standing.__getitem__)
            return str(last if standing[last] >= 0 else found[-1])
    if len(text.split(maxsplit=5)) <= 5:
        return None
    text = text.lower()
    starts = {letter: text.rfind(option.lower()) for letter, option in zip(letters, options, strict=False)}
    return max((letter for letter in starts if starts[letter] >= 0), key=starts.__getitem__, default=None)


def read_keys(response: str) -> list[str]:
    """The parts of an open answer that state its conclusion, or else all of it; empty if it is blank."""
    text = response.strip().strip("。")
    sentences = _SENTENCE_END.split(text)
    keys = []
    for number, sentence in enumerate(sentences, 1):
        markers = (*_MARKERS, "=", "＝") if number == len(sentences) else _MARKERS
        tails = [sentence.rpartition(marker)[2].strip() for marker in markers if marker in sentence]
        key = min(filter(None, tails), key=len, default="")
        if key and not (len(key) == 1 and key in _PUNCTUATION):
            keys.append(key)
    return keys or ([text] if text.strip() else [])


def states(keys: Sequence[str], golds: Sequence[str]) -> bool:
    candidates = {_normalised(part) for key in keys for part in (key, *_NUMBER.findall(key))}
    return any(_matches(gold, candidate) for gold in map(_normalised, golds) for candidate in candidates)


def _normalised(text: str) -> float | str:
    text = text.strip()
    try:
        number = float(text.replace(",", ""))
    except ValueError:
        return text.lower()
    return round(number, 2) if math.isfinite(number) else text.lower()


def _matches(gold: float | str, candidate: float | str) -> bool:
    if not (isinstance(gold, str) and isinstance(candidate, str)):
        return gold == candidate
    if len(gold) == 1:
        return re.search(rf"(?<![a-z0-9]){re.escape(gold)}(?![a-z0-9])", candidate) is not None
    return gold in candidate
