"""Labels that were imported before their answers hold for those, in exports and in History."""

import pytest

from arena.records.browsing import AnswerFilter
from arena.store.search.conditions import AnswerQuery
from tests.support.captions import answering
from tests.support.comparisons import ME
from tests.support.imports import write
from tests.support.labelled_captions import DOG, FALSE, TRUE, caption_rows, with_spans


@pytest.fixture
def rows(lab, tmp_path):
    """Of five pictures, the first four are labelled."""
    rows = caption_rows(tmp_path, 5)
    false = [{**DOG, "label": "invention", "correction": "cat"}]
    lab.import_spans(with_spans(tmp_path / "labels.jsonl", rows[:4], false))
    return rows


@pytest.fixture
def run(lab, rows, tmp_path):
    return lab.import_answers(write(tmp_path / "captions.jsonl", *rows), model="writer").runs[0]


def test_exports_have_them_once(lab, run, tmp_path):
    spans = lab.spans(run=run)
    assert sorted(zip(spans.model, spans.response, map(len, spans.hard_labels), strict=True)) == [
        *[("writer", TRUE, 0)] * 2,
        *[("writer", FALSE, 1)] * 2,
    ]
    assert len(lab.answers(run=run, only_labelled=True)) == len(lab.spans()) == 4
    assert lab.export("sft", tmp_path / "run", run=run).rows == lab.export("sft", tmp_path / "all").rows == 2


def test_history_finds_them(lab, run):
    store = lab._store
    (queue,) = store.queues.all()

    def texts(**asked):
        query = AnswerQuery(AnswerFilter(**asked), ME, run_ids=[run], span_keys={"invention": [queue.id]})
        found = store.finder.ids(query, "newest")
        assert store.finder.count(query) == len(found)
        return [*store.answers.texts(found).values()]

    assert texts(labels="marked") == texts(span_type="invention") == [FALSE] * 2
    assert (texts(labels="clean"), texts(labels="unlabelled")) == ([TRUE] * 2, [TRUE])


def test_they_outrank_a_later_audit_s_repairs(lab, chat, rows, tmp_path):
    chat.play("third-x", answering({"sofa": "No"}))
    lab.audit(write(tmp_path / "captions.jsonl", *rows), verifier="third-x")
    lab.export("dpo", tmp_path / "out")
    pairs = (tmp_path / "out" / "dpo.jsonl").read_text()
    assert (pairs.count('"origin": "correction"'), pairs.count('"origin": "refinement"')) == (2, 1)
