"""An Excel workbook. Its sheet's XML is edited, since openpyxl would lose pictures and formulas' values."""

import re
import shutil
import zipfile
from bisect import bisect
from collections.abc import Iterator
from pathlib import Path
from xml.sax.saxutils import escape

from arena.errors import ArenaError
from arena.exchange.training.edits import cells_with
from arena.exchange.training.protocol import Caption, Changes, SetFile, SetLayout
from arena.exchange.training.table_captions import table_captions, table_rows
from evaluators.reading.cell_pictures import sheet_part
from evaluators.reading.workbooks import column_numbers

_CELL = re.compile(
    r'<(?P<ns>\w+:|)c (?P<attributes>[^>]*?\br="(?P<at>\w+)"[^>]*?)(?<!/)>.*?</(?P=ns)c>', re.S
)
_ROW = re.compile(r'<(?P<ns>\w+:|)row [^>]*?\br="(?P<number>\d+)"[^>]*?(?:/>|>.*?</(?P=ns)row>)', re.S)
_FORMULA = re.compile(r"<(?:\w+:)?f[ />]")
_TIED_TO_ROWS = re.compile(r"<(?:\w+:)?(?:f|mergeCell|drawing|legacyDrawing|hyperlink|tablePart)[ />]")
_NOT_IN_XML = re.compile("[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


def _read(file: SetFile) -> Iterator[Caption]:
    return table_captions(file, table_rows(file))


def _write(file: SetFile, changes: Changes, out: Path) -> None:
    sheet = changes.rows()[0].sheet
    with zipfile.ZipFile(file.path) as source, zipfile.ZipFile(out, "w") as written:
        part = sheet_part(source, sheet).lower()
        for entry in source.infolist():
            if entry.filename.lower() == part:
                xml = _with_cells(source.read(entry).decode(), _new_cells(file, changes, sheet), file.path)
                written.writestr(entry, _without(xml, {row.start for row in changes.dropped}, file.path))
            else:
                with source.open(entry) as given, written.open(entry, "w") as copy:
                    shutil.copyfileobj(given, copy)


def _new_cells(file: SetFile, changes: Changes, sheet: str) -> dict[str, str]:
    """By address, such as B7."""
    from openpyxl.utils import get_column_letter

    letters = [*map(get_column_letter, column_numbers(file.path, sheet))]
    found: dict[str, str] = {}
    for row in table_rows(file):
        if texts := changes.texts.get(row.origin):
            cells = {row.keys_to(name)[0]: value for name, value in row.values.items()}
            found |= {f"{letters[at]}{row.origin.start}": text for at, text in cells_with(texts, cells)}
    return found


def _with_cells(xml: str, texts: dict[str, str], path: Path) -> str:
    def edited(cell: re.Match[str]) -> str:
        if cell["at"] not in texts or _FORMULA.search(cell[0]):
            return cell[0]
        text = escape(_NOT_IN_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", texts.pop(cell["at"])))
        ns, attributes = cell["ns"], re.sub(r'(?:^| )t="\w+"', "", cell["attributes"])
        value = f'<{ns}is><{ns}t xml:space="preserve">{text}</{ns}t></{ns}is>'
        return f'<{ns}c {attributes} t="inlineStr">{value}</{ns}c>'

    xml = _CELL.sub(edited, xml)
    if texts:
        raise ArenaError(
            "The caption in {cell} of {path} cannot be replaced: it is a formula or part of a merged cell.",
            cell=next(iter(texts)),
            path=path,
        )
    return xml


def _without(xml: str, numbers: set[int], path: Path) -> str:
    dropped = sorted(numbers)

    def moved_up(row: re.Match[str]) -> str:
        if (number := int(row["number"])) in numbers:
            return ""
        return re.sub(r'(<[\w:]+ [^>]*?\br="[A-Z]*)\d+', rf"\g<1>{number - bisect(dropped, number)}", row[0])

    if dropped and (
        _TIED_TO_ROWS.search(xml) or numbers - {int(row["number"]) for row in _ROW.finditer(xml)}
    ):
        raise ArenaError(
            "Rows cannot be dropped from {path}: its formulas, merged cells, links or floating pictures "
            "would point at other rows. Leave out --drop-flagged, or save the table as CSV.",
            path=path,
        )
    return _ROW.sub(moved_up, xml) if dropped else xml


LAYOUT = SetLayout("Excel", (".xlsx",), _read, _write)
