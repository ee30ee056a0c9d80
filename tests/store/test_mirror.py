import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import replace

import pytest
from PIL import Image

from arena.config.added_models import AddedModel, AddedModels
from arena.config.settings import Settings
from arena.errors import ArenaError
from arena.io.pictures import Normalised, normalise_file
from arena.records.answers import Actor, Answer, Credit, Reply
from arena.records.battles import Ballot, Battle, Side
from arena.store import Store, schema
from arena.store.database import delete
from arena.store.mirror import mirror
from arena.store.mirror.files import MirrorFolder
from arena.workflows.context import Arena
from evaluators.votes import Pair
from tests.support import stores
from tests.support.queues import LEAD, MODEL, queue_of


@pytest.fixture
def bucket(tmp_path):
    return tmp_path / "bucket"


@pytest.fixture
def disk(tmp_path, bucket):
    """Opens the store on the disk of that name."""
    with ExitStack() as opened:
        yield lambda name, to=bucket: opened.enter_context(closing(Store(tmp_path / name, None, to)))


@pytest.fixture
def full(chat, home, bucket, tmp_path):
    (home / "arena.toml").write_text('mirror = "../bucket"\n' + (home / "arena.toml").read_text())
    with Arena() as arena:
        stores.fill(arena, chat, tmp_path)
        yield arena.store


def say(store, text):
    store.answers.add(answer := Answer("What?", None, Reply(MODEL, text, "finished"), None, LEAD))
    return answer


def said(store):
    return sorted(row["text"] for row in stores.rows(store)["answers"])


def files(folder):
    return {path: path.read_bytes() for path in sorted(folder.rglob("*")) if path.is_file()}


def records(bucket, suffix=""):
    return sorted((bucket / "records").glob(f"*{suffix}"))


def test_a_wiped_disk_gets_everything_back_twice_over(full, disk, bucket):
    secret = full.secret("session")
    for name in ("from-transactions", "from-the-snapshot"):
        store = disk(name)
        assert stores.rows(store) == stores.rows(full)
        assert stores.picture_bytes(store) == stores.picture_bytes(full)
        assert store.secret("session") == secret
        assert [path.suffix for path in records(bucket)] == [".db"]


def test_changed_and_deleted_rows_and_odd_text_come_back(disk):
    old = disk("old")
    queue, _ = queue_of(old, "\0 \ud83d\ude00 \udc80 𠮷\r\n", "two")
    assignment = old.assignments.take(queue, Actor("one"))
    old.assignments.finish(queue, replace(assignment, state="skipped"))
    with old._database.write() as connection:
        delete(connection, schema.assignments, schema.assignments.c.position == 1)
    assert [row["state"] for row in stores.rows(old)["claims"]] == ["skipped"]
    assert stores.rows(disk("new")) == stores.rows(old)


def test_a_later_credit_comes_back(full, disk):
    picture = next(full.pictures.all())
    image = Normalised(picture=picture, data=full.pictures.path(picture).read_bytes())
    full.pictures.add(image, owner=None, credit=Credit("An author", "CC0"))
    assert disk("new").pictures.get(picture.id).credit.author == "An author"


def test_opening_again_or_repeating_a_write_adds_no_file(disk, bucket):
    answer = say(disk("one"), "once")
    before = files(bucket)
    disk("one").answers.add(answer)
    assert files(bucket) == before


def test_many_transactions_become_one_snapshot(disk, bucket, monkeypatch):
    monkeypatch.setattr(mirror, "COMPACT_AFTER", 300)
    store = disk("one")
    for number in range(300):
        say(store, str(number))
    shutil.copytree(bucket, copy := bucket.with_name("copy"))
    disk("one")
    assert len(records(bucket)) == 1
    assert len(said(disk("two"))) == len(said(disk("three", copy))) == 300


def test_a_mirror_attached_late_or_again_gets_what_it_missed(disk):
    key = disk("one", None).secret("pseudonym")
    for text in ("before", "between"):
        say(disk("one", None), text)
        say(disk("one"), f"after {text}")
    assert said(new := disk("new")) == ["after before", "after between", "before", "between"]
    assert new.secret("pseudonym") == key


def test_a_mirror_attached_late_gets_the_added_models(disk, tmp_path, bucket):
    disk("one")
    with AddedModels(tmp_path / "one", Settings()).editing() as models:
        models["mine"] = AddedModel(id="org/mine")
    for name in ("one", "new"):
        assert AddedModels(tmp_path / name, Settings(mirror=bucket)).all()["mine"].id == "org/mine"


def test_an_old_copy_of_the_data_folder_catches_up(disk, tmp_path):
    say(store := disk("one"), "early")
    store.close()
    shutil.copytree(tmp_path / "one", tmp_path / "copy")
    say(disk("one"), "late")
    say(disk("copy"), "later")
    assert said(disk("new")) == ["early", "late", "later"]


