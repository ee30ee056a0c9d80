"""Imported spans find the answers that they are on, and a detector's never pass for a person's."""

import json

import pytest

from arena.errors import ArenaError
from arena.exchange.imports.detector_spans import import_detector_spans
from arena.exchange.imports.spans import import_spans
from arena.workflows.label.suggestions import model_marks
from tests.support.captions import answering
from tests.support.commands import command
from tests.support.imports import warned, write
from tests.support.labelled_captions import DOG, FALSE, caption_rows, with_spans
from tests.support.queues import standing


@pytest.mark.parametrize("labels_first", [False, True])
def test_a_run_s_rate_counts_imported_labels_in_either_order(lab, tmp_path, labels_first):
    rows = caption_rows(tmp_path)
    labels = with_spans(tmp_path / "labels.jsonl", rows)
    if labels_first:
        lab.import_spans(labels)
    run = lab.import_answers(write(tmp_path / "captions.jsonl", *rows), model="writer").runs[0]
    assert lab.import_spans(labels).labels == (0 if labels_first else 4)
    (rate,) = lab.hallucination_rates(run=run).rates
    assert (rate.model, rate.counted, rate.rate) == ("writer", 4, 0.5)
    assert lab.import_spans(labels).labels == 0


@pytest.mark.parametrize("labels_first", [False, True])
def test_an_import_s_rates_have_an_audit_s_marks_in_either_order(lab, chat, tmp_path, labels_first):
    chat.play("third-x", answering({"dog": "No"}))
    rows = caption_rows(tmp_path)
    steps = [
        lambda: lab.audit(write(tmp_path / "captions.jsonl", *rows), verifier="third-x"),
        lambda: lab.import_spans(with_spans(tmp_path / "labels.jsonl", rows)),
    ]
    for step in reversed(steps) if labels_first else steps:
        step()
    rates = {each.method: (each.counted, each.rate) for each in lab.hallucination_rates(queue="labels").rates}
    assert (rates["people"], rates["model"]) == ((4, 0.5), (4, 0.5))


def test_labels_do_not_pass_to_an_answer_to_another_question(lab, tmp_path):
    (row,) = caption_rows(tmp_path, 1)
    said = {"picture": row["picture"], "response": "Yes"}
    run = lab.import_answers(write(tmp_path / "a.jsonl", {**said, "question": "A cat?"}), model="m").runs[0]
    lab.import_spans(write(tmp_path / "labels.jsonl", {**said, "question": "A dog?", "spans": [[0, 3]]}))
    assert lab.hallucination_rates(run=run).rates[0].counted == 0


def test_the_same_file_under_another_name_does_not_make_one_person_two(lab, tmp_path):
    rows = caption_rows(tmp_path)
    for name in ("one", "copy"):
        lab.import_spans(with_spans(tmp_path / f"{name}.jsonl", rows, annotator="ann"))
    assert lab.agreement().spans.answers == 0  # that two people have labelled
    assert lab.detectors().answers == 4


def test_erasing_the_labels_leaves_the_answers_that_they_joined(lab, tmp_path):
    rows = caption_rows(tmp_path)
    run = lab.import_answers(write(tmp_path / "captions.jsonl", *rows), model="writer").runs[0]
    lab.import_spans(with_spans(tmp_path / "labels.jsonl", rows))
    lab.import_spans(with_spans(tmp_path / "found.jsonl", rows), judge="mine")
    for name in ("labels", "found"):
        done = command("erase", "import", name, "--yes")
        assert done.returncode == 0, done.stderr
    (rate,) = lab.hallucination_rates(run=run).rates
    assert (rate.answers, rate.counted) == (4, 0)


@pytest.mark.parametrize(
    "cell",
    [
        '[{"start": 2, "end": 5, "label": "invention"}]',
        "[{'start': 2, 'end': 5, 'label': 'invention', 'text': 'dog'}]",
        '[[2, 5, "invention"]]',
    ],
)
def test_a_spans_column_is_read_and_an_empty_cell_is_not_clean(store, tmp_path, cell):
    quoted = cell.replace('"', '""')
    (file := tmp_path / "t.csv").write_text(f'caption,spans\n{FALSE},"{quoted}"\nA cat.,[]\nA cow.,\n')
    done = import_spans(store, file)
    marks = sorted([(m.text, m.label) for m in each.work.marks] for each in standing(store))
    assert marks == [[], [("dog", "invention")]]
    assert warned(done, "nobody has labelled")


@pytest.mark.parametrize("spans", ["dog", 3, [{"start": 2}], [{**DOG, "text": "cat"}], [[2, 99]]])
def test_a_bad_spans_cell_names_its_row(store, tmp_path, spans):
    with pytest.raises(ArenaError, match="row 1"):
        import_spans(store, write(tmp_path / "t.jsonl", {"caption": FALSE, "spans": spans}))


@pytest.mark.parametrize(
    "given",
    [
        {"spans": [{**DOG, "score": 0.9}]},
        {"annotations": {"ann": [{**DOG, "prob": 0.9}]}},
        {"annotations": {"my-detector": [[2, 5]]}},
        {"annotations": {"gpt-4o": [[2, 5]]}},
        {"annotations": [{"annotator": "ann", "spans": [{**DOG, "origin": "judge"}]}]},
    ],
)
def test_a_model_s_spans_are_refused_as_a_person_s_and_taken_as_a_judge_s(store, tmp_path, given):
    file = write(tmp_path / "t.jsonl", {"caption": FALSE, **given})
    with pytest.raises(ArenaError, match="--judge NAME"):
        import_spans(store, file)
    assert import_detector_spans(store, file, "mine").imported == 1
    assert (standing(store), store.queues.all()) == ([], [])


def test_a_model_s_exported_spans_do_not_come_back_under_a_new_name(lab, tmp_path):
    rows = caption_rows(tmp_path, 2)
    lab.import_spans(with_spans(tmp_path / "labels.jsonl", rows))
    lab.import_spans(with_spans(tmp_path / "found.jsonl", rows), judge="mine")
    lab.export("spans", tmp_path / "out")
    exported = [*map(json.loads, (tmp_path / "out" / "spans.jsonl").read_text().splitlines())]
    for row in exported:
        row["annotations"] = [{"annotator": "ann", "spans": row["model_spans"][0]["spans"]}]
    with pytest.raises(ArenaError, match="a model marked every one"):
        lab.import_spans(write(tmp_path / "out" / "renamed.jsonl", *exported))


def test_a_detector_s_later_file_replaces_its_spans_and_the_same_one_adds_nothing(store, tmp_path):
    rows, seen = caption_rows(tmp_path, 2)[1:], []
    for score in (0.9, 0.9, 0.2, 0.9):
        file = with_spans(tmp_path / "found.jsonl", rows, [{**DOG, "score": score}])
        imported = import_detector_spans(store, file, "mine").imported
        ((marker,),) = model_marks(store, {each.id: each.reply.text for each in store.answers.all()}).values()
        seen.append((imported, [(mark.text, mark.correction) for mark in marker.marks]))
    assert seen == [(1, [("dog", None)]), (0, [("dog", None)]), (1, []), (1, [("dog", None)])]


@pytest.mark.parametrize(
    "spans", [[{**DOG, "score": 7}], [{**DOG, "score": "high"}], [{**DOG, "score": 1}, DOG]]
)
def test_a_bad_score_imports_nothing(store, tmp_path, spans):
    with pytest.raises(ArenaError, match=r"row 1.*score"):
        import_detector_spans(store, write(tmp_path / "t.jsonl", {"caption": FALSE, "spans": spans}), "mine")
    assert list(store.answers.all()) == []
