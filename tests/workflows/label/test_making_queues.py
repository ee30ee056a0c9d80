import pytest

from arena.errors import ArenaError
from arena.records.annotations import Queue
from arena.workflows.label import labelling
from arena.workflows.label.queues import add_from_runs, create_queue, queue_answers
from tests.support.chat_server import Fails, Says
from tests.support.comparisons import compare
from tests.support.queues import LEAD, judge_marks, queue_of
from tests.support.sets import colour_set, run_set


def test_the_most_suspect_come_first_and_failures_are_left_out(arena, chat):
    chat.play("qwen-x", Says("sure", probability=0.99))
    chat.play("sarashina-x", Says("unsure", probability=0.2))
    chat.play("third-x", Says("marked", probability=0.99))
    chat.play("fourth-x", Fails(400))
    answers = compare(arena, ("qwen-x", "sarashina-x", "third-x", "fourth-x")).answers
    judge_marks(arena.store, next(a for a in answers.values() if a.reply.text == "marked"), "mark")
    queue = create_queue(arena.store, Queue("Q", "spans", LEAD, order="suspect"))
    positions = arena.store.queues.positions(queue.id)
    assert [answers[id_].reply.text for id_ in sorted(positions, key=positions.get)] == [
        "marked",
        "unsure",
        "sure",
    ]


def test_runs_make_queues_of_answers_and_of_pairs(arena, tmp_path):
    ids = [run.id for run in run_set(arena, colour_set(tmp_path / "set"), ("qwen-x", "sarashina-x")).runs]
    made = [create_queue(arena.store, Queue(kind, kind, LEAD), ids) for kind in ("spans", "pairs")]
    assert [arena.store.queues.fill(queue.id).items for queue in made] == [8, 4]


def test_an_empty_queue_is_refused(arena):
    with pytest.raises(ArenaError, match="nothing to put"):
        create_queue(arena.store, Queue("Q", "spans", LEAD))


def test_chosen_answers_make_a_queue_and_add_to_it_once(arena):
    store = arena.store
    ids = [answer.id for answer in queue_of(store, "A", "B", "C", "")[1]]
    queue = Queue("Chosen", "spans", LEAD)
    assert [queue_answers(store, queue, given) for given in (ids[:2], ids, ids)] == [2, 1, 0]
    assert store.queues.positions(queue.id)[ids[2]] == 2
    with pytest.raises(ArenaError, match="any text"):
        queue_answers(store, queue, [ids[3], "unknown"])


def test_a_repeated_request_is_one_queue_and_more_can_be_drawn_from_its_runs(arena, tmp_path):
    store, queue = arena.store, Queue("Q", "spans", LEAD)
    ids = tuple(run.id for run in run_set(arena, colour_set(tmp_path / "set"), ("qwen-x",)).runs)
    assert create_queue(store, queue, ids, 1) == create_queue(store, queue, ids, 1)
    assert add_from_runs(store, queue, ids) == 3
    assert [(b.size, b.source, b.run_ids) for b in store.queues.batches(queue.id)] == [
        (1, "runs", ids),
        (3, "runs", ids),
    ]
    with pytest.raises(ArenaError, match="all of these already"):
        add_from_runs(store, queue, ids)


def test_a_vote_counts_in_a_queue_made_again_and_a_stale_tab_cannot_change_it(arena):
    store, battle = arena.store, compare(arena, mode="blind").latest
    first, again, afresh = (
        create_queue(store, Queue(name, "pairs", LEAD, reuses=name != "afresh"))
        for name in ("first", "again", "afresh")
    )
    store.assignments.take(first, LEAD)
    labelling.vote(arena, first, 0, LEAD, "tie", seen="")
    assert [store.queues.fill(queue.id).filled for queue in (first, again, afresh)] == [1, 1, 0]
    with pytest.raises(ArenaError, match="another tab"):
        labelling.vote(arena, first, 0, LEAD, 0, seen="")
    assert store.ballots.standing([battle.id], LEAD)[battle.id].choice == "tie"
