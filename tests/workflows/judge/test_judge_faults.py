"""A judge whose server fails, waits or refuses, and two of them at the same work."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from arena.records.answers import Answer, ModelIdentity, Reply
from arena.workflows.judge.judging import JudgeJob
from arena.workflows.judge.plan import choose_judge, estimate, plan
from arena.workflows.judge.reliability import conduct
from arena.workflows.judge.tasks import JudgeScope, all_tasks, tasks_in
from tests.support.captions import prompt_of
from tests.support.chat_server import Fails, Says
from tests.support.comparisons import ME, command, compare
from tests.support.judges import crane_lover, says_json

BROKEN = Fails(500, {"message": "out of memory"}, {"retry-after": "0"})
REFUSES = Says("No.", refusal=True)
SEVEN = says_json(reason="", score=7)
SCORE = ("judge", "--judge", "fourth-x", "--kind", "score", "--json")


def add_answers(arena, *texts):
    made = [
        Answer("What?", None, Reply(ModelIdentity("m", "m"), text, "finished"), None, ME) for text in texts
    ]
    arena.store.answers.add(*made)
    return [answer.id for answer in made]


def job_for(arena, kind="score", max_calls=None, again=False):
    judge = choose_judge(arena, "fourth-x", concurrency=1)
    return JudgeJob("judge", arena, judge, all_tasks(arena, [kind]), again=again, max_calls=max_calls)


def run(arena, *arguments, **named):
    job = job_for(arena, *arguments, **named)
    job.run(arena)
    return job


def standing(arena):
    return [(each.judge, each.graded, each.ungraded) for each in conduct(arena.store.judgments.outcomes())]


def test_failures_count_under_the_judge_that_answered_the_rest(arena, chat):
    chat.play("fourth-x", lambda request: BROKEN if "odd" in prompt_of(request) else SEVEN)
    ids = add_answers(arena, "odd 1", "even 2", "odd 3", "even 4", "even 6")
    job, name = run(arena), "fourth-x (fourth-x-r1, score-1)"
    assert standing(arena) == [(name, 3, {"failed": 2})]
    assert {
        each.judge.name for each in [*arena.store.judgments.of_answers(ids), *arena.store.judgments.all()]
    } == {name}
    assert job.error is None and "out of memory" in str(job.result().failure)
    chat.play("fourth-x", SEVEN)
    run(arena)
    assert standing(arena) == [(name, 5, {})]


def test_a_judge_that_is_down_gives_the_cause_and_not_the_cap(arena, chat):
    chat.play("fourth-x", BROKEN)
    add_answers(arena, "one", "two", "three")
    job = run(arena, max_calls=2)
    assert "out of memory" in str(job.error) and not job.result().capped


def test_an_input_that_is_turned_away_is_reported_without_failing_the_job(arena, chat):
    chat.play("fourth-x", Fails(400, {"message": "flagged by moderation"}))
    add_answers(arena, "one")
    done = command(*SCORE)
    assert (done.returncode, json.loads(done.stdout)["failed"]) == (0, 1)
    assert "1 got no reply. The moderation" in done.stderr


def test_a_rate_limited_judge_says_that_it_is_waiting(arena, chat):
    chat.play("fourth-x", Fails(429, {"code": "rate_limit_exceeded"}, {"retry-after": "45"}))
    add_answers(arena, "one")
    job = job_for(arena)
    (thread := threading.Thread(target=job.run, args=(arena,))).start()
    while thread.is_alive() and not job.result().delay:
        time.sleep(0.01)
    said = str(job.result().delay)
    job.stop.set()
    thread.join()
    assert "limiting the rate of calls. Waiting 45 s" in said
    assert (job.result().delay, job.error, standing(arena)) == (None, None, [])


def test_refused_ones_are_asked_again_only_on_request_and_count_once(arena, chat):
    chat.play("fourth-x", crane_lover, REFUSES)  # the first order is answered
    battle = compare(arena).latest
    name = "fourth-x (fourth-x-r1, pairwise-1)"
    assert (run(arena, "pairwise").result().calls, run(arena, "pairwise").result().estimate.judgments) == (
        4,
        0,
    )
    assert run(arena, "pairwise", again=True).result().calls == 3
    assert standing(arena) == [(name, 0, {"refused": 1})]
    chat.play("fourth-x", BROKEN)
    run(arena, "pairwise", again=True)
    assert standing(arena) == [(name, 0, {"refused": 1})]
    chat.play("fourth-x", crane_lover)
    assert run(arena, "pairwise", again=True).result().calls == 1
    assert standing(arena) == [(name, 1, {})]
    assert len(arena.store.ballots.of_battles([battle.id])) == 1
    assert run(arena, "pairwise", again=True).result().estimate.judgments == 0


def test_the_command_offers_to_ask_again(arena, chat):
    chat.play("fourth-x", REFUSES, REFUSES, REFUSES, SEVEN)
    add_answers(arena, "one")
    run(arena)
    assert "1 more were refused or could not be read. --again" in command(*SCORE).stderr
    assert json.loads(command(*SCORE, "--again").stdout)["graded"] == 1


def test_two_processes_pay_for_each_call_once(arena, chat):
    arrived, both = set(), threading.Event()

    def slowly(request):
        arrived.add(prompt_of(request))
        return Says(SEVEN.text, delay=0.02 if both.is_set() else 0.3)

    chat.play("fourth-x", slowly)
    add_answers(arena, *(f"answer {number}" for number in range(12)))
    with ThreadPoolExecutor() as threads:
        other = threads.submit(command, *SCORE, "--concurrency", 1)
        while not (arrived or other.done()):
            time.sleep(0.01)
        job = job_for(arena)
        both.set()
        job.run(arena)
    assert len(chat.requests) == 12 == job.result().calls + json.loads(other.result().stdout)["calls"]
    assert standing(arena) == [("fourth-x (fourth-x-r1, score-1)", 12, {})]


@pytest.mark.parametrize("most", [1000, 10])
def test_the_estimate_counts_identical_requests_once_even_from_a_sample(arena, monkeypatch, most):
    monkeypatch.setattr("arena.workflows.judge.plan._MOST_PROMPTS_BUILT", most)
    add_answers(arena, *(f"answer {number % 30}" for number in range(90)))
    judge = choose_judge(arena, "fourth-x")
    cost = estimate(arena, judge, plan(arena, judge, all_tasks(arena, ["score"]), repeats=2))
    assert (cost.judgments, cost.calls, cost.exact) == (180, 60, most == 1000)


def test_a_scope_is_those_answers_with_their_battles_and_an_empty_one_is_nothing(arena, chat):
    compare(arena, prompt="Other?")
    first, second = (side.answer_id for side in compare(arena).latest.sides)
    found = tasks_in(arena, JudgeScope(["score", "pairwise"], answer_ids=[second, "erased"]))
    assert [(task.kind, task.target.answer_id) for task in found] == [("score", second), ("pairwise", first)]
    assert [*tasks_in(arena, JudgeScope(answer_ids=[])), *tasks_in(arena, JudgeScope(run_ids=[]))] == []
