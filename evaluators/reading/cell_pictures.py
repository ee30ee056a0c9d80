"""The pictures in a workbook's cells: floating over one, placed in one by Excel, or by WPS's DISPIMG.

openpyxl reads only the first kind, and re-encodes them. Here each becomes a mark in its cell's text,
such as `[picture xl/media/image1.png]`, so it travels with its row and is read only when it is wanted.
"""

import posixpath
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import fromstring

from evaluators.errors import ArenaError, cannot_read
from evaluators.reading.files import check_file_size

CellAddress = tuple[int, int]  # row and column, from 1
_MARK = re.compile(r"\[picture (xl/[^\]]+)\]")
_MAX_PART_BYTES = 50_000_000
_LINK = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
_UNITS_IN_A_POINT, _UNITS_IN_A_CHARACTER = 12_700, 66_675  # of a row's height and a column's width


def marked_pictures(text: object) -> list[str]:
    return _MARK.findall(text) if isinstance(text, str) and text.startswith("[picture ") else []


def read_marked(workbook: Path, part: str) -> bytes:
    try:
        with zipfile.ZipFile(workbook) as archive:
            check_file_size(archive.getinfo(part).file_size)
            return archive.read(part)
    except ArenaError:
        raise
    except Exception as error:  # a damaged archive raises every kind
        raise cannot_read(workbook, error) from error


def picture_marks(workbook: Path, sheet_name: str, texts: dict[CellAddress, str]) -> dict[CellAddress, str]:
    """A mark for each cell with pictures. A logo beside the table, or over some text, is in no cell."""
    try:
        with zipfile.ZipFile(workbook) as archive:
            if not any("/media/" in name for name in archive.namelist()):
                return {}
            sheet = _Sheet(_Parts(archive), sheet_name)
            placed, floating = list(sheet.placed()), list(sheet.floating())
    except ArenaError:
        raise
    except Exception as error:  # as above
        raise cannot_read(workbook, error) from error
    rows, columns = {row for row, _ in texts}, {column for _, column in texts}
    inside = [(at, part) for at, part in floating if at not in texts and at[0] in rows and at[1] in columns]
    marks = defaultdict[CellAddress, str](str)
    for place, part in (*placed, *inside):
        marks[place] += f"[picture {part}]"
    return marks


def sheet_part(archive: zipfile.ZipFile, sheet_name: str) -> str:
    return _Parts(archive).sheet(sheet_name)


class _Parts:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive, self._named = archive, {entry.filename.lower(): entry for entry in archive.infolist()}

    def xml(self, part: str) -> Element:
        """A part that is not there is empty."""
        if (entry := self._named.get(part.lower())) is None:
            return Element("")
        if entry.file_size > _MAX_PART_BYTES:
            raise ValueError(f"{part} is too large")
        root: Element = fromstring(self._archive.read(entry))
        return root

    def sheet(self, name: str) -> str:
        entry = next(e for e in self.xml("xl/workbook.xml").iterfind(".//{*}sheet") if e.get("name") == name)
        return self.links("xl/workbook.xml")[entry.attrib[f"{_LINK}id"]]

    def links(self, part: str) -> dict[str, str]:
        folder, name = posixpath.split(part)
        links = (each for each in self.xml(f"{folder}/_rels/{name}.rels") if not each.get("TargetMode"))
        paths = ((each.attrib["Id"], posixpath.join(folder, each.attrib["Target"])) for each in links)
        return {id_: posixpath.normpath(path).lstrip("/") for id_, path in paths}


