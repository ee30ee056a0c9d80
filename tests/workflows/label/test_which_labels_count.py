import pytest

from arena.records.annotations import Queue
from arena.workflows.benchmark.scoreboard import Scoreboard
from arena.workflows.label.rates import queue_rates
from arena.workflows.rank.profiles import profiles
from tests.support.planted import judge_all, label, planted_runs, queue_from
from tests.support.queues import LEAD, label_next, mark, queue_of


@pytest.mark.parametrize(("reuses", "expected"), [(True, (2, 1.5)), (False, (1, 0))])
def test_a_queue_s_rate_has_other_queues_labels_only_if_it_counts_them(arena, reuses, expected):
    store = arena.store
    _, answers = queue_of(store, "red dog", "red cat")
    again = Queue("Again", "spans", LEAD, reuses=reuses)
    store.queues.add(again, [answer.id for answer in answers])
    label_next(store, again, "two")
    store.queues.add(first := Queue("Other", "spans", LEAD, reuses=False), [answer.id for answer in answers])
    for answer in answers:
        label_next(store, first, "one", mark(answer.reply.text, "red"))
    (people,) = queue_rates(store, again).rates
    assert (people.counted, people.hallucinated) == expected


def test_the_leaderboard_leaves_out_what_was_labelled_for_looking_wrong(arena, tmp_path):
    def shown():
        found = [each.hallucinations for each in profiles(arena, Scoreboard(store)).values()]
        return [(each.labelled, each.rate.value) for each in found if each]

    store, runs = arena.store, planted_runs(arena, tmp_path, 20, alpha=0.25)
    judge_all(store)
    suspects = queue_from(store, runs, name="Suspects", order="suspect")
    label(store, suspects, 5)
    assert shown() == []

    sample = queue_from(store, runs)
    last = label(store, sample, 8)[-1]
    assert shown()[0][0] == store.queues.positions(sample.id)[last.id] + 1 > 8

    label(store, suspects, 7)
    assert shown() == [(20, 0.25)]
