"""With no option given, an export's rows can be averaged, rated and trained on as they are."""

import csv
import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

import arena as api
from arena.errors import ArenaError
from arena.exchange.exports.exporting import export
from arena.exchange.exports.filters import Filters
from arena.records.annotations import Queue
from arena.records.answers import Actor, Answer, ModelIdentity, Reply
from arena.records.browsing import AnswerFilter
from arena.records.checks import Check, Pass
from arena.records.ids import new_id
from arena.records.runs import Entry, Run, Selection, StoredItem
from arena.ui.access.identity import Identity
from arena.ui.actions import Caller, Services
from arena.ui.pages.data import export_preview
from evaluators.benchmarks.protocol import Item, Score
from evaluators.tokens import Token
from evaluators.verification import Finding
from tests.support.comparisons import read_rows
from tests.support.exports import FIRST, add_answer, add_labels, add_vote
from tests.support.queues import judge_marks, mark

MANUAL = Path(__file__).parents[3] / "docs" / "exporting.md"


@pytest.fixture
def admin(arena):
    services = Services(arena)
    yield Caller(services, Identity(FIRST, "admin", "owner"))
    services.close()


def add_run(store, answers, score=1.0):
    run = Run(
        new_id(), Selection(new_id(), "signs", "own", "", len(answers)), answers[0].reply.model, None, FIRST
    )
    items = [StoredItem.of(Item(each.prompt, each.prompt, gold=("A",)), None) for each in answers]
    entries = [Entry(n, items[n], each.id, score=Score("A", score)) for n, each in enumerate(answers)]
    store.runs.add(run, entries)
    return run.id


def test_a_run_s_rows_carry_its_own_id_where_runs_share_answers(admin, tmp_path):
    store = admin.arena.store
    answers = [add_answer(store, "A", prompt=f"q{n}", created_at=n) for n in range(4)]
    sample, whole, later = (add_run(store, answers[:size]) for size in (2, 4, 3))
    for run, rows in ((sample, 2), (whole, 4), (later, 3)):
        shown = export_preview(admin, "answers", Filters(), False, AnswerFilter(run=run))
        assert (shown.count, json.loads(shown.sample)["run_id"]) == (rows, run)
    export(store, "answers", tmp_path)
    rows = read_rows(tmp_path / "answers.jsonl")
    assert [row["run_id"] for row in rows] == [whole] * 4
    assert [row["run_ids"] for row in rows] == [[whole, later, sample]] * 2 + [[whole, later], [whole]]


def test_a_control_s_scores_come_only_when_it_is_named(admin, home):
    store = admin.arena.store
    add_run(store, [add_answer(store, "A")])
    reply = Reply(ModelIdentity("alpha", "alpha", control="none"), "B", "finished")
    store.answers.add(unseen := Answer("What is it?", None, reply, None, FIRST))
    control = add_run(store, [unseen], score=0.0)
    with api.open(home) as lab:
        with pytest.warns(UserWarning, match="control runs left out.*: 1"):
            assert lab.answers().benchmark_score.tolist() == [1]
        assert (
            lab.answers(run=control).text.tolist()
            == lab.answers(model="alpha+no-picture").text.tolist()
            == ["B"]
        )
    for found, text in ((AnswerFilter(set="signs"), "A"), (AnswerFilter(run=control), "B")):
        shown = export_preview(admin, "answers", Filters(), False, found)
        assert (shown.count, json.loads(shown.sample)["text"]) == (1, text)


def test_battles_are_people_s_or_one_judge_s(store, made, tmp_path):
    add_vote(store, made.battle, Actor("another", "model"), 1)
    done = export(store, "battles", tmp_path)
    assert [row["judge_kind"] for row in read_rows(tmp_path / "battles.jsonl")] == ["person", "person"]
    assert [str(each).split(" left out")[0] for each in done.warnings] == [
        "Votes by judge",
        "Votes by another",
    ]
    export(store, "battles", tmp_path, filters=Filters(judge="another"), overwrite=True)
    assert [row["judge"] for row in read_rows(tmp_path / "battles.jsonl")] == ["another"]
    with pytest.raises(ArenaError, match="another; judge"):
        export(store, "battles", tmp_path, filters=Filters(judge="nobody"), overwrite=True)


