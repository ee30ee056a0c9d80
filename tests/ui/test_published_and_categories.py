"""Published scores beside a run, and charts of chosen categories."""

import json

import pytest

import arena as api
from arena.workflows.benchmark import published
from tests.support.commands import command
from tests.support.reports import report
from tests.support.runs import marked, planted, questions

CULTURE = ("japanese_art", "japanese_heritage", "japanese_history")


def heron(store, count, judge):
    items = questions(count, gold=(), reference="A crane.")
    run = planted(store, "mine", items, ["A bird."] * count, benchmark="heron", name="heron")
    marked(store, run, judge, [4] * count)
    return run


def test_published_rows_stand_beside_a_run_of_their_protocol_and_take_no_rank(team, arena, tmp_path):
    run = heron(arena.store, 103, "gpt-4o (gpt-4o-2024-08-06, 1)")
    names = ("Qwen2-VL-7B-Instruct", "sbintuitions/sarashina2-vision-14b")
    page = report(arena.store, tmp_path, run, published=names)
    assert page.table("Model", "Japanese Heron-Bench") == [
        ["mine", "50.0%", "50.0%", "1.00"],
        ["sbintuitions/Sarashina2-Vision-14B (Published)", "64.4%", "–", "–"],
        ["Qwen/Qwen2-VL-7B-Instruct (Published)", "61.9%", "–", "–"],
    ]
    assert "not measured here" in page.text and "Published" not in report(arena.store, tmp_path, run).text
    assert "Qwen/Qwen2-VL-2B (Published)" in command("runs", "--published", "international").stdout
    assert len(json.loads(command("runs", "--published", "all", "--json").stdout)["published"]) == 28
    shown = team["admin"].call("benchmark_overview", judge=None, counted=None, choices={}, published=names)
    assert [each["scores"] for each in shown["table"]["published"]] == [
        {run.selection.id: s} for s in (0.644, 0.619)
    ]
    assert "Qwen/Qwen2-VL-2B" in command("runs", "--published", "nobody").stderr


@pytest.mark.parametrize(("count", "judge"), [(3, "gpt-4o (gpt-4o-2024-08-06, 1)"), (4, "small (abc, 1)")])
def test_they_are_refused_beside_a_part_of_the_set_or_another_judge(
    arena, tmp_path, monkeypatch, count, judge
):
    monkeypatch.setitem(published._FULL_SIZES, "heron", 4)
    run = heron(arena.store, count, judge)
    with pytest.raises(api.ArenaError, match="same protocol"):
        report(arena.store, tmp_path, run, published=("all",))
    assert "same protocol" in command("runs", "--published", "all").stderr


def test_a_chart_of_chosen_categories_orders_the_models_by_their_mean_on_those(team, arena, tmp_path):
    items = [item for name in (*CULTURE, "math") for item in questions(4 if name == "math" else 2, name)]
    replies = {"maths": [1, 0, 0, 0, 0, 0, 1, 1, 1, 1], "culture": [1, 1, 1, 0, 1, 0, 0, 0, 0, 0]}
    replies["partial"] = [1, 1, *[None] * 8]
    runs = [planted(arena.store, name, items, own) for name, own in replies.items()]
    page = report(arena.store, tmp_path, *runs, categories=("Japanese culture",))
    assert page.table("Model", "Mean score", "japanese art", "japanese heritage", "japanese history") == [
        ["culture", "66.7%", "100.0%", "50.0%", "50.0%"],
        ["maths", "16.7%", "50.0%", "0.0%", "0.0%"],
        ["partial (2 of 10 answered)", "–", "100.0%", "–", "–"],
    ]
    with api.open() as lab:
        [chart] = lab.results(category=["Japanese_Art,math"]).charts
    assert [line.mean for line in chart.lines] == [0.75, 0.5, None]
    asked = {"run_ids": [run.id for run in runs], "judge": None, "categories": CULTURE}
    assert team["admin"].call("chart_categories", **asked)[0]["lines"][0]["run_id"] == runs[1].id
    assert "66.7%" in command("runs", "--category", "japanese_culture").stdout
    assert "japanese_history, math" in command("runs", "--category", "law").stderr
