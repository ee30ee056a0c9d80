import os
import sys
import threading
import time

import gradio as gr
import pytest

from arena.config.settings import ModelEntry, Settings
from arena.errors import ArenaError
from arena.models.catalog import Catalog
from arena.models.device import GB, Device, find_device
from arena.models.local.draft import Draft
from arena.models.local.engine import Engine
from arena.models.pool import Pool
from arena.models.protocol import Partial
from arena.models.zerogpu import calls_for, seconds_for
from arena.ui import build
from tests.models.asking import ask, finished, load_engine, question
from tests.support.forking_spaces import Spaces

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="ZeroGPU forks")
FACTOR, DAILY_SECONDS = 1.5, 120  # from `spaces` 0.51, and the Hub's docs
HELLO = question(None, "Hello?")


@pytest.fixture
def spaces(monkeypatch):
    monkeypatch.setenv("SPACES_ZERO_GPU", "true")
    monkeypatch.setenv("HF_DEACTIVATE_ASYNC_LOAD", "0")  # so that it is put back afterwards
    monkeypatch.setitem(sys.modules, "spaces", stand_in := Spaces())
    return stand_in


@pytest.fixture
def catalog(toy, home):
    settings = Settings(lineup=("toy:none",), models={"toy": ModelEntry(id=str(toy("llava")))})
    return Catalog(settings, home, Device("cpu", 8 * GB))


@pytest.fixture
def pool(spaces, catalog):
    return Pool(catalog)


def replies(pool, catalog, *requests, model="toy:none"):
    return [done.reply for done in finished(pool.generate(catalog.resolve(model), requests))]


def test_the_lineup_is_placed_by_the_starting_thread(spaces, catalog, monkeypatch):
    threads, load = [], Engine.__init__
    monkeypatch.setattr(
        Engine, "__init__", lambda *a, **k: threads.append(threading.current_thread()) or load(*a, **k)
    )
    pool = Pool(catalog)
    assert (threads, len(spaces.decorated), spaces.calls) == ([threading.current_thread()], 1, [])
    assert pool.wait_for(catalog.resolve("toy:none")) == "none"
    assert find_device.__wrapped__().kind == "cuda"


def test_forked_answers_are_the_engines_and_the_visitor_pays(pool, catalog, spaces, toy, pictures):
    requests = [question(pictures[n % 3], "What is it?" * (n + 1), tokens=5) for n in range(18)]
    spaces.visitor.set("visitor")
    expected = ask(load_engine(toy("llava")), *requests)
    assert [reply.text for reply in replies(pool, catalog, *requests)] == [reply.text for reply in expected]
    assert spaces.calls == [("visitor", 12), ("visitor", 10)]


@pytest.mark.parametrize("limits", [[], [8192], [1] * 40, [256] * 16, [1024, 1024, 8192, 3, 512]])
def test_every_call_fits_a_day_without_an_account(limits):
    requests = [question(None, f"Question {n}?", tokens=limit) for n, limit in enumerate(limits)]
    calls = [requests[call] for call in calls_for(requests)]
    assert [request for call in calls for request in call] == requests
    for call in calls:
        assert seconds_for(call) * FACTOR < DAILY_SECONDS
        tokens = sum(request.decoding.max_tokens for request in call)
        assert len(call) == 1 or tokens / 20 < seconds_for(call) * FACTOR  # at 20 tokens a second


def test_a_visitors_battle_leaves_room_for_another():
    one_side = seconds_for([question(None, "Hello?", tokens=Settings().visitors.max_tokens)])
    assert 2 * 2 * one_side * FACTOR <= DAILY_SECONDS


def test_a_space_without_models_still_has_a_gpu_function(spaces, home):
    (home / "arena.toml").write_text("serve_models = false")
    build().release()
    assert (len(spaces.decorated), spaces.calls) == (1, [])


def test_words_stream_and_stop_keeps_them(pool, catalog, monkeypatch):
    choose = Draft.choose
    monkeypatch.setattr(Draft, "choose", lambda *a: time.sleep(0.05) or choose(*a))
    stop, updates = threading.Event(), []
    for update in pool.generate(catalog.resolve("toy:none"), [question(None, "Hello?", tokens=200)], stop):
        updates.append(update)
        if isinstance(update, Partial) and update.text:
            stop.set()
    [done] = finished(updates)
    assert done.reply.stop_reason == "stopped" and done.reply.text and done.reply.tokens


def test_stop_does_not_wait_for_a_gpu(pool, catalog, spaces):
    spaces.free.clear()
    threading.Timer(0.1, (stop := threading.Event()).set).start()
    [done] = finished(pool.generate(catalog.resolve("toy:none"), [HELLO], stop))
    assert (done.reply.stop_reason, done.reply.text) == ("stopped", "")
    spaces.refusal = RuntimeError("the test is over")
    spaces.free.set()


def test_faults_keep_their_causes(pool, catalog, spaces, monkeypatch):
    def run_out(*_):
        raise ArenaError("toy ran out of memory.")

    with monkeypatch.context() as patch:
        patch.setattr(Engine, "generate", run_out)
        assert str(replies(pool, catalog, HELLO)[0].error) == "toy ran out of memory."
        patch.setattr(Engine, "generate", lambda *_: os._exit(1))
        assert "GPU task aborted" in str(replies(pool, catalog, HELLO)[0].error)
    assert replies(pool, catalog, HELLO)[0].error is None
    spaces.refusal = gr.Error("Quota exceeded.")
    assert str(replies(pool, catalog, HELLO)[0].error) == "ZeroGPU gave no answer: Quota exceeded."


def test_only_the_unpinned_lineup_runs(pool, catalog, home):
    assert "serves only the lineup" in str(replies(pool, catalog, HELLO, model="toy:int8")[0].error)
    pinned = Settings(lineup=("sarashina2-vision-8b",), allow_remote_code=("sarashina2-vision-8b",))
    with pytest.raises(ArenaError, match="without pinned requirements"):
        Pool(Catalog(pinned, home, catalog.device))
