import csv
import io
import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.display.blocks import Cell, Table
from arena.errors import ArenaError
from arena.exchange.exports.exporting import export
from arena.exchange.exports.filters import Filters
from arena.exchange.exports.report.tables import as_csv, as_latex, as_markdown, markdown_text
from arena.io.translation import translated
from arena.records.answers import Actor
from arena.records.stars import Star
from arena.workflows.benchmark.keeping import edit_run
from arena.workflows.benchmark.run_battles import blind_battles
from arena.workflows.benchmark.table_blocks import places
from arena.workflows.compare.voting import vote
from tests.support.chat_server import Says
from tests.support.comparisons import ME
from tests.support.queues import judge_marks
from tests.support.reports import from_markdown, report
from tests.support.runs import planted, questions
from tests.support.sets import colour_set, run_set

MARKUP = '<img src="http://127.0.0.1:9/x"> | ![x](y) **b** $x$'
ITEMS = [*questions(20, "art"), *questions(20, "law")]


@pytest.fixture
def runs(store):
    """Art falls from 18 of 20 to 6, and law rises from 10 to 12."""
    old = planted(store, "old", ITEMS, [n < 18 for n in range(20)] + [n < 10 for n in range(20)])
    new = planted(store, "new", ITEMS, [n < 6 for n in range(20)] + [n < 12 for n in range(20)])
    return old, new


@pytest.mark.parametrize("format", ["html", "md"])
def test_a_report_gives_the_scores_the_changes_and_the_method(store, runs, format, tmp_path):
    partial = planted(store, "partial", ITEMS, [True] * 4 + [None] * 36)
    page = report(store, tmp_path, *runs, partial, format=format)
    assert page.table("Model", "quiz") == [  # the intervals are Wilson's, for 28 and 18 of 40
        ["old", "70.0% [54.6, 81.9]", "70.0%", "1.00"],
        ["new", "45.0% [30.7, 60.2]", "45.0%", "2.00"],
        ["partial", "100.0% 4 of 40 answered", "–", "–"],
    ]
    changes = [(row[0], row[2], row[3], row[5]) for row in page.table("Category", "Cases")]
    assert changes == [  # McNemar: 2 of 14, 0 of 12 (doubled by Holm), and 0 of 2
        ("Overall ▼", "70.0%", "45.0%", "0.013"),
        ("art ▼", "90.0%", "30.0%", "<0.001"),
        ("law", "50.0%", "60.0%", "0.500"),
    ]
    assert "Items compared: 40. Regressed: 12. Fixed: 2." in page.text
    assert "art went from 90.0% to 30.0%" in page.text and "law went from" not in page.text
    assert ["Answered", "40 / 40", "40 / 40", "4 / 40"] in page.table("", "old")
    assert (page.text.count("Regressed in new"), page.text.count("Fixed in new")) == (3, 2)


def test_the_first_run_s_model_is_the_baseline_on_every_set(store, runs, tmp_path):
    other = [planted(store, model, questions(3), [True] * 3, name="second") for model in ("new", "old")]
    text = report(store, tmp_path, runs[0], *other, runs[1]).text
    assert "second: new against the baseline old" in text and "baseline new" not in text


def test_starred_items_replace_the_picked_ones(store, runs, tmp_path):
    store.stars.set(Star(store.runs.entries(runs[1].id)[19].answer_id, ME, starred=True, note=MARKUP))
    for format in ("html", "md"):
        page = report(store, tmp_path, *runs, format=format, names=True)
        assert re.findall(r"Is it (\w+)\?", page.text) == ["art19"]
        assert f"new: {MARKUP}" in page.text and page.text.count("✗ Wrong") == 2


@pytest.mark.parametrize("names", [False, True])
def test_what_people_typed_leaves_only_with_their_names(arena, tmp_path, names):
    store, mio = arena.store, Actor("Mio")
    old, new = (planted(store, name, questions(1), [name]) for name in ("old", "new"))
    edit_run(store, old, mio, note="Ask Ren")
    store.stars.set(Star(store.runs.entries(new.id)[0].answer_id, mio, note="Ren's mistake"))
    vote(arena, blind_battles(store, [old, new], ME)[0].id, mio, 0, reason="As Ren said")
    text = report(store, tmp_path, old, new, battles=True, names=names).text
    assert [each in text for each in ("Mio", "Ask Ren", "Ren's mistake", "As Ren said")] == [names] * 4


def test_a_judge_s_rate_is_called_model_made(store, runs, tmp_path):
    assert "Nobody has labelled these answers" in report(store, tmp_path, *runs).text
    for number, entry in enumerate(store.runs.entries(runs[0].id)[:10]):
        judge_marks(store, store.answers.get(entry.answer_id), *["yes"][: number < 3])
    ((_, who, answers, rate),) = report(store, tmp_path, *runs).table("Model", "According to")
    assert (who, answers, rate) == ("judge, model-made", "10 / 40", "30.0% [10.8, 60.3]")


