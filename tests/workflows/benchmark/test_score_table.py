"""What the table of results may show at a glance."""

import pytest

from arena.workflows.benchmark.running import RunJob
from arena.workflows.benchmark.score_table import score_table
from arena.workflows.benchmark.scoreboard import Scoreboard
from arena.workflows.benchmark.units import estimate_text, figure_text, score_text
from evaluators.agreement import Estimate
from evaluators.benchmarks.protocol import Figure
from tests.support.captions import prompt_of
from tests.support.chat_server import Fails, Says
from tests.support.runs import marked, planted, questions
from tests.support.sets import colour_set, run_set


def shown(store, **choices):
    lines = Scoreboard(store).table(**choices).lines
    return [(" / ".join([line.label, *map(str, line.apart)]), line.mean, line.mean_rank) for line in lines]


def test_a_run_with_failed_answers_has_no_mean_or_rank(arena, chat, tmp_path):
    chat.play("qwen-x", lambda body: Says("red") if "0" in prompt_of(body) else Fails(400))
    chat.play("sarashina-x", Says("red"))
    rejected, _ = run_set(arena, colour_set(tmp_path / "set"), ("qwen-x", "sarashina-x")).runs
    assert shown(arena.store) == [("sarashina-x@high", 0.25, 1), ("qwen-x@high", None, None)]
    assert str(Scoreboard(arena.store).run_result(rejected).shortfall) == "1 of 4 answered"


def test_runs_are_told_apart_by_what_differs_and_else_by_their_ids(arena):
    store, quiz, exam = arena.store, questions(4), questions(2, "exam")
    planted(store, "m", quiz, [True] * 4)
    planted(store, "m", exam, [True, False], name="exam", max_tokens=500)
    assert shown(store) == [("m", 0.75, 1)]
    planted(store, "m", quiz, [False] * 4, max_tokens=500)
    assert shown(store) == [("m / Token limit: 500", 0.25, 1), ("m / Token limit: 64", None, None)]
    first, again = (planted(store, "n", quiz, [right] * 4) for right in (True, False))
    assert [line for line in shown(store, counted=[first.selection.id]) if line[0][0] == "n"] == [
        (f"n / Run {first.short_id}", 1, 1),
        (f"n / Run {again.short_id}", 0, 3),
    ]


def test_a_trial_of_a_second_judge_replaces_nothing_and_looks_partial(arena):
    store, items = arena.store, questions(12, gold=(), reference="A crane.")
    run = planted(store, "m", items, ["A bird."] * 12, benchmark="heron")
    marked(store, run, "first", [4] * 12)
    marked(store, run, "second", [8] * 2)
    assert shown(store) == [("m", 0.5, 1)]
    assert shown(store, judge="second") == [("m", None, None)]
    assert str(Scoreboard(store).run_result(run, "second").shortfall) == "2 of 12 judged"


def test_a_column_never_mixes_judges(arena):
    store, items = arena.store, questions(3, gold=(), reference="A crane.")
    one, other = runs = [planted(store, name, items, ["A bird."] * 3, benchmark="heron") for name in "ab"]
    for run, judge in ((one, "first"), (other, "first"), (one, "second")):
        marked(store, run, judge, [4] * 3)
    assert [each.judge for each in Scoreboard(store).run_results(runs)] == ["first", "first"]


def test_imports_with_their_own_questions_stay_out_until_asked_for(arena):
    store, quiz = arena.store, questions(2)
    planted(store, "here", quiz, [True, False])
    planted(store, "elsewhere", quiz, [True, True], imported=True)
    planted(store, "ad hoc", questions(1, "odd"), [True], name="odd", imported=True)
    assert shown(store) == [("elsewhere", 1, 1), ("here", 0.5, 2)]
    asked = score_table(Scoreboard(store).run_results(store.runs.all()))
    assert [(line.label, line.mean) for line in asked.lines] == [
        ("elsewhere", 1),
        ("here", 0.5),
        ("ad hoc", None),
    ]


def test_a_run_with_no_answer_changes_nothing(arena, tmp_path, monkeypatch):
    colours = colour_set(tmp_path / "set")
    run_set(arena, colours)
    before = Scoreboard(arena.store).table()
    monkeypatch.setattr(RunJob, "work", lambda job, arena: job._create(arena, job._what))
    run_set(arena, colours, max_tokens=7)
    assert len(arena.store.runs.all()) == 2 and Scoreboard(arena.store).table() == before


def test_a_refusal_is_not_called_unreadable(arena, chat, tmp_path):
    chat.play(
        "qwen-x", lambda body: Says("", finish="content_filter") if "0" in prompt_of(body) else Says("blue")
    )
    (run,) = run_set(arena, colour_set(tmp_path / "set")).runs
    result = Scoreboard(arena.store).run_result(run)
    assert result.metrics == {
        "accuracy": 0.25,
        "correct": 1,
        "wrong": 2,
        "unreadable": 0,
        "refused": 1,
    }
    assert result.warning is None


@pytest.mark.parametrize(("value", "unit"), [(0.772, "share"), (77.2, "percent"), (0.772, "ratio")])
def test_every_score_is_written_in_percent(value, unit):
    assert figure_text(Figure("any", value, 1, unit=unit)) == "77.2%"


def test_a_difference_is_written_in_points():
    assert estimate_text(Estimate(-0.006, -0.0431, 0.031), difference=True) == "-0.6 pt [-4.3, +3.1]"
    assert (score_text(-0.0001, difference=True), score_text(1 / 16)) == ("0.0 pt", "6.3%")
