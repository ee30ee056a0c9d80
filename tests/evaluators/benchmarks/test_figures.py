"""Summing up, against figures worked out on paper. `summary` also checks the terms."""

from dataclasses import replace

import pytest

from evaluators.benchmarks import BENCHMARKS, conbench
from evaluators.benchmarks.protocol import Item, Result, Score

RIGHT, WRONG, UNREAD = Score("x", 1), Score("y", 0), Score(None, 0)


def result(score, category="", kind="", case="c", **judged):
    return Result(Item(f"{case}/{kind}", "", category, kind, case), score, **judged)


def marked(category, marks, score=None):
    return Result(Item("1", "", category, case="1", reference="r"), score or Score(), marks)


@pytest.mark.parametrize("name", BENCHMARKS)
def test_no_results_give_no_headline(name, summary):
    assert next(iter(summary(BENCHMARKS[name], []).values())) is None


def test_jmmmu_pools_items(summary):
    scores = {"Japanese_Art": [RIGHT, RIGHT, UNREAD], "Japanese_History": [WRONG], "World_History": [RIGHT]}
    row = {"question_type": "open", "answer": "x"}
    results = [
        Result(BENCHMARKS["jmmmu"].item_of({"id": f"test_{subject}_{n}", **row}), score)
        for subject in scores
        for n, score in enumerate(scores[subject])
    ]
    assert summary(BENCHMARKS["jmmmu"], results) == {
        **{"accuracy": 0.6, "japanese_culture": 0.5, "correct": 3, "wrong": 1, "unreadable": 1},
        **{"domain.culture_specific": 0.6, "subject.japanese_art": 2 / 3},
        **{"subject.japanese_history": 0, "subject.world_history": 1},
    }


def test_heron_averages_ratios_of_means(summary):
    results = [
        marked("conv", (10, 5)),
        marked("conv", (2, 4)),
        marked("detail", (4, 5)),
        marked("complex", None),
    ]
    assert summary(BENCHMARKS["heron"], results) == {
        **{"ratio": 1.0, "pooled_ratio": 14 / 16, "without_marks": 1},
        **{"category.complex": None, "category.conv": 0.75, "category.detail": 1.25},
    }


def test_a_category_whose_references_scored_zero_has_no_ratio(summary):
    assert summary(BENCHMARKS["heron"], [marked("a", (0, 5)), marked("", (8, 4))])["ratio"] == 0.5


def test_diagrams_have_a_figure_without_a_judge(summary):
    found = summary(
        BENCHMARKS["diagrams"], [marked("", None, RIGHT), marked("", None, WRONG), marked("", None)]
    )
    assert found == {
        "ratio": None,
        "pooled_ratio": None,
        "without_marks": 3,
        "contains_answer": 0.5,
        "unreadable": 0,
    }


def test_jdocqa_averages_items_not_types(summary):
    results = [result(s, kind="yes/no") for s in (RIGHT, RIGHT, UNREAD)] + [
        result(Score("x", 0.4), "", "open-ended")
    ]
    assert summary(BENCHMARKS["jdocqa"], results) == {
        **{"overall": 0.6, "containment": 2 / 3, "bleu": 0.4, "unreadable": 1},
        **{"type.yes_no": 2 / 3, "type.open_ended": 0.4},
    }


def case(name, category, scores, verdicts=(None, None, None)):
    parts = zip(("N/Y", "Choices", "Q/A"), scores, verdicts, strict=False)
    asked = [result(score, category, kind, name, consistent=verdict) for kind, score, verdict in parts]
    return [*asked, result(Score(), category, "Caption", name)]


def test_conbench_pools_cases_but_averages_categories(summary):
    results = [
        *case("1", "count", [RIGHT] * 3, [True, True, False]),
        *case("2", "count", [RIGHT, WRONG, RIGHT], [False, None, False]),
        *case("3", "count", [WRONG, WRONG, UNREAD], [False, True, False]),
        *case("4", "color", [RIGHT] * 3, [True, True, True]),
        *case("5", "color", [RIGHT, WRONG]),
    ]
    found = summary(conbench.BENCHMARK, results)
    assert (found["conscore_d"], found["d_question_type.choice"], found["unreadable"]) == (50, 40, 1)
    assert found["d_capability.sensation"] == pytest.approx((100 / 3 + 100) / 2)
    assert found["conscore_c"] == pytest.approx((50 + 100 + 25) / 3)
    assert found["c_capability.sensation"] == pytest.approx((400 / 9 + 100) / 2)
    assert "conscore_c_refined" not in found
    assert conbench.BENCHMARK.contradictions(results) == {"2/N/Y", "2/Choices", "2/Q/A", "2/Caption"}
    refined = summary(conbench.BENCHMARK, [replace(r, consistent_refined=True) for r in results])
    assert (refined["conscore_c"], refined["conscore_c_refined"]) == (found["conscore_c"], 100)


def test_conbench_without_a_judge_or_whole_cases(summary):
    assert summary(conbench.BENCHMARK, case("1", "ocr", [RIGHT] * 3))["c_category.ocr"] is None
    assert summary(conbench.BENCHMARK, [result(RIGHT, kind="N/Y")]) == {
        **{"conscore_d": None, "conscore_c": None, "unreadable": 0, "d_question_type.yes_no": 100}
    }


def test_yomi_weighs_kanji_wordings_and_tasks_equally(make, tmp_path, summary):
    words = [("雨水", "雨", "あま"), ("雨天", "雨", "う"), ("大雨", "雨", "あめ"), ("山道", "道", "みち")]
    for wording, form in enumerate(("「{}」の「{}」は？答えは：", "{}の{}は？答えは：")):
        rows = [{"input": form.format(word, kanji), "output": gold} for word, kanji, gold in words]
        make.jsonl(tmp_path / f"dataset/tasks/kanji_reading_prediction/multiple/any_{wording}.jsonl", rows)
    make.jsonl(tmp_path / "rhyme_generation/g_0.jsonl", [{"input": "「さくら」", "output": "まくら"}])
    make.jsonl(tmp_path / "kanji_reading_qa/single/q_0.jsonl", [{"input": "?", "output": "Yes"}])
    yomi = BENCHMARKS["yomi"]
    loaded = yomi.load(tmp_path)
    responses = ["あま", "う", "あめ", "どう", "あま", "あま", "あま", "みち", "**はるか**", "?"]
    results = [Result(e.item, yomi.score(e.item, r)) for e, r in zip(loaded.examples, responses, strict=True)]
    assert summary(yomi, results) == pytest.approx(
        {"mean": 19 / 24, "correct": 6, "wrong": 3, "unreadable": 1, "task.rhyme_generation": 1}
        | {"task.kanji_reading_prediction_multiple": 7 / 12, "task.kanji_reading_qa_single": 0}
        | {"spread.kanji_reading_prediction_multiple": 2 / 3 - 1 / 2}
    )
    assert yomi.contradictions(results) == {results[n].item.id for n in (1, 2, 3, 5, 6, 7)}
    assert "kanji_reading_prediction/multiple has 2 of the 5 wordings." in loaded.warnings


def test_own_headline_is_accuracy_or_else_the_ratio(summary):
    judged = [marked("a", (8, 4))]
    assert next(iter(summary(BENCHMARKS["own"], judged).items())) == ("ratio", 0.5)
    found = summary(BENCHMARKS["own"], [*judged, result(RIGHT, "a"), result(Score(), "a")])
    assert next(iter(found.items())) == ("accuracy", 1)
    assert (found["category.a"], found["category_ratio.a"]) == (1, 0.5)
