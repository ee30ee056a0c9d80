import json
from contextlib import closing
from datetime import date
from xml.etree import ElementTree

import pytest

from arena.errors import ArenaError
from arena.exchange.exports.exporting import export
from arena.exchange.exports.filters import Filters
from arena.exchange.exports.pseudonyms import naming
from arena.exchange.imports.spans import import_spans
from arena.records.checks import Check
from arena.store import Store
from tests.support.commands import command
from tests.support.comparisons import read_rows
from tests.support.exports import FIRST, NEW_YEAR, TEXT, add_answer, add_battle, add_labels, add_vote
from tests.support.queues import mark


@pytest.fixture
def rows(store, tmp_path):
    def rows(kind, **filters):
        export(store, kind, tmp_path / "out", filters=Filters(**filters), overwrite=True)
        return read_rows(tmp_path / "out" / f"{kind}.jsonl")

    return rows


def said(turns):
    return turns[-1]["content"][-1]["text"]


def test_an_answer_carries_every_score_with_people_and_models_apart(made, rows):
    found = {row["id"]: row for row in rows("answers")}
    wrong, right = found[made.wrong.id], found[made.right.id]
    assert (wrong["human_score"], [len(each["spans"]) for each in wrong["annotations"]]) == (3.5, [2, 1, 0])
    assert [(each["judge"], each["score"]) for each in wrong["judge_scores"]] == [("judge", 4)]
    assert [each["spans"][0]["text"] for each in wrong["model_spans"]] == ["here", "Three"]
    assert wrong["verifications"][0]["passes"][0]["findings"][0]["verdict"] == "refuted"
    assert (wrong["image_licence"], wrong["tokens"][0]["logprob"]) == ("CC BY 4.0", -9999)
    assert (right["benchmark"], right["gold"], right["benchmark_score"]) == ("signs", ["One"], 1)
    assert (right["human_score"], wrong["benchmark_score"]) == (None, None)


def test_spans_are_shares_of_people_until_a_lead_rules(store, made, rows):
    (row,) = rows("spans")
    assert row["labels"] == [
        {"start": 2, "end": 7, "prob": 2 / 3, "label": "miscounting"},
        {"start": 8, "end": 11, "prob": 1 / 3, "label": "invention"},
    ]
    assert ([s["prob"] for s in row["soft_labels"]], row["hard_labels"]) == ([2 / 3, 1 / 3], [[2, 7]])
    add_labels(
        store, made.queue, made.wrong, FIRST, mark(TEXT, "red "), mark(TEXT, "towers", "other"), final=True
    )
    (ruled,) = rows("spans")
    assert (ruled["hard_labels"], ruled["labels"]) == ([[8, 18]], row["labels"])


@pytest.mark.parametrize("format", ["jsonl", "csv"])
def test_spans_come_back_through_the_import(store, made, rows, tmp_path, format):
    def essence(row):
        people = sorted(str([{**s, "origin": ""} for s in each["spans"]]) for each in row["annotations"])
        return people, [
            row[name] for name in ("image", "prompt", "response", "model", "labels", "hard_labels")
        ]

    export(store, "spans", tmp_path, format)
    with closing(Store(tmp_path / "other")) as other:
        assert import_spans(other, tmp_path / f"spans.{format}").imported == 3
        export(other, "spans", tmp_path / "again")
    assert essence(*read_rows(tmp_path / "again" / "spans.jsonl")) == essence(*rows("spans"))


def test_pairs_come_from_votes_corrections_and_refinements(made, rows):
    pairs = rows("dpo")
    assert [(p["origin"], p["model_made"], said(p["chosen"]), said(p["rejected"])) for p in pairs] == [
        ("vote", False, "One tower.", TEXT),
        ("correction", False, "🗼 Two towers\r\nstand here.", TEXT),
        ("refinement", True, "A tower.", TEXT),
    ]
    parts = [{"type": "image", "text": None}, {"type": "text", "text": "What is it?"}]
    assert all(p["prompt"] == [{"role": "user", "content": parts}] and len(p["images"]) == 1 for p in pairs)
    assert [p["model_made"] for p in rows("dpo", only_labelled=True)] == [False, False]


def test_corrected_answers_say_who_corrected_them(made, rows):
    found = rows("sft")
    assert [(row["origin"], row["model_made"], said(row["completion"])) for row in found] == [
        ("correction", False, "🗼 Two towers\r\nstand here."),
        ("refinement", True, "A tower."),
    ]
    assert [row["corrected_by"] for row in found[1:]] == ["alpha"]
    parts = [{"type": "image", "text": None}, {"type": "text", "text": "What is it?"}]
    for row in found:
        assert [turn["role"] for turn in row["prompt"] + row["completion"]] == ["user", "assistant"]
        assert (row["prompt"][0]["content"], len(row["images"])) == (parts, 1)
    assert rows("sft", only_labelled=True)[0]["origin"] == "correction"
    assert len(rows("sft", only_labelled=True)) == 1


