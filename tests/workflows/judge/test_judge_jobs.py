import json

import pytest

from arena.records.answers import Decoding
from arena.workflows.asking import Question
from arena.workflows.check.consistency import probe_fact, read_fact
from arena.workflows.compare.voting import vote
from arena.workflows.context import Arena
from arena.workflows.judge.judging import JudgeJob
from arena.workflows.judge.plan import choose_judge, estimate, picture_tokens, plan
from arena.workflows.judge.reliability import conduct
from arena.workflows.judge.tasks import all_tasks
from arena.workflows.judge.trust import trust_report
from arena.workflows.probing import Watch
from arena.workflows.scenes import Scenes
from tests.support.captions import add_picture, prompt_of
from tests.support.chat_server import Fails, Says
from tests.support.comparisons import ME, command, compare
from tests.support.judges import crane_lover, says_json

AT_ONCE = {"retry-after": "0"}
SEVEN = says_json(reason="", score=7)


def run(arena, *kinds, judge="fourth-x", repeats=1, max_calls=None):
    chosen = choose_judge(arena, judge, concurrency=1)
    job = JudgeJob("judge", arena, chosen, all_tasks(arena, kinds), repeats=repeats, max_calls=max_calls)
    job.run(arena)
    return job


def judge_requests(chat):
    return [request for request in chat.requests if request["model"] == "fourth-x"]


def test_the_three_kinds_that_see_the_picture(arena, chat, tmp_path):
    chat.play("fourth-x", crane_lover)
    compare(arena, picture_id=add_picture(arena, tmp_path))
    chosen, kinds = choose_judge(arena, "fourth-x"), ("pairwise", "score", "spans")
    assert estimate(arena, chosen, plan(arena, chosen, all_tasks(arena, kinds))).calls == 6
    assert run(arena, *kinds).result().tokens == 60
    found = {kind: [j for j in arena.store.judgments.all() if j.kind == kind] for kind in kinds}
    (pair,) = found["pairwise"]
    assert (pair.verdict.orders, pair.judge.name) == (
        ("model_a", "model_a"),
        "fourth-x (fourth-x-r1, pairwise-1)",
    )
    assert sorted(j.verdict.score for j in found["score"]) == [2, 8]
    assert sorted(([s.start for s in j.verdict.spans], j.verdict.dropped) for j in found["spans"]) == [
        ([], 1),
        ([2], 0),
    ]
    assert json.loads(arena.store.judgments.call(pair.call_ids[1]).reply.text)["winner"] == "second"
    for request in judge_requests(chat):
        assert request["response_format"]["json_schema"]["strict"] and request["store"] is False
        assert request["messages"][1]["content"][0]["type"] == "image_url"
        assert "qwen" not in prompt_of(request) and "sarashina" not in prompt_of(request)


def test_the_two_published_protocols_are_text_only(arena, chat):
    chat.play("fourth-x", crane_lover)
    scene = Scenes(arena).load()[0][0]
    asked = scene.about.questions[0]
    compare(arena, ("qwen-x",), prompt=asked.text.ja, picture_id=scene.picture.id)
    settings = Question("", scene.picture.id, ME, "low", Decoding())
    probe_fact(arena, arena.catalog.resolve("qwen-x"), read_fact("There is a crane."), settings, Watch(), "p")
    run(arena, "heron", "consistency")
    heron, *others = (judgment.verdict for judgment in arena.store.judgments.all())
    assert (heron.reference_score, heron.score, [verdict.consistent for verdict in others]) == (
        9,
        4,
        [True] * 3,
    )
    sent = judge_requests(chat)
    assert prompt_of(sent[0]).index(asked.reference.ja) < prompt_of(sent[0]).index("A crane.")
    assert "image_url" not in json.dumps(sent)


def test_a_cap_stops_mid_task_and_nothing_is_bought_twice(arena, chat):
    chat.play("fourth-x", crane_lover)
    for prompt in ("One?", "One?", "Two?"):
        compare(arena, prompt=prompt)
    first = run(arena, "pairwise", max_calls=3).result()
    assert (first.capped, first.graded) == (True, 2)
    assert (run(arena, "pairwise").result().calls, run(arena, "pairwise").result().estimate.judgments) == (
        1,
        0,
    )
    assert len(judge_requests(chat)) == 4


@pytest.mark.parametrize(
    ("replies", "status", "calls"),
    [
        ([Says("No.", refusal=True)], "refused", 3),
        ([Says("", finish="content_filter")], "refused", 3),
        ([Says('{"reason": "', finish="length")], "cut_off", 3),
        ([Says("Seven, I think.")], "unreadable", 3),
        ([Says("Seven, I think."), SEVEN], "graded", 2),
        ([Fails(503, headers=AT_ONCE)], "failed", 4),
        ([*[Fails(429, {"code": "rate_limit_exceeded"}, AT_ONCE)] * 6, SEVEN], "graded", 7),
        ([Fails(400, {"message": "response_format is not supported"}), SEVEN], "graded", 2),
    ],
)
def test_failures_are_retried_within_bounds_and_become_statuses(arena, chat, replies, status, calls):
    chat.play("fourth-x", *replies)
    compare(arena, ("qwen-x",))
    assert (run(arena, "score").error is None) == (status != "failed")
    (judgment,) = arena.store.judgments.all()
    assert (judgment.status, judgment.verdict is not None) == (status, status == "graded")
    assert len(judge_requests(chat)) == calls


