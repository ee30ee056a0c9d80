"""A batch of rows as `datasets` and Ray Data hand it over: its columns in, and the same kind of batch out."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from PIL import Image

from arena.errors import ArenaError
from arena.io.pictures import Normalised
from arena.lab.arguments import PictureArgument, read_picture
from evaluators.reading.rows import fold

Batch = Any  # a mapping of columns, a pandas frame or an Arrow table


def column_names(batch: Batch) -> list[str]:
    if isinstance(batch, pa.Table):
        return list(batch.column_names)
    if isinstance(batch, Mapping | pd.DataFrame):
        return list(batch)
    raise not_a_batch()


def not_a_batch() -> ArenaError:
    return ArenaError(
        "A checker takes a batch: columns by name, or pictures and as many captions. "
        "In datasets.map, set batched=True."
    )


def find_column(batch: Batch, role: str, chosen: str | None, usual: Sequence[str]) -> str:
    names = column_names(batch)
    found = (name for wanted in usual for name in names if fold(str(name)) == wanted)
    if (name := chosen or next(found, None)) is None or name not in names:
        raise ArenaError(
            "The batch has no column for the {role}. It has: {found}. Say which it is with {role}=NAME.",
            role=role,
            found=", ".join(map(str, names)),
        )
    return name


def values_in(batch: Batch, name: str) -> Any:
    # `datasets` decodes a column when it is read, fails the batch on one bad picture, and encodes them again.
    if name in getattr(batch, "keys_to_format", ()):
        batch = batch.pa_table
    return batch[name].to_pylist() if isinstance(batch, pa.Table) else batch[name]


def with_columns(batch: Batch, columns: dict[str, list[Any]]) -> Batch:
    if isinstance(batch, pd.DataFrame):
        return batch.assign(**columns)
    if isinstance(batch, pa.Table):
        for name, values in columns.items():
            batch = batch.append_column(name, pa.array(values))
        return batch
    # `datasets` keeps the other columns by itself, and Ray keeps only what comes back.
    return columns if hasattr(batch, "keys_to_format") else {**batch, **columns}


def picture_in(cell: object) -> Normalised:
    if isinstance(cell, np.ndarray) and cell.dtype != object and cell.ndim > 1:
        cell = Image.fromarray(cell)
    elif isinstance(cell, list | tuple | np.ndarray) and len(cell) == 1:
        return picture_in(cell[0])
    elif isinstance(cell, Mapping):
        cell = cell.get("bytes") or cell.get("path")
    if not isinstance(cell, PictureArgument) or cell == "":
        raise ArenaError("A caption needs exactly one picture.")
    return read_picture(cell, 1)


def caption_in(cell: object) -> str:
    if isinstance(cell, bytes):
        return cell.decode("utf-8-sig")
    if isinstance(cell, str):
        return str(cell)
    if pd.api.types.is_scalar(cell) and pd.isna(cell):
        return ""
    raise ArenaError("A caption must be one text, and this is a {kind}.", kind=type(cell).__name__)
