import pytest

from evaluators.votes import Pair, implied_pairs


def test_two_answers_make_one_pair():
    assert implied_pairs(0, [0, 1]) == (Pair(0, 1, "model_a"),)
    assert implied_pairs(1, [0, 1]) == (Pair(0, 1, "model_b"),)


def test_the_best_beats_each_other_and_the_rest_stay_unranked():
    expected = (Pair(0, 1, "model_b"), Pair(1, 2, "model_a"), Pair(1, 3, "model_a"))
    assert implied_pairs(1, [0, 1, 2, 3]) == expected


@pytest.mark.parametrize("verdict", ["tie", "both_bad"])
def test_a_verdict_covers_every_pair_that_took_part(verdict):
    assert implied_pairs(verdict, [3, 0, 2]) == tuple(Pair(*p, verdict) for p in [(0, 2), (0, 3), (2, 3)])


def test_a_lone_or_absent_answer_beats_nobody():
    assert implied_pairs(0, [0]) == implied_pairs("tie", [0]) == implied_pairs(1, [0, 2]) == ()
