"""Changes to a queue that has labels in it, on each kind of database."""

from dataclasses import replace

import pytest

from arena.errors import ArenaError
from arena.records.annotations import LABELS, Annotation, Queue, Work
from arena.records.answers import Actor
from arena.store.labels import assignments
from arena.workflows.label import labelling, lists
from arena.workflows.label.editing import QueueEdit, TypeEdit, edit_queue
from arena.workflows.label.queues import queue_answers
from arena.workflows.label.review import span_report
from tests.support import stores
from tests.support.queues import LEAD, judge_marks, label_next, mark, queue_of, standing

ONE, TWO, THREE = Actor("one"), Actor("two"), Actor("three")
TEXT = "Three red cranes"


def edited(store, queue, **changes):
    return edit_queue(store, queue.id, QueueEdit(**changes))


def retyped(store, queue, *added, **renamed):
    types = [TypeEdit(name, renamed.get(name, name)) for name in queue.labels]
    return edited(store, queue, types=[*types, *(TypeEdit(None, name) for name in added)])


def types_given(store):
    return {each.actor.name: [m.label for m in each.work.marks] for each in standing(store)}


def filled(store, queue):
    return store.queues.fill(queue.id).filled


def skip_next(store, queue, actor):
    labelling.skip(store, queue, store.assignments.take(queue, actor).position, actor, "blurred")


def test_a_renamed_type_keeps_its_labels_drafts_and_agreement_and_no_label_is_edited(store):
    queue, (answer,) = queue_of(store, TEXT, per_item=3)
    judge_marks(store, answer, "Three")
    label_next(store, queue, "one", old := mark(TEXT, "Three", "miscounting"))
    store.assignments.take(queue, THREE)
    labelling.save_draft(store, queue, 0, THREE, Work((old,)))
    rows = stores.rows(store)["annotations"]
    queue = retyped(store, queue, miscounting="count")
    assert stores.rows(store)["annotations"] == rows
    label_next(store, queue, "two", mark(TEXT, "Three", "count"))
    queue = retyped(store, queue, count="数")
    assert types_given(store) == {"one": ["数"], "two": ["数"]}
    assert store.assignments.take(queue, THREE).draft.marks[0].label == "数"
    for report in (span_report(store, queue.id), span_report(store)):
        assert (report.type.value, report.models["judge"].type.value) == (1, 1)


def test_types_can_swap_names_and_a_new_one_can_take_a_former_name(store):
    queue, _ = queue_of(store, TEXT, labels=("a", "b"), per_item=2)
    label_next(store, queue, "one", mark(TEXT, "Three", "a"), mark(TEXT, "red", "b"))
    queue = retyped(store, queue, a="b", b="a")
    assert types_given(store) == {"one": ["b", "a"]}
    queue = retyped(store, queue, "b", b="c")
    label_next(store, queue, "two", mark(TEXT, "Three", "c"), mark(TEXT, "red", "b"))
    assert (queue.labels, types_given(store)) == (("c", "a", "b"), {"one": ["c", "a"], "two": ["c", "b"]})


def test_a_change_that_would_lose_or_merge_labels_is_refused(store):
    queue, _ = queue_of(store, TEXT)
    label_next(store, queue, "one", mark(TEXT, "red"))
    for cause, change in {
        "in use": lambda: retyped(store, queue, invention=" "),
        "both be called": lambda: retyped(store, queue, invention="other "),
        "from 1 to 9": lambda: retyped(store, queue, *"abcde"),
        "meanwhile": lambda: retyped(store, replace(queue, labels=LABELS[1:])),
        "a name": lambda: edited(store, queue, name=" "),
        "annotators": lambda: edited(store, queue, per_item=0),
    }.items():
        with pytest.raises(ArenaError, match=cause):
            change()
    assert store.queues.get(queue.id) == queue
    assert retyped(store, queue, other="").labels == LABELS[:-1]


