"""A workbook cell's value as its number format shows it."""

import datetime
import re
from decimal import Decimal
from functools import partial
from typing import Any

from xlfmt import format_value

# A file stores only the number of a format that is built into Japanese Excel, and openpyxl lacks these.
_JAPANESE_FORMATS = {
    number: code
    for code, numbers in {
        "ge.m.d": (27, 36, 50, 57),
        "ggge年m月d日": (28, 29, 51, 54, 58),
        "m/d/yy": (30,),
        "yyyy年m月d日": (31,),
        "h時mm分": (32,),
        "h時mm分ss秒": (33,),
        "yyyy年m月": (34, 52, 55),
        "m月d日": (35, 53, 56),
    }.items()
    for number in numbers
}
# These two show as the reader's computer writes dates, so the file does not say how.
_FORMATS = {14: "yyyy-mm-dd", 22: "yyyy-mm-dd h:mm", **_JAPANESE_FORMATS}
_ERAS = (
    (datetime.datetime(2019, 5, 1), "R", "令和"),
    (datetime.datetime(1989, 1, 8), "H", "平成"),
    (datetime.datetime(1926, 12, 25), "S", "昭和"),
    (datetime.datetime(1912, 7, 30), "T", "大正"),
    (datetime.datetime(1868, 1, 1), "M", "明治"),
)
_LITERAL = r'"[^"]*"|\\.|\[[^\]]*\]'
_BEYOND_XLFMT = re.compile(rf"{_LITERAL}|(?P<code>g+|e+|a{{3,4}}|\.(?!0)|,)", re.IGNORECASE)


class ShownDate(str):
    """A date as its cell shows it, which still knows the moment that it may abbreviate."""

    moment: datetime.datetime


def shown(cell: Any) -> str:
    """Takes an openpyxl cell."""
    from openpyxl.utils.datetime import from_excel

    if (value := cell.value) is None or isinstance(value, str):
        return (value or "").replace("_x000D_", "")
    number = cell._style.numFmtId if cell.has_style else 0
    code = _FORMATS.get(number) or cell.number_format
    try:
        if number in _JAPANESE_FORMATS and isinstance(value, int | float):
            value = from_excel(value, cell.parent.parent.epoch)
        if isinstance(value, int | float):
            # How many digits General shows depends on the column's width.
            plain = code.lower() in ("general", "@", "g/標準") and not isinstance(value, bool)
            return _general(value) if plain else _formatted(value, code)
        return _date_or_time(value, code)
    except (ArithmeticError, LookupError, TypeError, ValueError):  # Excel would show #### here
        return str(value)


def _general(value: float) -> str:
    """Python would write 0.00001 as 1e-05, where Excel still has room for it."""
    text = f"{value:.15g}"
    return f"{Decimal(text):f}" if 1e-9 <= abs(value) < 1 else text


def _date_or_time(value: datetime.date | datetime.time | datetime.timedelta, code: str) -> str:
    if isinstance(value, datetime.timedelta):
        seconds = value.total_seconds()
        return _formatted((seconds if _shows(code, "s") else seconds // 60 * 60) / 86400, code)
    cut = value
    if isinstance(value, datetime.datetime | datetime.time) and not _shows(code, "s"):
        cut = value.replace(second=0, microsecond=0)  # Excel cuts where xlfmt would round
    if not isinstance(value, datetime.datetime):
        return _formatted(cut, code)
    text = ShownDate(_formatted(cut, _BEYOND_XLFMT.sub(partial(_spelt_out, value), code)))
    text.moment = value
    return text


def _formatted(value: object, code: str) -> str:
    return str(format_value(value, code)).strip()


def _shows(code: str, letter: str) -> bool:
    return letter in re.sub(r'"[^"]*"|\\.|\[\$[^\]]*\]', "", code).lower()


def _spelt_out(day: datetime.datetime, found: re.Match[str]) -> str:
    """Japanese eras and weekdays, and a date's dots and commas, as quoted text."""
    if not (code := (found["code"] or "").lower()):
        return found[0]
    start, initial, era = next((each for each in _ERAS if day >= each[0]), _ERAS[-1])
    year, weekday = day.year - start.year + 1, "月火水木金土日"[day.weekday()]
    names = {"g": initial, "gg": era[0], "ggg": era, "aaa": weekday, "aaaa": f"{weekday}曜日"}
    return f'"{year:0{len(code)}}"' if code[0] == "e" else f'"{names.get(code, code)}"'
