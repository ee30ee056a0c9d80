import json

import pytest

import arena as api
from tests.support.chat_server import Fails
from tests.support.comparisons import command
from tests.support.judges import crane_lover

OLD, NEW = "gpt-4o-2024-08-06", "gpt-6-luna"
GONE = Fails(404, {"message": "The model does not exist.", "code": "model_not_found"})


@pytest.fixture
def lab(chat, monkeypatch):
    """With four answers to judge, and the loopback server in OpenAI's place."""
    monkeypatch.setenv("OPENAI_API_KEY", "key")
    monkeypatch.setenv("OPENAI_BASE_URL", chat.url)
    chat.play(NEW, crane_lover)
    with api.open() as opened:
        opened.ask(None, "What?", ["qwen-x", "sarashina-x", "third-x", "fourth-x"])
        chat.requests.clear()
        yield opened


def asked(chat):
    return [request["model"] for request in chat.requests]


def test_the_default_judges_while_it_answers(lab, chat):
    chat.play(OLD, crane_lover)
    result = lab.judge("score")
    assert (result.judge, result.graded, result.notice, asked(chat)) == ("gpt-4o", 4, None, [OLD] * 4)


def test_the_successor_finishes_the_job_and_is_never_pooled(lab, chat):
    chat.play(OLD, crane_lover, GONE)
    done = command("judge", "--kind", "score", "--concurrency", 1, "--max-calls", 5, "--json")
    result = json.loads(done.stdout)
    assert (done.returncode, result["graded"], asked(chat)) == (0, 4, [OLD, OLD, NEW, NEW, NEW])
    assert result["calls"] == 5
    assert done.stderr.count("gpt-4o has been retired, so gpt-6-luna") == 1
    assert {each["judge"].split()[0]: each["graded"] for each in result["conduct"]} == {"gpt-4o": 1, NEW: 3}

    later = lab.judge("score", estimate=True)
    assert (later.judge, later.estimate.calls) == (NEW, 1) and "retired" in later.notice


@pytest.mark.parametrize("how", ["option", "settings"])
def test_someone_who_chose_it_is_told_what_to_change(how, lab, chat, home):
    chat.play(OLD, GONE)
    if how == "settings":
        (home / "arena.toml").write_text('judge = "gpt-4o"\n')
    done = command("judge", *(("--judge", "gpt-4o") if how == "option" else ()))
    assert done.returncode == 1 and 'judge = "gpt-6-luna"' in done.stderr and NEW not in asked(chat)


def test_a_server_that_has_neither_retires_nothing(lab, chat):
    chat.play(OLD, GONE)
    chat.play(NEW, GONE)
    assert NEW in lab.judge("score").error
    assert lab.judge("score", estimate=True).judge == "gpt-4o"


def test_a_wrong_address_is_no_retirement(lab, chat):
    chat.play(OLD, Fails(404, {"message": "Not Found"}))
    assert lab.judge("score").error and NEW not in asked(chat)
