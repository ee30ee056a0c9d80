"""Dates and times as files give them. Each is read or refused, never guessed."""

import re
import unicodedata
import warnings
from contextlib import suppress
from datetime import datetime

from dateutil import parser

from arena.errors import ArenaError
from evaluators.reading.cell_formats import ShownDate
from evaluators.reading.layouts import Cells

_EARLIEST, _LATEST = 1e8, 4.2e9  # 1973 and 2103; narrow enough that only one unit fits
_UNITS = (1, 1e3, 1e6, 1e9)  # seconds to nanoseconds
_NUMBER = re.compile(r"\d+([.,]\d+)?(e\+?\d+)?", re.IGNORECASE)
_JAPANESE = (
    (r"(\d+)年\s*(\d+)月\s*(\d+)日", r"\1-\2-\3 "),
    (r"\([月火水木金土日]\)", " "),
    (r"(\d+)時\s*(\d+)分\s*(\d+)秒", r"\1:\2:\3"),
    (r"(\d+)時\s*(\d+)分", r"\1:\2"),
    (r"午前\s*([\d:]+)", r"\1 AM"),
    (r"午後\s*([\d:]+)", r"\1 PM"),
)
# dateutil reads GMT+9 as POSIX does, nine hours behind. Spreadsheets and browsers mean ahead.
_BEFORE_AN_OFFSET = re.compile(r"(GMT|UTC)(?=[+-]\d)")
_FILLERS = datetime(2001, 1, 1), datetime(2002, 3, 3)  # for missing parts, which then show as a difference


def time_of(cells: Cells) -> float | None:
    if isinstance(value := cells.raw("time"), ShownDate):
        return seconds_since_1970(value.moment.isoformat())
    return seconds_since_1970(written) if (written := cells.name("time")) else None


def seconds_since_1970(written: str) -> float:
    """A time without a zone is local, as the days of `--since` and `--until` are."""
    text = unicodedata.normalize("NFKC", written).strip()
    with suppress(ValueError, OverflowError, OSError):
        if _NUMBER.fullmatch(text) and not re.fullmatch(r"(19|20)\d{6}(\d{6})?", text):
            readings = [float(text.replace(",", ".")) / unit for unit in _UNITS]
        else:
            readings = [_moment(text).timestamp()]
        for seconds in readings:
            if _EARLIEST <= seconds < _LATEST:
                return seconds
    raise ArenaError("'{value}' is not a date. Write it as 2026-03-01 10:00.", value=written[:60])


def _moment(text: str) -> datetime:
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    plain = _BEFORE_AN_OFFSET.sub("", text)
    for pattern, replacement in _JAPANESE:
        plain = re.sub(pattern, replacement, plain)
    if not re.search(r"\d{4}", plain):
        raise ValueError("no whole year")
    # The year first is followed by the month, and dots follow the day. Slashes may part them either way.
    orders = (bool(re.match(r"\d\d?\.\d\d?\.", plain)), not re.match(r"\d{4}", plain))
    with warnings.catch_warnings(action="error", category=parser.UnknownTimezoneWarning):
        try:
            first, second = (
                parser.parse(plain, default=filler, dayfirst=order, tzinfos={"JST": 9 * 3600})
                for filler, order in zip(_FILLERS, orders, strict=True)
            )
        except parser.UnknownTimezoneWarning as error:
            raise ValueError("unknown zone") from error
    if first != second:
        raise ArenaError("'{value}' could be more than one day. Write it as 2026-03-01.", value=text[:60])
    return first
