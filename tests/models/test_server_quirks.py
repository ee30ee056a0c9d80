"""What Claude, Gemini and Ollama are reported to do."""

from dataclasses import replace

import pytest

from arena.models.reasoning import OUT_OF_TOKENS
from tests.models.asking import ask, question
from tests.support.chat_server import Fails, Says, Sends
from tests.support.chunks import chunk, whole

HELLO = question(None, "Hello?", tokens=64)


@pytest.mark.parametrize(("temperature", "requests"), [(0, 1), (0.7, 2)])
def test_claude_keeps_its_temperature(connect, server, temperature, requests):
    both = Fails(400, {"message": "`temperature` and `top_p` cannot both be specified for this model."})
    endpoint = connect(lambda body: both if {"temperature", "top_p"} <= set(body) else Says("ok"))
    assert ask(endpoint, question(None, "Hello?", temperature=temperature))[0].text == "ok"
    assert (server.requests[-1].get("temperature"), len(server.requests)) == (temperature, requests)


@pytest.mark.parametrize("tried", [["none", "minimal"], ["none", "minimal", "low"]])
def test_gemini_gets_the_least_effort_that_it_takes(connect, server, tried):
    refusal = Fails(400, {"message": "Thinking level is not supported.", "status": "INVALID_ARGUMENT"})
    endpoint = connect(lambda body: Says("ok") if body.get("reasoning_effort") == tried[-1] else refusal)
    assert ask(endpoint, HELLO)[0].usage.runtime.endswith(f"effort, {tried[-1]}")
    ask(endpoint, HELLO)
    assert [sent["reasoning_effort"] for sent in server.requests] == [*tried, tried[-1]]


@pytest.mark.parametrize("listed", [{}, {"completion_tokens": 0}])
def test_tokens_that_show_only_in_the_total_are_reasoning(connect, listed):
    usage = {"prompt_tokens": 10, "total_tokens": 74, **listed}
    (reply,) = ask(connect(Sends(body=whole("length", usage))), HELLO)
    assert (reply.error, reply.usage.output_tokens) == (OUT_OF_TOKENS, 64)


def test_an_answer_that_is_cut_after_hidden_reasoning_stays_an_answer(connect):
    usage = {"prompt_tokens": 10, "completion_tokens": 4, "total_tokens": 74}
    endpoint = connect(Sends(body=whole("length", usage, content="Three, on the")))
    (reply,) = ask(endpoint, replace(HELLO, reasoning="low"))
    assert (reply.text, reply.stop_reason, reply.warning) == ("Three, on the", "length", None)


def from_ollama(prompt_tokens, completion_tokens, finish):
    usage = {"prompt_tokens": prompt_tokens, "completion_tokens": completion_tokens}
    return Sends([chunk(content="A", finish=finish), {"system_fingerprint": "fp_ollama", "usage": usage}])


@pytest.mark.parametrize(
    ("played", "stop_reason", "named"),
    [
        (Fails(400, {"message": "the input length exceeds the context length"}), "failed", True),
        (Fails(400, {"message": "request exceeds the available context size"}), "failed", True),
        (from_ollama(4076, 20, "length"), "failed", True),
        (from_ollama(4096, 1, "stop"), "finished", True),
        (from_ollama(900, 64, "length"), "length", False),
    ],
)
def test_ollamas_context_is_named_where_it_ran_out(connect, played, stop_reason, named):
    (reply,) = ask(connect(played), HELLO)
    assert reply.stop_reason == stop_reason
    assert ("OLLAMA_CONTEXT_LENGTH" in str(reply.error or reply.warning)) == named
