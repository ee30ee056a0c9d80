"""JSON objects, whether one a line, spread over lines, or in an array."""

import itertools
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from evaluators.errors import ArenaError
from evaluators.reading.charsets import decode
from evaluators.reading.files import Folder, read
from evaluators.reading.rows import Row, lower_keys, row_place

_DECODER = json.JSONDecoder(strict=False)  # takes a tab or line break inside a string
_GAP = re.compile(r"[\s\ufeff]*")  # files joined end to end repeat the byte-order mark
_LINE_BREAK = re.compile(r"\r\n?|\n")


def json_rows(path: Path, encoding: str | None = None) -> list[Row]:
    """A published set's file. Its pictures are looked for only in its own folder."""
    objects = parse_objects(unwrapped(decode(read(path), path, encoding)), str(path))
    folder = Folder(path.parent)
    return [Row(row_place(path, number), lower_keys(values), folder) for number, values in objects]


def unwrapped(text: str) -> str:
    """Without the code fence of a paste from a chat, or DOS's end-of-file mark."""
    return re.sub(r"(?m)\A```\w*|^```\s*\Z", "", text.rstrip("\x1a"))


class Member(NamedTuple):
    """A value in a JSON text, with its key or its position."""

    key: str | int
    value: Any
    start: int
    end: int


def parse_objects(text: str, file: str) -> Iterator[tuple[int, dict[str, Any]]]:
    return ((int(each.key), each.value) for each in placed_objects(text, file))


def placed_objects(text: str, file: str) -> Iterator[Member]:
    """Each object by its row, counted from 1: the line that it starts on, or its place in an array."""
    line, start, end, count = 1, 0, 0, 0
    while (after := skip_space(text, end)) < len(text):
        line += len(_LINE_BREAK.findall(text, start, after))
        start, in_array = after, text[after] == "["
        try:
            for each in members(text, start) if in_array else [_member(line, text, start)]:
                count, end = count + 1, each.end
                row = count if in_array else line
                if not isinstance(each.value, dict):
                    raise ArenaError("{file}, row {row} is not a JSON object.", file=file, row=row)
                yield each._replace(key=row)
        except (ValueError, RecursionError) as error:
            # An array is the whole file, so only the parser's own line helps.
            row = getattr(error, "lineno", line) if in_array else line
            raise ArenaError(
                "{file}, row {row} is not valid JSON: {cause}.", file=file, row=row, cause=error
            ) from error
        if in_array:
            end = text.index("]", max(start, end)) + 1


def members(text: str, start: int) -> Iterator[Member]:
    """Those of the array or object that opens there, one at a time, so that they need not fit in memory."""
    closing = "]" if text[start] == "[" else "}"
    at = skip_space(text, start + 1)
    if text.startswith(closing, at):
        return
    for position in itertools.count():
        key = position
        if closing == "}":
            key, at = _DECODER.raw_decode(text, at)
            at = _past(":", text, at)
        yield (member := _member(key, text, at))
        if text.startswith(closing, skip_space(text, member.end)):
            return
        at = _past(",", text, member.end)


def skip_space(text: str, at: int) -> int:
    return gap.end() if (gap := _GAP.match(text, at)) else at


def _member(key: str | int, text: str, start: int) -> Member:
    value, end = _DECODER.raw_decode(text, start)
    return Member(key, value, start, end)


def _past(delimiter: str, text: str, at: int) -> int:
    if not text.startswith(delimiter, at := skip_space(text, at)):
        raise json.JSONDecodeError(f"Expecting '{delimiter}' delimiter", text, at)
    return skip_space(text, at + 1)
