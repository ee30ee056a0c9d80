"""Which records belong to which import."""

from collections.abc import Collection, Mapping

import sqlalchemy as sa

from arena.records.ids import derived_id
from arena.records.imports import ImportKind
from arena.store.database import insert_new
from arena.store.expressions import Condition
from arena.store.schema import import_records, imports

Records = Mapping[sa.Table, Collection[str]]  # ids, by table


def save_import(
    connection: sa.Connection, kind: ImportKind, name: str, file_name: str, at: float, records: Records
) -> None:
    """The same records under the same name are the same import."""
    keys = sorted({(table.name, id_) for table, ids in records.items() for id_ in ids})
    id_ = derived_id("import", kind, name, keys)
    row = {"id": id_, "kind": kind, "name": name, "file_name": file_name, "created_at": at}
    insert_new(connection, imports, [row])
    rows = [{"import_id": id_, "table_name": table, "record_id": record} for table, record in keys]
    insert_new(connection, import_records, rows)


def is_imported(table: sa.Table, *, except_by: str = "") -> Condition:
    held = import_records.alias()
    return sa.exists().where(
        held.c.record_id == table.c.id, held.c.table_name == table.name, held.c.import_id != except_by
    )


def ids_in(import_id: str, table: sa.Table) -> sa.Select[str]:
    return sa.select(import_records.c.record_id).where(
        import_records.c.import_id == import_id, import_records.c.table_name == table.name
    )


def only_in(connection: sa.Connection, import_id: str, table: sa.Table) -> list[str]:
    """The ids of an import's records that no other import has."""
    own = table.c.id.in_(ids_in(import_id, table)) & ~is_imported(table, except_by=import_id)
    return list(connection.scalars(sa.select(table.c.id).where(own)))
