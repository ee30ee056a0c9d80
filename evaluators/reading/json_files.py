"""JSON objects, whether one a line, spread over lines, or in an array."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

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


def parse_objects(text: str, file: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each object with its row, counted from 1: the line that it starts on, or its place in an array."""
    count = 0
    for line, value in _values(text, file):
        for each in value if isinstance(value, list) else [value]:
            count += 1
            row = count if isinstance(value, list) else line
            if not isinstance(each, dict):
                raise ArenaError("{file}, row {row} is not a JSON object.", file=file, row=row)
            yield row, each


def _values(text: str, file: str) -> Iterator[tuple[int, Any]]:
    line, start, end = 1, 0, 0
    while (gap := _GAP.match(text, end)) and gap.end() < len(text):
        line += len(_LINE_BREAK.findall(text, start, gap.end()))
        start = gap.end()
        try:
            value, end = _DECODER.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            # An array is the whole file, so only the parser's own line helps.
            row = getattr(error, "lineno", line) if text[start] == "[" else line
            raise ArenaError(
                "{file}, row {row} is not valid JSON: {cause}.", file=file, row=row, cause=error
            ) from error
        yield line, value
