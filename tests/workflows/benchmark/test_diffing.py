"""A candidate against a baseline, with planted regressions."""

from dataclasses import fields, replace

import numpy as np
import pytest
from scipy import stats

from arena.errors import ArenaError
from arena.records.answers import Decoding, ModelIdentity
from arena.records.runs import Run, Selection
from arena.workflows.benchmark.diffing import changed_settings, diff_runs
from arena.workflows.benchmark.run_settings import settings_of
from evaluators.benchmarks.protocol import Item
from tests.support.comparisons import ME
from tests.support.runs import marked, planted, questions


def test_a_fall_that_the_total_hides_is_flagged(arena):
    items = [item for name in ("art", "law", "maths", "music") for item in questions(30, name)]
    before = [n < 27 for n in range(30)] + [n < 20 for n in range(30)] + [n < 10 for n in range(60)]
    after = [n < 10 for n in range(30)] + [n < 14 for n in range(30)]
    after += [n < 22 for n in range(30)] + [n < 10 for n in range(30)]
    found = diff_runs(arena.store, *(planted(arena.store, "m", items, each) for each in (before, after)))

    assert (len(found.regressed), len(found.fixed), found.outcome) == (23, 22, "chance")
    assert found.regressed[:17] == [f"art{n}" for n in range(10, 27)]
    assert found.overall.p_value == pytest.approx(stats.binomtest(22, 45).pvalue)
    paired = stats.ttest_rel(np.array(after, float), np.array(before, float)).confidence_interval()
    assert (found.overall.difference.lower, found.overall.difference.upper) == pytest.approx(paired)
    art, law, music, maths = found.categories
    assert [each.name for each in found.categories] == ["art", "law", "music", "maths"]
    assert (art.baseline, art.candidate, art.adjusted_p) == pytest.approx((0.9, 1 / 3, 4 * 2 * 0.5**17))
    assert (law.p_value, law.adjusted_p) == pytest.approx((2 * 0.5**6, 2 * 0.5**6))  # the last of four
    assert (art.flagged, music.flagged, maths.flagged) == (True, True, True)


def test_one_of_many_categories_under_five_percent_is_not_flagged(arena):
    items = [item for name in "abcd" for item in questions(10, name)]
    runs = [planted(arena.store, "m", items, [n >= lost for n in range(40)]) for lost in (0, 6)]
    worst = diff_runs(arena.store, *runs).categories[0]
    assert (worst.p_value, worst.adjusted_p, worst.flagged) == (0.03125, 0.125, False)


def test_the_interval_holds_0_where_the_exact_test_says_chance(arena):
    runs = [planted(arena.store, "m", questions(30), [n >= lost for n in range(30)]) for lost in (5, 0)]
    found = diff_runs(arena.store, *runs)
    assert (found.overall.p_value, found.outcome, found.notes) == (1 / 16, "chance", [])
    assert -0.02 < found.overall.difference.lower < 0


def test_conbench_is_tested_by_case_and_listed_by_item(arena):
    kinds = ("N/Y", "Choices", "Q/A")
    golds = dict(zip(kinds, ("yes", "A", "two"), strict=True))
    items = [Item(f"{c}/{k}", "?", "count", k, str(c), (golds[k],)) for c in range(12) for k in kinds]
    right = [item.gold[0] for item in items]
    runs = [
        planted(arena.store, "m", items, replies, benchmark="conbench")
        for replies in (right, ["no", "B", "six"] * 3 + right[9:])
    ]
    found = diff_runs(arena.store, *runs)
    assert (found.overall.cases, found.overall.difference.value, len(found.regressed)) == (12, -0.25, 9)
    assert (found.overall.p_value, found.outcome) == (0.25, "chance")  # nine items would give 0.004
    assert "count cases" in str(found.notes[0])


def test_judged_runs_are_read_through_one_judge_on_the_items_that_it_marked_twice(arena):
    store, items = arena.store, questions(12, gold=(), reference="A crane.")
    before, after = (planted(store, name, items, ["A bird."] * 12, benchmark="heron") for name in "ab")
    waiting = diff_runs(store, before, after)
    assert (waiting.overall, waiting.regressed, waiting.outcome) == (None, [], "untested")
    old, new = [8, 7, 2, 8, 6, 6, 7, 8, 9, 5, 6, 1], [7, 3, 6, 8, 5, 6, 7, 8, 9, 5, 6, None]
    marked(store, before, "strict", old)
    marked(store, after, "strict", new)
    marked(store, after, "kind", [10] * 3)
    found = diff_runs(store, before, after)
    assert (found.judge, found.regressed, found.fixed) == ("strict", ["0", "1"], ["2"])
    assert (found.overall.baseline, found.overall.candidate) == pytest.approx((72 / 88, 70 / 88))
    assert found.overall.p_value == pytest.approx(stats.ttest_rel(new[:11], old[:11]).pvalue)
    assert "1 of 12 items" in str(found.notes[0])


def test_a_missing_answer_is_no_regression_and_a_sample_meets_its_set(arena):
    items = questions(6)
    whole = planted(arena.store, "m", items, [True] * 6)
    sample = planted(arena.store, "m", items[3:], [None, False, True], max_tokens=16)
    found = diff_runs(arena.store, whole, sample)
    assert (found.regressed, found.compared, found.overall.candidate) == (["4"], 2, 0.5)
    assert [(each.name, each.baseline, each.candidate) for each in found.settings] == [
        ("max_tokens", "64", "16")
    ]
    assert "They share 3" in str(found.notes[0]) and "1 of 3 items" in str(found.notes[1])


@pytest.mark.parametrize("field", [each.name for each in fields(ModelIdentity)])
def test_every_part_of_a_contender_is_a_setting_that_can_differ(field):
    model = ModelIdentity("m", "m")
    run = Run("id", Selection("id", "quiz", "own", "", 1), model, Decoding(), ME)
    other = replace(model, **{field: {"control": "none", "detail": "low"}.get(field, "other")})
    assert len(changed_settings(settings_of(run, model), settings_of(run, other))) == 1


def test_runs_with_nothing_to_compare_are_refused(arena):
    one, other = (planted(arena.store, "m", questions(2, name), [True] * 2) for name in "ab")
    with pytest.raises(ArenaError, match="not on the same items"):
        diff_runs(arena.store, one, other)
    with pytest.raises(ArenaError, match="the same run"):
        diff_runs(arena.store, one, one)
