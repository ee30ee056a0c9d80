"""Runs that are named, noted, archived and found again, and work that two processes share."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from arena.errors import ArenaError
from arena.records.answers import Actor
from arena.store import Store
from arena.store.erasure.erasure import ErasureTarget
from arena.workflows.benchmark.keeping import edit_run, search_runs, to_resume
from arena.workflows.benchmark.running import RunJob
from arena.workflows.benchmark.scoreboard import Scoreboard
from arena.workflows.context import Arena
from tests.support.chat_server import Says
from tests.support.comparisons import ME, held_until, until
from tests.support.runs import planted, questions
from tests.support.sets import colour_set, run_set


@pytest.fixture
def pair(arena):
    return [planted(arena.store, name, questions(2), [True, False]) for name in ("small", "large")]


def test_a_name_stands_for_its_run_whatever_the_width_or_case(arena, pair):
    store, board = arena.store, Scoreboard(arena.store)
    board.table()
    edit_run(store, pair[0], ME, name=" Step  1200 ")
    assert store.runs.get("ＳＴＥＰ 1200").id == pair[0].id
    assert [cell.name for line in board.table().lines for cell in line.cells.values()] == [
        "Step 1200",
        "",
    ]
    edit_run(store, store.runs.get("step 1200"), ME, name="")
    for gone in ("Step 1200", "%", ""):
        with pytest.raises(ArenaError, match="not one run's id or name"):
            store.runs.get(gone)


def test_a_name_that_would_not_mean_one_run_is_refused(arena, pair):
    edit_run(arena.store, pair[0], ME, name="best")
    for name in ("BEST", pair[0].short_id, "--json", "x" * 81):
        with pytest.raises(ArenaError, match="name"):
            edit_run(arena.store, pair[1], ME, name=name, note="Not kept either.")
    assert arena.store.runs.get(pair[1].id) == pair[1]


def test_edits_from_two_places_both_stand_and_an_erased_person_takes_only_theirs(arena, pair, tmp_path):
    store, ben = arena.store, Actor("Ben")
    edit_run(store, pair[0], ME, name="first")
    store.write_snapshot(tmp_path / "earlier.db")
    edit_run(store, pair[0], ben, note="Ben's words")
    edit_run(store, pair[0], ME, name="second")
    store.write_snapshot(tmp_path / "later.db")
    merged = Store(tmp_path / "merged")
    for name in ("later.db", "earlier.db"):
        with merged.snapshot(tmp_path / name) as snapshot:
            merged.merge(snapshot)
    assert merged.runs.get("second").note == "Ben's words"
    merged.close()
    store.erasure.erase(ErasureTarget(ben))
    assert store.runs.get("second").note == ""


def test_search_wants_every_word(arena, pair):
    edit_run(arena.store, pair[1], ME, note="学習率を 50% に")
    runs = arena.store.runs.all()
    for words, found in {
        "QUIZ": 2,
        "quiz 学習率": 1,
        "５０％": 1,
        "small 学習率": 0,
        pair[0].id[:9]: 1,
    }.items():
        assert len(search_runs(runs, words)) == found


def test_an_archived_run_leaves_the_table_until_it_is_asked_for_again(arena, chat, tmp_path):
    (run,) = run_set(arena, colours := colour_set(tmp_path / "set")).runs
    edit_run(arena.store, run, ME, name="old", archived=True)
    assert Scoreboard(arena.store).table().lines == []
    (again,) = run_set(arena, colours).runs
    assert (again.name, len(Scoreboard(arena.store).table().lines), len(chat.requests)) == ("old", 1, 4)


def test_runs_with_the_same_items_and_settings_are_resumed_together(arena):
    store, items = arena.store, questions(2)
    for model, replies in (("a", [True, None]), ("b", [None, None]), ("done", [True, True])):
        planted(store, model, items, replies)
    planted(store, "longer", items, [None, None], max_tokens=99)
    planted(store, "imported", items, [True, None], imported=True)
    groups = to_resume(Scoreboard(store).run_results(store.runs.all()))
    assert [[each.model for each in group] for group in groups] == [["a", "b"], ["longer"]]


def test_two_arenas_on_one_store_pay_for_each_answer_once(arena, chat, tmp_path):
    colours, go = colour_set(tmp_path / "set"), Event()
    chat.play("qwen-x", held_until(go, Says("red")))
    with Arena() as other, ThreadPoolExecutor() as threads:
        sample = threads.submit(run_set, arena, colours, limit=2)
        until(lambda: len(chat.requests) == 2)
        whole = threads.submit(run_set, other, colours)
        until(lambda: len(chat.requests) == 4)
        waiting = RunJob("again", other.store.runs.all()[1:])
        cancelled = threads.submit(waiting.work, other)
        until(lambda: waiting.progress.stage and waiting.progress.stage.stage == "queued")
        waiting.stop.set()
        cancelled.result()
        go.set()
        jobs = [sample.result(), whole.result()]
    assert [arena.store.runs.coverage(job.runs[0].id).answered for job in jobs] == [2, 4]
    assert (len(chat.requests), jobs[1].progress.done) == (4, 4)