def test_an_old_and_a_new_machine_overlap(disk):
    say(old := disk("old"), "1")
    new = disk("new")
    say(old, "2")
    say(new, "3")
    say(old, "4")
    assert said(disk("next")) == ["1", "2", "3", "4"]


def test_a_vote_revised_on_both_machines_does_not_stop_the_rest(disk):
    old = disk("old")
    sides = (Side(0, MODEL, None), Side(1, replace(MODEL, name="b"), None))
    battle = Battle("b", "b", 0, "named", "What?", None, sides, LEAD)
    old.battles.add(battle)
    old.ballots.add(first := Ballot("first", battle.id, LEAD, "tie", (Pair(0, 1, "tie"),), False))
    new = disk("new")
    for store, name in ((old, "x"), (new, "y")):
        store.ballots.add(replace(first, id=name, revises=first.id))
    say(new, "afterwards")
    following = disk("next")
    assert [ballot.id for ballot in following.ballots.of_battles([battle.id])] == ["x"]
    assert said(following) == ["afterwards"]


def test_several_openings_of_one_disk_write_at_once(disk):
    def write(number):
        store = disk("one")
        for each in range(10):
            say(store, f"{number} {each}")
        return store.secret("session")

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(write, range(4)))) == 1
    assert len(said(disk("new"))) == 40


def test_a_half_written_file_is_left_until_it_is_whole(disk, bucket):
    old = disk("old")
    say(old, "whole")
    say(old, "half")
    whole = (last := records(bucket)[-1]).read_bytes()
    last.write_bytes(whole[:-5])
    assert said(disk("new")) == ["whole"]
    last.write_bytes(whole)
    assert said(disk("new")) == ["half", "whole"]


def test_a_damaged_snapshot_is_not_taken_for_an_empty_store(disk, bucket):
    say(disk("old", None), "precious")
    disk("old")
    records(bucket)[0].write_bytes(b"SQLite")
    before = files(bucket)
    with pytest.raises(ArenaError, match="is damaged"):
        disk("new")
    assert files(bucket) == before
    disk("old")  # which still has it all
    assert said(disk("new")) == ["precious"]


def test_files_compacted_by_another_machine_while_they_are_read(disk, monkeypatch):
    say(disk("old"), "kept")
    listing = MirrorFolder.list

    def outdated(folder):
        monkeypatch.setattr(MirrorFolder, "list", listing)
        found = listing(folder)
        disk("rival")
        return found

    monkeypatch.setattr(MirrorFolder, "list", outdated)
    assert said(disk("new")) == ["kept"]


def test_a_newer_release_s_mirror_is_refused_untouched(disk, bucket):
    say(disk("old"), "kept")
    (bucket / "records" / f"{9:020}-9999-anything").write_text("?")
    before = files(bucket)
    with pytest.raises(ArenaError, match="newer VLM Arena"):
        disk("new")
    assert files(bucket) == before


def test_what_cannot_be_mirrored_is_not_stored(disk, bucket):
    store = disk("one")
    away = bucket.rename(bucket.with_name("away"))
    bucket.write_text("not a folder")
    with pytest.raises(ArenaError, match=r"mirror at .*bucket: Not a directory. Check that it is mounted"):
        say(store, "refused")
    bucket.unlink()
    away.rename(bucket)
    say(store, "confirmed")
    assert said(store) == said(disk("new")) == ["confirmed"]


def test_a_mirror_needs_sqlite(url, home, bucket):
    if url is None:
        pytest.skip("only PostgreSQL is refused")
    with pytest.raises(ArenaError, match="SQLite only"):
        Store(home, url, bucket)


def test_secrets_are_private_and_differ(store, home):
    assert store.secret("session") == store.secret("session") != store.secret("pseudonym")
    assert (home / "session.key").stat().st_mode & 0o777 == 0o600


def test_scrubbed_bytes_are_in_no_file(full, disk, home, bucket, tmp_path):
    Image.new("RGB", (9, 9), "pink").save(tmp_path / "private.png")
    picture = full.pictures.add(image := normalise_file(tmp_path / "private.png"), owner=None)
    private = [say(full, f"my diagnosis {'.' * 900 * size}").id for size in range(9)]

    def holding(content):
        return [path for path, data in (files(home) | files(bucket)).items() if content in data]

    assert len(holding(image.data)) == 2 and len(holding(b"my diagnosis")) > 9
    with full._database.write() as connection:
        delete(connection, schema.answer_index, schema.answer_index.c.answer_id.in_(private))
        delete(connection, schema.answers, schema.answers.c.id.in_(private))
        delete(connection, schema.pictures, schema.pictures.c.id == picture.id)
    full.scrub([picture])
    assert holding(image.data) == holding(b"my diagnosis") == []
    say(full, "life goes on")
    assert stores.rows(disk("new")) == stores.rows(full)


def test_scrubbing_keeps_what_another_machine_wrote(disk, bucket):
    old, new = disk("old"), disk("new")
    say(old, "late")
    new.scrub([])
    assert len(records(bucket)) == 1 and said(disk("next")) == ["late"]