class _Sheet:
    def __init__(self, parts: _Parts, name: str) -> None:
        self._parts, self._path = parts, parts.sheet(name)
        self._xml = parts.xml(self._path)

    def placed(self) -> Iterator[tuple[CellAddress, str]]:
        from openpyxl.utils import coordinate_to_tuple

        excel, wps = _excel_pictures(self._parts), _wps_pictures(self._parts)
        for cell in self._xml.iterfind(".//{*}c") if excel or wps else ():
            shown = re.search(r'DISPIMG\("([^"]+)"', "".join(cell.itertext()))
            if part := wps.get(shown[1]) if shown else excel.get(cell.get("vm", "")):
                yield coordinate_to_tuple(cell.attrib["r"]), part

    def floating(self) -> Iterator[tuple[CellAddress, str]]:
        if (link := self._xml.find("{*}drawing")) is None:
            return
        drawing = self._parts.links(self._path)[link.attrib[f"{_LINK}id"]]
        links, heights = self._parts.links(drawing), self._heights()
        for anchor in self._parts.xml(drawing).iterfind(".//{*}from/.."):
            row, column = (int(anchor.findtext(f"{{*}}from/{{*}}{axis}", "0")) + 1 for axis in ("row", "col"))
            row += _hangs_over(anchor, "row", "cy", heights[row] * _UNITS_IN_A_POINT)
            column += _hangs_over(anchor, "col", "cx", self._width(column) * _UNITS_IN_A_CHARACTER)
            for picture in anchor.iterfind(".//{*}pic//{*}blip"):
                if part := links.get(picture.get(f"{_LINK}embed", "")):
                    yield (row, column), part

    def _heights(self) -> dict[int, float]:
        usual = next((each.get("defaultRowHeight") for each in self._xml.iterfind("{*}sheetFormatPr")), None)
        rows = self._xml.iterfind("{*}sheetData/{*}row[@ht][@r]")
        given = {int(row.attrib["r"]): float(row.attrib["ht"]) for row in rows}
        return defaultdict(lambda: float(usual or 15), given)

    def _width(self, column: int) -> float:
        spans = (each.attrib for each in self._xml.iterfind("{*}cols/{*}col[@width]"))
        return next((float(s["width"]) for s in spans if int(s["min"]) <= column <= int(s["max"])), 9.14)


def _hangs_over(anchor: Element, axis: str, extent: str, cell: float) -> bool:
    """A picture that was dragged into place often starts just inside the cell before its own."""
    start = int(anchor.findtext(f"{{*}}from/{{*}}{axis}Off", "0"))
    size = next((int(each.attrib[extent]) for each in anchor.iterfind(f".//{{*}}ext[@{extent}]")), 0)
    if not size and anchor.findtext(f"{{*}}to/{{*}}{axis}") != anchor.findtext(f"{{*}}from/{{*}}{axis}"):
        size = int(cell)
    return start > cell / 2 and start + size / 2 > cell


def _excel_pictures(parts: _Parts) -> dict[str, str]:
    """By a cell's `vm`, which leads through the metadata to a rich value, and from that to a link."""
    linking = "xl/richData/richValueRel.xml"
    links, metadata = parts.links(linking), parts.xml("xl/metadata.xml")
    files = [links.get(each.attrib[f"{_LINK}id"], "") for each in parts.xml(linking)]
    keys = [[key.get("n") for key in each] for each in parts.xml("xl/richData/rdrichvaluestructure.xml")]
    values = [
        dict(zip(keys[int(each.attrib["s"])], (v.text for v in each.iterfind("{*}v")), strict=False))
        for each in parts.xml("xl/richData/rdrichvalue.xml").iterfind("{*}rv")
    ]
    rich = metadata.findall("{*}futureMetadata[@name='XLRICHVALUE']//{*}rvb")
    found = {}
    for number, record in enumerate(metadata.iterfind("{*}valueMetadata/{*}bk/{*}rc") if files else (), 1):
        value = values[int(rich[int(record.attrib["v"])].attrib["i"])]
        if link := value.get("_rvRel:LocalImageIdentifier"):
            found[str(number)] = files[int(link)]
    return found


def _wps_pictures(parts: _Parts) -> dict[str, str]:
    """By the name that a cell's formula gives."""
    links = parts.links("xl/cellimages.xml")
    return {
        name.attrib["name"]: links.get(picture.get(f"{_LINK}embed", ""), "")
        for entry in parts.xml("xl/cellimages.xml")
        for name in entry.iterfind(".//{*}cNvPr")
        for picture in entry.iterfind(".//{*}blip")
    }
