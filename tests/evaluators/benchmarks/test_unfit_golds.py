"""A published set's row whose gold is no option is left out and counted."""

import json

import pytest

from arena.errors import ArenaError
from arena.workflows.benchmark.own_sets import load_own_set
from evaluators.benchmarks import conbench, jmmmu, pope, yomi
from tests.support.commands import command

REASON = "the gold answer is not an option"
JMMMU = {"question": "どれ？", "options": "['犬', '猫']", "question_type": "multiple-choice", "image_1": None}


def ids(loaded):
    return [each.item.id for each in loaded.examples]


@pytest.mark.parametrize("slip", [{"answer": "E"}, {"answer": "?"}, {"answer": ""}, {"options": "[]"}])
def test_jmmmu(make, tmp_path, slip):
    rows = [{"id": "a", **JMMMU, "answer": "A", **slip}, {"id": "b", **JMMMU, "answer": "B"}]
    loaded = jmmmu.load(make.jsonl(tmp_path / "x.jsonl", rows))
    assert (ids(loaded), loaded.excluded) == (["b"], {REASON: 1})


@pytest.mark.parametrize("slip", [{"Choices": "E"}, {"N/Y": "maybe"}, {"N/Y": ""}])
def test_conbench_loses_the_case_and_keeps_the_next_one_s_ids(make, tmp_path, slip):
    golds = {"N/Y": "Yes", "Choices": "B", "Q/A": "two", "Caption": ""}
    rows = [
        {"image": "1.png", "question": "Q?", "answer": gold, "question_field": field}
        for case in (golds | slip, golds)
        for field, gold in case.items()
    ]
    make.file(tmp_path / "count/output_w_caption_count.json", json.dumps(rows).encode())
    make.file(tmp_path / "count/1.png", b"picture")
    loaded = conbench.load(tmp_path)
    assert {name.rpartition("/")[0] for name in ids(loaded)} == {"count/2"}
    assert loaded.excluded == {REASON: 1, "incomplete case": 3}


def test_pope(make, tmp_path):
    rows = [{"question_id": gold, "image": "a.jpg", "text": "A cat?", "label": gold} for gold in ("?", "no")]
    loaded = pope.load(make.jsonl(tmp_path / "coco_pope_random.json", rows))
    assert (ids(loaded), loaded.excluded) == (["no"], {REASON: 1})


def test_yomi(make, tmp_path):
    rows = [{"input": "「山」は「やま」？", "output": gold} for gold in ("Maybe", "Yes")]
    make.jsonl(tmp_path / "kanji_reading_qa/single/x_0.jsonl", rows)
    loaded = yomi.load(tmp_path)
    assert (ids(loaded), loaded.excluded) == (["kanji_reading_qa/single/wording0/1"], {REASON: 1})


@pytest.mark.parametrize("golds", ["A E B", "0 -1 1", "0 2 1"])
def test_another_tool_s_table_but_not_one_that_was_typed(make, tmp_path, golds):
    make.file(tmp_path / "p.png", make.png())
    rows = "".join(f"{n},p.png,Which?,cat,dog,{gold}\n" for n, gold in enumerate(golds.split()))
    path = make.file(tmp_path / "set.csv", f"index,image,question,A,B,answer\n{rows}".encode())
    loaded = load_own_set(path, None)
    assert ([each.item.gold for each in loaded.examples], loaded.excluded) == ([("A",), ("B",)], {REASON: 1})
    with pytest.raises(ArenaError, match="exactly one choice"):
        load_own_set(make.file(path, path.read_bytes().replace(b"index", b"id")), None)


def test_scoring_a_file(make, tmp_path):
    rows = [{"id": gold, **JMMMU, "answer": gold, "response": "B"} for gold in "EB"]
    done = command("score", "jmmmu", make.jsonl(tmp_path / "x.jsonl", rows), "--json")
    assert json.loads(done.stdout)["metrics"]["accuracy"] == 1
    assert "gold answer is not an option: 1" in done.stderr
