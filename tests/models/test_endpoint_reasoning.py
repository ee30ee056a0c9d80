import math
from dataclasses import replace
from threading import Event

import pytest

from arena.models.protocol import Partial
from arena.models.reasoning import ONLY_REASONED, OUT_OF_TOKENS
from tests.models.asking import ask, finished, question
from tests.support.chat_server import Fails, Says, Sends
from tests.support.chunks import END, chunk, scored, whole

HELLO = question(None, "Hello?", tokens=64)
THINKING = replace(HELLO, reasoning="on")
PROBE = question(None, "Red?", tokens=1)
PARTS = [
    {"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]},
    {"type": "text", "text": "Two."},
]
MESSAGES = [
    {"reasoning_content": "Hm.", "content": "Two."},
    {"reasoning": "Hm.", "content": "Two."},
    {"reasoning": "Hm.", "reasoning_content": "Hm.", "content": "Two."},
    {"content": PARTS},
    {"content": [{"type": "thinking", "thinking": "Hm."}, "Two."]},
    {"content": "<think>Hm.</think>\nTwo."},
]


def only(endpoint, request):
    (done,) = finished(endpoint.generate([request], Event()))
    return done


def probabilities(reply):
    return {reply.text[t.start : t.end]: round(math.exp(t.logprob), 6) for t in reply.tokens}


@pytest.mark.parametrize("message", MESSAGES)
def test_reasoning_is_kept_apart_in_a_stream_and_in_a_whole_message(connect, message):
    endpoint = connect(Sends([chunk(**message), END]), Sends(body=whole(**message)))
    for request in (HELLO, replace(HELLO, stream=False)):
        (reply,) = ask(endpoint, request)
        assert (reply.text, reply.reasoning, reply.stop_reason) == ("Two.", "Hm.", "finished")


def test_reasoning_shows_while_it_is_written(connect):
    updates = connect(Sends([chunk(reasoning="Hm."), chunk(content="Two."), END])).generate([HELLO], Event())
    assert [(u.reasoning, u.text) for u in updates if isinstance(u, Partial)] == [
        ("Hm.", ""),
        ("Hm.", "Two."),
    ]


@pytest.mark.parametrize(
    ("events", "asked", "advice"),
    [
        ([chunk(reasoning_content="3"), END], HELLO, ONLY_REASONED),
        ([chunk(reasoning="Let me", finish="length")], HELLO, OUT_OF_TOKENS),
        ([chunk(content="", finish="length")], THINKING, OUT_OF_TOKENS),
        (
            [chunk(finish="length"), {"usage": {"completion_tokens_details": {"reasoning_tokens": 64}}}],
            HELLO,
            OUT_OF_TOKENS,
        ),
    ],
)
def test_a_reply_that_only_reasoned_is_a_failure(connect, events, asked, advice):
    (reply,) = ask(connect(Sends(events)), asked)
    assert (reply.stop_reason, reply.text, reply.error) == ("failed", "", advice)


def test_asked_for_reasoning_that_does_not_show_is_a_warning(connect):
    plain, asked = ask(connect(Says("Let me count")), HELLO, THINKING)
    assert (plain.warning, asked.text) == (None, "Let me count")
    assert "showed no reasoning" in str(asked.warning)


def test_text_that_is_cut_before_any_sign_of_asked_for_reasoning_is_that_reasoning(connect):
    plain, asked = ask(connect(Says("Let me count", finish="length")), HELLO, THINKING)
    assert (plain.text, plain.stop_reason) == ("Let me count", "length")
    assert (asked.text, asked.reasoning, asked.error) == ("", "Let me count", OUT_OF_TOKENS)


DRAFT = scored("Yes", 0.1, Yes=0.1, No=0.9)
TAG = [scored("</"), scored("think"), scored(">\n")]
ANSWER = [scored("Yes", 0.75, Yes=0.75, No=0.25), scored(".", 0.9)]


@pytest.mark.parametrize(
    "events",
    [
        [chunk(DRAFT, reasoning="Yes"), chunk(*TAG), chunk(*ANSWER, content="Yes.")],
        [chunk(reasoning="Yes"), chunk(*ANSWER, content="Yes.")],
        [chunk(reasoning="Yes"), chunk(content="Yes."), chunk(DRAFT, *TAG, *ANSWER, scored("<|im_end|>"))],
        [chunk(DRAFT, *TAG, *ANSWER, content="Yes</think>\nYes.")],
    ],
    ids=["beside each token", "of the answer only", "all at the end", "inline"],
)
def test_the_probabilities_are_the_answers_wherever_they_come(connect, events):
    done = only(connect(Sends([*events, END])), PROBE)
    assert probabilities(done.reply) == {"Yes": 0.75, ".": 0.9}
    assert {a.text: a.probability for a in done.alternatives} == pytest.approx({"Yes": 0.75, "No": 0.25})


def test_the_reasonings_probabilities_never_pass_for_the_answers(connect):
    done = only(connect(Sends([chunk(DRAFT, reasoning="Yes"), chunk(content="Yes"), END])), PROBE)
    assert (done.reply.text, done.reply.tokens, done.alternatives) == ("Yes", None, ())


def test_a_character_split_badly_costs_only_its_word(connect):
    tokens = [scored("A", 0.9), scored(" caf"), scored("\ufffd"), scored("\ufffd"), scored(" sign", 0.6)]
    (reply,) = ask(connect(Sends([chunk(*tokens, content="A café sign"), END])), HELLO)
    assert probabilities(reply) == {"A": 0.9, " sign": 0.6}


@pytest.mark.parametrize(
    ("model", "reasoning", "effort", "template"),
    [
        ("Qwen/Qwen3.5-9B", "", "none", {"enable_thinking": False}),
        ("Qwen/Qwen3.5-9B", "on", "medium", {"enable_thinking": True}),
        ("openai/gpt-oss-20b", "high", "high", {"enable_thinking": True}),
        ("gpt-6-luna", None, "none", None),
        ("gpt-6-luna", "low", "low", None),
        ("gpt-4o-2024-08-06", "", None, None),
    ],
)
def test_the_switches_that_are_sent(connect, server, model, reasoning, effort, template):
    ask(connect(Says("ok"), id=model), replace(HELLO, reasoning=reasoning))
    (sent,) = server.requests
    assert (sent.get("reasoning_effort"), sent.get("chat_template_kwargs")) == (effort, template)


def rejecting(complaints, says="ok"):
    def reply(body):
        found = [complaint for field, complaint in complaints.items() if field in body]
        return Fails(400, {"message": found[0]}) if found else Says(says)

    return reply


UNRECOGNIZED = {
    n: f"Unrecognized request argument supplied: {n}" for n in ("reasoning_effort", "chat_template_kwargs")
}
NO_THINKING = {"reasoning_effort": '"llava" does not support thinking'}


@pytest.mark.parametrize(
    "complaints",
    [
        UNRECOGNIZED,
        dict.fromkeys(UNRECOGNIZED, "Extra inputs are not permitted"),
        {"chat_template_kwargs": "chat_template is not supported for this tokenizer."},
    ],
)
def test_a_server_that_rejects_a_switch_still_answers_and_loses_nothing_else(connect, server, complaints):
    endpoint = connect(rejecting(complaints))
    for _ in range(2):
        assert ask(endpoint, HELLO)[0].text == "ok"
    assert len(server.requests) == len(complaints) + 2
    assert set(server.requests[0]) - set(server.requests[-1]) == set(complaints)


def test_a_model_that_takes_no_effort_at_all_is_asked_without(connect, server):
    endpoint = connect(rejecting({"reasoning_effort": "This model only works in thinking mode."}))
    assert [ask(endpoint, HELLO)[0].text for _ in range(2)] == ["ok", "ok"]
    assert [sent.get("reasoning_effort") for sent in server.requests] == [
        "none",
        "minimal",
        "low",
        None,
        None,
    ]
    assert set(server.requests[0]) - set(server.requests[-1]) == {"reasoning_effort"}


def test_an_error_that_only_looked_like_a_rejection_changes_nothing(connect, server):
    def reply(body):
        bad = body["messages"][0]["content"] == "bad"
        return Fails(400, {"message": "Invalid input: no temperature in this picture"}) if bad else Says("ok")

    endpoint = connect(reply)
    assert ask(endpoint, question(None, "bad"))[0].stop_reason == "failed"
    ask(endpoint, HELLO)
    assert set(server.requests[-1]) == set(server.requests[0])


@pytest.mark.parametrize(
    ("model", "complaints", "reasoning", "cause"),
    [
        ("m", UNRECOGNIZED, "on", "Unrecognized request argument supplied: reasoning_effort"),
        ("m", NO_THINKING, "on", "does not support thinking"),
        ("m", NO_THINKING, "high", "does not support thinking"),
        ("gpt-4o", {}, "on", "gpt-4o"),
    ],
)
def test_reasoning_that_cannot_be_turned_on_fails(connect, model, complaints, reasoning, cause):
    endpoint = connect(rejecting(complaints), id=model)
    done = only(endpoint, replace(HELLO, reasoning=reasoning))
    assert (done.reply.stop_reason, done.fatal) == ("failed", True)
    assert "cannot be asked to reason" in str(done.reply.error) and cause in str(done.reply.error)
    assert ask(endpoint, HELLO)[0].text == "ok"


@pytest.mark.parametrize("field", UNRECOGNIZED)
def test_one_switch_is_enough_if_the_model_then_reasons(connect, field):
    (reply,) = ask(connect(rejecting({field: UNRECOGNIZED[field]}, "Hm.</think>Two.")), THINKING)
    assert (reply.text, reply.reasoning, reply.warning) == ("Two.", "Hm.", None)
