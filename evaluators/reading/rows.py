"""Rows from any source, and the values in them.

`Row`'s methods tidy what a person typed. The functions give a published set's cells exactly as written.
"""

import ast
import json
import math
import re
import unicodedata
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from evaluators.errors import ArenaError, Message, message
from evaluators.reading.files import Folder, PictureSource
from evaluators.reading.json_files import json_objects

Values = Mapping[str, Any]


@dataclass(frozen=True)
class Row:
    place: str  # for messages: "votes.csv, row 7"
    values: Values  # by column; a picture is a `PictureSource` or a path
    folder: Folder | None = None  # where paths are looked up
    spelt: Mapping[str, str] | None = None  # the columns' names as the file has them, if those differ
    delimiter: str = ""  # between its cells, in a text file

    def spelling(self, column: str) -> str:
        return (self.spelt or {}).get(column, column).strip()

    def text(self, *columns: str) -> str:
        """The first of these columns that has a value. A spreadsheet's 7.0 is 7, but its 7,000 is not."""
        for column in columns:
            if text := " ".join(_composed(self.values.get(column)).split()):
                return re.sub(r"^(?![1-9]\d{0,2},000$)(\d+)[.,]0+$", r"\1", text)
        return ""

    def only(self, *columns: str) -> str:
        """The value under any of these names for one column, with its line breaks."""
        given = {name: _tidy(self.values.get(name)) for name in columns}
        if len(found := set(given.values()) - {""}) > 1:
            names = ", ".join(name for name, text in given.items() if text)
            raise ArenaError("The columns {names} mean the same, and differ here. Rename one.", names=names)
        return found.pop() if found else ""

    def listed(self, *columns: str) -> list[str]:
        """A cell that holds a list, as JSON or Python writes one; otherwise nothing."""
        value = next(filter(None, map(self.values.get, columns)), None)
        value = written_list(value) if isinstance(value, str) else value
        return [_tidy(each) for each in value] if isinstance(value, list) else []

    def picture(self, column: str, *subfolders: str) -> PictureSource | None:
        """None for an empty cell; an error for a file that is not there."""
        if isinstance(value := cell(self.values, column), PictureSource):
            return value
        if not (name := optional(self.values, column)):
            return None
        if self.folder and (found := self.folder.find(name, *subfolders)):
            return self.folder.picture(found)
        raise ArenaError("The picture {name} is not in the set's folder.", name=name)

    def absent_picture(self, name: str, problem: Message) -> PictureSource:
        """Fails only when it is read, since answers made elsewhere can be scored without their pictures."""

        def read() -> bytes:
            raise self.error(problem)

        return PictureSource(name, read)

    def error(self, problem: object) -> ArenaError:
        return ArenaError("{place}: {problem}", place=self.place, problem=problem)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Puts this row's place before any mistake that is found inside."""
        try:
            yield
        except ArenaError as error:
            raise self.error(error.message) from error


def row_place(path: object, number: int) -> Message:
    return message("{path}, row {row}", path=path, row=number)


def _is_missing(value: object) -> bool:
    return value is None or (isinstance(value, float) and math.isnan(value))  # pandas' empty cell


def _composed(value: object) -> str:
    return "" if _is_missing(value) else unicodedata.normalize("NFC", str(value))


def _tidy(value: object) -> str:
    return re.sub(r"\r\n?", "\n", _composed(value)).strip(" \t\n\u3000\u00a0\u200b\ufeff")


def shown(value: object) -> str:
    """Any cell as text, with a list or an object as JSON. An empty one is ""."""
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str) if value else ""
    return _tidy(value)


def fold(name: str) -> str:
    """A column name or a label, whatever its case, width and spacing."""
    return re.sub(r"[\W_]+", "_", unicodedata.normalize("NFKC", name).casefold()).strip("_")


@dataclass(frozen=True)
class Source:
    rows: Sequence[Row]
    origin: str


def json_rows(path: Path) -> list[Row]:
    folder = Folder(path.parent)
    return [Row(row_place(path, number), lower_keys(values), folder) for number, values in json_objects(path)]


def lower_keys(values: Values) -> Values:
    return {key.strip().lower(): value for key, value in values.items()}


def at(row: Row) -> AbstractContextManager[None]:
    return row.blamed()


def cell(values: Values, column: str) -> Any:
    if column not in values:
        raise ArenaError("The column {column} is missing.", column=column)
    return values[column]


def optional(values: Values, column: str) -> str:
    value = values.get(column)
    return "" if _is_missing(value) else _scalar(value, column).strip()


def text(values: Values, column: str) -> str:
    """A required cell, exactly as written."""
    value = cell(values, column)
    if not optional(values, column):
        raise ArenaError("The column {column} is empty.", column=column)
    return _scalar(value, column)


def as_list(value: Any, column: str) -> tuple[str, ...] | None:
    """A list, or one written out in JSON or Python; None for anything else."""
    if isinstance(value, str):
        value = written_list(value)
    return tuple(_scalar(entry, column) for entry in value) if isinstance(value, list | tuple) else None


def written_list(value: str) -> list[Any] | None:
    value = value.strip()
    if not value.startswith("["):
        return None
    for parse in (json.loads, _python_literal):
        try:
            parsed = parse(value)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
        return parsed if isinstance(parsed, list) else None
    return None


def _python_literal(value: str) -> Any:
    with warnings.catch_warnings(action="ignore"):  # LaTeX is full of invalid escapes
        return ast.literal_eval(re.sub(r"(?<=['\"],)[\u00a0\u3000]+", " ", value))  # as pasted from a page


def alternatives(values: Values, column: str) -> tuple[str, ...]:
    """One answer or a list of them. Written out, only a list of strings counts: `[1, 2]` is an answer."""
    value = values.get(column)
    if isinstance(value, str) and (listed := written_list(value)) and all(isinstance(x, str) for x in listed):
        value = listed
    entries = value if isinstance(value, list | tuple) else [value]
    return tuple(answer for entry in entries if (answer := optional({column: entry}, column)))


def _scalar(value: Any, column: str) -> str:
    if not isinstance(value, str | int | float):
        raise ArenaError(
            "The column {column} must hold text, not {kind}.", column=column, kind=type(value).__name__
        )
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)  # pandas' 12.0
