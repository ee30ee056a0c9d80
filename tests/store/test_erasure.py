import json

import pytest

from arena.accounts import load_accounts, set_account
from arena.errors import ArenaError
from arena.records import Actor
from arena.workflows.context import Arena
from arena.workflows.erasing import erase_person, erase_picture
from arena.workflows.run_results import summary_of
from arena.workflows.running import RunJob
from tests.support import stores
from tests.support.comparisons import command


@pytest.fixture
def full(chat, home, url, tmp_path):
    where = f'database_url = "{url}"' if url else f"mirror = '{tmp_path / 'mirror'}'"
    (home / "arena.toml").write_text(f"{where}\n" + (home / "arena.toml").read_text())
    with Arena() as arena:
        arena.picture_id = stores.fill(arena, chat, tmp_path)
        yield arena


def files_with(text, *folders):
    files = (path for folder in folders for path in folder.rglob("*") if path.is_file())
    return [path for path in files if text.encode() in path.read_bytes() or text in path.name]


def test_a_picture_goes_with_everything_attached_from_every_file(full, home, tmp_path):
    assert files_with(full.picture_id, home)
    erase_picture(full, full.picture_id)
    left = {name for name, rows in stores.rows(full.store).items() if rows}
    assert left == {"actors", "models", "pictures", "answers", "items", "runs", "entries", "queues"}
    assert len(list(full.store.answers.all())) == 4  # the run's, on other pictures
    for trace in (full.picture_id, "fireworks", "It is a crane"):
        assert files_with(trace, home, tmp_path / "mirror") == []


def test_an_annotator_goes_and_their_item_returns(full, home):
    set_account(home, "one", "annotator", "a password")
    before, (queue,) = stores.rows(full.store), full.store.queues.all()
    erase_person(full, "one")
    after = stores.rows(full.store)
    assert {name for name in before if before[name] != after[name]} == {
        "actors",
        "annotations",
        "claims",
        "queue_items",
    }
    assert (len(after["annotations"]), load_accounts(home)) == (2, {})
    assert full.store.claims.take(queue, Actor("three")).position == 0
    with pytest.raises(ArenaError, match="no such"):
        erase_person(full, "one")


def test_a_leads_runs_stay_under_another_name_and_their_uploads_go(full):
    assert json.loads(command("erase", "person", "me", "--yes", "--json").stdout)["erased"] > 20
    (run,) = full.store.runs.all()
    assert (run.owner.name, full.store.runs.coverage(run.id).answered) == ("(erased)", 4)
    assert full.picture_id not in stores.picture_bytes(full.store)
    assert not stores.rows(full.store)["ballots"]


def test_a_run_that_lost_an_item_still_opens_and_resumes(full):
    (run,) = full.store.runs.all()
    erase_picture(full, full.store.runs.entries(run.id)[0].stored.picture_id)
    (job := RunJob("resume", [run := full.store.runs.get(run.id)])).work(full)
    assert (job.errors, run.selection.items, summary_of(full.store, run).finished) == ({}, 3, True)
