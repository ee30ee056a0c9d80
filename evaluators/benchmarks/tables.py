"""Tables from the Hub or from local Parquet. Both are memory-mapped, and pictures stay on disk until read."""

import glob
import re
from collections.abc import Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from evaluators.benchmarks.protocol import PictureSource
from evaluators.errors import ArenaError, Message, message
from evaluators.reading.files import Folder, search
from evaluators.reading.rows import Row, Source, lower_keys, row_place

_SPLIT = re.compile(r"(?<![a-z])(train|validation|dev|test)(?![a-z])")
_ROWS_AT_A_TIME = 16  # while Parquet is converted, since a row may hold several large pictures


def from_hub(repository: str, split: str, configs: Sequence[str | None] = (None,)) -> Source:
    import datasets

    rows: list[Row] = []
    revision = ""
    for config in configs:
        try:
            dataset = datasets.load_dataset(repository, config, split=split)
        except Exception as error:  # the Hub's client, its HTTP library and Arrow share no base class
            raise ArenaError.of(_remedy(repository, error)) from error
        rows += dataset_rows(dataset, f"{repository} {config}" if config else repository, None)
        revision = revision_of(dataset)
    return Source(rows, f"{repository}@{revision}" if revision else repository)


def revision_of(dataset: Any) -> str:
    """`datasets` names a cache folder after the commit, so this is known offline too."""
    folder = Path(dataset.cache_files[0]["filename"]).parent.name if dataset.cache_files else ""
    return folder if re.fullmatch("[0-9a-f]{40}", folder) else ""


def _remedy(repository: str, error: Exception) -> Message:
    from datasets.exceptions import DatasetNotFoundError

    status = getattr(getattr(error, "response", None), "status_code", None)
    if isinstance(error, DatasetNotFoundError) or status in (401, 403):
        return message(
            "The Hub refused {repository}, which is gated, private or gone. Accept its terms on its Hub "
            "page and set HF_TOKEN, or give a local copy with --source.",
            repository=repository,
        )
    return message(
        "{repository} could not be loaded from the Hub ({cause}). Check the connection, HF_ENDPOINT "
        "and HF_HUB_OFFLINE, or give a local copy with --source.",
        repository=repository,
        cause=_cause(error),
    )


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
    try:
        if not pyarrow.parquet.read_metadata(file).num_rows:
            return None
        return datasets.Dataset.from_parquet(
            glob.escape(str(file)), cache_dir=cache, batch_size=_ROWS_AT_A_TIME
        )
    except Exception as error:  # as for the Hub
        raise ArenaError(
            "{path} cannot be read as Parquet ({cause}).", path=file, cause=_cause(error)
        ) from error


def _cause(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__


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
    return list(column.to_pylist())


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
