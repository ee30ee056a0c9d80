"""What the hosted client does over HTTP. Every server here, the proxy too, is the test's own, on loopback."""

import json
import ssl
from threading import Event, Timer

import pytest

from arena.errors import ArenaError
from arena.models.hosted import failures
from tests.models.asking import ask, finished, question
from tests.support.chat_server import ChatServer, Fails, Says, Sends
from tests.support.chunks import END, chunk

HELLO = question(None, "Hello?")
AZURE = {"api": "azure", "api_version": "v9"}


@pytest.fixture(autouse=True)
def key(monkeypatch):
    monkeypatch.setenv("MY_KEY", "made-up")


@pytest.fixture
def other():
    with ChatServer() as other:
        other.play("m", Says("The other"))
        yield other


@pytest.mark.parametrize("entry", [{}, AZURE])
def test_a_key_follows_a_redirect_only_on_its_own_server(connect, server, other, entry):
    moves = (Fails(307, headers={"location": place}) for place in ("/moved", other.url))
    (reply,) = ask(connect(*moves, api_key_env="MY_KEY", **entry), HELLO)
    assert reply.text == "The other"
    assert ([key.removeprefix("Bearer ") for key in server.keys], other.keys) == (["made-up"] * 2, [None])


@pytest.mark.parametrize(("no_proxy", "said"), [("box.test", "The other"), ("127.0.0.0/8", "Direct")])
def test_the_environment_chooses_a_proxy(connect, other, monkeypatch, no_proxy, said):
    monkeypatch.setenv("http_proxy", other.url.removesuffix("/v1"))
    monkeypatch.setenv("no_proxy", no_proxy)
    assert ask(connect(Says("Direct")), HELLO)[0].text == said


def test_the_environment_names_the_certificates(connect, monkeypatch, tmp_path):
    (path := tmp_path / "ours.pem").write_text("No certificate")
    monkeypatch.setenv("SSL_CERT_FILE", str(path))
    with pytest.raises(ssl.SSLError):
        connect()


def test_the_variables_of_openais_sdk_reach_no_other_server(connect, server, monkeypatch):
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: a\nAuthorization: Bearer custom")
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    ask(connect(Says("ok"), api="openai", base_url=None, api_key_env="MY_KEY"), HELLO)
    ask(connect(Says("ok")), HELLO)
    assert server.keys == ["Bearer custom", "Bearer none"]


@pytest.mark.parametrize("key", ["made-up\nsecret", "made-up　secret"])
def test_a_key_that_no_header_can_hold_is_not_shown(connect, monkeypatch, key):
    monkeypatch.setenv("MY_KEY", key)
    with pytest.raises(ArenaError, match="MY_KEY holds a line break") as refusal:
        connect(api_key_env="MY_KEY")
    assert "secret" not in str(refusal.value)


def test_a_server_says_how_long_to_wait(connect, monkeypatch):
    waits, delay = [], failures.delay
    monkeypatch.setattr(failures, "delay", lambda *fault: waits.append(delay(*fault)) or 0)
    ask(connect(Fails(429, headers={"retry-after": "7"}), Fails(429), Says("ok")), HELLO)
    assert waits == [7, 1]


def test_a_stream_that_stays_open_after_its_end_is_not_waited_for(connect, server):
    def events():
        yield from (f"data:{json.dumps(chunk(content='A bus'))}\r\n\r\n".encode(), END, b"data: [DONE]\n\n")
        while True:
            yield b"data: {broken\n\n"

    (reply,) = ask(connect(Sends(events(), delay=0.005, content_type="text/plain")), HELLO)
    assert (reply.text, reply.stop_reason) == ("A bus", "finished") and server.hung_up.wait(10)


@pytest.mark.parametrize("how", ["stop", "close"])
def test_a_silent_server_can_be_stopped(connect, how):
    stop, ended = Event(), Event()

    def silence(_):
        Timer(0.1, stop.set if how == "stop" else endpoint.close).start()
        ended.wait(10)
        return Says("Late")

    endpoint = connect(silence)
    (done,) = finished(endpoint.generate([HELLO], stop))
    ended.set()
    assert (done.reply.stop_reason, done.reply.text) == ("stopped", "")
