import json
import time
from dataclasses import replace

import pytest

from arena.config.accounts import load_accounts, set_account
from arena.errors import ArenaError
from arena.io.pictures import normalise
from arena.records.annotations import Work
from arena.records.answers import Actor
from arena.store.erasure.erasure import ErasureTarget
from arena.workflows.benchmark.running import RunJob
from arena.workflows.benchmark.scoreboard import Scoreboard
from arena.workflows.compare.voting import vote
from arena.workflows.context import Arena
from arena.workflows.erasing import erase
from arena.workflows.jobs import Job, Jobs
from arena.workflows.label import labelling
from arena.workflows.scenes import Scenes
from tests.support import stores
from tests.support.calls import png
from tests.support.chat_server import Says
from tests.support.comparisons import ME, command, compare, new_round
from tests.support.queues import LEAD, standing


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
    erase(full, "picture", full.picture_id)
    left = {name for name, rows in stores.rows(full.store).items() if rows}
    left -= {"sets", "set_items", "run_edits"}  # of other pictures
    assert left == {"actors", "models", "pictures", "answers", "answer_index", "items", "runs", "entries"}
    assert len(list(full.store.answers.all())) == 4  # the run's, on other pictures
    for trace in (full.picture_id, "fireworks", "It is a crane"):
        assert files_with(trace, home, tmp_path / "mirror") == []


def test_an_annotator_goes_and_their_item_returns(full, home):
    set_account(home, "one", "annotator", "a password")
    before, (queue,) = stores.rows(full.store), full.store.queues.all()
    erase(full, "person", "one")
    after = stores.rows(full.store)
    assert {name for name in before if before[name] != after[name]} == {
        "actors",
        "annotations",
        "claims",
        "queue_items",
    }
    assert (len(after["annotations"]), load_accounts(home)) == (2, {})
    assert full.store.assignments.take(queue, Actor("three")).position == 0
    with pytest.raises(ArenaError, match="no such"):
        erase(full, "person", "one")


def test_a_leads_runs_stay_under_another_name_and_their_uploads_go(full):
    assert json.loads(command("erase", "person", "me", "--yes", "--json").stdout)["erased"] > 20
    (run,) = full.store.runs.all()
    assert (run.owner.name, full.store.runs.coverage(run.id).answered) == ("(erased)", 4)
    assert full.picture_id not in stores.picture_bytes(full.store)
    assert not stores.rows(full.store)["ballots"]


def test_a_run_that_lost_an_item_still_opens_and_resumes(full):
    (run,) = full.store.runs.all()
    erase(full, "picture", full.store.runs.entries(run.id)[0].stored.picture_id)
    (job := RunJob("resume", [run := full.store.runs.get(run.id)])).work(full)
    assert (job.errors, run.selection.items, Scoreboard(full.store).run_result(run).finished) == ({}, 3, True)


def test_an_uploaded_set_goes_with_its_last_picture(full):
    (kept,) = full.store.sets.all()
    for left, item in zip(([3], [2], [1], []), full.store.sets.items(kept.id), strict=True):
        full.store.erasure.erase(ErasureTarget(None, [item.picture_id]))
        assert [each.items for each in full.store.sets.all()] == left


def test_a_copy_of_a_scene_or_of_a_picture_in_use_is_not_the_uploaders(arena):
    pictures, scene = arena.store.pictures, Scenes(arena).shipped()[0].picture
    used = pictures.add(normalise(png()), owner=None)
    compare(arena, picture_id=used.id)
    for picture in (scene, used):
        copy = replace(normalise(pictures.path(picture).read_bytes()), picture=picture)
        pictures.add(copy, owner=Actor("one"))
    assert erase(arena, "person", " ｏｎｅ").erased == 3  # the name and two notes of an upload
    assert pictures.path(scene).exists() and len(list(arena.store.answers.all())) == 2


def test_a_later_leads_final_labels_stay(full):
    (queue,) = full.store.queues.all()
    labelling.adjudicate(full.store, queue, 0, Actor("second"), Work(score=2))
    labelling.adjudicate(full.store, queue, 0, Actor("third"), Work(score=3))
    erase(full, "person", "second")
    assert [(each.actor.name, each.work.score) for each in standing(full.store) if each.final] == [
        ("third", 3)
    ]


def test_votes_on_the_battles_that_a_lead_drew_from_runs_stay(arena):
    drawn = replace(compare(arena).latest, id="b", comparison_id="b", collection="set-x", owner=LEAD)
    arena.store.battles.add(drawn)
    vote(arena, "b", ME, 0)
    erase(arena, "person", "lead")
    assert list(arena.store.ballots.standing(["b"], ME)) == ["b"]
    with pytest.raises(ArenaError, match="not a person"):
        erase(arena, "person", "(erased)")


def test_an_erasure_waits_for_the_question_that_a_server_is_answering(arena, chat):
    compare(arena)
    chat.play("qwen-x", Says("word " * 25, delay=0.02))
    (jobs := Jobs(arena)).start(round_ := new_round(arena))
    erase(arena, "person", "me")  # as from the shell, which has no jobs
    jobs.wait(round_)
    jobs.close()
    assert (list(arena.store.answers.all()), arena.store.erasure.knows(ME)) == ([], False)


def test_an_answer_being_written_and_a_prepared_download_go_too(arena, chat, home):
    compare(arena)
    (download := home / "downloads" / "abc-answers.zip").parent.mkdir()
    download.write_text("their question")
    chat.play("qwen-x", Says("word " * 500, delay=0.02))
    (jobs := Jobs(arena)).start(round_ := new_round(arena))
    while not round_.columns[0].text:
        time.sleep(0.01)
    erase(arena, "person", "me", jobs)
    jobs.close()
    assert (jobs.find(round_.key, Job), list(arena.store.answers.all()), download.exists()) == (
        None,
        [],
        False,
    )
