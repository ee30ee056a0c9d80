"""What an import would make of a file's first rows. Nothing is stored."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from arena.errors import ArenaError, Message
from arena.exchange.imports import answer_rows, spans, vote_rows
from arena.exchange.imports.imported import Losses, collection_name
from arena.exchange.imports.layouts import ANSWERS, SPANS, VOTES
from arena.exchange.imports.pictures import PictureFinder, pictures_of
from evaluators.reading.columns import MissingColumns
from evaluators.reading.files import PictureSource
from evaluators.reading.layouts import Cells, OpenTable
from evaluators.reading.row_pictures import without_pictures
from evaluators.reading.rows import Row, shown

UploadKind = Literal["answers", "votes", "spans"]
_KINDS = {
    "answers": (answer_rows.ROLES, ANSWERS),
    "votes": (vote_rows.ROLES, VOTES),
    "spans": (spans.ROLES, SPANS),
}
LONGEST_CELL = 500


@dataclass(frozen=True)
class PreviewRow:
    place: str
    cells: dict[str, str]  # by column, as `Preview.columns` spells them; a long one is cut
    picture: PictureSource | None
    problem: Message | None  # why the import would refuse this row


@dataclass(frozen=True)
class Preview:
    layout: str  # the tool that wrote the file; empty for a plain table
    columns: list[str]
    roles: dict[str, str]  # every role, with its column or ""; give back those that the user changes
    required: list[str]  # roles
    rows: list[PreviewRow]
    name: str  # of the set, collection or queue, unless the user gives another
    model: str  # for answers; empty if the file does not say, or has a column for it
    needs_model: bool  # the import would ask for it
    problem: Message | None  # a column that the user has yet to choose


def preview(
    kind: UploadKind,
    path: Path,
    columns: Mapping[str, str] | None = None,
    rows: int = 5,
    encoding: str | None = None,
) -> Preview:
    """Raises `ArenaError` only for a file that cannot be read as a table at all."""
    roles, layouts = _KINDS[kind]
    chosen, problem = dict(columns or {}), None
    unchosen = [role.name for role in roles if role.required and chosen.get(role.name) == ""]
    chosen = {role: column for role, column in chosen.items() if role not in unchosen}
    table: OpenTable[Any]
    try:
        table = OpenTable(path, roles, layouts, chosen, encoding)
    except MissingColumns:
        table = OpenTable(path, roles, layouts, chosen, encoding, any_header=True)
    if not table.columns.is_header(table.header):
        problem = table.columns.not_among(table.header).message
    found = {role.name: table.column(role.name) for role in roles}
    names = answer_rows.names_of(table) if kind == "answers" else None
    check = _checker(kind, table) if problem is None else lambda cells: None
    pictures = PictureFinder(
        path, Losses(), needed=False, confined=kind == "votes", also=table.layout.picture_folders
    )
    return Preview(
        layout=table.layout.name,
        columns=[*table.header.values()],
        roles=found,
        required=[role.name for role in roles if role.required],
        rows=[_row(table.cells(row), check, pictures) for row in table.head[:rows]],
        name=names.set if names else collection_name(path),
        model=names.model if names and not found["model"] else "",
        needs_model=bool(names and not (names.model or found["model"])),
        problem=problem,
    )


def _checker(kind: UploadKind, table: OpenTable[Any]) -> Callable[[Cells], object]:
    if kind == "votes":
        return vote_rows.VoteReader(table, Losses()).read
    if kind == "spans":
        return lambda cells: [*table.layout.labels(cells, cells.exact("response"), Losses())]
    return answer_rows.read_answer


def shown_cells(row: Row) -> dict[str, str]:
    values = without_pictures(row).values.items()
    return {row.spelling(name): shown(value)[:LONGEST_CELL] for name, value in values if name}


def _row(cells: Cells, check: Callable[[Cells], object], pictures: PictureFinder) -> PreviewRow:
    row = cells.row
    seen = PreviewRow(row.place, shown_cells(row), None, None)
    try:
        if len(named := pictures_of(cells)) == 1:
            seen = replace(seen, picture=pictures.find(named[0], row.place))
        check(cells)
    except ArenaError as error:
        return replace(seen, problem=error.message)
    return seen
