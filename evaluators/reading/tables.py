"""Reading CSV, Excel and JSON Lines as people really save them."""

import csv
import re
from collections.abc import Callable, Collection, Iterator
from functools import lru_cache
from itertools import chain
from pathlib import Path

from evaluators.errors import ArenaError, message
from evaluators.reading.charsets import read_text
from evaluators.reading.json_files import parse_objects, unwrapped
from evaluators.reading.rows import Row, fold, row_place
from evaluators.reading.workbooks import sheets

MAX_TABLE_BYTES = 200_000_000
_DELIMITERS = ",;\t|"
_HEADER_WITHIN = 30  # rows, under any title and notes
_END = "\uffff"  # a line after the last, which ends up inside a cell whose quotation mark is left open
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")

csv.field_size_limit(MAX_TABLE_BYTES)


def read_table(
    path: Path, is_header: Callable[[Collection[str]], bool], needs: str, encoding: str | None = None
) -> Iterator[Row]:
    """`is_header` recognises the folded column names, and `needs` says what it looks for."""
    if path.suffix.lower() == ".xlsx":
        found = {name: _with_header(path, iter(records), is_header) for name, records in sheets(path)}
        tables = {name: rows for name, rows in found.items() if rows}
        if len(tables) > 1:
            raise ArenaError(
                "{path} has several sheets that could be meant: {names}. Hide or remove the others.",
                path=path,
                names=", ".join(tables),
            )
        rows = next(iter(tables.values()), None)
    else:
        text = unwrapped(read_text(path, MAX_TABLE_BYTES, encoding))
        if path.suffix.lower() in (".jsonl", ".json") or re.match(r"\s*(\{|\[\s*[{\]])", text):
            return (_checked(row, is_header, needs) for row in _json_rows(path, text))
        rows = next(
            filter(None, (_with_header(path, _records(text, d), is_header, d) for d in _DELIMITERS)), None
        )
    if rows is None:
        raise ArenaError("{path} has no header row with the columns {needs}.", path=path, needs=needs)
    return rows


def _checked(row: Row, is_header: Callable[[Collection[str]], bool], needs: str) -> Row:
    if not is_header(row.values):
        raise row.error(message("it needs the keys {needs}.", needs=needs))
    return row


def _with_header(
    path: Path,
    records: Iterator[tuple[int, list[str]]],
    is_header: Callable[[Collection[str]], bool],
    delimiter: str = "",
) -> Iterator[Row] | None:
    for _, (number, cells) in zip(range(_HEADER_WITHIN), records, strict=False):
        if is_header(header := [fold(cell) for cell in cells]):
            if twice := [name for name in header if name and header.count(name) > 1]:
                raise Row(row_place(path.name, number), {}).error(
                    message("the column '{name}' appears twice.", name=twice[0])
                )
            return _csv_rows(path, header, records, dict(zip(header, cells, strict=True)), delimiter)
    return None


def _records(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    lines = chain((line[0] for line in _LINE.finditer(_with_strays_quoted(text, delimiter))), [_END])
    for number, cells in enumerate(csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 1):
        if cells != [_END] and "".join(cells).strip():
            yield number, cells


def _with_strays_quoted(text: str, delimiter: str) -> str:
    """A cell such as `"Stop" sign` starts with a quotation mark that is part of its text.

    A mark that is still open where the file breaks off in mid-line is no stray, but a file cut short.
    """
    ends = rf"{re.escape(delimiter)}\r\n"
    quoted = rf'"(?:[^"]++|"")*+(?:" *(?![^{ends}])|(?<![\r\n])\Z)'

    def kept(cell: re.Match[str]) -> str:
        return '"{}"'.format(cell["stray"].replace('"', '""')) if cell["stray"] else cell[0]

    return (
        re.sub(rf'(?<![^{ends}]) *(?:{quoted}|(?P<stray>"[^{ends}]*))', kept, text) if '"' in text else text
    )


def _csv_rows(
    path: Path,
    header: list[str],
    records: Iterator[tuple[int, list[str]]],
    spelt: dict[str, str],
    delimiter: str,
) -> Iterator[Row]:
    for number, cells in records:
        row = Row(
            row_place(path.name, number),
            dict(zip(header, cells, strict=False)),
            spelt=spelt,
            delimiter=delimiter,
        )
        if cells[-1].endswith(_END):
            raise row.error(message("a quotation mark opens here and is never closed."))
        if any(cell.strip() for cell in cells[len(header) :]):
            raise row.error(message("it has more cells than the header; is a quotation mark missing?"))
        named = [(name, cell) for name, cell in row.values.items() if name]
        # Files joined end to end repeat the header, and a note beside the table is no row of it.
        if any(cell.strip() and fold(cell) != name for name, cell in named):
            yield row


def _json_rows(path: Path, text: str) -> Iterator[Row]:
    for number, values in parse_objects(text, path.name):
        spelt = _spellings(tuple(values))
        yield Row(row_place(path.name, number), {k: values[key] for k, key in spelt.items()}, spelt=spelt)


@lru_cache(maxsize=16)  # rows mostly have the same keys
def _spellings(keys: tuple[str, ...]) -> dict[str, str]:
    return {fold(key): key for key in keys}
