"""A set that is uploaded: what its first rows would become, and keeping it in the store."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from arena.errors import ArenaError, Message, message
from arena.exchange.imports.imported import OnProgress
from arena.exchange.imports.preview import LONGEST_CELL, Preview, PreviewRow, shown_cells
from arena.records.imports import ARRIVING
from arena.records.runs import Exclusion, Selection
from arena.workflows.benchmark.own_sets import load_table
from arena.workflows.benchmark.sets import SetChoice, open_set, prepare
from arena.workflows.context import Arena
from evaluators.benchmarks.protocol import Loaded
from evaluators.reading.columns import ColumnRole, Columns, MissingColumns
from evaluators.reading.layouts import header_of
from evaluators.reading.own_tables import OwnTable, read_rows, table_of
from evaluators.reading.row_pictures import SeveralPictures
from evaluators.reading.rows import Row

_ROWS = 5


@dataclass(frozen=True)
class SetFindings:
    """From every row, and not only those shown."""

    items: int
    excluded: list[Exclusion]
    warnings: list[Message]


@dataclass(frozen=True)
class SetPreview(Preview):
    findings: SetFindings | None = None  # None while there is a problem


def keep_set(arena: Arena, choice: SetChoice, origin: str, on_progress: OnProgress) -> Selection:
    opened = open_set(arena, choice)
    opened = replace(opened, loaded=replace(opened.loaded, origin=origin))
    with arena.store.imports.pictures_arriving():
        prepared = prepare(
            arena, opened, on_item=lambda done, total: on_progress("pictures", done, total), owner=ARRIVING
        )
        arena.store.sets.add(prepared.selection, prepared.items)
    return prepared.selection


def preview_folder(arena: Arena, choice: SetChoice) -> SetPreview:
    loaded, rows = open_set(arena, choice).loaded, []
    for each in loaded.examples[:_ROWS]:
        item = each.item
        cells = {"id": item.id, "category": item.category, "question": item.prompt[:LONGEST_CELL]}
        rows.append(PreviewRow(item.id, cells, each.picture, None))
    return SetPreview(
        layout="",
        columns=["id", "category", "question"],
        roles={},
        required=[],
        rows=rows,
        name="",
        model="",
        needs_model=False,
        problem=None,
        findings=_findings(loaded),
    )


def preview_table(
    path: Path, chosen: Mapping[str, str], pictures: Path, encoding: str | None = None
) -> SetPreview:
    table = table_of(path, _any_rows(path, chosen, encoding), chosen, pictures)
    header, columns = header_of(table.rows[:50]), table.columns
    problem = findings = None
    try:
        findings = _findings(load_table(table))
    except ArenaError as error:
        problem = error.message
    found = {role.name: columns.names(role.name, header) for role in columns.roles}
    return SetPreview(
        layout=table.layout.name,
        columns=[*header.values()],
        roles={role: header[names[0]] if names else "" for role, names in found.items()},
        required=[role.name for role in columns.roles if role.required],
        rows=[_row(table, row) for row in table.rows[:_ROWS]],
        name=path.stem,
        model="",
        needs_model=False,
        problem=problem,
        findings=findings,
    )


def _any_rows(path: Path, chosen: Mapping[str, str], encoding: str | None) -> list[Row]:
    """Also those of a table whose columns the user has yet to name."""
    try:
        return read_rows(path, chosen, encoding)
    except MissingColumns as missing:
        first = next(filter(None, missing.header), "")
        return list(Columns([ColumnRole("picture", (first,), required=True)]).read(path, encoding))


def _findings(loaded: Loaded) -> SetFindings:
    excluded = [Exclusion(reason, count) for reason, count in loaded.excluded.items()]
    return SetFindings(len(loaded.examples), excluded, [*loaded.warnings])


def _row(table: OwnTable, row: Row) -> PreviewRow:
    cells = shown_cells(row)
    try:
        picture = table.pictures.of(row, table.columns)
    except SeveralPictures:
        return PreviewRow(row.place, cells, None, message("more than one picture"))
    except ArenaError as error:
        return PreviewRow(row.place, cells, None, error.message)
    return PreviewRow(row.place, cells, picture.source if picture else None, None)
