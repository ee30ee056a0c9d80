"""Any figure's paired test, against SciPy and on planted samples."""

import numpy as np
import pytest
from scipy import stats

from evaluators.benchmarks import BENCHMARKS
from evaluators.benchmarks.paired_figures import paired_figure, share_of
from evaluators.benchmarks.protocol import Item, Result, Score
from evaluators.benchmarks.statistics import jackknife_test


def readers(benchmark, name, section=""):
    def read(results):
        figures = BENCHMARKS[benchmark].figures(results)
        return next((each for each in figures if (each.section, each.name) == (section, name)), None)

    return read, read


def pope(right):
    golds = ["yes", "no"] * (len(right) // 2)
    said = [gold if hit else {"yes": "no", "no": "yes"}[gold] for gold, hit in zip(golds, right, strict=True)]
    items = [Item(str(n), "?", "random", "yes_no", str(n), (gold,)) for n, gold in enumerate(golds)]
    return [Result(i, Score(s, float(hit))) for i, s, hit in zip(items, said, right, strict=True)]


def conbench(draw):
    return [
        Result(Item(f"{case}{kind}", "?", category, kind, str(case)), Score("x", float(a)), None, b)
        for case, category in enumerate(["count"] * 8 + ["color"] * 4 + ["math"] * 4)
        for kind in ("N/Y", "Choices", "Q/A")
        for a, b in [(draw.random(2) < 0.7).tolist()]
    ]


def test_the_jackknife_of_a_mean_is_the_paired_t_test():
    gains = dict(enumerate(np.random.default_rng(0).normal(0.3, 1, 20)))

    def mean_without(cases):
        return float(np.mean([gain for case, gain in gains.items() if str(case) not in cases]))

    found, expected = (
        jackknife_test(mean_without, [*map(str, gains)]),
        stats.ttest_1samp([*gains.values()], 0),
    )
    assert found.p_value == pytest.approx(expected.pvalue)
    assert (found.difference.lower, found.difference.upper) == pytest.approx(expected.confidence_interval())


def test_recall_is_tested_exactly_on_the_items_whose_gold_is_yes_and_counts_pictures():
    pairs = [*zip(pope([True] * 40), pope([False] * 16 + [True] * 24), strict=True)]
    found = paired_figure(readers("pope", "recall"), pairs)
    assert (found.candidate, found.test.cases, found.test.p_value) == (0.6, 20, stats.binomtest(0, 8).pvalue)
    pictures = {str(n): str(n // 4) for n in range(40)}
    assert (
        paired_figure(readers("pope", "recall"), pairs, pictures).test.p_value == stats.binomtest(0, 4).pvalue
    )


def test_every_figure_is_compared_at_the_value_that_its_run_shows():
    draw = np.random.default_rng(1)
    for name, (old, new) in {
        "pope": [pope(draw.random(24) < 0.7) for _ in "ab"],
        "conbench": [conbench(draw) for _ in "ab"],
    }.items():
        for figure in BENCHMARKS[name].figures(new):
            found = paired_figure(readers(name, figure.name, figure.section), [*zip(old, new, strict=True)])
            assert found.candidate == pytest.approx(share_of(figure)), figure
            assert found.test.difference.value == pytest.approx(found.candidate - found.baseline), figure