@pytest.mark.parametrize("kind", ["sft", "dpo"])
def test_a_repair_that_left_no_text_is_no_row(store, tmp_path, kind):
    caption = add_answer(store, "A dog.")
    empty = add_answer(store, "", parent_id=caption.id, relation="refines")
    trace = Check(caption.id, empty.id, "thorough", 0.5, 1, None, "rewritten", (), 1, FIRST)
    store.checks.add(trace, [])
    done = export(store, kind, tmp_path)
    assert (done.rows, ["left out" in str(warning) for warning in done.warnings]) == (0, [True])


def test_identical_answers_and_differing_histories_make_no_pair_and_say_so(store, tmp_path):
    add_vote(
        store, add_battle(store, add_answer(store, "Yes."), add_answer(store, "Yes. ", "beta")), FIRST, 0
    )
    later = [add_answer(store, t, t, parent_id=add_answer(store, t, t).id, relation="follows") for t in "ab"]
    add_vote(store, add_battle(store, *later), FIRST, 0)
    done = export(store, "dpo", tmp_path)
    assert (done.rows, [str(warning)[:14] for warning in done.warnings]) == (
        0,
        ["Pairs left out", "Votes left out"],
    )


def test_label_studio_tasks_fit_their_config(store, made, tmp_path):
    add_labels(store, made.queue, made.wrong, FIRST, mark(TEXT, "stand", 'a "<pose>"'), final=True)
    export(store, "label-studio", tmp_path)
    config = ElementTree.parse(tmp_path / "label-studio.xml")
    tags = {tag.get("name"): tag.tag.lower() for tag in config.iter()}
    tasks = json.loads((tmp_path / "label-studio.json").read_text(encoding="utf-8"))
    (task,) = [task for task in tasks if task["annotations"]]
    assert [each["ground_truth"] for each in task["annotations"]] == [False, False, False, True]
    assert [each["model_version"] for each in task["predictions"]] == [
        "judge",
        "self-verification (thorough)",
    ]
    assert (tmp_path / task["data"]["image"].removeprefix("/data/local-files/?d=")).is_file()
    for result in (r for each in task["annotations"] + task["predictions"] for r in each["result"]):
        assert (tags[result["from_name"]], tags[result["to_name"]]) == (result["type"], "text")
        if result["type"] == "labels":
            value = result["value"]
            assert task["data"]["response"][value["start"] : value["end"]] == value["text"]
            assert value["labels"][0] in {label.get("value") for label in config.iter("Label")}


def test_each_filter_takes_what_it_names(made, rows):
    def texts(**filters):
        return {row["text"] for row in rows("answers", **filters)}

    assert texts(models=("beta",)) == {"One tower.", "塔です。"}
    assert texts(runs=(made.run.id[:8],)) == {"One tower."}
    assert texts(queue="towers") == texts(only_labelled=True) == {TEXT}
    assert texts(collection="arena") == {TEXT, "One tower."}
    assert texts(language="ja") == texts(since=NEW_YEAR, until=NEW_YEAR + 1) == {"塔です。"}
    assert [row["winner"] for row in rows("battles", blind_only=True, only_labelled=True)] == ["model_b"]
    assert (len(rows("battles", models=("alpha",))), rows("battles", language="ja")) == (2, [])


@pytest.mark.parametrize(
    ("filters", "cause"),
    [
        (Filters(models=("gamma",)), "alpha, beta"),
        (Filters(queue="bridges"), "towers"),
        (Filters(collection="x"), "arena"),
        (Filters(since=2, until=1), "after the last"),
        (Filters(blind_only=True), "does not apply"),
    ],
)
def test_a_mistaken_filter_is_named(store, made, tmp_path, filters, cause):
    with pytest.raises(ArenaError, match=cause):
        export(store, "answers", tmp_path, filters=filters)


def test_pseudonyms_hold_within_a_store_and_differ_between_stores(home, tmp_path):
    names = []
    for folder in (home, home, tmp_path):
        with closing(Store(folder)) as store:
            names.append(naming(store, names=False)(FIRST))
    assert names[0] == names[1] != names[2]


@pytest.mark.parametrize("kind", ["answers", "battles", "spans", "dpo", "sft", "label-studio", "report"])
def test_names_appear_only_when_asked_for(store, made, tmp_path, kind):
    for names in (False, True):
        (table,) = export(store, kind, tmp_path, name_of=naming(store, names=names), overwrite=True).paths
        assert (FIRST.name in table.read_text(encoding="utf-8")) == names


def test_the_command_takes_days_inclusively(made, tmp_path):
    day = date.fromtimestamp(NEW_YEAR)
    result = command("export", "answers", tmp_path, "--since", day, "--until", day, "--json")
    assert json.loads(result.stdout)["rows"] == 1


def test_a_report_holds_the_chosen_comparisons_only(store, made, tmp_path):
    other = add_battle(store, *(add_answer(store, "A bridge.", model) for model in ("alpha", "beta")))
    assert export(store, "report", tmp_path / "all").rows == 2
    export(store, "report", tmp_path, filters=Filters(comparisons=(other.id,)))
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "A bridge." in page and "One tower." not in page
    with pytest.raises(ArenaError, match="'nothing' is not in the store"):
        export(store, "report", tmp_path / "none", filters=Filters(comparisons=("nothing",)))
