from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from arena.errors import ArenaError
from arena.records.annotations import Mark, Work
from arena.records.answers import Actor
from arena.store.labels import assignments
from arena.workflows.label import labelling, lists
from arena.workflows.label.review import Labels, span_report
from tests.support.queues import LEAD, judge_marks, label_next, mark, queue_of, standing

ONE, TWO = Actor("one"), Actor("two")
TEXT = "Three red cranes"


def test_simultaneous_annotators_fill_each_item_exactly(store):
    queue, answers = queue_of(store, *(f"Answer {n}" for n in range(25)), per_item=3)

    def work(name):
        assignment = store.assignments.take(queue, Actor(name))
        while assignment:
            assignment = labelling.submit(store, queue, assignment.position, Actor(name), Work(), clean=True)

    with ThreadPoolExecutor(8) as threads:
        list(threads.map(work, "abcdefgh"))
    assert Counter(each.answer_id for each in standing(store)) == {answer.id: 3 for answer in answers}
    assert len({(each.answer_id, each.actor) for each in standing(store)}) == 75
    assert store.queues.fill(queue.id).filled == 25


def test_an_abandoned_item_returns_but_a_draft_is_never_thrown_away(store, monkeypatch):
    queue, _ = queue_of(store, TEXT)
    assert store.assignments.take(queue, ONE).position == store.assignments.take(queue, ONE).position == 0
    assert store.assignments.take(queue, TWO) is None
    labelling.save_draft(store, queue, 0, ONE, draft := Work((mark(TEXT, "red"),)))
    store.assignments.release(queue, ONE)
    assert store.assignments.take(queue, TWO) is None
    monkeypatch.setattr(assignments, "HOLD_SECONDS", -1)
    label_next(store, queue, "two")
    assert store.assignments.take(queue, ONE).draft == draft


def test_a_lapsed_hold_without_work_does_not_overfill(store, monkeypatch):
    queue, _ = queue_of(store, TEXT)
    store.assignments.take(queue, ONE)
    monkeypatch.setattr(assignments, "HOLD_SECONDS", -1)
    label_next(store, queue, "two")
    assert store.assignments.take(queue, ONE) is None


def test_a_skipped_item_goes_to_someone_else(store):
    queue, _ = queue_of(store, TEXT)
    store.assignments.take(queue, ONE)
    with pytest.raises(ArenaError, match="Say why"):
        labelling.skip(store, queue, 0, ONE, " ")
    assert labelling.skip(store, queue, 0, ONE, "blurred") is None
    assert store.assignments.take(queue, TWO).position == 0
    assert [each.reasons for each in lists.skipped_items(store, queue)] == [[("one", "blurred")]]


def test_nobody_gets_an_answer_again_in_another_queue(store):
    queue, (answer,) = queue_of(store, TEXT, per_item=2)
    label_next(store, queue, "one")
    store.queues.add(other := replace(queue, id="other"), [answer.id])
    assert (store.assignments.take(other, ONE), store.assignments.take(other, TWO).position) == (None, 0)


def test_a_repeated_request_is_one_label_and_a_change_is_a_revision(store):
    queue, _ = queue_of(store, TEXT)
    for _ in range(2):
        store.assignments.take(queue, ONE)
        labelling.submit(store, queue, 0, ONE, Work(), clean=True, seconds=5)
    (first,) = standing(store)
    labelling.submit(store, queue, 0, ONE, Work((mark(TEXT, "red"),)), clean=False, seconds=1)
    (second,) = standing(store)
    assert (first.revises, second.revises, second.work.marks[0].text) == (None, first.id, "red")
    assert [(each.name, each.done, each.seconds) for each in store.assignments.efforts(queue)] == [
        ("one", 1, 6)
    ]


@pytest.mark.parametrize(
    ("work", "clean", "cause"),
    [
        (Work((Mark(3, 4, "猫", "invention"),)), False, "not at that place"),  # counted as JavaScript does
        (Work((Mark(-1, 3, "猫", "invention"),)), False, "not at that place"),
        (Work((Mark(2, 3, "猫", "made up"),)), False, "types"),
        (Work(score=11), True, "1 to 10"),
        (Work(), False, "no hallucination"),
    ],
)
def test_wrong_work_is_refused(store, work, clean, cause):
    queue, _ = queue_of(store, "𠮷の猫")
    store.assignments.take(queue, ONE)
    with pytest.raises(ArenaError, match=cause):
        labelling.submit(store, queue, 0, ONE, work, clean=clean)
    with pytest.raises(ArenaError, match="not yours"):
        labelling.submit(store, queue, 0, TWO, Work(), clean=True)
    assert standing(store) == []


def test_the_review_scores_people_and_the_judge_and_a_ruling_stands_beside_the_originals(store):
    queue, (disputed, agreed) = queue_of(store, TEXT, "A cat", per_item=2)
    judge_marks(store, disputed, "Three")
    for name, marked in (("one", mark(TEXT, "Three", "miscounting")), ("two", mark(TEXT, "Three red "))):
        label_next(store, queue, name, marked)
        label_next(store, queue, name)
    report = span_report(store, queue.id)
    assert [(each.answer_id, each.iou) for each in report.disputes] == [(disputed.id, 0.5), (agreed.id, 1)]
    assert (report.iou.value, report.type.value, report.alpha.value) == (0.75, 0, 1)
    assert (report.models["judge"].iou.value, report.models["judge"].type.value) == (0.75, 0.5)

    def labels():
        return Labels.of(store.annotations.of_answers([disputed.id])[disputed.id])

    assert [(span.start, span.end) for span in labels().agreed] == [(0, 5)]
    labelling.adjudicate(store, queue, 0, LEAD, Work((mark(TEXT, "cranes"),)))
    assert ([(span.start, span.end) for span in labels().agreed], len(labels().people)) == ([(10, 16)], 2)


def test_an_item_held_in_one_queue_and_done_in_another_is_not_offered_again(store):
    first, answers = queue_of(store, "A dog", "A cat")
    store.queues.add(second := replace(first, id="second"), [answers[0].id])
    assert store.assignments.take(first, Actor("one")).position == 0
    label_next(store, second, "one")
    assert store.assignments.take(first, Actor("one")).position == 1
