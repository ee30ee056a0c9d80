"""Every release must open, whole, what each earlier one wrote. Add to `released/`, and never change it."""

import hashlib
import json
import shutil
import sqlite3
from contextlib import closing, contextmanager

import pytest

from arena.exchange.backup import restore
from arena.exchange.exports.exporting import export
from arena.exchange.exports.filters import Filters
from arena.exchange.exports.pseudonyms import naming
from arena.records.answers import Actor
from arena.store import Store
from arena.store.schema import metadata
from arena.workflows.context import Arena
from tests.support import stores
from tests.support.comparisons import read_rows
from tests.support.queues import label_next, queue_of
from tests.support.released import RELEASED, everything, exported

RELEASES = sorted(RELEASED.iterdir())


def as_far_as(expected, found):
    """Records may have gained fields since."""
    if isinstance(expected, dict) and isinstance(found, dict):
        return {name: as_far_as(expected[name], value) for name, value in found.items() if name in expected}
    if isinstance(expected, list) and isinstance(found, list) and len(expected) == len(found):
        return list(map(as_far_as, expected, found))
    return found


def as_intended(exports):
    """What today's exports are meant to give in place of a release's."""

    def training(rows, column):
        for row in rows:
            if "messages" in row:
                *row["prompt"], last = row.pop("messages")
                row["completion"] = [last]
            part = row[column][0]["content"][0]
            if part["text"] == "cranes stand here.":  # a deletion leaves a whole sentence
                part["text"] = "Cranes stand here."
            if part["text"] != "two cranes stand here.":  # a judge's, which keeps what a person marked wrong
                yield row

    columns = {kind: column for kind, column in (("dpo", "chosen"), ("sft", "completion")) if kind in exports}
    return exports | {
        "answers": [row for row in exports["answers"] if not row.get("control")],
        "battles": [row for row in exports["battles"] if row["judge_kind"] == "person"],
        **{kind: list(training(exports[kind], column)) for kind, column in columns.items()},
    }


def on_request(exports):
    """A control's answers and a judge's votes, each with the filter that asks for it."""
    for row in exports["answers"]:
        if row.get("control"):
            yield "answers", Filters(runs=(row["run_id"],)), row
    for row in exports["battles"]:
        if row["judge_kind"] == "model":
            yield "battles", Filters(judge=row["judge"]), row


def raw_rows(database, options=""):
    """Without the store's code, and with what its readers leave out, such as revised votes and labels."""
    with closing(sqlite3.connect(f"{database.as_uri()}?{options}", uri=True)) as connection:
        connection.row_factory = sqlite3.Row
        tables = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return {
            name: [*map(dict, connection.execute(f"SELECT * FROM {name} ORDER BY 1, 2, 3"))]
            for (name,) in tables
            if name != "alembic_version"
        }


def released_rows(release):
    return raw_rows(release / "arena.db", "immutable=1")


@contextmanager
def opened(release, source, home):
    if "mirror" in source:
        shutil.copytree(release / "mirror", home / "mirror")
        (home / "arena.toml").write_text('mirror = "mirror"')
    if "database" in source:
        shutil.copy(release / "arena.db", home)
        shutil.copytree(release / "pictures", home / "pictures")
    if "outdated copy" in source:  # the database as it was before any of the mirror's transactions
        shutil.copy(next(release.glob("mirror/records/*.db")), home / "arena.db")
    with Arena(home) as arena:
        if source == "backup":
            restore(arena, release / "backup.zip")
        yield arena.store


@pytest.mark.parametrize(
    "source", ["database", "mirror", "database and mirror", "outdated copy and mirror", "backup"]
)
@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_a_released_store_opens_whole_exports_the_same_and_takes_more(release, source, home, tmp_path):
    records, exports = (
        json.loads((release / name).read_text(encoding="utf-8")) for name in ("expected.json", "exports.json")
    )
    rows = released_rows(release)
    assert all(records.values()) and all(exports.values()) and all(rows.values())
    with opened(release, source, home) as store:
        assert as_far_as(rows, raw_rows(home / "arena.db")) == rows
        assert as_far_as(records, everything(store)) == records
        today, origins = exported(store, tmp_path / "exports"), {pair["origin"] for pair in exports["dpo"]}
        today["dpo"] = [pair for pair in today["dpo"] if pair["origin"] in origins]  # there are more now
        intended = as_intended(exports)
        assert as_far_as(intended, today) == intended
        for kind, filters, row in on_request(exports):
            export(store, kind, tmp_path, filters=filters, name_of=naming(store, names=True), overwrite=True)
            assert as_far_as([row], read_rows(tmp_path / f"{kind}.jsonl")) == [row]
        assert all(
            hashlib.sha256(data).hexdigest() == id_ for id_, data in stores.picture_bytes(store).items()
        )
        queue, _ = queue_of(store, "New")
        label_next(store, queue, "one")
        assert store.assignments.done_by(queue, Actor("one")) == 1


def test_today_s_format_is_among_them_with_a_value_in_every_column(home):
    with closing(Store(home)) as store:
        release = RELEASED / store._database.revision
    assert release.is_dir(), "run python -m tests.support.released"
    filled = {
        (table, column)
        for table, rows in released_rows(release).items()
        for row in rows
        for column, value in row.items()
        if value not in (None, "", 0, "[]", "{}")
    }
    assert filled == {(table.name, column.name) for table in metadata.tables.values() for column in table.c}
