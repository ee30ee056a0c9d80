import json

import pytest

from arena.workflows.label.review import span_report
from tests.support.commands import command
from tests.support.queues import judge_marks, label_next, mark, queue_of


def test_a_model_s_iou_stands_beside_that_of_marking_nothing(arena):
    queue, answers = queue_of(arena.store, "red dog", "pink cat", "fine", "good", "nice")
    label_next(arena.store, queue, "one", mark("red dog", "red"))
    label_next(arena.store, queue, "one", mark("pink cat", "pink"))
    for _ in range(3):
        label_next(arena.store, queue, "one")
    for answer in answers:
        judge_marks(arena.store, answer, *["red d"] * (answer is answers[0]))

    (found,) = json.loads(command("agreement", "--json").stdout)["spans"]["models"].values()
    figures = [found[name] for name in ("iou", "baseline_iou", "precision", "recall")]
    assert figures == pytest.approx([(3 / 5 + 3) / 5, 3 / 5, 3 / 5, 3 / 7])
    printed = command("agreement").stdout
    assert all(
        part in printed for part in ("marking nothing scores 0.6000", "precision 60.0%", "recall 42.9%")
    )


def test_among_people_nobody_comes_first(arena):
    queue, _ = queue_of(arena.store, "red dog", per_item=3)
    label_next(arena.store, queue, "one", mark("red dog", "red dog"))
    label_next(arena.store, queue, "two", mark("red dog", "red"))
    label_next(arena.store, queue, "three")
    found = span_report(arena.store, queue.id)
    # Each mark is held against two other people, and "red" is confirmed twice.
    assert (found.baseline_iou.value, found.precision.value, found.recall.value) == pytest.approx(
        (1 / 3, 0.3, 0.3)
    )
