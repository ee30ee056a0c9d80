"""The marks inside a number: 1,234.5 is 1.234,5 or 1 234,5 where the decimal mark is a comma."""

import re
from collections.abc import Sequence

_START = r"(?<![\d.,])"
_END = r"(?![.,]?\d)"
_HEAD = rf"{_START}[1-9]\d{{0,2}}"
_COMMA_GROUPS = re.compile(rf"{_HEAD}(?:,\d{{3}})+(?!\d)")
_POINT_GROUPS = re.compile(rf"{_HEAD}(?:\.\d{{3}})+{_END}")
_POINT_GROUPS_AND_DECIMALS = re.compile(rf"({_HEAD}(?:\.\d{{3}})+),(\d+){_END}")
_SPACE = "[ \u00a0\u2009\u202f'’]"
_SPACE_GROUPS = re.compile(rf"({_HEAD}(?:{_SPACE}\d{{3}})+)(?:,(\d+))?(?!\d)")
# Not a list such as 1,2,3, nor a date such as May 5,2020.
_DECIMAL_COMMA = re.compile(rf"{_START}(\d+),(?!(?<=[1-9],)(?:19|20)\d\d\b)(\d+){_END}")
_DECIMAL_POINT = re.compile(rf"{_START}\d[\d,]*\.\d+{_END}")
_COMMA_EITHER_WAY = re.compile(rf"({_HEAD}),(\d{{3}}){_END}")
_YEN = re.compile("[¥￥円]")  # which has no decimals


def with_points(text: str) -> str:
    """Decimal commas become points, and thousands lose their marks. 1,250 is taken for thousands."""
    text = _POINT_GROUPS_AND_DECIMALS.sub(lambda found: f"{found[1].replace('.', '')}.{found[2]}", text)
    return _DECIMAL_COMMA.sub(r"\1.\2", _COMMA_GROUPS.sub(lambda found: found[0].replace(",", ""), text))


def without_spaces(text: str) -> str:
    """1 234,5 becomes 1234.5. It is only for where so long a number is expected, as "2 500 ml" shows."""
    return _SPACE_GROUPS.sub(
        lambda found: re.sub(_SPACE, "", found[1]) + (f".{found[2]}" if found[2] else ""), text
    )


def as_in_gold(reply: str, gold: str) -> str:
    """A number that could be read in two ways is read as the gold is written."""
    if re.search(r"\d{4}", with_points(without_spaces(gold))):
        reply = without_spaces(reply)
    if _POINT_GROUPS_AND_DECIMALS.search(gold):
        return _POINT_GROUPS.sub(lambda found: found[0].replace(".", ""), reply)
    return _COMMA_EITHER_WAY.sub(r"\1.\2", reply) if _POINT_GROUPS.search(gold) else reply


def settled(golds: Sequence[str], *, semicolons: bool) -> list[str]:
    """Alone, 1,250 and 1.250 could each mean two things. In a column with decimal commas they are spelt out.

    A spreadsheet puts semicolons between cells where the decimal mark is a comma.
    """
    sure = " ; ".join(_POINT_GROUPS.sub("", _COMMA_EITHER_WAY.sub("", gold)) for gold in golds)
    commas = bool(_DECIMAL_COMMA.search(sure) or _POINT_GROUPS_AND_DECIMALS.search(sure))
    points = bool(_DECIMAL_POINT.search(sure) or _COMMA_GROUPS.search(sure))
    if points or not (commas or semicolons):
        return [*golds]

    def spelt_out(gold: str) -> str:
        if commas:
            return _COMMA_EITHER_WAY.sub(r"\1.\2", _POINT_GROUPS.sub(r"\g<0>,0", gold))
        return gold if ",000" in gold else _COMMA_EITHER_WAY.sub(r"\1.\2", gold)  # 7,000 is seldom 7

    return [gold if _YEN.search(gold) else spelt_out(gold) for gold in golds]
