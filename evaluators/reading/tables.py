"""Reading CSV, Excel and JSON Lines as people really save them."""

import csv
import re
from array import array
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import lru_cache
from itertools import accumulate, chain
from pathlib import Path

from evaluators.errors import ArenaError, message
from evaluators.reading.charsets import read_text
from evaluators.reading.json_files import Member, placed_objects, unwrapped
from evaluators.reading.rows import Keys, Origin, Row, fold, row_place
from evaluators.reading.workbooks import sheets

MAX_TABLE_BYTES = 200_000_000
_DELIMITERS = ",;\t|"
_HEADER_WITHIN = 30  # rows, under any title and notes
_END = "\uffff"  # a line after the last, which ends up inside a cell whose quotation mark is left open
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")

_Record = tuple[int, list[str], Origin]  # a row's number and cells

csv.field_size_limit(MAX_TABLE_BYTES)


def read_table(
    path: Path, is_header: Callable[[Collection[str]], bool], needs: str, encoding: str | None = None
) -> Iterator[Row]:
    """`is_header` recognises the folded column names, and `needs` says what it looks for."""
    if path.suffix.lower() == ".xlsx":
        found = {
            name: _with_header(path, _in_sheet(name, records), is_header) for name, records in sheets(path)
        }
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
            objects = placed_objects(text, path.name)
            return (_checked(row, is_header, needs) for row in object_rows(path, objects))
        rows = next(
            filter(None, (_with_header(path, _records(text, d), is_header, d) for d in _DELIMITERS)), None
        )
    if rows is None:
        raise ArenaError("{path} has no header row with the columns {needs}.", path=path, needs=needs)
    return rows


def _in_sheet(name: str, records: Iterable[tuple[int, list[str]]]) -> Iterator[_Record]:
    return ((number, cells, Origin(number, sheet=name)) for number, cells in records)


def _checked(row: Row, is_header: Callable[[Collection[str]], bool], needs: str) -> Row:
    if not is_header(row.values):
        raise row.error(message("it needs the keys {needs}.", needs=needs))
    return row


def _with_header(
    path: Path,
    records: Iterator[_Record],
    is_header: Callable[[Collection[str]], bool],
    delimiter: str = "",
) -> Iterator[Row] | None:
    for _, (number, cells, _) in zip(range(_HEADER_WITHIN), records, strict=False):
        if is_header(header := [fold(cell) for cell in cells]):
            if twice := [name for name in header if name and header.count(name) > 1]:
                raise Row(row_place(path.name, number), {}).error(
                    message("the column '{name}' appears twice.", name=twice[0])
                )
            return _csv_rows(path, header, records, dict(zip(header, cells, strict=True)), delimiter)
    return None


def _records(text: str, delimiter: str) -> Iterator[_Record]:
    lines = chain((line[0] for line in _LINE.finditer(_with_strays_quoted(text, delimiter))), [_END])
    ends = array("q", accumulate(len(line[0]) for line in _LINE.finditer(text)))  # quoting adds no line
    reader, start = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 0
    for number, cells in enumerate(reader, 1):
        end = ends[reader.line_num - 1] if reader.line_num <= len(ends) else len(text)
        if cells != [_END] and "".join(cells).strip():
            yield number, cells, Origin(start, end)
        start = end


def cell_span(record: str, delimiter: str, position: int) -> tuple[int, int]:
    """Where one cell is in a row's text, with its quotation marks."""
    ends = rf"{re.escape(delimiter)}\r\n"
    cell = rf'(?>"(?:[^"]++|"")*+" *(?![^{ends}])|[^{ends}]*)'
    found = re.match(rf"(?: *+{cell}{re.escape(delimiter)}){{{position}}} *+({cell})", record)
    assert found
    return found.span(1)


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
    records: Iterator[_Record],
    spelt: dict[str, str],
    delimiter: str,
) -> Iterator[Row]:
    keys: dict[str, Keys] = {name: (position,) for position, name in enumerate(header)}
    for number, cells, origin in records:
        row = Row(
            row_place(path.name, number),
            dict(zip(header, cells, strict=False)),
            spelt=spelt,
            delimiter=delimiter,
            origin=Origin(origin.start, origin.end, origin.sheet, keys),
        )
        if cells[-1].endswith(_END):
            raise row.error(message("a quotation mark opens here and is never closed."))
        if any(cell.strip() for cell in cells[len(header) :]):
            raise row.error(message("it has more cells than the header; is a quotation mark missing?"))
        named = [(name, cell) for name, cell in row.values.items() if name]
        # Files joined end to end repeat the header, and a note beside the table is no row of it.
        if any(cell.strip() and fold(cell) != name for name, cell in named):
            yield row


def object_rows(path: Path, objects: Iterable[Member]) -> Iterator[Row]:
    for number, given, start, end in objects:
        spelt = _spellings(tuple(given))
        values = {name: given[key] for name, key in spelt.items()}
        yield Row(row_place(path.name, int(number)), values, spelt=spelt, origin=Origin(start, end))


@lru_cache(maxsize=16)  # rows mostly have the same keys
def _spellings(keys: tuple[str, ...]) -> dict[str, str]:
    return {fold(key): key for key in keys}