def test_a_timeout_is_ungraded_until_a_later_job_makes_it_good(chat, home):
    with (home / "arena.toml").open("a") as file:
        file.write("timeout = 0.1\n")
    chat.play("fourth-x", Says("late", delay=5))
    with Arena() as arena:
        compare(arena, ("qwen-x",))
        run(arena, "score")
        assert "in time" in str(next(arena.store.judgments.all()).error)
    chat.play("fourth-x", SEVEN)
    (home / "arena.toml").write_text((home / "arena.toml").read_text().replace("timeout = 0.1", ""))
    with Arena() as arena:
        run(arena, "score")
        assert [judgment.status for judgment in arena.store.judgments.all()] == ["graded"]


@pytest.mark.parametrize(
    ("failure", "said"),
    [
        (Fails(429, {"type": "insufficient_quota"}), "no quota left"),
        (Fails(401, {"message": "Incorrect API key: sk-secret"}), "OPENAI_API_KEY"),
        (Fails(404), "Set another id under [models.gpt-4o]"),
    ],
)
def test_a_fatal_error_stops_the_command_at_once_and_keeps_what_is_done(
    arena, chat, home, monkeypatch, failure, said
):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    monkeypatch.setenv("OPENAI_BASE_URL", chat.url)
    compare(arena, ("qwen-x", "sarashina-x", "third-x"))
    chat.play("gpt-4o-2024-08-06", SEVEN, failure)
    result = command("judge", "--kind", "score", "--concurrency", 1, "--json")
    summary = json.loads(result.stdout)
    assert (result.returncode, summary["graded"], summary["remaining"], summary["calls"]) == (1, 1, 2, 2)
    assert said in result.stderr and "sk-secret" not in result.stderr + result.stdout
    assert not any(b"sk-secret" in path.read_bytes() for path in home.glob("arena.db*"))


def test_an_azure_deployment_can_judge(chat, home, monkeypatch):
    monkeypatch.setenv("AZURE_OPENAI_API_KEY", "azure-key")
    with (home / "arena.toml").open("a") as file:
        file.write(
            f'[models.az]\nid = "dep"\napi = "azure"\napi_version = "v9"\nbase_url = "{chat.url[:-3]}"'
        )
    chat.play("dep", SEVEN)
    with Arena() as arena:
        compare(arena, ("qwen-x",))
        done = run(arena, "score", judge="az").result()
        assert (done.graded, done.ungraded) == (1, 0)
    assert (chat.paths[-1], chat.keys[-1]) == (
        "/openai/deployments/dep/chat/completions?api-version=v9",
        "azure-key",
    )


def test_repeats_measure_the_judges_own_variance(arena, chat):
    chat.play("fourth-x", *(says_json(reason="", score=score) for score in (4, 6, 8)))
    compare(arena, ("qwen-x",))
    run(arena, "score", repeats=3)
    (found,) = conduct(arena.store.judgments.outcomes())
    assert (found.repeated, found.changed_rate, found.score_deviation) == (1, 1, 2)


def test_two_judges_are_compared_on_the_same_blind_votes(arena, chat):
    chat.play("fourth-x", crane_lover)
    chat.play("third-x", says_json(reason="", winner="first"))
    chat.play("qwen-x", Says("A tall crane."))
    for number in range(4):
        comparison = compare(arena, mode="blind", prompt=f"Question {number}?")
        crane = next(side.position for side in comparison.latest.sides if side.model.name == "qwen-x")
        vote(arena, comparison.id, ME, crane if number else "both_bad")
    vote(arena, compare(arena).id, ME, 1)
    run(arena, "pairwise")
    run(arena, "pairwise", judge="third-x")
    report = trust_report(arena.store)
    assert (report.votes.votes, report.left_out, report.votes.leanings.longer.value) == (4, 1, 1)
    assert [(each.match.value, len(each.disagreements)) for each in report.judges] == [(0.75, 1), (0.25, 3)]
    assert report.rivalries[0].difference.value == 0.5
    assert [(each.flip_rate, each.shown_first_rate) for each in report.conduct] == [(0, 0.5), (1, 1)]


@pytest.mark.parametrize(("size", "tokens"), [((1024, 1024), 765), ((2048, 4096), 1105), ((300, 200), 255)])
def test_picture_tokens_follow_openais_tile_rule(size, tokens):
    assert picture_tokens(*size) == tokens
