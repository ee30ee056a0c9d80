"""Which column of a table plays which role: by its usual names, unless the user says."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from evaluators.errors import ArenaError
from evaluators.reading.files import PICTURE_SUFFIXES
from evaluators.reading.parquet import parquet_rows
from evaluators.reading.rows import Row, fold
from evaluators.reading.tables import read_table

_LISTED = 30  # columns, in a message


@dataclass(frozen=True)
class ColumnRole:
    """Names are as `fold` gives them."""

    name: str
    aliases: tuple[str, ...] = ()  # all mean the same, so a row may not fill two of them differently
    otherwise: tuple[str, ...] = ()  # without any alias, the first of these that the table has
    required: bool = False


@dataclass(frozen=True)
class Columns:
    """`chosen` maps a role to a column's name, or to "" for none. A chosen column plays no other role."""

    roles: Sequence[ColumnRole]
    chosen: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        known = {role.name: role for role in self.roles}
        for name, column in self.chosen.items():
            if name not in known:
                raise ArenaError(
                    "'{role}' is not a role. Use one of: {known}.", role=name, known=", ".join(known)
                )
            if known[name].required and not column:
                raise ArenaError("Choose a column for {role}.", role=name)

    def read(self, path: Path, encoding: str | None = None) -> Iterator[Row]:
        """The table's rows. Where no header fits, the error lists the columns that there are."""
        if path.suffix.lower() == ".parquet":
            yield from parquet_rows(path)
            return
        seen: list[Collection[str]] = []
        matched = False

        def is_header(header: Collection[str]) -> bool:
            nonlocal matched
            if not matched:
                seen.append(header)
            matched |= (fits := self.is_header(header))
            return fits

        try:
            yield from read_table(path, is_header, self.needs, encoding)
        except ArenaError as error:
            if matched or not seen:
                raise
            raise self.not_among(max(seen, key=_likelihood)) from error

    def is_header(self, header: Collection[str]) -> bool:
        return not self._lacking(header)

    @property
    def needs(self) -> str:
        return ", ".join(self._lacking(()))

    def not_among(self, header: Collection[str]) -> "MissingColumns":
        missing = MissingColumns(
            "The table has no header row with the columns {needs}. It has: {found}. "
            "Say which is which with --column ROLE=NAME.",
            needs=", ".join(self._lacking(header)),
            found=", ".join(name[:40] for name in islice(filter(None, header), _LISTED)),
        )
        missing.header = header
        return missing

    def names(self, role: str, header: Collection[str]) -> tuple[str, ...]:
        """The columns of this header, or of a row's `values`, that play the role."""
        if role in self.chosen:
            name = fold(self.chosen[role])
            return (name,) if name and name in header else ()
        taken = {*map(fold, self.chosen.values())} if self.chosen else ()
        usual = next(each for each in self.roles if each.name == role)
        if found := tuple(name for name in usual.aliases if name in header and name not in taken):
            return found
        return next(((name,) for name in usual.otherwise if name in header and name not in taken), ())

    def text(self, row: Row, role: str) -> str:
        return row.text(*self.names(role, row.values))

    def _lacking(self, header: Collection[str]) -> list[str]:
        wanted = (role.name for role in self.roles if role.required or self.chosen.get(role.name))
        return [self.chosen.get(name, name) for name in wanted if not self.names(name, header)]


class MissingColumns(ArenaError):
    """The table can be read, and the user has to say which column is which."""

    header: Collection[str] = ()  # the likeliest


def _likelihood(header: Collection[str]) -> tuple[bool, int]:
    """A header names no picture file, and is wider than a title."""
    words = {f".{word}" for name in header for word in name[:200].split("_")[1:]}
    return words.isdisjoint(PICTURE_SUFFIXES), sum(map(bool, header))
