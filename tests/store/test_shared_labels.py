"""What is done in one queue changes nothing in another that has the same answers."""

import pytest

from arena.errors import ArenaError
from arena.records.annotations import Queue, Work
from arena.workflows.label import labelling
from arena.workflows.label.queues import queue_answers
from arena.workflows.label.review import span_report
from tests.store.test_changing_queues import TEXT, retyped
from tests.support.queues import LEAD, label_next, mark, queue_of


def another(store, answer, **options):
    queue_answers(store, queue := Queue("Another", "spans", LEAD, per_item=2, **options), [answer.id])
    return store.queues.get(queue.id)


def type_agreement(store, *queues):
    return [span_report(store, queue and queue.id).type.value for queue in queues]


def test_a_ruling_is_withdrawn_only_in_its_own_queue(store):
    first, (answer,) = queue_of(store, TEXT)
    second, ruling = another(store, answer), Work((mark(TEXT, "red"),))

    def ruled_in():
        found = (labelling.labels_in(store, queue, answer.id).final for queue in (first, second))
        return [each and each.queue_id for each in found]

    labelling.adjudicate(store, first, 0, LEAD, ruling)
    with pytest.raises(ArenaError, match="made in the queue 'Test'"):
        labelling.withdraw(store, second, 0, LEAD)
    assert ruled_in() == [first.id, first.id]
    labelling.adjudicate(store, second, 0, LEAD, ruling)  # the same spans, as its own
    assert ruled_in() == [first.id, second.id]
    labelling.withdraw(store, second, 0, LEAD)
    assert ruled_in() == [first.id, first.id]


@pytest.mark.parametrize(
    "names", [{"miscounting": "count"}, {"miscounting": "other", "other": "miscounting"}]
)
def test_renaming_a_type_changes_no_agreement(store, names):
    first, (answer,) = queue_of(store, TEXT)
    second = another(store, answer)
    for queue, name in ((first, "one"), (second, "two")):
        label_next(store, queue, name, mark(TEXT, "Three", "miscounting"))
    for queue in (first, second):
        retyped(store, queue, **names)
        assert type_agreement(store, first, second, None) == [1, 1, 1]


def test_a_queue_that_is_made_with_a_type_s_new_name_shares_that_type(store):
    first, (answer,) = queue_of(store, TEXT, labels=("count",))
    label_next(store, first, "one", mark(TEXT, "Three", "count"))
    first = retyped(store, first, count="number")
    second = another(store, answer, labels=("number",))
    label_next(store, second, "two", mark(TEXT, "Three", "number"))
    retyped(store, first, number="数")
    assert type_agreement(store, first, second, None) == [1, 1, 1]
    people = labelling.labels_in(store, second, answer.id).people
    assert [each.work.marks[0].label for each in people] == ["number", "number"]
