"""Intervals and tests on answers that share pictures, against planted truths and SciPy."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from evaluators import agreement
from evaluators.benchmarks.protocol import Term
from evaluators.benchmarks.statistics import headline, paired_test
from evaluators.clusters import clustered_rate
from evaluators.prediction_powered import more_labels_needed, powered_rate
from evaluators.ratings import Votes, rate

DRAWS = 300
LEAST = 0.92  # two and a half standard errors under 95%, in so many draws


def answers(random, pictures, truth, correlation=0.5, each=10):
    """Outcomes and their pictures, in random order. Each picture has its own chance, around the truth."""
    weight = 1 / correlation - 1
    picture = random.permutation(np.repeat(np.arange(pictures), each))
    chances = random.beta(truth * weight, (1 - truth) * weight, pictures)
    return (random.random(len(picture)) < chances[picture]).astype(float), picture.tolist()


def judged(random, outcomes):
    return (random.random(len(outcomes)) < np.where(outcomes, 0.9, 0.1)).astype(float)


def terms(values):
    return [Term(str(case), float(value)) for case, value in enumerate(values)]


def by_case(pictures):
    return {str(case): str(picture) for case, picture in enumerate(pictures)}


def coverage(estimates, truth):
    return np.mean([each.lower <= truth <= each.upper for each in estimates if each.lower is not None])


def half_width(estimate):
    return (estimate.upper - estimate.lower) / 2


@pytest.mark.parametrize("pictures", [5, 20, 100])
@pytest.mark.parametrize("truth", [0.02, 0.3])
def test_a_rate_covers_the_truth(pictures, truth):
    random = np.random.default_rng(0)
    found = [clustered_rate(*answers(random, pictures, truth)) for _ in range(DRAWS)]
    assert LEAST <= coverage(found, truth) <= 0.99


def test_answers_that_are_independent_anyway_lose_little():
    random = np.random.default_rng(0)
    found = [clustered_rate(*answers(random, 50, 0.3, correlation=1e-6)) for _ in range(50)]
    assert np.median([*map(half_width, found)]) == pytest.approx(1.96 * (0.21 / 500) ** 0.5, rel=0.1)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.booleans(), min_size=1, max_size=30), st.integers(1, 4))
def test_copies_of_an_answer_count_once(outcomes, copies):
    found = clustered_rate(outcomes * copies, [*range(len(outcomes))] * copies)
    expected = stats.binomtest(sum(outcomes), len(outcomes)).proportion_ci(method="wilson")
    assert (found.lower, found.upper) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("pictures", "labelled", "truth"), [(5, 30, 0.3), (20, 100, 0.3), (20, 100, 0.02), (200, 150, 0.3)]
)
def test_ppi_covers_the_truth(pictures, labelled, truth):
    random, found = np.random.default_rng(0), []
    for _ in range(DRAWS):
        outcomes, picture = answers(random, pictures, truth)
        marks = judged(random, outcomes)
        found.append(powered_rate(outcomes[:labelled], marks[:labelled], marks[labelled:], picture).rate)
    assert LEAST <= coverage(found, truth) <= 0.99


def test_labelling_as_many_more_as_forecast_gives_the_precision():
    random, widths = np.random.default_rng(0), []
    for _ in range(30):
        outcomes, picture = answers(random, 400, 0.3)
        marks = judged(random, outcomes)
        upto = 200 + more_labels_needed(outcomes[:200], marks[:200], marks[200:], 0.05, picture)
        found = powered_rate(outcomes[:upto], marks[:upto], marks[upto:], picture)
        widths.append(half_width(found.rate))
    assert np.median(widths) == pytest.approx(0.05, rel=0.05)


def test_the_forecast_knows_that_labels_cannot_make_up_for_pictures():
    sample = ([0, 1] * 10, [0] * 20, [0] * 1980)
    assert more_labels_needed(*sample, 0.05) is not None
    assert more_labels_needed(*sample, 0.05, [n % 20 for n in range(2000)]) is None


def test_a_cluster_is_needed_for_each_value():
    with pytest.raises(ValueError, match="one cluster for each"):
        clustered_rate([0, 1], ["a"])
    with pytest.raises(ValueError, match="one cluster for each"):
        powered_rate([0, 1], [0, 1], [1], ["a", "b"])


@pytest.mark.parametrize("pictures", [10, 40])
def test_a_judged_score_covers_the_truth(pictures):
    random, found = np.random.default_rng(0), []
    picture = np.repeat(np.arange(pictures), 5)
    for _ in range(DRAWS):
        marks = random.integers(2, 9, pictures)[picture] + random.integers(-1, 2, len(picture))
        marked = [Term(str(n), mark, 8, str(n % 3)) for n, mark in enumerate(marks)]
        found.append(headline(marked, by_case(picture)))
    assert coverage(found, 5 / 8) >= LEAST


@pytest.mark.parametrize("pictures", [10, 40])
def test_equal_models_are_seldom_told_apart(pictures):
    random, tests = np.random.default_rng(0), []
    picture = np.repeat(np.arange(pictures), 5)
    for _ in range(DRAWS):
        first, second = random.random((2, len(picture))) < random.beta(0.5, 0.5, (2, pictures))[:, picture]
        tests.append(paired_test(terms(first), terms(second), by_case(picture)))
    assert np.mean([each.p_value < 0.05 for each in tests]) <= 0.07
    assert coverage([each.difference for each in tests], 0) >= LEAST


def test_the_exact_test_swaps_whole_pictures():
    first, second = np.random.default_rng(0).random((2, 8, 4)) < [[[0.7]], [[0.4]]]
    found = paired_test(terms(first.flat), terms(second.flat), by_case(np.repeat(np.arange(8), 4)))
    totals = first.sum(axis=1), second.sum(axis=1)
    expected = stats.permutation_test(totals, lambda a, b: (a - b).sum(), permutation_type="samples")
    assert (found.cases, found.p_value) == (32, pytest.approx(expected.pvalue))


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.sampled_from([-1, 0, 0, 0, 1, 1, 1, 9]), min_size=10, max_size=16))
def test_the_interval_holds_0_just_when_the_test_says_chance(gains):
    outcomes = [(at, gain) for at, gain in enumerate(gains) for _ in range(abs(gain) or 1)]
    first, second = terms(gain > 0 for _, gain in outcomes), terms(gain < 0 for _, gain in outcomes)
    test = paired_test(first, second, by_case(at for at, _ in outcomes))
    if test.difference.lower is not None:
        assert (test.difference.lower <= 0 <= test.difference.upper) == (test.p_value >= 0.05)


@pytest.mark.parametrize("pictures", [10, 40])
def test_resampling_pictures_covers_the_truth(pictures):
    random = np.random.default_rng(0)
    samples = (answers(random, pictures, 0.7, correlation=0.3) for _ in range(DRAWS))
    found = [agreement.share(hits, np.ones(len(hits)), picture) for hits, picture in samples]
    assert coverage(found, 0.7) >= LEAST


@pytest.mark.parametrize("pictures", [5, 40])
def test_a_rating_covers_the_truth(pictures):
    random, found = np.random.default_rng(0), []
    a, battle = np.zeros(pictures * 10, dtype=int), np.arange(pictures * 10)
    for _ in range(DRAWS):
        wins, picture = answers(random, pictures, 0.5)
        ratings = rate(Votes(a, a + 1, wins, battle, cluster=np.array(picture)))
        found += [each for each in ratings if each.model == 0]
    assert coverage(found, 1000) >= LEAST
