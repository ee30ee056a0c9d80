"""An import of spans changes no label that came from elsewhere, and says what it did."""

import json

import pytest

from arena.exchange.exports.exporting import export
from arena.exchange.exports.pseudonyms import naming
from arena.exchange.imports.spans import import_spans
from arena.records.annotations import Work
from arena.records.answers import Actor
from arena.store import Store
from arena.workflows.label import labelling
from arena.workflows.label.editing import QueueEdit, TypeEdit, edit_queue
from tests.exchange.imports.test_label_studio import annotation, quotes, task
from tests.support.commands import command
from tests.support.imports import warned, write
from tests.support.queues import LEAD, label_next, mark, queue_of, standing

TEXT = "red car"


def mushroom(path, **labels):
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps({"id": 1, "model_input": "Q", "model_output_text": TEXT, **labels}))
    return path


def studio(path, end, **more):
    return write(path, task(TEXT, annotation({"start": 0, "end": end}, **more)))


@pytest.mark.parametrize(
    ("people", "name", "detector"),
    [
        ({"hard_labels": [[0, 3]]}, "detector", {"hard_labels": []}),
        ({"hard_labels": [[0, 3]]}, "gold", {"hard_labels": [[4, 7]]}),
        ({"annotations": {"a": [[0, 3]]}}, "detector", {"hard_labels": [[4, 7]]}),
        ({"annotations": {"a": [[0, 3]]}}, "detector", {"annotations": {"a": []}}),
    ],
)
def test_a_detector_s_file_leaves_people_s_labels_alone(store, tmp_path, people, name, detector):
    import_spans(store, mushroom(tmp_path / "gold.jsonl", **people))
    done = import_spans(store, mushroom(tmp_path / "run" / f"{name}.jsonl", **detector), "gold")
    assert quotes(store) == [["red"]]
    assert (done.imported, done.labels, done.revised, done.left_out) == (0, 0, 0, 1)
    assert warned(done, "came from elsewhere")


def test_a_revision_to_no_spans_is_reported(tmp_path):
    for spans in ([[0, 3]], []):
        done = command("import", "spans", mushroom(tmp_path / "gold.jsonl", annotations={"a": spans}))
    assert "Labels: 0 new, 1 revised, 0 left out." in done.stdout


def test_a_later_export_revises_under_any_name_and_an_older_one_never(store, tmp_path):
    for end, day, expected in ((3, 1, "red"), (7, 3, TEXT), (5, 2, TEXT), (3, 1, TEXT)):
        import_spans(
            store, studio(tmp_path / f"{day}.json", end, updated_at=f"2026-01-0{day}T12:00:00Z"), "p"
        )
        assert quotes(store) == [[expected]]


def test_a_lead_s_ruling_and_withdrawal_outlast_an_import(store, tmp_path):
    import_spans(store, file := studio(tmp_path / "p.json", 3, ground_truth=True))
    (queue,) = store.queues.all()
    labelling.withdraw(store, queue, 0, LEAD)
    import_spans(store, file)
    assert quotes(store) == []
    labelling.adjudicate(store, queue, 0, LEAD, Work((mark(TEXT, "car"),)))
    for end in (3, 7):
        done = import_spans(store, studio(file, end, ground_truth=True))
    assert (quotes(store), done.left_out) == ([["car"]], 1)


def test_a_renamed_type_is_no_change_and_a_new_one_joins_the_queue(store, tmp_path):
    import_spans(store, file := studio(tmp_path / "p.json", 3))
    (queue,) = store.queues.all()
    types = [TypeEdit(name, {"x": "other", "other": "x"}.get(name, name)) for name in queue.labels]
    edit_queue(store, queue.id, QueueEdit(types=types))
    assert import_spans(store, file).labels == 0
    import_spans(store, write(file, task(TEXT, annotation({"start": 0, "end": 3, "labels": ["y"]}, by=2))))
    assert sorted(each.work.marks[0].label for each in standing(store)) == ["other", "y"]
    assert store.queues.get(queue.id).labels[-1] == "y"


@pytest.mark.parametrize(("kind", "name"), [("spans", "spans.jsonl"), ("label-studio", "label-studio.json")])
def test_our_export_keeps_its_ruling_and_undoes_no_later_revision(store, tmp_path, kind, name):
    queue, _ = queue_of(store, TEXT)
    label_next(store, queue, "one", mark(TEXT, "red"))
    labelling.adjudicate(store, queue, 0, LEAD, Work((mark(TEXT, TEXT),)))
    export(store, kind, tmp_path / "out", name_of=naming(store, names=False))
    labelling.submit(store, queue, 0, Actor("one"), Work((mark(TEXT, "car"),)), clean=False)
    import_spans(store, tmp_path / "out" / name)
    assert quotes(store) == [["car"], [TEXT]]
    other = Store(tmp_path / "other")
    import_spans(other, tmp_path / "out" / name)
    moved = {each.final: each.work.marks[0].text for each in standing(other)}
    other.close()
    assert moved == {False: "red", True: TEXT}


def test_our_csv_returns_to_an_answer_that_looks_like_a_formula(store, tmp_path):
    queue, _ = queue_of(store, text := "- A dog")
    label_next(store, queue, "one", mark(text, "dog"))
    export(store, "spans", tmp_path / "out", "csv", name_of=naming(store, names=False))
    done = import_spans(store, tmp_path / "out" / "spans.csv")
    assert (done.labels, done.revised, quotes(store), len(list(store.answers.all()))) == (0, 0, [["dog"]], 1)
