import numpy as np
import pytest
from scipy.stats import binomtest

from arena.errors import ArenaError
from arena.records.annotations import Queue, Work
from arena.records.answers import Actor
from arena.records.judgments import Judgment, Target
from arena.workflows.label import labelling
from arena.workflows.label.queues import add_from_runs, queue_answers
from arena.workflows.label.rates import hallucination_rates, queue_rates
from arena.workflows.label.samples import answers_of_runs
from evaluators.judging.replies import Verdict
from tests.support.planted import DOUBTED, WRONG, judge_all, label, planted_runs, queue_from
from tests.support.queues import LEAD, label_next, mark, queue_of


@pytest.fixture
def store(arena):
    return arena.store


@pytest.fixture
def runs(arena, tmp_path):
    return planted_runs(arena, tmp_path, 100, alpha=0.3)


def rates_of(store, runs):
    """By people and then, if a judge has marked any, by that alone and by PPI++."""
    return hallucination_rates(store, answers_of_runs(store, runs)).rates


def skip_next(store, queue):
    position = store.assignments.take(queue, Actor("one")).position
    labelling.skip(store, queue, position, Actor("one"), "Unclear")


def test_each_model_has_its_three_rates_and_each_judge_stands_apart(arena, store, tmp_path):
    from ppi_py import ppi_mean_pointestimate

    queue = queue_from(store, planted_runs(arena, tmp_path, 100, alpha=0.3, beta=0.6))
    judge_all(store)
    for answer in (answers := list(store.answers.all())):
        lenient = (Actor("lenient", "model"), Target(answer.id), 0, "graded", Verdict(), ())
        store.judgments.add(Judgment(answer.id, answer.id, "spans", "spans-1", *lenient), None)
    labelled = label(store, queue, 70)

    def has(word, own):
        return np.array([word in each.reply.text for each in own], dtype=float)

    found = queue_rates(store, queue).rates
    assert [(each.model, each.answers) for each in found] == [("alpha", 100)] * 5 + [("beta", 100)] * 5
    for people, judge, powered, lenient, leniently_powered in (found[:5], found[5:]):
        own = [each for each in answers if each.reply.model.name == people.model]
        sample, rest = [a for a in own if a in labelled], [a for a in own if a not in labelled]
        test = binomtest(int(has(WRONG, sample).sum()), len(sample))
        assert (people.hallucinated, people.counted) == (test.k, test.n)
        assert people.upper == pytest.approx(test.proportion_ci(method="wilson").high)
        assert (judge.rate, lenient.rate) == (has(DOUBTED, own).mean(), 0)
        expected = ppi_mean_pointestimate(has(WRONG, sample), has(DOUBTED, sample), has(DOUBTED, rest))
        assert powered.rate == pytest.approx(expected.item())
        assert powered.effective_labels > len(sample)
        assert leniently_powered.estimate == people.estimate


def test_a_most_suspect_first_queue_is_refused_until_it_is_finished(store, runs):
    judge_all(store)
    label(store, queue := queue_from(store, runs, order="suspect"), 40)
    people, _, powered = rates_of(store, runs)
    assert "most-suspect-first" in people.refusal
    assert (powered.rate, powered.refusal) == (None, people.refusal)
    assert (people.counted, people.lower, people.more_labels, people.out_of_reach) == (40, None, None, False)
    label(store, queue, 60)
    people, _, powered = rates_of(store, runs)
    assert (people.refusal, people.rate) == (None, 0.3)
    assert "every answer" in powered.refusal


def test_suspect_labels_count_only_where_a_random_queue_reaches_them(store, runs):
    judge_all(store)
    label(store, queue_from(store, runs, order="suspect", name="Suspects"), 30)
    last = label(store, queue := queue_from(store, runs), 20)[-1]
    reached = store.queues.positions(queue.id)[last.id] + 1
    people = rates_of(store, runs)[0]
    assert 20 < reached < 50 and (people.counted, people.refusal) == (reached, None)
    assert people.remarks == (f"Labelled outside the random sample, and so left out: {50 - reached}",)


