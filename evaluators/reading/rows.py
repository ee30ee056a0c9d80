"""A row from any source, and the ways to read its cells."""

import ast
import json
import math
import re
import unicodedata
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from evaluators.errors import ArenaError, Message, message
from evaluators.reading.files import Folder, PictureSource

Values = Mapping[str, Any]
Keys = tuple[str | int, ...]  # the way from a row to one value inside it


@dataclass(frozen=True, slots=True)
class Origin:
    """Where a row is in its file, so that it can be written back."""

    start: int  # in the file's text, or else the row's number
    end: int = 0
    sheet: str = ""
    keys: Mapping[str, Keys] = field(default_factory=dict, compare=False)  # by column, if not its name


@dataclass(frozen=True)
class Row:
    place: str  # for messages: "votes.csv, row 7"
    values: Values  # by column; a picture is a `PictureSource` or a path
    folder: Folder | None = None  # where paths are looked up
    spelt: Mapping[str, str] | None = None  # the columns' names as the file has them, if those differ
    delimiter: str = ""  # between its cells, in a text file
    origin: Origin = Origin(0)

    def keys_to(self, column: str) -> Keys:
        return self.origin.keys.get(column) or ((self.spelt or {}).get(column, column),)

    def spelling(self, column: str) -> str:
        return (self.spelt or {}).get(column, column).strip()

    def raw(self, column: str) -> Any:
        """None for an empty cell, as pandas writes one too, and for a column that is not there."""
        return None if _is_missing(value := self.values.get(column)) else value

    def exact(self, column: str) -> str:
        """As it was written, since offsets and scores depend on every character."""
        return "" if (value := self.raw(column)) is None else str(value)

    def text(self, *columns: str) -> str:
        """What a person typed, tidied but with its line breaks. The columns are names for the same one."""
        given = {name: _tidy(self.values[name]) for name in columns if name in self.values}
        if len(found := set(given.values()) - {""}) > 1:
            names = ", ".join(name for name, text in given.items() if text)
            raise ArenaError("The columns {names} mean the same, and differ here. Rename one.", names=names)
        return found.pop() if found else ""

    def name(self, *columns: str) -> str:
        """The first of these that has a value, on one line. A spreadsheet's 7.0 is 7, but 7,000 is not."""
        for column in columns:
            if column in self.values and (text := " ".join(_composed(self.values[column]).split())):
                return re.sub(r"^(?![1-9]\d{0,2},000$)(\d+)[.,]0+$", r"\1", text)
        return ""

    def listed(self, *columns: str) -> list[str]:
        """A cell that holds a list, as JSON or Python writes one; otherwise nothing."""
        value = next(filter(None, map(self.values.get, columns)), None)
        value = written_list(value) if isinstance(value, str) else value
        return [_tidy(each) for each in value] if isinstance(value, list) else []

    def check_has(self, column: str) -> None:
        """The cell may be empty."""
        if column not in self.values:
            raise ArenaError("The column {column} is missing.", column=column)

    def required(self, column: str) -> str:
        """A published set's text or number. It is not tidied, so that a prompt is the authors' own."""
        self.check_has(column)
        if not self.optional(column):
            raise ArenaError("The column {column} is empty.", column=column)
        return as_text(self.values[column], column)

    def optional(self, column: str) -> str:
        """Likewise, but it may be empty, and has no spaces around it."""
        return "" if (value := self.raw(column)) is None else as_text(value, column).strip()

    def alternatives(self, column: str) -> tuple[str, ...]:
        """One answer or a list of them. Written out, only a list of strings counts: `[1, 2]` is an answer."""
        value = self.raw(column)
        listed = written_list(value) if isinstance(value, str) else None
        if listed and all(isinstance(entry, str) for entry in listed):
            value = listed
        entries = value if isinstance(value, list | tuple) else [value]
        answers = (as_text(entry, column).strip() for entry in entries if not _is_missing(entry))
        return tuple(filter(None, answers))

    def picture(self, column: str, *subfolders: str) -> PictureSource | None:
        """None for an empty cell; an error for a file that is not there."""
        self.check_has(column)
        if isinstance(value := self.raw(column), PictureSource):
            return value
        if not (name := self.optional(column)):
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


def lower_keys(values: Values) -> Values:
    return {key.strip().lower(): value for key, value in values.items()}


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


def as_text(value: Any, column: str) -> str:
    if not isinstance(value, str | int | float):
        raise ArenaError(
            "The column {column} must hold text, not {kind}.", column=column, kind=type(value).__name__
        )
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)  # pandas' 12.0
