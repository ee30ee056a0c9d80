"""Parquet, which keeps its schema, its metadata and each column's compression."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from more_itertools import constrained_batches

from arena.exchange.training.edits import with_text
from arena.exchange.training.protocol import Caption, Changes, SetFile, SetLayout
from arena.exchange.training.table_captions import table_captions
from evaluators.reading.parquet import batches, holds_json, is_json, open_parquet, streamed_rows
from evaluators.reading.rows import Keys, Origin

_GROUP_BYTES = 32_000_000  # a larger row group is split, since one is held whole while it is written
_CODECS = {"UNCOMPRESSED": "NONE", "LZ4_RAW": "LZ4"}  # as pyarrow reports them, and as it takes them


def _read(file: SetFile) -> Iterator[Caption]:
    return table_captions(file, streamed_rows(file.path, limited=file.limited))


def _write(file: SetFile, changes: Changes, out: Path) -> None:
    import pyarrow
    from pyarrow.parquet import ParquetWriter

    with open_parquet(file.path) as source:
        schema, first = source.schema_arrow, 0
        with ParquetWriter(out, schema, **_settings(source.metadata)) as writer:
            for group in range(source.num_row_groups):
                edited = _edited_batches(batches(source, group), first, changes)
                for some in constrained_batches(edited, _GROUP_BYTES, get_len=_bytes_in, strict=False):
                    writer.write_table(pyarrow.Table.from_batches(some, schema))
                first += source.metadata.row_group(group).num_rows


def _bytes_in(batch: Any) -> int:
    return int(batch.nbytes)


def _settings(metadata: Any) -> Mapping[str, Any]:
    columns = [metadata.row_group(0).column(number) for number in range(metadata.num_columns)]
    return {
        "compression": {
            each.path_in_schema: _CODECS.get(each.compression, each.compression) for each in columns
        },
        "use_compliant_nested_type": not any(".list.item" in each.path_in_schema for each in columns),
        "use_deprecated_int96_timestamps": any(each.physical_type == "INT96" for each in columns),
        "write_batch_size": 16,  # so that a page does not hold a thousand pictures
    }


def _edited_batches(given: Iterator[Any], first: int, changes: Changes) -> Iterator[Any]:
    import pyarrow

    for batch in given:
        rows = [Origin(first + index) for index in range(len(batch))]
        first += len(batch)
        columns: dict[str | int, list[Any]] = {}
        for index, row in enumerate(rows):
            for (name, *inside), text in changes.texts.get(row, {}).items():
                values = columns[name] = columns.get(name) or batch[name].to_pylist()
                is_a_json_text = _is_json_at(batch[name].type, (*inside,))
                new = json.dumps(text, ensure_ascii=False) if is_a_json_text else text
                values[index] = with_text(values[index], (*inside,), new)
        for name, values in columns.items():
            field = batch.schema.field(name)
            column = pyarrow.array(values, _without_json(field.type)).cast(field.type)
            batch = batch.set_column(batch.schema.get_field_index(name), field, column)
        if changes.dropped.isdisjoint(rows):
            yield batch
        else:  # by slices, which every type allows
            yield from (batch.slice(index, 1) for index, row in enumerate(rows) if row not in changes.dropped)


def _is_json_at(kind: Any, keys: Keys) -> bool:
    """Whether the keys lead to a JSON text, and not to a plain one or to a string within JSON."""
    for key in keys:
        if not kind.num_fields:
            return False
        kind = kind.field(0 if isinstance(key, int) else key).type
    return is_json(kind)


def _without_json(kind: Any) -> Any:
    """pyarrow cannot make a column with JSON inside it, but can cast to one."""
    import pyarrow

    if not holds_json(kind):
        return kind
    if is_json(kind):
        return kind.storage_type
    if pyarrow.types.is_struct(kind):
        return pyarrow.struct([field.with_type(_without_json(field.type)) for field in kind])
    return pyarrow.list_(_without_json(kind.value_type))


LAYOUT = SetLayout("Parquet", (".parquet",), _read, _write)