def test_the_number_of_annotators_reopens_and_completes_items(store):
    queue, _ = queue_of(store, TEXT)
    label_next(store, queue, "one")
    queue = edited(store, queue, per_item=3, name="Renamed", guidelines="Short spans.")
    assert [filled(store, queue), *(store.assignments.has_work(queue, each) for each in (ONE, TWO))] == [
        0,
        0,
        1,
    ]
    label_next(store, queue, "two")
    queue = edited(store, queue, per_item=1)
    assert (filled(store, queue), store.assignments.take(queue, THREE), len(standing(store))) == (1, None, 2)
    assert (queue.name, queue.guidelines) == ("Renamed", "Short spans.")


def test_a_queue_made_again_counts_earlier_labels_or_asks_afresh(store):
    first, answers = queue_of(store, TEXT, "B", "C")
    label_next(store, first, "one", mark(TEXT, "red"))
    store.queues.add(again := replace(first, id="again"), [answer.id for answer in answers])
    assert filled(store, again) == 1
    label_next(store, again, "one")
    label_next(store, first, "one")
    assert (filled(store, first), filled(store, again), span_report(store, again.id).labelled) == (3, 3, 3)
    again = edited(store, again, reuses=False)
    assert (filled(store, again), span_report(store, again.id).labelled) == (1, 1)
    for _ in range(2):
        label_next(store, again, "one")
    own = [labelling.labels_in(store, queue, answers[0].id).people for queue in (first, again)]
    assert [[len(each.work.marks) for each in people] for people in own] == [[1], [0]]


def test_added_answers_are_a_later_batch_of_a_shuffle(store):
    ids = [answer.id for answer in queue_of(store, *map(str, range(40)))[1]]
    queue = Queue("Sample", "spans", LEAD)
    assert queue_answers(store, queue, ids, limit=10) == 10
    first = store.queues.positions(queue.id)
    assert queue_answers(store, queue, ids[::-1], limit=5) == 5
    assert first.items() < store.queues.positions(queue.id).items()
    assert [(b.start, b.size, b.drawn_from) for b in store.queues.batches(queue.id)] == [
        (0, 10, 40),
        (10, 5, 30),
    ]
    assert sorted(first, key=first.get) not in (ids[:10], sorted(ids)[:10])
    edited(store, queue, archived=True)
    with pytest.raises(ArenaError, match="archived"):
        queue_answers(store, queue, ids)


def test_a_reassigned_skip_waits_for_its_person_however_long(store, monkeypatch):
    queue, _ = queue_of(store, TEXT, "B")
    skip_next(store, queue, ONE)
    lists.reassign(store, queue, [0], TWO)
    label_next(store, queue, "one")
    monkeypatch.setattr(assignments, "HOLD_SECONDS", -1)
    assert (store.assignments.take(queue, THREE), store.assignments.take(queue, TWO).position) == (None, 0)
    lists.reassign(store, queue, [0], ONE)  # back to whoever skipped it
    assert [store.assignments.has_work(queue, each) for each in (ONE, TWO)] == [True, False]
    assert [(s.reasons, s.waits_for) for s in lists.skipped_items(store, queue)] == [
        ([("one", "blurred")], "one")
    ]
    lists.reassign(store, queue, [0], None)
    assert [store.assignments.has_work(queue, each) for each in (ONE, TWO)] == [False, True]
    label_next(store, queue, "two")
    assert [(each.waits_for, each.complete) for each in lists.skipped_items(store, queue)] == [(None, True)]
    for position, cause in ((0, "already done"), (1, "no longer")):
        with pytest.raises(ArenaError, match=cause):
            lists.reassign(store, queue, [position], TWO)


