"""A file to import: which tool's layout it has, and each row's cells by role."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar

from evaluators.errors import ArenaError, Message, message
from evaluators.reading.columns import ColumnRole, Columns
from evaluators.reading.rows import Row

MAX_ANSWER_CHARACTERS = 200_000
_HEAD = 50  # rows in which to look for the columns, since a JSON row may leave some out
_REPORT_EVERY = 500


@dataclass(frozen=True, kw_only=True)
class Layout:
    """How one tool writes its files. Column names are as `fold` gives them."""

    name: str
    marks: Collection[str] = ()  # the columns by which it is recognised
    file_name: str = ""  # or else the name, where the tool always gives the same one
    columns: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # by role, for the usual names
    # Given the file, what brings a row's nested or scattered values into columns
    flatten: Callable[[Path], Callable[[Row], Row]] = lambda path: lambda row: row
    pictures_beside: bool = True  # if not, a picture that is missing is a warning and no mistake
    picture_folders: Sequence[str] = ()  # where else its pictures usually are, from the file's folder
    bookkeeping: Collection[str] = ()  # columns without a role that nobody would miss

    def fits(self, header: Collection[str]) -> bool:
        return bool(self.marks) and all(name in header for name in self.marks)


L = TypeVar("L", bound=Layout)


@dataclass(frozen=True, kw_only=True)
class Cells(Row):
    """A row with its columns named by their roles, and a limit on its texts, which are stored."""

    row: Row  # as the file has it
    columns: Mapping[str, str]  # by role, for the roles that this row has

    def exact(self, column: str) -> str:
        return within_limit(super().exact(column))

    def text(self, *columns: str) -> str:
        return within_limit(super().text(*columns))


@dataclass(frozen=True)
class _AnyLayout(Columns):
    layouts: Sequence[Layout] = ()
    any_header: bool = False

    def is_header(self, header: Collection[str]) -> bool:
        if self.any_header:
            return sum(map(bool, header)) > 1
        needed = (role.name for role in self.roles if role.required)
        return any(each.fits(header) for each in self.layouts) or (
            len(header) > 1 and all(self.names(name, header) for name in needed)
        )


class OpenTable(Generic[L]):
    """Takes the first of the layouts that fits, or else the last, which is the plain one.

    With `any_header` it opens a table whose columns are not known, so that the user can be shown them.
    """

    def __init__(
        self,
        path: Path,
        roles: Sequence[ColumnRole],
        layouts: Sequence[L],
        chosen: Mapping[str, str] | None = None,
        encoding: str | None = None,
        *,
        any_header: bool = False,
        rows: Iterator[Row] | None = None,  # where the caller reads the file itself
    ) -> None:
        self.path = path
        wanted = _AnyLayout(roles, chosen or {}, layouts, any_header)
        rows = rows or wanted.read(path, encoding)
        head = list(islice(rows, _HEAD))
        if not head:
            raise ArenaError("{path} has no rows.", path=path)
        fitting = [each for each in layouts if each.fits(header_of(head))]
        self.layout = [*fitting, *(each for each in layouts if each.file_name == path.name), layouts[-1]][0]
        own = self.layout.columns
        roles = [replace(role, otherwise=own.get(role.name, role.otherwise)) for role in roles]
        self.columns, flat = Columns(roles, chosen or {}), self.layout.flatten(path)
        self.head, self._rest = [*map(flat, head)], map(flat, rows)
        self.header = header_of(self.head)
        self._by_header: dict[tuple[str, ...], dict[str, str]] = {}

    def rows(self, on_progress: Callable[[Literal["rows"], int, int], None] | None = None) -> Iterator[Cells]:
        """They can be read once."""
        if not self.columns.is_header(self.header):
            raise self.columns.not_among(self.header)
        for count, row in enumerate(chain(self.head, self._rest)):
            if on_progress and not count % _REPORT_EVERY:
                on_progress("rows", count, 0)
            yield self.cells(row)

    def cells(self, row: Row) -> Cells:
        if (header := tuple(row.values)) not in self._by_header:
            found = ((role.name, self.columns.names(role.name, header)) for role in self.columns.roles)
            self._by_header[header] = {role: names[0] for role, names in found if names}
        columns = self._by_header[header]
        values = {role: row.values[name] for role, name in columns.items()}
        return Cells(row.place, values, row=row, columns=columns)

    def column(self, role: str) -> str:
        """As the file spells it; empty if none plays the role."""
        return next((self.header[name] for name in self.columns.names(role, self.header)), "")

    def unused(self) -> list[Message]:
        """A warning, if there is need of one, for an import that has no place for other columns."""
        used = {*self.layout.bookkeeping, *(n for roles in self._by_header.values() for n in roles.values())}
        others = ", ".join(spelt for name, spelt in self.header.items() if name not in used)
        return [message("These columns were not imported: {names}.", names=others[:400])] if others else []


def header_of(rows: Sequence[Row]) -> dict[str, str]:
    """The columns, each with its name as the file spells it."""
    return {name: row.spelling(name) for row in rows for name in (*(row.spelt or ()), *row.values) if name}


def with_values(row: Row, values: Mapping[str, Any], *, without: Collection[str] = ()) -> Row:
    kept = {name: value for name, value in row.values.items() if name not in without}
    spelt = row.spelt and {name: text for name, text in row.spelt.items() if name not in without}
    return replace(row, values={**kept, **values}, spelt=spelt)


def within_limit(text: str) -> str:
    if len(text) > MAX_ANSWER_CHARACTERS:
        raise ArenaError(
            "The text is longer than the limit of {limit} characters.", limit=MAX_ANSWER_CHARACTERS
        )
    return text
