"""A report names the runs that it compares, and says what their diff says."""

import re

import pytest

from arena.records.answers import Actor, ModelIdentity
from arena.records.stars import Star
from arena.workflows.benchmark.diffing import diff_runs
from arena.workflows.benchmark.keeping import edit_run
from arena.workflows.benchmark.score_table import run_labels
from arena.workflows.benchmark.scoreboard import Scoreboard
from tests.support import runs as support
from tests.support.comparisons import ME
from tests.support.reports import report
from tests.support.runs import marked, planted, questions

ITEMS = questions(12)
RIGHT = [True] * 4 + [False] * 4 + [True, True, True, False]  # 7 of 12, and 3 of the last 4


def test_running_one_set_again_renames_no_run_of_another(store, tmp_path):
    exam = questions(3, "exam")
    first, again = (planted(store, "old", ITEMS, RIGHT) for _ in range(2))
    old, new = (planted(store, model, exam, [True] * 3, name="exam") for model in ("old", "new"))
    again = edit_run(store, again, ME, name="retry")
    page = report(store, tmp_path, first, again, old, new)
    assert "exam: new against the baseline oldAccuracy" in page.text
    assert f"quiz: retry against the baseline old (Run {first.short_id})" in page.text
    assert "quiz: retry · old" in [row[0] for row in page.table("Model")]
    assert str(run_labels(Scoreboard(store).run_results([first, again, old]))[old.id]) == "old"


def test_on_a_second_set_the_baseline_has_the_first_run_s_settings(store, tmp_path):
    short, long = (planted(store, "m", ITEMS, RIGHT, max_tokens=limit) for limit in (64, 500))
    exams = [planted(store, "m", questions(1, "e"), [True], name="exam", max_tokens=n) for n in (500, 64)]
    text = report(store, tmp_path, short, long, *exams).text
    assert "exam: m (Token limit: 500) against the baseline m (Token limit: 64)" in text


@pytest.mark.parametrize("order", [1, -1])
def test_a_sample_is_set_against_the_same_items_of_its_whole_set(store, tmp_path, order):
    whole = planted(store, "old", ITEMS, RIGHT)
    sample = planted(store, "new", ITEMS[8:], [False, True, True, True])
    page = report(store, tmp_path, *[whole, sample][::order])
    assert "went from 75.0% to 75.0%" in page.text and "They share 4." in page.text
    assert [row[1][:5] for row in page.table("Model")] == ["75.0%", "75.0%"]
    assert "58.3%" not in str(page.tables) and "On all its 12 items it scores 58.3%" in page.text
    assert sorted(re.findall(r"Is it (\d+)\?", page.text)) == ["11", "8"]
    assert (page.text.count("✓ Correct"), page.text.count("✗ Wrong")) == (2, 2)


def test_a_star_on_a_whole_set_s_answer_shows_that_item_of_the_sample(store, tmp_path):
    whole, sample = planted(store, "old", ITEMS, RIGHT), planted(store, "new", ITEMS[8:], [False] * 4)
    store.stars.set(Star(store.runs.entries(whole.id)[9].answer_id, Actor("mio")))
    assert re.findall(r"Is it (\d+)\?", report(store, tmp_path, sample, whole).text) == ["9"]


def test_two_samples_are_compared_where_they_overlap(store, tmp_path):
    one, other = planted(store, "old", ITEMS[:8], RIGHT[:8]), planted(store, "new", ITEMS[2:], [True] * 10)
    text = report(store, tmp_path, one, other).text
    assert "went from 33.3% to 100.0%" in text and "These are the items that the runs share." in text


def test_whole_runs_keep_their_own_comparison_beside_a_sample(store, tmp_path):
    old, new = planted(store, "old", ITEMS, RIGHT), planted(store, "new", ITEMS, [True] * 12)
    text = report(store, tmp_path, old, new, planted(store, "trial", ITEMS[8:], [False] * 4)).text
    assert "went from 58.3% to 100.0%" in text and "went from 75.0% to 0.0%" in text


@pytest.mark.parametrize(("judge", "change"), [(None, "50.0% to 75.0%"), ("second", "100.0% to 25.0%")])
def test_a_sample_and_its_set_are_read_through_one_judge(store, tmp_path, judge, change):
    items = questions(12, gold=(), reference="A crane.")
    whole = planted(store, "old", items, ["A bird."] * 12, benchmark="heron")
    sample = planted(store, "new", items[:4], ["A bird."] * 4, benchmark="heron")
    marked(store, whole, "first", [4] * 12)
    marked(store, sample, "first", [6] * 4)
    marked(store, whole, "second", [8] * 4)
    marked(store, sample, "second", [2] * 4)
    assert f"went from {change}" in report(store, tmp_path, whole, sample, judge=judge).text


@pytest.mark.parametrize("order", [1, -1])
def test_a_control_is_neither_a_worse_nor_a_better_candidate(store, tmp_path, monkeypatch, order):
    seeing = planted(store, "m", ITEMS, [True] * 12)
    monkeypatch.setattr(support, "ModelIdentity", lambda *names: ModelIdentity(*names, control="none"))
    pair = [seeing, planted(store, "m", ITEMS, [False] * 12)][::order]
    verdict = "The score is higher with the picture, and that is unlikely to be chance."
    assert str(diff_runs(store, *pair).verdict) == verdict
    text = report(store, tmp_path, *pair).text
    assert verdict in text and "Better with the picture: 12. Worse with it: 0." in text
    assert "went from {} to {}".format(*["100.0%", "0.0%"][::order]) in text
    assert not re.search("candidate is|Regressed|Fixed", text)
