"""Rows from any source, the values in them, and the set that they add up to."""

import ast
import json
import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from evaluators.benchmarks.files import Folder, json_objects
from evaluators.benchmarks.protocol import BenchmarkError, Example, Loaded, PictureSource

Values = Mapping[str, Any]


@dataclass(frozen=True)
class Row:
    place: str  # the file and row, for messages
    values: Values  # a picture is a `PictureSource` or a path
    folder: Folder | None = None  # where paths are looked up

    def picture(self, column: str, *subfolders: str) -> PictureSource | None:
        """None for an empty cell; an error for a file that is not there."""
        if isinstance(value := cell(self.values, column), PictureSource):
            return value
        if not (name := optional(self.values, column)):
            return None
        if self.folder and (found := self.folder.find(name, *subfolders)):
            return self.folder.picture(found)
        raise BenchmarkError(f"The picture {name} is not in the set's folder.")


@dataclass(frozen=True)
class Source:
    rows: Sequence[Row]
    origin: str


def json_rows(path: Path) -> list[Row]:
    folder = Folder(path.parent)
    return [Row(f"{path}, row {number}", lower_keys(values), folder) for number, values in json_objects(path)]


def lower_keys(values: Values) -> Values:
    return {key.strip().lower(): value for key, value in values.items()}


@contextmanager
def at(row: Row) -> Iterator[None]:
    """Names the row in any complaint about it."""
    try:
        yield
    except BenchmarkError as error:
        raise BenchmarkError(f"{row.place}: {error}") from error


def cell(values: Values, column: str) -> Any:
    if column not in values:
        raise BenchmarkError(f"The column {column} is missing.")
    return values[column]


def optional(values: Values, column: str) -> str:
    value = values.get(column)
    return "" if value is None else _scalar(value, column).strip()


def text(values: Values, column: str) -> str:
    """A required cell, exactly as written."""
    value = cell(values, column)
    if not optional(values, column):
        raise BenchmarkError(f"The column {column} is empty.")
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
        raise BenchmarkError(f"The column {column} must hold text, not {type(value).__name__}.")
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)  # pandas' 12.0


def one_spelling(examples: Iterable[Example]) -> list[Example]:
    """Categories that were typed in another case or width take the spelling that came first."""
    first: dict[str, str] = {}

    def spelt(category: str) -> str:
        return first.setdefault(unicodedata.normalize("NFKC", category).casefold().rstrip(".。"), category)

    return [replace(each, item=replace(each.item, category=spelt(each.item.category))) for each in examples]


def collect(
    examples: Sequence[Example],
    origin: str,
    terms: str,
    *,
    excluded: Iterable[str] = (),
    documented: int | None = None,
    notes: Iterable[str] = (),
) -> Loaded:
    """`excluded` holds one reason for each item left out; `documented` is the size of the full set."""
    reasons = Counter(excluded)
    if not examples:
        why = ", ".join(f"{reason}: {count}" for reason, count in reasons.items())
        raise BenchmarkError(f"{origin} has no usable items" + (f" ({why})." if why else "."))
    [(commonest, uses)] = Counter(example.item.id for example in examples).most_common(1)
    if uses > 1:
        raise BenchmarkError(f"{origin} uses the id {commonest} for {uses} items.")
    if documented not in (None, len(examples)):
        notes = (f"Loaded {len(examples):,} items, where the full set has {documented:,}.", *notes)
    return Loaded(examples, origin, terms, reasons, tuple(notes))