def test_sft_teaches_the_corrected_answer_and_not_the_earlier_ones(store, tmp_path):
    first = add_answer(store, "A dragon.")
    second = add_answer(store, "Three.", prompt="How many?", parent_id=first.id, relation="follows")
    store.queues.add(queue := Queue("counts", "spans", FIRST), [second.id])
    add_labels(store, queue, second, FIRST, mark("Three.", "Three", correction="Two"))
    export(store, "sft", tmp_path)
    (row,) = read_rows(tmp_path / "sft.jsonl")
    assert "messages" not in row  # TRL would take it, and train on every turn
    said = {
        name: [(t["role"], t["content"][0]["text"]) for t in row[name]] for name in ("prompt", "completion")
    }
    assert said == {
        "prompt": [("user", "What is it?"), ("assistant", "A dragon."), ("user", "How many?")],
        "completion": [("assistant", "Two.")],
    }


@pytest.mark.parametrize("kind", ["sft", "dpo"])
def test_the_manual_s_way_to_load_json_lines_works_from_another_folder(
    store, made, tmp_path, monkeypatch, load, kind
):
    export(store, kind, tmp_path / "out")
    (code,) = re.findall(r"```python\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    monkeypatch.setattr("datasets.config.HF_DATASETS_CACHE", tmp_path / "cache")
    monkeypatch.chdir(tmp_path)
    exec(code.replace("sft.jsonl", f"{kind}.jsonl"), names := {})
    monkeypatch.chdir(tmp_path.parent)
    assert {picture.getpixel((0, 0)) for row in names["rows"] for picture in row["images"]} == {(0, 0, 255)}


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_csv_offsets_count_in_the_cell_as_it_is_written(store, tmp_path):
    answer = add_answer(store, text := "- A red dog", tokens=(Token(8, 11, -1.0),), created_at=0)
    store.queues.add(queue := Queue("dogs", "spans", FIRST), [answer.id])
    add_labels(store, queue, answer, FIRST, mark(text, "dog"))
    judge_marks(store, answer, "dog")
    finding = Finding("object", 8, 11, None, "?", "refuted")
    passes = (Pass(answer.id, (finding,)), Pass("a rewrite", (replace(finding, start=0, end=3),)))
    store.checks.add(
        Check(answer.id, answer.id, "thorough", 0.5, 2, None, "unconfirmed", passes, 1, FIRST), []
    )
    for kind, column, expected in (
        ("answers", "text", ["dog"] * 5 + ["'- "]),
        ("spans", "response", ["dog"] * 6),
    ):
        export(store, kind, tmp_path, "csv")
        (row,) = read_csv(tmp_path / f"{kind}.csv")
        places = re.findall(r'"start": (\d+), "end": (\d+)', "".join(row.values()))
        places += json.loads(row.get("hard_labels", "[]"))
        assert sorted(row[column][int(start) : int(end)] for start, end in places) == sorted(expected)


def test_a_cell_that_is_too_long_for_excel_is_whole_beside_the_table(store, tmp_path):
    add_answer(store, "Short.", "beta", created_at=0)
    add_answer(store, "🗼" * 20_000)
    export(store, "answers", tmp_path, "csv")
    assert read_rows(tmp_path / "answers-long-cells.jsonl") == [
        {"row": 2, "column": "text", "cell": "🗼" * 20_000}
    ]
    export(store, "answers", tmp_path, "csv", filters=Filters(models=("beta",)), overwrite=True)
    assert not (tmp_path / "answers-long-cells.jsonl").exists()
