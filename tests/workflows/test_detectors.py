"""Every sort of detector in one table, with a scripted server."""

import json

import pytest
from PIL import Image

from arena.errors import ArenaError
from arena.records.annotations import DISPUTES_QUEUE_ID, Annotation, Mark, Queue, Work
from arena.records.answers import Actor
from tests.support.captions import answering, captioner
from tests.support.chat_server import Says
from tests.support.commands import command
from tests.support.imports import write
from tests.support.judges import says_json
from tests.support.labelled_captions import DOG, FALSE, caption_rows, with_spans


def values(detector, kind):
    own = next(each for each in detector.figures if each.kind == kind)
    return own.precision.value, own.recall.value, own.auroc.value, own.iou.value


def test_a_verifier_a_judge_an_import_and_a_witness_share_one_table(lab, chat, tmp_path):
    rows = caption_rows(tmp_path)
    chat.play("third-x", answering({"dog": "No"}))
    chat.play("qwen-x", says_json(spans=[{"quote": "sofa", "type": "invention", "correction": ""}]))
    found = with_spans(tmp_path / "found.jsonl", rows[:3], [{**DOG, "score": 0.4}], [{**DOG, "score": 0.1}])
    lab.import_spans(found, judge="shy")  # before the labels
    lab.import_spans(with_spans(tmp_path / "labels.jsonl", rows))
    (witness := tmp_path / "always.py").write_text("def doubt(picture, claim): return claim.kind == 'object'")

    result = lab.detectors("labels", verifier="third-x", judge=["qwen-x", "shy"], witness=witness)
    rows = {each.source: each for each in result.detectors}
    assert (result.answers, result.hallucinated, result.baseline_iou) == (4, 2, 0.5)
    assert values(rows["verifier"], "object") == (1, 1, 1, 1)
    assert values(rows["judge"], "answer") == (0.5, 1, None, None)
    assert values(rows["judge"], "character") == (0, 0, None, 0)
    assert values(rows["imported"], "answer") == (None, 0, 1, None)
    assert values(rows["witness"], "object")[:3] == (0.25, 1, 0.5)
    for source, model in (("verifier", "third-x"), ("judge", "qwen-x")):
        assert rows[source].calls == sum(each["model"] == model for each in chat.requests)
    assert rows["verifier"].tokens == rows["verifier"].calls * 8  # the server counts 7 in and 1 out
    assert (rows["imported"].answers, rows["imported"].calls) == (3, None)
    assert sorted(each.answers for each in result.differences) == [3, 3, 3, 4, 4, 4]
    assert any("different answers" in each for each in result.warnings)

    asked = len(chat.requests)
    done = command("detectors", "labels.jsonl", "--verifier", "third-x", "--judge", "qwen-x")
    assert "shy minus third-x" in done.stdout, done.stderr
    assert len(chat.requests) == asked


def test_the_paper_s_mode_runs_on_the_writer_s_own_answer(lab, chat, tmp_path):
    caption_rows(tmp_path, 1)
    labels = {"picture": "0.png", "caption": FALSE, "spans": [DOG]}
    lab.import_spans(write(tmp_path / "labels.jsonl", labels))
    assert "token probabilities" in lab.detectors(paper=True).warnings[0]
    chat.play("third-x", captioner(Says(FALSE, width=1, probability=0.5), checker=answering({"dog": "No"})))
    lab.ask(Image.open(tmp_path / "0.png"), "Describe it.", models="third-x")
    (paper,) = lab.detectors(paper=True).detectors
    assert (paper.source, paper.calls, values(paper, "character")) == ("paper", 2, (1, 1, 1, 1))


def test_mushroom_s_published_spans_score_their_known_iou_against_the_raw_majority(shared_data):
    file = shared_data / "mushroom-spans" / "zh-test.jsonl"
    command("import", "spans", file)
    command("import", "spans", file, "--judge", "published spans", "--collection", "published")
    (detector,) = json.loads(command("detectors", "--json").stdout)["detectors"]
    characters = next(each for each in detector["figures"] if each["kind"] == "character")
    assert (detector["answers"], characters["iou"]["value"]) == (150, pytest.approx(0.9714, abs=5e-5))


@pytest.mark.parametrize(("labels", "told"), [(None, "Nobody has labelled"), ("typo", "not one queue")])
def test_without_labels_it_says_so(lab, labels, told):
    with pytest.raises(ArenaError, match=told):
        lab.detectors(labels)


def test_a_ruling_on_one_claim_is_no_truth_about_the_whole_answer(lab, chat, tmp_path):
    lab.import_spans(with_spans(tmp_path / "labels.jsonl", caption_rows(tmp_path, 2)))
    chat.play("third-x", captioner("A fox sits on a moon."))
    (answer,) = lab.ask(Image.open(tmp_path / "0.png"), "Describe it.", models="third-x").answers
    store, me, work = lab._store, Actor("me"), Work((Mark(2, 5, "fox", "invention"),))
    store.queues.add(Queue("Rulings", "spans", me, id=DISPUTES_QUEUE_ID, reuses=False), [answer.id])
    store.annotations.add(Annotation("ruling", DISPUTES_QUEUE_ID, answer.id, me, work))
    assert (lab.detectors().answers, lab.detectors("Rulings").answers) == (2, 1)
