"""An Excel workbook's cells as the text that its owner sees."""

import warnings
import zipfile
from bisect import bisect
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from evaluators.errors import ArenaError, cannot_read
from evaluators.reading.cell_formats import shown
from evaluators.reading.cell_pictures import CellAddress, picture_marks

MAX_UNPACKED_BYTES = 50_000_000
MAX_CELLS = 10_000_000


def sheets(path: Path) -> Iterator[tuple[str, list[tuple[int, list[str]]]]]:
    """Each visible sheet's name, and its rows with their numbers. Empty rows and columns are left out."""
    for sheet in _workbook(path).worksheets:
        if sheet.sheet_state == "visible":
            yield sheet.title, _rows(path, sheet)


def column_numbers(path: Path, sheet_name: str) -> list[int]:
    """Of the cells that `sheets` gives for each row."""
    return sorted({column for _, column in _texts(path, _workbook(path)[sheet_name])})


def _workbook(path: Path) -> Any:
    import openpyxl

    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(entry.file_size for entry in archive.infolist() if entry.filename.endswith(".xml"))
        if size > MAX_UNPACKED_BYTES:
            limit = MAX_UNPACKED_BYTES // 10**6
            raise ArenaError("{path} is larger than the limit of {limit} MB.", path=path, limit=limit)
        with warnings.catch_warnings(action="ignore"), path.open("rb") as file:
            return openpyxl.load_workbook(file, data_only=True)
    except ArenaError:
        raise
    except Exception as error:  # a damaged workbook raises every kind
        raise cannot_read(path, error) from error


def _texts(path: Path, sheet: Any) -> dict[CellAddress, str]:
    # The public iterators visit every place up to the last styled cell, which may be a million rows down.
    cells = {place: text for place, cell in sheet._cells.items() if (text := shown(cell)).strip()}
    return cells | picture_marks(path, sheet.title, cells)


def _rows(path: Path, sheet: Any) -> list[tuple[int, list[str]]]:
    cells = _texts(path, sheet)
    rows, columns = (sorted({place[axis] for place in cells}) for axis in (0, 1))
    if len(rows) * len(columns) > MAX_CELLS:
        raise ArenaError(
            "The sheet {name} has more than {limit} cells.", name=sheet.title, limit=f"{MAX_CELLS:,}"
        )
    for merged in sheet.merged_cells.ranges:  # one picture beside several questions
        for row in rows[bisect(rows, merged.min_row) : bisect(rows, merged.max_row)]:
            cells[row, merged.min_col] = cells.get((merged.min_row, merged.min_col), "")
    return [(row, [cells.get((row, column), "") for column in columns]) for row in rows]
