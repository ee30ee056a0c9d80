"""What the results of runs ask of the store, on each database."""

from arena.workflows.benchmark.keeping import edit_run
from arena.workflows.benchmark.results import shared_judge
from arena.workflows.benchmark.scoreboard import Scoreboard
from tests.support.comparisons import ME
from tests.support.runs import marked, planted, questions


def test_the_latest_edit_stands_and_the_fullest_judge_is_read(store):
    run = planted(store, "m", questions(3, gold=(), reference="A crane."), ["A bird."] * 3, benchmark="heron")
    edit_run(store, edit_run(store, run, ME, name="one", archived=True), ME, name="𠮷_%", note="a\0b")
    found = store.runs.get("𠮷_%")
    assert (found.id, found.note, found.archived) == (run.id, "a\0b", True)
    marked(store, run, "full", [4, 4, 4])
    marked(store, run, "trial", [8])
    assert (shared_judge(store, [run]), Scoreboard(store).run_result(run).headline.value) == ("full", 0.5)
