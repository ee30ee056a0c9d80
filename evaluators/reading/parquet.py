"""The rows of Parquet files and of datasets. Both are memory-mapped, so pictures stay on disk until read."""

import glob
import json
import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from evaluators.errors import ArenaError, first_line
from evaluators.reading.files import Folder, PictureSource, search
from evaluators.reading.rows import Origin, Row, Source, fold, lower_keys, row_place

_SPLIT = re.compile(r"(?<![a-z])(train|validation|dev|test)(?![a-z])")
_ROWS_AT_A_TIME = 16  # while Parquet is converted, since a row may hold several large pictures
# A page is held up to four times over while it is read, so in a large file it decides the memory.
_LARGE_FILE_BYTES, _MAX_PAGE_BYTES = 1_000_000_000, 120_000_000


def from_parquet(path: Path, split: str) -> Source | None:
    """A file, or one split of a folder laid out like the Hub repository; None if there is no Parquet."""
    files = search(path, "*.parquet", depth=3)
    if not files:
        return None
    if path.is_dir():
        splits = {file: _SPLIT.findall(file.relative_to(path).as_posix().lower()) for file in files}
        files = [file for file in files if split in splits[file]] or [f for f in files if not splits[f]]
        if not files:
            raise ArenaError(
                "{path} has no {split} split. To use another, give its Parquet file.",
                path=path,
                split=split,
            )
    folder = Folder(path if path.is_dir() else path.parent)
    return Source([row for file in files for row in _parquet_rows(file, folder)], str(path))


def _parquet_rows(file: Path, folder: Folder) -> list[Row]:
    dataset = parquet_dataset(file)
    return [] if dataset is None else dataset_rows(dataset, str(file), folder)


def parquet_dataset(file: Path, cache: str | None = None) -> Any:
    """None for a file without rows."""
    import datasets
    import pyarrow.parquet

    datasets.disable_progress_bars()
    with _reading(file):
        if not pyarrow.parquet.read_metadata(file).num_rows:
            return None
        return datasets.Dataset.from_parquet(
            glob.escape(str(file)), cache_dir=cache, batch_size=_ROWS_AT_A_TIME
        )


@contextmanager
def _reading(file: Path) -> Iterator[None]:
    try:
        yield
    except ArenaError:
        raise
    except Exception as error:  # as for the Hub
        raise ArenaError(
            "{path} cannot be read as Parquet ({cause}).",
            path=file,
            cause=first_line(error) or type(error).__name__,
        ) from error


def dataset_rows(dataset: Any, label: str, folder: Folder | None) -> list[Row]:
    places = [row_place(label, index + 1) for index in range(len(dataset))]
    columns = {name: _cells(dataset.data.column(name), name, places) for name in dataset.column_names}
    return [
        Row(place, lower_keys({name: cells[index] for name, cells in columns.items()}), folder)
        for index, place in enumerate(places)
    ]


def _cells(column: Any, name: str, places: Sequence[str]) -> list[Any]:
    from pyarrow import compute, types

    paths = [None] * len(column)
    if _is_list_of_images(column.type):
        counts = [count or 0 for count in compute.list_value_length(column).to_pylist()]
        within = [place for place, count in zip(places, counts, strict=True) for _ in range(count)]
        pictures = iter(_cells(compute.list_flatten(column), name, within))
        return [list(islice(pictures, count)) for count in counts]
    if types.is_struct(column.type):
        fields = dict(zip((field.name for field in column.type), column.flatten(), strict=True))
        if "bytes" in fields:  # an image column, which may hold a path instead
            column = fields["bytes"]
            paths = fields["path"].to_pylist() if "path" in fields else paths
            return _pictures(column, name, places, paths)
    if types.is_binary(column.type) or types.is_large_binary(column.type):
        return _pictures(column, name, places, paths)
    if holds_json(column.type):
        return [_parsed(value, column.type) for value in column.to_pylist()]
    return list(column.to_pylist())


def holds_json(kind: Any) -> bool:
    """`datasets` keeps what has no one type, such as a message's content, as JSON text."""
    return is_json(kind) or any(holds_json(kind.field(number).type) for number in range(kind.num_fields))


def is_json(kind: Any) -> bool:
    return getattr(kind, "extension_name", "") == "arrow.json"


def _parsed(value: Any, kind: Any) -> Any:
    if isinstance(value, dict):
        return {name: _parsed(each, kind.field(name).type) for name, each in value.items()}
    if isinstance(value, list):
        return [_parsed(each, kind.field(0).type) for each in value]
    return json.loads(value) if value and is_json(kind) else value


