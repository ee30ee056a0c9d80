"""Every row of the reference vectors, which hold the published scorers' results and our corrections."""

import json

import pytest

from evaluators.benchmarks import BENCHMARKS
from evaluators.benchmarks.protocol import Item, Result, Score
from evaluators.judging.replies import read_heron


def rows_of(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def scored(name, row, **columns):
    return BENCHMARKS[name].score(BENCHMARKS[name].item_of({**row, **columns}), row["response"])


def marks(row):
    verdict = read_heron(row["response"])
    return verdict and [verdict.reference_score, verdict.score]


SCORERS = {
    "jmmmu_choice": lambda row: scored("jmmmu", row, question_type="multiple-choice", answer="A").extracted,
    "jmmmu_open": lambda row: scored("jmmmu", row, question_type="open").value == 1,
    "jdocqa": lambda row: pytest.approx(scored("jdocqa", row).value, abs=1e-6),
    "heron_judge": marks,
    "conbench_yesno": lambda row: scored("conbench", row, question_field="N/Y", answer="Yes").extracted,
    "conbench_choice": lambda row: scored("conbench", row, question_field="Choices", answer="A").extracted,
    "conbench_anls": lambda row: scored("conbench", row, question_field="Q/A").value == 1,
}


@pytest.mark.parametrize("name", SCORERS)
def test_scorer_gives_the_target(shared_data, name):
    rows = rows_of(shared_data / "vectors" / f"{name}.jsonl")
    assert rows
    assert [row for row in rows if SCORERS[name](row) != row.get("expected", row["upstream"])] == []


def test_conbench_sums_up_as_the_published_scorer_does(shared_data, summary):
    names = {"acc_yesno": "d yes_no", "acc_choice": "d choice", "acc_vqa": "d short_answer"}
    names |= {"con_t": "c yes_no", "con_c": "c choice", "con_v": "c short_answer"}
    for row in rows_of(shared_data / "vectors" / "conbench_aggregate.jsonl"):
        results = [
            Result(
                Item(f"{n}{kind}", "", case["category"], kind, str(n)), Score("", right), consistent=agrees
            )
            for n, case in enumerate(row["cases"])
            for kind, right, agrees in zip(
                ("N/Y", "Choices", "Q/A"), case["correct"], case["consistent"], strict=True
            )
        ]
        found = summary(BENCHMARKS["conbench"], results)
        for scope, published in row["upstream"].items():
            for name, value in published.items():
                if name in names:
                    letter, kind = names[name].split()
                    key = f"question_type.{kind}" if scope == "overall" else f"capability_type.{scope}_{kind}"
                    key = f"{letter}_{key}"
                else:
                    key = name if scope == "overall" else f"d_capability.{scope}"
                assert found[key.lower()] == pytest.approx(value, abs=0.01), key


@pytest.mark.parametrize(
    ("name", "path", "items", "excluded"),
    [
        ("jmmmu", "jmmmu-examples", 9, 0),
        ("jmmmu", "jmmmu-examples/examples.jsonl", 9, 0),
        ("jdocqa", "jdocqa-examples", 4, 3),
        ("jdocqa", "jdocqa-examples/qa_pairs.jsonl", 4, 3),
        ("conbench", "conbench-examples", 36, 0),
        ("conbench", "conbench-examples/cases", 36, 0),
        ("conbench", "conbench-examples/cases/ocr/output_w_caption_ocr.json", 4, 0),
    ],
)
def test_real_examples_load(shared_data, name, path, items, excluded):
    loaded = BENCHMARKS[name].load(shared_data / path)
    assert (len(loaded.examples), loaded.excluded.total()) == (items, excluded)
    assert all(example.picture.read()[:2] in (b"\xff\xd8", b"\x89P") for example in loaded.examples)


def test_heron_loads_whole_without_its_pictures(shared_data):
    loaded = BENCHMARKS["heron"].load(shared_data / "heron-bench")
    categories = [example.item.category for example in loaded.examples]
    assert [categories.count(name) for name in ("conv", "detail", "complex")] == [42, 21, 40]
    assert all(example.item.context and example.item.reference for example in loaded.examples)