def test_a_person_s_list_marks_skips_and_unsubmitted_revisions(store):
    queue, _ = queue_of(store, TEXT, "B", "C", "D", per_item=2)
    label_next(store, queue, "two")
    label_next(store, queue, "one", red := mark(TEXT, "red"))
    skip_next(store, queue, ONE)
    label_next(store, queue, "one")
    labelling.save_draft(store, queue, 0, ONE, Work())

    def listed(showing):
        items = lists.own_items(store, queue, ONE, showing, 10).items
        return [(each.excerpt, each.state, each.spans, each.unsubmitted) for each in items]

    assert listed("all") == [("C", "done", 0, False), ("B", "skipped", None, False), (TEXT, "done", 1, True)]
    assert (listed("skipped"), listed("unsubmitted")) == (listed("all")[1:2], listed("all")[2:])
    labelling.save_draft(store, queue, 0, ONE, Work((red,)))  # back to what was submitted
    assert listed("unsubmitted") == []


def test_a_stale_tab_cannot_replace_a_newer_revision(store):
    queue, _ = queue_of(store, TEXT)
    label_next(store, queue, "one")
    (first,) = standing(store)

    def revise(quote, seen):
        labelling.submit(store, queue, 0, ONE, Work((mark(TEXT, quote),)), clean=False, seen=seen)

    revise("red", first.id)
    revise("red", first.id)  # the same request again
    for seen in (first.id, ""):
        with pytest.raises(ArenaError, match="another tab"):
            revise("cranes", seen)
    (second,) = standing(store)
    with pytest.raises(ArenaError, match="same moment"):
        store.annotations.add(Annotation(second.id, queue.id, first.answer_id, ONE, Work(), revises=first.id))
    assert (second.revises, standing(store)[0].work.marks[0].text) == (first.id, "red")


def test_a_ruling_is_flagged_confirmed_withdrawn_and_made_again(store):
    queue, (answer,) = queue_of(store, TEXT)
    label_next(store, queue, "one")
    ruling = Work((mark(TEXT, "cranes"),))

    def labels():
        return labelling.labels_in(store, queue, answer.id)

    def state():
        (dispute,) = span_report(store, queue.id).disputes
        return dispute.settled, dispute.outdated, [TEXT[span.start : span.end] for span in labels().agreed]

    labelling.adjudicate(store, queue, 0, LEAD, ruling, labels().version)
    seen = labels().version
    labelling.submit(store, queue, 0, ONE, Work((mark(TEXT, "red"),)), clean=False)
    assert state() == (True, True, ["cranes"])
    with pytest.raises(ArenaError, match="changed since you opened"):
        labelling.adjudicate(store, queue, 0, LEAD, ruling, seen)
    labelling.adjudicate(store, queue, 0, LEAD, ruling, labels().version)
    assert state() == (True, False, ["cranes"])
    for _ in range(2):
        labelling.withdraw(store, queue, 0, LEAD)
        assert state() == (False, False, ["red"])
        labelling.adjudicate(store, queue, 0, LEAD, ruling)
        assert state() == (True, False, ["cranes"])


def test_a_ruling_starts_as_the_spans_that_people_share_and_a_tie_is_the_lead_s(store):
    queue, (answer,) = queue_of(store, TEXT, per_item=2)
    shared = mark(TEXT, "Three r", "miscounting", correction="Two r"), mark(TEXT, "red", correction="blue")
    for name, label, correction in (("one", "OCR", "herons"), ("two", "other", "storks")):
        label_next(store, queue, name, *shared, mark(TEXT, "cranes", label, correction=correction))
    start = labelling.labels_in(store, queue, answer.id).consensus_marks(TEXT)
    assert [(m.text, m.label, m.correction) for m in start] == [
        ("Three r", "miscounting", "Two r"),
        ("red", "invention", "blue"),
        ("cranes", "", None),
    ]
    with pytest.raises(ArenaError, match="Give 'cranes' one of"):
        labelling.adjudicate(store, queue, 0, LEAD, Work(tuple(start)))


def test_a_ruling_completes_what_everyone_skipped(store):
    queue, _ = queue_of(store, TEXT)
    skip_next(store, queue, ONE)
    labelling.adjudicate(store, queue, 0, LEAD, Work())
    assert filled(store, queue) == 1
    labelling.withdraw(store, queue, 0, LEAD)
    assert filled(store, queue) == 0