def test_a_sample_of_one_run_says_nothing_of_two(arena, store, runs, tmp_path):
    label(store, queue_from(store, runs), 20)
    harder = planted_runs(arena, tmp_path, 20, name="harder", alpha=0.9)
    assert "not drawn at random from all" in str(rates_of(store, [*runs, *harder])[0].refusal)
    assert "Nobody has labelled" in str(rates_of(store, harder)[0].refusal)


def test_a_short_queue_stands_for_its_runs_and_more_may_be_drawn_later(store, runs):
    judge_all(store)
    label(store, queue := queue_from(store, runs, limit=15), 15)
    add_from_runs(store, queue, runs, limit=10)
    label(store, queue, 10)
    chosen = [id_ for id_ in answers_of_runs(store, runs) if WRONG in store.answers.get(id_).reply.text]
    queue_answers(store, queue, chosen, limit=5)
    add_from_runs(store, queue, runs, limit=5)  # from what the chosen ones have left, which is not typical
    label(store, queue, 10)
    people, _, powered = queue_rates(store, queue).rates
    assert (people.answers, people.counted, powered.refusal) == (100, 25, None)


def test_the_most_suspect_few_are_refused_even_when_finished(store, runs):
    judge_all(store)
    label(store, queue := queue_from(store, runs, limit=12, order="suspect"), 12)
    assert "most-suspect-first" in str(queue_rates(store, queue).rates[2].refusal)


def test_a_queue_of_chosen_answers_speaks_only_for_itself(store, runs):
    queue_answers(store, queue := Queue("Chosen", "spans", LEAD), answers_of_runs(store, runs)[:20])
    label(store, queue, 3)
    found = queue_rates(store, queue)
    assert found.rates[0].answers == 20 and "this queue's answers alone" in found.scope
    assert found.scope in found.rates[0].note
    assert "not drawn at random" in str(rates_of(store, runs)[0].refusal)


def test_a_few_skips_are_named_and_many_are_refused(store, runs):
    judge_all(store)
    skip_next(store, queue := queue_from(store, runs))
    label(store, queue, 12)
    people, _, powered = rates_of(store, runs)
    assert powered.rate is not None and people.remarks[0] == "Skipped or still open, and so left out: 1"
    skip_next(store, queue)
    label(store, queue, 1)
    assert str(rates_of(store, runs)[2].refusal).startswith("2 of the 15 answers handed out")
    label(store, queue, 2, "two")
    people = rates_of(store, runs)[0]
    assert (people.counted, people.remarks) == (15, ())


def test_ppi_needs_ten_labels_and_marks_on_nearly_all(store, runs):
    judge_all(store, labelled := label(store, queue := queue_from(store, runs), 9))
    assert "this one has 9" in str(rates_of(store, runs)[2].refusal)
    judge_all(store, more := label(store, queue, 11))
    assert "checked 20 of 100" in str(rates_of(store, runs)[2].refusal)
    judge_all(store, [each for each in store.answers.all() if each not in labelled + more][:75])
    _, judge, powered = rates_of(store, runs)
    assert judge.counted == 95 and powered.lower < 0.3 < powered.upper


def test_a_split_counts_as_a_half_until_it_is_ruled_on(store):
    queue, _ = queue_of(store, "A dragon", "A red cat", "", per_item=2)
    label_next(store, queue, "one", mark("A dragon", "dragon", origin="judge"))
    label_next(store, queue, "two")
    label_next(store, queue, "one", mark("A red cat", "red"))
    label_next(store, queue, "two", mark("A red cat", "cat"))  # they agree that something is wrong
    people = queue_rates(store, queue).rates[0]
    assert (people.answers, people.hallucinated, len(people.remarks)) == (2, 1.5, 2)
    assert (people.more_labels, people.out_of_reach) == (None, True)
    labelling.adjudicate(store, queue, 0, LEAD, Work())
    assert queue_rates(store, queue).rates[0].hallucinated == 1


def test_a_margin_in_points_and_a_queue_of_votes_are_refused(store):
    with pytest.raises(ArenaError, match=r"0\.05 stands for 5 points"):
        hallucination_rates(store, [], margin=5)
    with pytest.raises(ArenaError, match="holds votes"):
        queue_rates(store, Queue("Votes", "pairs", LEAD))
