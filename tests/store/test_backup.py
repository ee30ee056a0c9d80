import json
import threading
import zipfile

import pytest

from arena.errors import ArenaError
from arena.exchange.backup import backup, restore
from arena.exchange.imports.votes import import_votes
from arena.workflows.context import Arena
from tests.support import rare_records, stores
from tests.support.comparisons import command, compare


@pytest.fixture
def full(chat, home, url, tmp_path):
    if url:
        (home / "arena.toml").write_text(f'database_url = "{url}"\n' + (home / "arena.toml").read_text())
    with Arena() as arena:
        stores.fill(arena, chat, tmp_path)
        (votes := tmp_path / "votes.csv").write_text("model_a,model_b,winner\na,b,tie\n")
        import_votes(arena.store, votes)
        yield arena


def test_a_backup_carries_every_record_and_picture(full, tmp_path):
    rare_records.add(full.store)
    assert all(stores.rows(full.store).values())  # the sample has something in every table
    backup(full, tmp_path / "all.zip")
    with Arena(tmp_path / "new") as new:
        assert restore(new, tmp_path / "all.zip").pictures == 7
        assert stores.rows(new.store) == stores.rows(full.store)
        assert stores.picture_bytes(new.store) == stores.picture_bytes(full.store)
        assert restore(new, tmp_path / "all.zip").records == 0
    settings = (tmp_path / "new" / "arena.toml").read_text()
    assert "qwen-x" in settings and "database_url" not in settings


def test_a_backup_restores_into_either_kind_of_database(chat, url, tmp_path):
    (tmp_path / "new").mkdir()
    (tmp_path / "new" / "arena.toml").write_text(f'database_url = "{url}"' if url else "")
    with Arena() as old, Arena(tmp_path / "new") as new:
        stores.fill(old, chat, tmp_path)
        backup(old, tmp_path / "all.zip")
        assert restore(new, tmp_path / "all.zip").kept == ["arena.toml"]
        assert stores.rows(new.store) == stores.rows(old.store)


def test_a_backup_taken_during_writes_is_consistent(full, tmp_path):
    stop = threading.Event()

    def write():
        while not stop.is_set():
            compare(full)

    (writer := threading.Thread(target=write)).start()
    done = command("backup", tmp_path / "busy.zip", "--json")
    stop.set()
    writer.join()
    with Arena(tmp_path / "new") as new:
        restore(new, json.loads(done.stdout)["path"])
        battles = list(new.store.battles.all())
        assert len(battles) > 3 and {len(battle.sides) for battle in battles} == {2}


def test_nothing_is_overwritten_and_a_damaged_backup_restores_nothing(full, tmp_path):
    backup(full, path := tmp_path / "all.zip")
    with pytest.raises(ArenaError, match="already exists"):
        backup(full, path)
    (tmp_path / "cut.zip").write_bytes(path.read_bytes()[:-200])
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr(f"pictures/{'0' * 64}.png", "not its hash")
    with Arena(tmp_path / "new") as new:
        for damaged in (path, tmp_path / "cut.zip"):
            with pytest.raises(ArenaError, match="not a whole backup"):
                restore(new, damaged)
        assert not any(stores.rows(new.store).values())
