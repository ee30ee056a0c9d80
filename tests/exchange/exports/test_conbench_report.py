"""ConBench's study in the report."""

import pytest

from arena.records.answers import Actor, Answer, Decoding, ModelIdentity, Reply
from arena.records.ids import new_id
from arena.records.judgments import Judgment, Target
from arena.records.runs import Entry, Run, Selection, StoredItem
from evaluators.benchmarks.conbench_study import correlation, difference_of_means
from evaluators.benchmarks.protocol import Item, Score
from evaluators.judging.replies import Verdict
from tests.support.comparisons import ME
from tests.support.reports import report

CASES, KINDS = 20, ("N/Y", "Choices", "Q/A")


def conbench_run(store, name, right, before=None, after=None, *, method="bnb", source=None):
    """`right`, `before` and `after` say on how many of the first cases each type is right or consistent."""
    model = ModelIdentity(name, source or name, method=method)
    selection = Selection("cases", "conbench", "conbench", "here", 4 * CASES)
    run = Run(new_id(), selection, model, Decoding(), ME, "paper" if after else None)
    entries, answers, verdicts = [], [], []

    def answer():
        answers.append(Answer("Is it?", None, Reply(model, "Yes", "finished"), Decoding(), ME))
        return answers[-1].id

    def entry(case, kind, answer_id, **more):
        item = StoredItem.of(Item(f"{case}{kind}", "Is it?", "count", kind, str(case), ("yes",)), None)
        entries.append(Entry(len(entries), item, answer_id, **more))

    for case in range(CASES):
        caption, refined = answer(), answer() if after else None
        for place, kind in enumerate(KINDS):
            entry(case, kind, own := answer(), score=Score("yes", float(case < right[place])))
            against = ((caption, before), (refined, after))
            verdicts += [(Target(own, id_), case < counts[place]) for id_, counts in against if counts]
        entry(case, "Caption", caption, refined_id=refined)
    store.runs.add(run, entries, answers)
    for target, consistent in verdicts:
        marks = (Actor("judge", "model"), target, 0, "graded", Verdict(consistent=consistent), ())
        store.judgments.add(Judgment(new_id(), new_id(), "consistency", "1", *marks), None)
    return run


@pytest.mark.parametrize("format", ["html", "md"])
def test_both_scores_and_the_paired_gain(arena, tmp_path, format):
    run = conbench_run(arena.store, "small", (16, 12, 8), (10, 10, 10), (16, 16, 16))
    page = report(arena.store, tmp_path / "out", run, format=format)
    ((_, d, c, refined, gain),) = page.table("Model", "ConScore[D]", "ConScore[C]")
    assert (d[:5], c[:5], refined[:5]) == ("40.0%", "50.0%", "80.0%")
    # Six of twenty cases gain: 30 ± 2.093 × √(0.21 / 19).
    assert gain.replace(" ", "") == "+30.0pt[+8.0,+52.0]"
    assert "all three answers are right" in page.text
    assert "falls at both steps for 1 of 1 models" in page.text
    assert page.text.count("too few models to conclude") == 4


def test_a_model_is_open_or_hosted_only_where_that_is_known(arena, home, tmp_path):
    (home / "arena.toml").write_text('[models.told]\nid = "told"\napi = "openai"\nopen_weights = false\n')
    made = [
        ("local", "bnb", None),
        ("served", "endpoint", "HuggingFaceTB/SmolVLM-256M-Instruct"),
        ("gpt-4o", "endpoint", "gpt-4o-2024-08-06"),
        ("told", "endpoint", None),
        ("gpt-oss", "endpoint", None),
        ("imported", "", None),
    ]
    runs = [conbench_run(arena.store, n, (9, 9, 9), method=m, source=s) for n, m, s in made]
    text = report(arena.store, tmp_path / "out", *runs).text
    for line in (
        "Open weights: local",
        "Open weights: served",
        "weights: gpt-4o",
        "weights: told",
        "Not known: gpt-oss",
    ):
        assert line in text
    assert "2 open and 2 hosted" in text and "This needs ConScore[C]" in text


def test_runs_of_one_model_are_not_several_models(arena, tmp_path):
    runs = [conbench_run(arena.store, f"m{n}", (n, n, n), source="same") for n in range(5)]
    assert "too few models to conclude: 1," in report(arena.store, tmp_path / "out", *runs).text


def test_statistics_across_models():
    # r = 8/10, and tanh(atanh(0.8) ± 1.96/√2).
    found = correlation([*zip((1, 2, 3, 4, 5), (1, 3, 2, 5, 4), strict=True)])
    assert (found.value, found.lower, found.upper) == pytest.approx((0.8, -0.2796, 0.9862), abs=1e-3)
    assert correlation([(1, 1), (2, 2), (3, 4), (4, 4)]).value is None
    # 3 ± 2.776 × √(2/3)
    gap = difference_of_means([4, 5, 6], [1, 2, 3])
    assert (gap.value, gap.lower, gap.upper) == pytest.approx((3, 0.733, 5.267), abs=1e-3)
