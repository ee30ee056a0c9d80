"""A detector's figures, against scikit-learn's, a bootstrap's and planted truths."""

import numpy as np
import pytest
from sklearn.metrics import jaccard_score, precision_score, recall_score, roc_auc_score

from evaluators import detection
from evaluators.claims.english import GRAMMAR
from evaluators.detection import Detected, Detection, Truth, measure
from evaluators.spans import SoftSpan


def by_kind(figures):
    return {each.kind: each for each in figures}


def measured(false, scores, pictures):
    """A row of `false` and of `scores` has one value for each character of an answer."""
    found = []
    for marks, own, picture in zip(false, scores, pictures, strict=True):
        spans = [SoftSpan(at, at + 1, 1, "") for at in np.flatnonzero(marks)]
        detected = [Detected(at, at + 1, score, score > 0.5) for at, score in enumerate(own)]
        found.append(measure(Truth(len(marks), picture, spans, bool(spans)), Detection(detected)))
    return found


def noisy(random, false, shared=0):
    return np.clip(0.3 + 0.3 * false + shared + random.normal(0, 0.2, false.shape), 0, 1).round(1)


@pytest.mark.parametrize("seed", range(3))
def test_the_figures_are_scikit_learn_s(seed):
    random = np.random.default_rng(seed)
    false = random.random((40, 5)) < 0.2
    scores = noisy(random, false)
    found = by_kind(detection.figures(measured(false, scores, range(40))))
    for kind, truth, score in (
        ("character", false.ravel(), scores.ravel()),
        ("answer", false.any(axis=1), scores.max(axis=1)),
    ):
        own = found[kind]
        expected = (
            precision_score(truth, score > 0.5),
            recall_score(truth, score > 0.5),
            roc_auc_score(truth, score),
        )
        assert (own.precision.value, own.recall.value, own.auroc.value) == pytest.approx(expected)
    iou = jaccard_score(false, scores > 0.5, average="samples", zero_division=1)
    assert found["character"].iou.value == pytest.approx(iou)


def test_a_paired_interval_is_as_wide_as_a_bootstrap_s_over_pictures():
    random = np.random.default_rng(0)
    false = random.random((200, 4)) < 0.3
    first = noisy(random, false, random.normal(0, 0.15, (200, 1)))
    second = np.clip(first + random.normal(0, 0.2, (200, 1)), 0, 1)
    pair = (measured(false, each, range(200)) for each in (first, second))
    found = by_kind(detection.differences(*pair))["character"]

    def figures(truth, score):
        above = np.sign(score[truth][:, None] - score[~truth]).mean() / 2 + 0.5
        return np.array([truth[score > 0.5].mean(), (score[truth] > 0.5).mean(), above])

    draws = random.integers(0, 200, (300, 200))
    spread = np.std([figures(false[d], first[d]) - figures(false[d], second[d]) for d in draws], axis=0)
    estimates = found.precision, found.recall, found.auroc
    assert [each.value for each in estimates] == pytest.approx(figures(false, first) - figures(false, second))
    assert [each.upper - each.lower for each in estimates] == pytest.approx(2 * 1.96 * spread, rel=0.15)


def test_copies_of_an_answer_on_one_picture_make_no_interval_narrower():
    random = np.random.default_rng(1)
    false = random.random((40, 4)) < 0.3
    first, second = (measured(false, noisy(random, false), range(40)) for _ in range(2))
    once, thrice = (by_kind(detection.differences(first * n, second * n))["character"] for n in (1, 3))
    assert (thrice.auroc.lower, thrice.recall.lower) == pytest.approx((once.auroc.lower, once.recall.lower))
    once, thrice = (by_kind(detection.figures(first * n))["answer"] for n in (1, 3))
    assert thrice.auroc.lower == pytest.approx(once.auroc.lower)
    assert thrice.precision.lower <= once.precision.lower + 0.005


def test_claims_and_types_are_counted_apart():
    text = "A red car and a dog."
    truth = Truth(
        len(text), 1, [SoftSpan(2, 5, 1, "colour"), SoftSpan(16, 19, 1, "thing")], True, GRAMMAR.claims(text)
    )
    spans = [Detected(6, 9, 0.7, True, "object"), Detected(16, 19, 0.9, True, "object")]
    found = by_kind(detection.figures([measure(truth, Detection(spans, by_claim=True))]))
    things = found["object"]
    assert (things.precision.value, things.recall.value, things.auroc.value, things.iou.value) == (
        0.5,
        1,
        1,
        0.5,
    )
    assert (found["attribute"].count, found["attribute"].checked, found["attribute"].recall.value) == (
        1,
        0,
        0,
    )
    assert (found["type:thing"].recall.value, found["type:colour"].recall.value) == (1, 0)


def test_a_detector_without_scores_has_no_auroc():
    truth = Truth(4, 1, [SoftSpan(0, 2, 1, "")], True)
    found = by_kind(detection.figures([measure(truth, Detection([Detected(0, 1, 1, True)], scored=False))]))
    assert (found["character"].auroc.value, found["character"].iou.value) == (None, 0.5)
