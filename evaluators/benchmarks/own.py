"""Scoring for a user's own table: choices, short answers, and references for a judge."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from string import ascii_uppercase

from evaluators.benchmarks import heron, tally
from evaluators.benchmarks.jmmmu_answers import read_letter
from evaluators.benchmarks.protocol import (
    Benchmark,
    BenchmarkError,
    Figure,
    Item,
    Loaded,
    Result,
    Score,
    Term,
)

CHOICE, SHORT = "choice", "short"
_LATIN = "[a-zà-öø-ɏ]"
_JAPANESE = "[\u3001-\u30ff\u3400-\u9fff]"
_IDLE_SPACE = re.compile(rf"(?<={_JAPANESE}) | (?={_JAPANESE})|(?<=\d) (?={_LATIN}|%)")
_GROUPED_NUMBER = re.compile(r"(?<![\d,.])\d{1,3}(?:,\d{3})+(?!\d)")
_ZERO_DECIMALS = re.compile(r"(?<=\d)\.0+(?!\.?\d)")
# Not the end of a longer number or word, nor of a negative number; the dash of "2-3" is no minus.
_NUMBER_START = re.compile(rf"(?<!\d)(?<!{_LATIN})(?<!\d\.)(?<!(?<![a-z0-9])[-.])")
_NUMBER_END = re.compile(r"(?!\.?\d)")
_WORD_START, _WORD_END = re.compile(f"(?<!{_LATIN})"), re.compile(f"(?!{_LATIN})")
_ANYWHERE = re.compile("")


def load(path: Path | None) -> Loaded:
    raise BenchmarkError("Your own set is read from a folder of pictures or a table. Give its path.")


def score(item: Item, response: str) -> Score:
    if item.kind == CHOICE:
        letter = _named_option(response, item.options) or read_letter(response, item.options)
        return Score(letter, float(letter in item.gold) if item.gold else None)
    if not item.gold:
        return Score()
    answer = _normalised(response)
    return Score(answer or None, float(any(_contains(answer, _normalised(gold)) for gold in item.gold)))


def _named_option(response: str, options: Sequence[str]) -> str | None:
    """Tried before the letter rule, which would read the option "A cat" as A. A bare letter stays one."""
    letters = ascii_uppercase[: len(options)]
    if response.strip().rstrip(".。") in set(letters):
        return None
    for form in (str.strip, _normalised):
        said = form(response)
        named = [letter for letter, option in zip(letters, options, strict=False) if form(option) == said]
        if said and len(named) == 1:
            return named[0]
    return None


def _normalised(text: str) -> str:
    text = " ".join(unicodedata.normalize("NFKC", text).casefold().replace("−", "-").split())
    text = _GROUPED_NUMBER.sub(lambda number: number[0].replace(",", ""), text)
    text = _ZERO_DECIMALS.sub("", _IDLE_SPACE.sub("", text))
    return text.rstrip("。. ").removesuffix("です") or text


def _contains(answer: str, gold: str) -> bool:
    if not gold:
        return False
    before = _NUMBER_START if gold[0].isdecimal() else _WORD_START if re.match(_LATIN, gold) else _ANYWHERE
    after = _NUMBER_END if gold[-1].isdecimal() else _WORD_END if re.match(_LATIN, gold[-1]) else _ANYWHERE
    start = -1
    while (start := answer.find(gold, start + 1)) >= 0:  # a pattern for each gold would be slow to compile
        if before.match(answer, start) and after.match(answer, start + len(gold)):
            return True
    return False


def figures(results: Sequence[Result]) -> list[Figure]:
    with_gold = tally.scored(results)
    judged = any(result.item.reference for result in results)
    if judged and not with_gold:
        return heron.ratio_figures(results)
    return [
        tally.mean_score("accuracy", with_gold),
        *(tally.outcomes(with_gold) if with_gold else ()),
        *(heron.ratio_figures(results, "category_ratio") if judged else ()),
        *(
            tally.mean_score(name, within, "category")
            for name, within in tally.by_category(with_gold).items()
        ),
    ]


def terms(results: Sequence[Result]) -> list[Term]:
    return tally.score_terms(results) or heron.terms(results)


BENCHMARK = Benchmark("own", "Your own set", load, score, figures, terms)
