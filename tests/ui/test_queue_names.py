"""Every listed queue can be told from the others, and holds something."""

import pytest

from arena.errors import ArenaError
from arena.exchange.imports.answers import import_answers
from arena.records.annotations import Queue
from arena.workflows.erasing import erase, preview
from arena.workflows.judge.agreement import agreement_result
from arena.workflows.label.editing import QueueEdit, edit_queue
from arena.workflows.label.queues import queue_answers
from tests.support.audits import caption_table
from tests.support.queues import LEAD, queue_of


@pytest.mark.parametrize("name", ["Test", " test ", "Ｔｅｓｔ"])
def test_a_name_that_is_taken_is_refused(arena, name):
    store = arena.store
    first, (answer,) = queue_of(store, "A dog.")
    with pytest.raises(ArenaError, match="Another queue is called 'Test'"):
        queue_answers(store, Queue(name, "spans", LEAD), [answer.id])
    queue_answers(store, second := Queue("Other", "spans", LEAD), [answer.id])
    edit_queue(store, first.id, QueueEdit(archived=True))
    with pytest.raises(ArenaError, match="An archived queue is called 'Test'"):
        edit_queue(store, second.id, QueueEdit(name=name))
    assert edit_queue(store, first.id, QueueEdit(name=name)).name == name.strip()
    assert store.queues.get(second.id).name == "Other"


def test_stored_twins_are_told_apart_and_can_still_be_edited(team, arena):
    twins = [queue_of(arena.store, text)[0] for text in ("A dog.", "A cat.")]
    listed = {card["queue"]["name"] for card in team["annotator"].call("queues")}
    assert listed == {f"Test ({each.id[:8]})" for each in twins}
    with pytest.raises(ArenaError, match="Several queues are called 'Test'"):
        agreement_result(arena.store, blind_only=False, collection="Test")
    assert edit_queue(arena.store, twins[0].id, QueueEdit(name="Test", per_item=2)).name == "Test"


def test_a_queue_goes_with_the_last_of_its_answers(arena, tmp_path):
    store = arena.store
    import_answers(arena, caption_table(tmp_path, "A dog.", "A cat."), model="m")
    imported = [answer.id for answer in store.answers.all()]
    mixed, _ = queue_of(store, "A bird.")
    for queue in (mixed, Queue("Only the import", "spans", LEAD)):
        queue_answers(store, queue, imported)
    assert preview(arena, "import", "set.jsonl").counts.queues == 1
    erase(arena, "import", "set.jsonl")
    assert [(queue.id, store.queues.fill(queue.id).items) for queue in store.queues.all()] == [(mixed.id, 1)]