def _is_list_of_images(kind: Any) -> bool:
    from pyarrow import types

    if not (types.is_list(kind) or types.is_large_list(kind)):
        return False
    return types.is_binary(kind.value_type) or (
        types.is_struct(kind.value_type) and "bytes" in kind.value_type.names
    )


def _pictures(column: Any, name: str, places: Sequence[str], paths: list[Any]) -> list[Any]:
    return [
        PictureSource(
            f"{places[index]}, {name}", partial(_bytes_at, column, index), file_name=paths[index] or ""
        )
        if held
        else paths[index]
        for index, held in enumerate(column.is_valid().to_pylist())
    ]


def _bytes_at(column: Any, index: int) -> bytes:
    return bytes(column[index].as_py())


def parquet_rows(file: Path) -> list[Row]:
    # The usual cache would keep a copy of the user's pictures for good. A mapped file outlives its name.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as cache:
        dataset = parquet_dataset(file, cache)
    return [] if dataset is None else folded_rows(dataset, file.name)


def folded_rows(dataset: Any, label: str) -> list[Row]:
    """With the columns named as a table's are, and a class's name in place of its number."""
    spelt = {fold(name): name for name in dataset.column_names}
    classes = {fold(name): kind.names for name, kind in dataset.features.items() if hasattr(kind, "int2str")}
    rows = []
    for row in dataset_rows(dataset, label, None):
        values = {fold(name): value for name, value in row.values.items()}
        values |= {name: dict(enumerate(names)).get(values[name]) for name, names in classes.items()}
        # pandas writes an empty cell as NaN, which alone differs from itself.
        rows.append(replace(row, values={k: v if v == v else None for k, v in values.items()}, spelt=spelt))
    return rows


def open_parquet(file: Path) -> Any:
    """For reading a page at a time."""
    import pyarrow.parquet

    with _reading(file):
        return pyarrow.parquet.ParquetFile(file, buffer_size=2**20, pre_buffer=False)


def batches(opened: Any, group: int) -> Iterator[Any]:
    yield from opened.iter_batches(_ROWS_AT_A_TIME, row_groups=[group], use_threads=False)


def streamed_rows(file: Path, *, limited: bool = False) -> Iterator[Row]:
    """With no copy on disk. A row holds its pictures in memory, so it is not for keeping.

    Whoever wants a `limited` number of rows is refused a file that must be read nearly whole for them.
    """
    with open_parquet(file) as opened, _reading(file):
        if limited:
            _refuse_huge_pages(file, opened.metadata)
        spelt, done = {fold(name): name for name in opened.schema_arrow.names}, 0
        for batch in (each for group in range(opened.num_row_groups) for each in batches(opened, group)):
            places = [row_place(file.name, done + number + 1) for number in range(len(batch))]
            columns = {name: _cells(batch[given], given, places) for name, given in spelt.items()}
            for index, place in enumerate(places):
                values = {name: cells[index] for name, cells in columns.items()}
                yield Row(place, values, spelt=spelt, origin=Origin(done + index))
            done += len(batch)


def _refuse_huge_pages(file: Path, metadata: Any) -> None:
    """pandas and pyarrow put up to 1,024 pictures in a page, whatever their size."""
    groups = [metadata.row_group(number) for number in range(metadata.num_row_groups)]
    if (total := sum(group.total_byte_size for group in groups)) < _LARGE_FILE_BYTES:
        return
    columns = (group.column(number) for group in groups for number in range(group.num_columns))
    large = (column for column in columns if column.total_uncompressed_size > _MAX_PAGE_BYTES)
    starts = (start for each in large for start in (each.dictionary_page_offset, each.data_page_offset))
    if (size := max((_page_bytes(file, start) for start in starts if start), default=0)) > _MAX_PAGE_BYTES:
        raise ArenaError(
            "{path} has a row group in which {size} MB can only be read at once, however few rows are "
            "wanted. Leave out --limit, or write it with smaller row groups, such as row_group_size={rows}.",
            path=file,
            size=f"{size // 10**6:,}",
            rows=max(1, metadata.num_rows * _MAX_PAGE_BYTES // 4 // total),
        )


def _page_bytes(file: Path, start: int) -> int:
    """pyarrow does not tell. Three bytes into a page's header is its size, as a zigzag varint."""
    with file.open("rb") as opened:
        opened.seek(start + 3)
        digits = opened.read(5)
    count = next((place + 1 for place, digit in enumerate(digits) if digit < 0x80), 0)
    return sum((digit & 0x7F) << 7 * place for place, digit in enumerate(digits[:count])) // 2
