"""A cap counts what reaches the server."""

import pytest

from arena.records.answers import Answer, ModelIdentity, Reply
from tests.support.chat_server import Fails
from tests.support.comparisons import ME
from tests.support.judges import says_json

AT_ONCE = {"retry-after": "0"}
SEVEN = says_json(reason="", score=7)


@pytest.fixture(autouse=True)
def answers(arena):
    replies = (Reply(ModelIdentity("m", "m"), f"Answer {n}", "finished") for n in range(20))
    arena.store.answers.add(*(Answer("What?", None, reply, None, ME) for reply in replies))


@pytest.mark.parametrize("status", [500, 429])
@pytest.mark.parametrize("cap", [0, 1, 10])
def test_a_failing_server_gets_no_more_than_the_cap(lab, chat, status, cap):
    chat.play("fourth-x", Fails(status, headers=AT_ONCE))
    assert lab.judge("score", judge="fourth-x", max_calls=cap).calls == len(chat.requests) == cap


def test_rejected_settings_count_and_are_found_only_once(lab, chat):
    def picky(body):
        unknown = sorted({"store", "seed"} & set(body))
        return Fails(400, {"message": f"Unknown field {unknown[0]}"}) if unknown else SEVEN

    chat.play("fourth-x", picky)
    short = lab.judge("score", judge="fourth-x", max_calls=1)
    assert (short.calls, short.failed, short.capped) == (1, 0, True)
    done = lab.judge("score", judge="fourth-x", max_calls=10)
    assert (done.calls, len(chat.requests), done.graded, done.capped) == (10, 11, 8, True)


def test_retries_are_reported_without_a_cap(lab, chat):
    chat.play("fourth-x", Fails(500, headers=AT_ONCE), Fails(429, headers=AT_ONCE), SEVEN)
    done = lab.judge("score", judge="fourth-x")
    assert (done.graded, done.calls, len(chat.requests), done.capped) == (20, 22, 22, False)
