"""Labels that come back from Label Studio."""

import csv
import json
from contextlib import closing

import pytest
from hypothesis import given, strategies

from arena.errors import ArenaError
from arena.exchange.exports.exporting import export
from arena.exchange.exports.pseudonyms import naming
from arena.exchange.imports.imported import Losses
from arena.exchange.imports.marks import quoted_marks
from arena.exchange.imports.spans import import_spans
from arena.store import Store
from arena.workflows.label.review import Labels
from tests.support.exports import FIRST, TEXT, add_labels
from tests.support.imports import LAYOUTS, warned, write
from tests.support.queues import mark, standing


def annotation(*spans, by=1, **more):
    results = [{"type": "labels", "to_name": "text", "value": {"labels": ["x"], **span}} for span in spans]
    return {"completed_by": by, "result": results, **more}


def task(text, *annotations, **data):
    return {"id": 1, "data": {"text": text, **data}, "annotations": annotations}


def quotes(store):
    return sorted([m.text for m in each.work.marks] for each in standing(store))


def test_two_annotators_come_in_as_a_finished_queue(store):
    done = import_spans(store, LAYOUTS / "label-studio" / "project-export.json")
    (answer,), (queue,) = store.answers.all(), store.queues.all()
    assert (done.imported, done.answers, done.warnings, store.queues.fill(queue.id).filled) == (3, 1, (), 1)
    assert quotes(store) == [["Four", "table"], ["Four red"]]
    assert (answer.reply.model.name, answer.prompt) == (
        "toy-vlm",
        "Describe the picture.",
    ) and answer.picture_id


@pytest.fixture
def exported(store, made, tmp_path):
    add_labels(store, made.queue, made.wrong, FIRST, mark(TEXT, "towers\r\nstand"), final=True)
    export(store, "label-studio", tmp_path / "out", name_of=naming(store, names=False))
    return tmp_path / "out" / "label-studio.json"


def test_our_export_moves_to_another_store_whole(store, exported, tmp_path):
    def works(store):
        said = ((e.final, e.work.score, e.work.marks) for e in standing(store))
        return sorted(
            str((*head, [(m.start, m.text, m.label, m.correction, m.note) for m in marks]))
            for *head, marks in said
        )

    export(store, "label-studio", exported.parent, name_of=naming(store, names=True), overwrite=True)
    with closing(Store(tmp_path / "other")) as other:
        done = import_spans(other, exported)
        assert works(other) == works(store) and done.answers == 1 and warned(done, "nobody has labelled")
        assert [each.id for each in other.pictures.all()] == [each.id for each in store.pictures.all()]


def test_labels_come_back_to_their_answer_and_nobody_counts_twice(store, made, exported):
    assert import_spans(store, exported).imported == 0
    tasks = json.loads(exported.read_text(encoding="utf-8"))
    labelled = next(each for each in tasks if each["annotations"])
    labelled["annotations"][0]["result"][0]["value"]["labels"] = ["edited"]
    labelled["annotations"].append(annotation({"start": 8, "end": 11, "text": "red"}, by=9))
    before = len(list(store.answers.all()))
    import_spans(store, write(exported, tasks))
    people = Labels.of(store.annotations.of_answers([made.wrong.id])[made.wrong.id]).people
    assert (len(people), len(list(store.answers.all()))) == (4, before)
    assert next(each for each in people if each.actor == FIRST).work.marks[0].label == "edited"


def test_a_later_export_revises_the_earlier(store, tmp_path):
    for end in (3, 7, 7):
        done = import_spans(
            store, write(tmp_path / "p.json", task("red car", annotation({"start": 0, "end": end})))
        )
    assert (done.imported, quotes(store)) == (0, [["red car"]])


@given(strategies.text("a😀𠮷\r\n", max_size=8), strategies.sampled_from(["utf-32-le", "utf-16-le"]))
def test_offsets_in_code_points_or_utf_16_find_their_quote(before, counted_in):
    start = len(before.encode(counted_in)) // len("a".encode(counted_in))
    span = {"start": start, "end": start + 3, "text": "cat"}
    (found,) = quoted_marks(span, f"{before}cat 😀 sat", "", Losses())
    assert (found.start, found.text) == (len(before), "cat")


def test_a_quote_s_escaped_line_break_and_a_crlf_that_counted_as_one():
    (found,) = quoted_marks({"start": 2, "end": 5, "text": "b\\nc"}, "a\r\nb\r\nc", "", Losses())
    assert found.text == "b\r\nc"


def test_a_quote_that_is_elsewhere_imports_nothing(store, tmp_path):
    file = write(tmp_path / "p.json", task("red car", annotation({"start": 0, "end": 3, "text": "car"})))
    with pytest.raises(ArenaError, match="row 1: The span 'car' is not at that place"):
        import_spans(store, file)
    assert store.queues.all() == []


def test_whatever_is_left_out_is_named(store, tmp_path):
    given = annotation({"start": 2, "end": 5}, by={"id": 4, "email": "mio@example.org"})
    given["result"] += [{"type": "rectanglelabels", "value": {}}, {**given["result"][0], "to_name": "prompt"}]
    given["updated_at"] = "2026-01-01T12:00:00.000000Z"
    row = task(
        "😀 red", given, annotation(was_cancelled=True), prompt="Q", image="/data/upload/1/a.png", shop=1
    )
    done = import_spans(store, write(tmp_path / "p.json", [row]))
    (kept,) = standing(store)
    assert (kept.actor.name, kept.created_at, quotes(store)) == (
        "p/mio@example.org",
        1_767_268_800,
        [["red"]],
    )
    for words in (
        "not being spans of the answer: 2",
        "near an emoji",
        "not beside the file",
        "imported: shop",
    ):
        assert warned(done, words)


def test_the_csv_export_with_a_chosen_column(store, tmp_path):
    spans = json.dumps([{"start": 3, "end": 6, "text": "red", "labels": ["attribute"]}])
    with (tmp_path / "p.csv").open("w", encoding="utf-8", newline="") as file:
        header = ["annotation_id", "annotator", "id", "label", "said"]
        csv.writer(file).writerows([header, [1, 1, 5, spans, "😀 red"], [2, 2, 5, "", "😀 red"]])
    done = import_spans(store, tmp_path / "p.csv", columns={"response": "said"})
    assert (done.answers, quotes(store)) == (1, [[], ["red"]])


def test_spans_in_another_text_do_not_leave_the_answer_looking_clean(store, tmp_path):
    given = annotation({"start": 0, "end": 3})
    given["result"][0]["to_name"] = "reply"
    file = write(tmp_path / "p.json", task("What?", given, reply="red car"))
    with pytest.raises(ArenaError, match="--column response=reply"):
        import_spans(store, file)
    import_spans(store, file, columns={"response": "reply"})
    assert quotes(store) == [["red"]]
