"""A span's box, from a draft to the exports and back."""

import json
from dataclasses import asdict
from xml.etree import ElementTree

import pyarrow.parquet
import pytest

from arena.errors import ArenaError
from arena.exchange.exports.exporting import export
from arena.exchange.exports.pseudonyms import naming
from arena.exchange.imports.spans import import_spans
from arena.records.annotations import Work
from arena.records.answers import Actor
from arena.records.regions import Box
from arena.store import Store
from arena.workflows.label import labelling
from arena.workflows.label.review import Labels
from tests.support.comparisons import read_rows
from tests.support.exports import add_picture
from tests.support.queues import LEAD, label_next, mark, queue_of, standing

TEXT = "A red crane and a dog."
BOX = Box(0.1, 0.25, 0.5, 1)


@pytest.fixture
def labelled(store):
    queue, _ = queue_of(store, TEXT, picture_id=add_picture(store))
    label_next(store, queue, "one", mark(TEXT, "red"), mark(TEXT, "dog", box=BOX, box_origin="attention"))
    return queue


def test_a_draft_keeps_its_box_and_moving_one_is_a_revision(store, labelled):
    moved, one = Work((mark(TEXT, "dog", box=Box(0, 0, 0.5, 0.5)),)), Actor("one")
    labelling.save_draft(store, labelled, 0, one, moved)
    (kept,) = store.assignments.get(labelled, 0, one).draft.marks
    assert (kept.box, kept.box_origin) == (Box(0, 0, 0.5, 0.5), "drawn")
    labelling.submit(store, labelled, 0, one, moved, clean=False)
    (latest,) = standing(store)
    assert latest.revises and latest.work.marks == (kept,)


def test_an_answer_without_a_picture_takes_no_box(store):
    with pytest.raises(ArenaError, match="no picture"):
        label_next(store, queue_of(store, TEXT)[0], "one", mark(TEXT, "dog", box=BOX))


def test_a_majority_span_starts_with_the_box_between_the_others(store):
    queue, _ = queue_of(store, TEXT, picture_id=add_picture(store), per_item=4)
    label_next(store, queue, "astray", mark(TEXT, "red crane", box=Box(0.8, 0.8, 1, 1)))
    label_next(store, queue, "near", mark(TEXT, "red crane", box=Box(0, 0.2, 0.45, 1)))
    label_next(store, queue, "between", mark(TEXT, "A red crane", box=BOX))
    label_next(store, queue, "elsewhere", mark(TEXT, "dog", box=Box(0.8, 0.8, 1, 1)))
    (agreed,) = Labels.of(standing(store)).consensus_marks(TEXT)
    assert (agreed.text, agreed.box) == ("red crane", BOX)


@pytest.mark.parametrize(
    ("kind", "format"),
    [("spans", "jsonl"), ("spans", "csv"), ("spans", "parquet"), ("label-studio", "jsonl")],
)
def test_boxes_come_back_from_an_export(store, labelled, tmp_path, kind, format):
    (table,) = export(store, kind, tmp_path / "out", format).paths
    other = Store(tmp_path / "other")
    assert "left out" not in str(import_spans(other, table).warnings)
    (back,) = standing(other)
    other.close()
    assert [(m.text, m.box, m.box_origin) for m in back.work.marks] == [
        ("red", None, None),
        ("dog", BOX, "attention"),
    ]


def test_parquet_keeps_a_box_and_the_lack_of_one(store, labelled, tmp_path):
    export(store, "spans", tmp_path, "parquet")
    (row,) = pyarrow.parquet.read_table(tmp_path / "spans.parquet").to_pylist()
    assert [span["box"] for span in row["annotations"][0]["spans"]] == [None, asdict(BOX)]


def test_a_ruling_s_box_is_exported_and_a_bad_one_is_not_imported(store, labelled, tmp_path):
    labelling.adjudicate(store, labelled, 0, LEAD, Work((mark(TEXT, "crane", box=BOX),)))
    export(store, "spans", tmp_path)
    (row,) = read_rows(tmp_path / "spans.jsonl")
    assert row["ruling"]["spans"][0]["box"] == {"left": 0.1, "top": 0.25, "right": 0.5, "bottom": 1}
    for box in ({**asdict(BOX), "right": 30}, {**asdict(BOX), "top": "x"}, {"left": 0.1}, [0, 0, 1]):
        row["annotations"][0]["spans"][1]["box"] = box
        (tmp_path / "bad.jsonl").write_text(json.dumps(row))
        with pytest.raises(ArenaError, match=r"row 1.*box"):
            import_spans(store, tmp_path / "bad.jsonl")


def test_label_studio_gets_a_rectangle_in_per_cent_tied_to_its_span(store, labelled, tmp_path):
    export(store, "label-studio", tmp_path)
    (task,) = json.loads((tmp_path / "label-studio.json").read_text())
    results = task["annotations"][0]["result"]
    (relation,) = [each for each in results if each["type"] == "relation"]
    span, box = (next(r for r in results if r.get("id") == relation[end]) for end in ("from_id", "to_id"))
    assert span["value"]["text"] == "dog"
    assert box["value"] == {"x": 10, "y": 25, "width": 40, "height": 75, "rotation": 0}
    assert (box["original_width"], box["original_height"]) == (30, 20)
    tag = ElementTree.parse(tmp_path / "label-studio.xml").find("Rectangle")
    assert (tag.get("name"), tag.get("toName")) == (box["from_name"], box["to_name"])


def edited_in_label_studio(store, folder, edit):
    export(store, "label-studio", folder, name_of=naming(store, names=False))
    tasks = json.loads((path := folder / "label-studio.json").read_text())
    results = {each["type"]: each for each in tasks[0]["annotations"][0]["result"]}
    edit(results["rectangle"]["value"], results["relation"])
    path.write_text(json.dumps(tasks))
    return import_spans(store, path)


def test_a_box_that_label_studio_left_alone_is_no_new_label(store, tmp_path):
    queue, _ = queue_of(store, TEXT, picture_id=add_picture(store))
    label_next(store, queue, "one", mark(TEXT, "dog", box=Box(1 / 3, 1 / 7, 1, 1)))
    assert edited_in_label_studio(store, tmp_path, lambda box, relation: None).imported == 0


def test_a_box_moved_in_label_studio_comes_back_whichever_way_it_is_tied(store, labelled, tmp_path):
    def edit(box, relation):
        box.update(x=60, width=40.00000000000001)
        relation.update(from_id=relation["to_id"], to_id=relation["from_id"])

    assert edited_in_label_studio(store, tmp_path, edit).imported == 2
    latest = max(standing(store), key=lambda each: each.created_at)
    assert [each.box for each in latest.work.marks] == [None, Box(0.6, 0.25, 1, 1)]


@pytest.mark.parametrize(
    "edit", [lambda box, _: box.update(rotation=30), lambda _, tie: tie.update(from_id="")]
)
def test_a_turned_or_loose_rectangle_is_counted_as_left_out(store, labelled, tmp_path, edit):
    loss, revision = edited_in_label_studio(store, tmp_path, edit).warnings
    assert "left out" in loss and "revise" in revision
