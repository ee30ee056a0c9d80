"""CSV that Excel shows as it was written, and never runs."""

import csv
import unicodedata
from dataclasses import is_dataclass
from pathlib import Path
from typing import Any

from arena.errors import message
from arena.exchange.exports.jsonl import to_json
from arena.exchange.exports.rows import ExportSource, cells, columns
from arena.io.text import encodable
from arena.records.checks import Pass

CELL_LIMIT = 32_767  # in UTF-16 units
CUT = "…[cut]"
_UNSEEN = ("Cc", "Cf", "Zs", "Zl", "Zp")


def guarded(text: str) -> str:
    """An apostrophe goes before what a spreadsheet could take for a formula, in any width or after blanks."""
    first = next((c for c in text if unicodedata.category(c) not in _UNSEEN), "")
    formula = unicodedata.normalize("NFKC", first).startswith(("=", "+", "-", "@", "−"))
    return f"'{text}" if formula or text.startswith(("\t", "\r")) else text


def fitted(text: str) -> str:
    """Excel would spill the rest of a longer cell into the rows below."""
    if len(units := text.encode("utf-16-le")) <= 2 * CELL_LIMIT:
        return text
    return units[: 2 * (CELL_LIMIT - len(CUT))].decode("utf-16-le", "ignore") + CUT


def long_cells_file(table: str) -> str:
    """Beside a table, with the whole of each cell that is cut there."""
    return f"{table.removesuffix('.csv')}-long-cells.jsonl"


def _aligned(row: dict[str, Any]) -> dict[str, Any]:
    """Offsets count in the answer's cell as it is written, with any apostrophe before it."""
    text = row.get("text") or row.get("response") or ""
    if guarded(text) == text:
        return row
    moved = {name: _shifted(value, row["id"]) for name, value in row.items()}
    if "hard_labels" in row:
        moved["hard_labels"] = [[start + 1, end + 1] for start, end in row["hard_labels"]]
    return moved


def _shifted(value: Any, answer_id: str) -> Any:
    if isinstance(value, list | tuple):
        return [_shifted(each, answer_id) for each in value]
    if not is_dataclass(value) or (isinstance(value, Pass) and value.caption_id != answer_id):
        return value  # a later pass is about a rewrite
    return {
        name: each + 1 if name in ("start", "end") else _shifted(each, answer_id)
        for name, each in cells(value).items()
    }


class Csv:
    suffix = "csv"
    embeds_pictures = False

    def __init__(self, path: Path, record: type, source: ExportSource) -> None:
        self._source, self._rows = source, 0
        self._long_cells = path.with_name(long_cells_file(path.name))
        self._file = path.open("w", encoding="utf-8-sig", newline="")
        # With every text quoted, an Excel that splits at semicolons finds fewer cells to start.
        self._writer = csv.writer(self._file, quoting=csv.QUOTE_NONNUMERIC)
        self._writer.writerow(columns(record))

    def write(self, row: Any) -> None:
        self._rows += 1
        self._writer.writerow(self._cell(name, value) for name, value in _aligned(cells(row)).items())

    def close(self) -> None:
        self._file.close()

    def _cell(self, column: str, value: object) -> object:
        if value is None or isinstance(value, int | float):
            return value
        text = guarded(encodable(value).replace("\0", "\ufffd")) if isinstance(value, str) else to_json(value)
        if (cell := fitted(text)) != text:
            with self._long_cells.open("a", encoding="utf-8", newline="\n") as file:
                file.write(to_json({"row": self._rows, "column": column, "cell": text}) + "\n")
            self._source.lost(
                message(
                    "Cells of '{column}' that are too long for Excel, and whole in {file}",
                    column=column,
                    file=self._long_cells.name,
                )
            )
        return cell