def test_a_run_s_battles_are_counted_and_shown_when_asked_for(arena, tmp_path):
    store = arena.store
    old, new = (planted(store, name, questions(4), [name] * 4) for name in ("old", "new"))
    for battle, winner in zip(blind_battles(store, [old, new], ME), ("new", "new", "old"), strict=False):
        vote(
            arena, battle.id, Actor("voter"), next(s.position for s in battle.sides if s.model.name == winner)
        )
    assert "Vote by" not in report(store, tmp_path, old, new).text
    page = report(store, tmp_path, old, new, battles=True)
    assert page.table("Pair") == [["new against old quiz", "People", "2", "0", "1"]]
    assert page.text.count("Vote by") == 3 and "voter" not in page.text


def test_markdown_brings_its_pictures_and_charts_and_keeps_text_as_text(arena, chat, tmp_path):
    chat.play("qwen-x", Says("red"))
    chat.play("sarashina-x", Says(MARKUP))
    run_set(arena, colour_set(tmp_path / "set"), ["qwen-x", "sarashina-x"])
    odd = [replace(item, category=f"{MARKUP}\x01{n % 2}") for n, item in enumerate(questions(4))]
    planted(arena.store, MARKUP, odd, [True] * 4)
    page = report(arena.store, out := tmp_path / "out", *arena.store.runs.all(), format="md")
    chart, picture = re.findall(r"(?m)^!\[.*\]\((.*)\)$", (out / "report.md").read_text(encoding="utf-8"))
    assert page.tags.count("img") == 2 and (out / picture).is_file()
    assert ["red", MARKUP] in page.table("qwen-x@high")
    bars = [each.get("width") for each in ElementTree.parse(out / chart).findall("{*}rect")[1:]]
    assert len(bars) == 4 and len(set(bars)) == 1  # two perfect scores fill their tracks
    html = report(arena.store, out, *arena.store.runs.all())
    assert (html.tags.count("img"), html.tags.count("svg"), html.tags.count("script")) == (1, 1, 0)


def test_a_japanese_report_has_no_english_of_ours(store, runs, tmp_path):
    page = report(store, tmp_path, *runs, format="md", language="ja")
    theirs = {"old", "new", "quiz", "art", "law", "Is", "it", "yes", "no"}
    names = {"VLM", "Arena", "Wilson", "McNemar", "Holm", "ID", "pt"}
    assert set(re.findall(r"[A-Za-z]{2,}", re.sub("[0-9a-f]{8}|UTC", "", page.text))) <= theirs | names


@pytest.mark.parametrize("filters", [{"language": "other"}, {"battles": True}, {"runs": ("nothing",)}])
def test_a_report_that_cannot_be_written_leaves_no_file(store, filters, tmp_path):
    with pytest.raises(ArenaError):
        export(store, "report", tmp_path / "out", filters=Filters(**filters))
    assert not [*(tmp_path / "out").rglob("*")]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([0.2, 0.9, None, 0.5], [None, "best", None, "second"]),
        ([0.1 + 0.2, 0.3, 0.1], ["best", "best", None]),
        ([0.5, None], [None, None]),
    ],
)
def test_places(values, expected):
    assert places(values) == expected


TABLE = Table(
    ["Model", "Set"],
    [[Cell("=a_b & [c]"), Cell("77.2%", "[70.0, 80.0]", "best")], [Cell("d"), Cell("-0.6", place="second")]],
)


def test_a_table_as_latex():
    assert as_latex(TABLE, translated).splitlines()[4:6] == [
        r"=a\_b \& {[}c{]} & \textbf{77.2\%} {[}70.0, 80.0{]} \\",
        r"d & \underline{-0.6} \\",
    ]


def test_a_table_as_csv_has_plain_numbers_and_no_formula():
    assert [*csv.reader(io.StringIO(as_csv(TABLE, translated)))] == [
        ["Model", "Set", "Set (detail)"],
        ["'=a_b & [c]", "77.2%", "[70.0, 80.0]"],
        ["d", "-0.6", ""],
    ]


@given(st.text("\\`*_[]()<>|&#~$!-+=.;:1a犬 \n", max_size=20).map(str.strip))
def test_any_text_survives_markdown(text):
    page = from_markdown(as_markdown(Table(["h", "i"], [[Cell(text), Cell("end")]]), translated))
    assert page.table("h") == [[text, "end"]]
    assert from_markdown(markdown_text(text)).text.strip() == text
