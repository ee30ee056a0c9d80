"""Which files of a source hold its captions."""

import logging
import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from arena.errors import ArenaError
from arena.exchange.training.folders import files_in, is_hidden
from arena.exchange.training.layouts import LAYOUTS, sidecars
from arena.exchange.training.protocol import Caption, SetFile, SetLayout
from arena.exchange.training.table_captions import has_free_text
from arena.io.archives import unpack
from arena.workflows.audit.captions import CaptionSource
from evaluators.reading.columns import Columns, MissingColumns
from evaluators.reading.files import PICTURE_SUFFIXES, existing, only_within
from evaluators.reading.parquet import streamed_rows
from evaluators.reading.rows import Row

_ROLES = {"caption": "response", "text": "response", "image": "picture", "prompt": "question"}
_METADATA = re.compile(r"metadata\.(jsonl|csv|parquet)", re.IGNORECASE)
_PICTURES = {"file_name", "image", "picture"}
_NO_CAPTIONS = {*_PICTURES, "id", "label", "labels", "class", "objects", "split", "question"}
_SAMPLED = 200  # captions, of which one must have a picture for a folder's table to count


@dataclass(frozen=True)
class Part:
    file: SetFile
    layout: SetLayout

    def captions(self) -> Iterator[Caption]:
        return self.layout.read(self.file)


@dataclass(frozen=True)
class OpenSet:
    root: Path  # a file or a folder
    parts: Sequence[Part]  # none in a folder without captions


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and not path.is_dir()


def layout_of(path: Path) -> SetLayout | None:
    return next((each for each in LAYOUTS if path.name.lower().endswith(each.suffixes)), None)


@contextmanager
def open_set(source: CaptionSource) -> Iterator[OpenSet]:
    path = existing(source.path.expanduser())
    columns = {_ROLES.get(role, role): name for role, name in source.columns.items()}
    file = SetFile(path, columns, source.encoding, source.limited)
    if is_zip(path):
        with tempfile.TemporaryDirectory() as scratch, only_within(folder := Path(scratch, path.stem)):
            folder.mkdir()
            unpack(path, folder, on_file=lambda *_: None)
            yield OpenSet(folder, _parts_in(replace(file, path=folder)))
    elif path.is_dir():
        yield OpenSet(path, _parts_in(file))
    else:
        yield OpenSet(path, [Part(file, layout_of(path) or LAYOUTS[-1])])


def _parts_in(folder: SetFile) -> list[Part]:
    """Hugging Face's metadata files; or else caption files; or else every table or shard with captions."""
    paths = (folder.path / name for name in files_in(folder.path) if not is_hidden(name))
    tables = [
        Part(replace(folder, path=path), layout)
        for path in paths
        if (layout := layout_of(path)) and path.stat().st_size
    ]
    faults: list[ArenaError] = []
    metadata = [each for each in tables if _METADATA.fullmatch(each.file.path.name)]
    if found := _with_captions(metadata, faults):
        return found
    if sidecars.has_captions(folder):
        return [Part(folder, sidecars.LAYOUT)]
    if found := _with_captions([each for each in tables if each not in metadata], faults):
        return found
    if faults:
        raise ArenaError(
            "{problem} To caption the pictures afresh, give -m.", problem=faults[0].message
        ) from faults[0]
    return []


def _with_captions(tables: Sequence[Part], faults: list[ArenaError]) -> list[Part]:
    """A table that cannot be read may be anything, unless it is another split or shard of those that can."""
    found, series, broken = list[Part](), set[str](), list[tuple[Part, ArenaError]]()
    for table in tables:
        numbered = re.sub(r"\d+", "0", str(table.file.path))  # a thousand shards need not all be opened
        try:
            if numbered in series or _has_captions(table):
                found.append(table)
                series.add(numbered)
        except ArenaError as error:
            if _could_hold_captions(table.file, error):
                broken.append((table, error))
    patterns = {_pattern(each.file.path) for each in found}
    for table, fault in broken:
        if _pattern(table.file.path) in patterns:
            raise fault
        if found and not isinstance(fault, MissingColumns):
            logging.getLogger(__name__).warning("%r is not audited: %s", table.file.path.name, fault)
        faults.append(fault)
    return found


def _has_captions(table: Part) -> bool:
    sample = list(islice(table.captions(), _SAMPLED))
    return any(each.pictures for each in sample) and any(each.reply or each.problem for each in sample)


def _could_hold_captions(file: SetFile, error: ArenaError) -> bool:
    if isinstance(error, MissingColumns):
        if any(file.path.with_suffix(each).exists() for each in PICTURE_SUFFIXES):
            return False  # a picture's own file, and no table
        is_of_pictures = _is_of_a_dataset(file.path) and not _PICTURES.isdisjoint(error.header)
        return bool(file.columns) or (is_of_pictures and has_free_text(_first_rows(file), _NO_CAPTIONS))
    return error.message.template != "{file}, row {row} is not a JSON object."


def _first_rows(file: SetFile) -> Iterator[Row]:
    is_parquet = file.path.suffix.lower() == ".parquet"
    rows = streamed_rows(file.path) if is_parquet else Columns(()).read(file.path, file.encoding)
    return islice(rows, _SAMPLED)


def _is_of_a_dataset(path: Path) -> bool:
    return bool(_METADATA.fullmatch(path.name)) or path.suffix.lower() == ".parquet"


def _pattern(path: Path) -> str:
    return re.sub(r"\d+|train|validation|val|test", "", path.name)
