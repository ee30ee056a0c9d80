"""The pictures that a table's row holds or names: bytes, base64, a workbook's own, a path, or a list."""

import base64
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from evaluators.errors import ArenaError
from evaluators.reading.cell_pictures import marked_pictures, read_marked
from evaluators.reading.columns import Columns
from evaluators.reading.files import Folder, PictureSource, picture_source
from evaluators.reading.rows import Row, written_list

# How JPEG, PNG, GIF, WebP, BMP and TIFF begin in base64
_BASE64 = re.compile(r"(?:data:[\w/.+-]+;base64,|(?=/9j/|iVBOR|R0lGOD|UklGR|Qk|SUkq|TU0A))(?=[\w+/\s]{64})")
_NUMBERED = re.compile(r"(?:picture|image|img|photo|画像|写真)_?\d+")


@dataclass(frozen=True)
class RowPicture:
    source: PictureSource
    file_name: str  # as the row gives it; it may give none for a picture that it holds


class SeveralPictures(Exception):
    """A question takes one."""


class RowPictures:
    """`folders` are searched in order. `rows` are needed where one may give another's `index`."""

    def __init__(self, table: Path, folders: Sequence[Folder], rows: Sequence[Row] = ()) -> None:
        self._table, self._folders = table, folders
        self._holders = {row.name("index"): row for row in rows if holds_picture(row.values.get("image"))}
        self._holders.pop("", None)

    def of(self, row: Row, columns: Columns) -> RowPicture | None:
        """None if the row has none."""
        own = columns.names("picture", row.values)
        held = [source for name in own for source in self._held(row, name)]
        beside = [name for name in row.values if name not in own]
        if "picture" not in columns.chosen and (held or self._table.suffix.lower() != ".xlsx"):
            held += [s for name in beside if not _NUMBERED.fullmatch(name) for s in self._held(row, name)]
        named = [
            name for name in own if row.values[name] not in ([], "[]") and not any(self._held(row, name))
        ]
        file_names = row.listed(*named) or [*filter(None, [row.text(*named)])]
        numbered = any(row.values[name] for name in beside if _NUMBERED.fullmatch(name))
        if numbered or len(held) > 1 or len(file_names) > 1:
            raise SeveralPictures
        if held:
            return RowPicture(held[0], next(iter(file_names), held[0].file_name))
        return RowPicture(self._located(row, file_names[0]), file_names[0]) if file_names else None

    def _held(self, row: Row, column: str) -> Iterator[PictureSource]:
        value = row.values[column]
        if column == "image" and isinstance(value, str | int) and len(str(value)) <= 64:
            row = self._holders.get(row.name(column), row)  # VLMEvalKit stores a picture once
            value = row.values[column]
        for each in _entries(value):
            if isinstance(each, PictureSource):
                yield each
            elif _is_base64(each):
                yield PictureSource(f"{row.place}, {column}", partial(_decoded, str(each)))
            for part in marked_pictures(each):
                yield PictureSource(
                    f"{row.place}, {column}", partial(read_marked, self._table, part), key=part
                )

    def _located(self, row: Row, name: str) -> PictureSource:
        errors = []
        for folder in self._folders:
            try:
                path = folder.locate(name)
            except ArenaError as error:
                errors.append(error)
            else:
                return picture_source(path, f"{row.place}: {path.name}")
        raise errors[0]


def without_pictures(row: Row) -> Row:
    """Pictures that a row holds are no text, to keep or to show."""
    return replace(row, values={k: "" if holds_picture(v) else v for k, v in row.values.items()})


def holds_picture(value: object) -> bool:
    return any(isinstance(e, PictureSource) or _is_base64(e) or marked_pictures(e) for e in _entries(value))


def _entries(value: object) -> list[object]:
    if isinstance(value, str) and value.startswith("[") and _BASE64.match(value[1:200].lstrip("'\" ")):
        value = written_list(value)
    return value if isinstance(value, list) else [value]


def _is_base64(value: object) -> bool:
    return (
        isinstance(value, str)
        and bool(_BASE64.match(value))
        and " " not in value[:64]
        and "." not in value[-8:]
    )


def _decoded(text: str) -> bytes:
    try:
        return base64.b64decode(text.rpartition(",")[2].replace("-", "+").replace("_", "/") + "==")
    except ValueError as error:
        raise ArenaError("The picture is damaged: {cause}", cause=error) from error
