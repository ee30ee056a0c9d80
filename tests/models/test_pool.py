import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from threading import Event, Timer

import pytest

from arena.config.settings import ModelEntry, Settings
from arena.errors import ArenaError
from arena.models import pool as pool_module
from arena.models.catalog import Catalog
from arena.models.device import GB, Device
from arena.models.pool import Pool
from arena.models.protocol import Done, Partial, Progress
from arena.records.answers import Reply
from tests.models.asking import finished, question

HELLO = question(None, "Hello?")


class Echo:
    """Stands in for a worker: repeats each question after a moment's work."""

    alive = True

    def __init__(self, options, _python):
        self._model = options.spec.identity("low")

    def generate(self, requests, stop):
        for index, request in enumerate(requests):
            if stop.is_set():
                return
            time.sleep(0.01)
            yield Done(index, Reply(self._model, request.turns[-1], "finished"))

    def close(self):
        self.alive = False


@pytest.fixture
def open_pool(home, monkeypatch):
    """Models a, b and c take a little over 2 GB each."""
    monkeypatch.setattr(pool_module, "Worker", Echo)
    for name in "abc":
        (home / name).mkdir()
        (home / name / "config.json").write_text("{}")
    models = {
        name: ModelEntry(id=name, parameters=0.25, kv_per_token=100, quantization="none") for name in "abc"
    }
    with ExitStack() as stack:

        def open_pool(**settings):
            catalog = Catalog(Settings(models=models, **settings), home, Device("cpu", 64 * GB))
            return stack.enter_context(closing(Pool(catalog))), catalog.resolve

        yield open_pool


@pytest.fixture
def patience():
    """A stop that ends a job which would otherwise wait for ever."""
    stop = Event()
    timer = Timer(30, stop.set)
    timer.start()
    yield stop
    timer.cancel()
    stop.set()


def answer(pool, spec, stop=None):
    (done,) = finished(pool.generate(spec, [HELLO], stop))
    return done.reply


def test_the_idlest_model_is_evicted(open_pool):
    pool, resolve = open_pool(memory_gb=5)
    for name in "aba":
        answer(pool, resolve(name))
    a, b = pool.loaded().values()
    answer(pool, resolve("c"))
    assert [key[0] for key in pool.loaded()] == ["a", "c"]
    assert (a.alive, b.alive) == (True, False)


def test_a_model_in_use_is_waited_for(open_pool, patience):
    pool, resolve = open_pool(memory_gb=3)
    first, second = (pool.generate(resolve(name), [HELLO] * 30, patience) for name in "ab")
    next(update for update in first if isinstance(update, Done))
    assert next(second) == Progress("queued")
    assert {done.reply.stop_reason for done in [*finished(first), *finished(second)]} == {"finished"}


def test_stop_while_queued_frees_the_line(open_pool, patience):
    (pool, resolve), stop = open_pool(memory_gb=3), Event()
    first, second = pool.generate(resolve("a"), [HELLO] * 30), pool.generate(resolve("b"), [HELLO], stop)
    next(first)
    assert next(second) == Progress("queued")
    stop.set()
    assert finished(second)[0].reply.stop_reason == "stopped"
    first.close()
    assert finished(pool.generate(resolve("c"), [HELLO], patience, background=True))[0].reply.text == "Hello?"


@pytest.mark.parametrize(
    ("memory_gb", "told"),
    [
        (14, "would fit: qwen2-vl-7b:nf4."),
        (2.35, "would fit: smolvlm-256m:int8,"),
        (0.5, "would fit: gpt-4o."),
    ],
)
def test_a_refusal_says_what_would_fit(open_pool, memory_gb, told):
    pool, resolve = open_pool(memory_gb=memory_gb)
    assert told in str(answer(pool, resolve("qwen2-vl-7b:none")).error)
    assert not pool.loaded()


def test_a_model_of_unknown_size_gets_the_whole_budget(open_pool, tmp_path):
    (tmp_path / "config.json").write_text("{}")
    pool, resolve = open_pool(memory_gb=9)
    assert pool.admit(resolve(str(tmp_path))) == 9 * GB


def test_remote_code_needs_leave(open_pool):
    name = "sarashina2-vision-8b"
    pool, resolve = open_pool()
    with pytest.raises(ArenaError, match=rf'allow_remote_code = \["{name}"\]'):
        pool.admit(resolve(name))
    assert open_pool(allow_remote_code=[name])[0].admit(resolve(name))
    with pytest.raises(ArenaError, match="needs workers = true"):
        open_pool(allow_remote_code=[name], workers=False)[0].admit(resolve(name))


@pytest.mark.parametrize("memory_gb", [5, 3], ids=["room for both", "room for one"])
def test_a_person_goes_ahead_of_a_background_job(open_pool, patience, memory_gb):
    pool, resolve = open_pool(memory_gb=memory_gb)
    texts, done, started = [str(n) for n in range(200)], [], Event()

    def benchmark():
        for update in pool.generate(
            resolve("a"), [question(None, t) for t in texts], patience, background=True
        ):
            if isinstance(update, Done):
                done.append(update)
                started.set()

    with ThreadPoolExecutor() as threads:
        job = threads.submit(benchmark)
        assert started.wait(30)
        assert answer(pool, resolve("b"), patience).text == "Hello?"
        assert len(done) < len(texts)
        job.result()
    assert [(each.index, each.reply.text) for each in done] == list(enumerate(texts))


def test_a_paused_background_job_gives_up_its_memory_too(open_pool, patience):
    pool, resolve = open_pool(memory_gb=5)
    person = pool.generate(resolve("a"), [HELLO] * 30)
    next(update for update in person if isinstance(update, Done))
    paused = pool.generate(resolve("b"), [HELLO], patience, background=True)
    assert next(update for update in paused if update != Progress("loading")) == Progress("queued")
    with ThreadPoolExecutor() as threads, closing(person):
        job = threads.submit(finished, paused)
        assert answer(pool, resolve("c"), patience).text == "Hello?"
    assert job.result()[0].reply.text == "Hello?"


def test_in_process_a_failed_load_is_tried_again(open_pool, toy, tmp_path):
    pool, resolve = open_pool(workers=False)
    folder = shutil.copytree(toy("llava"), tmp_path / "toy")
    (folder / "config.json").write_text("{}")
    assert "could not be loaded" in str(answer(pool, resolve(str(folder))).error)
    shutil.copy(toy("llava") / "config.json", folder)
    updates = list(pool.generate(resolve(str(folder)), [HELLO]))
    assert any(isinstance(update, Partial) for update in updates)
    assert updates[-1].reply.model.revision.startswith("local-")
    assert [type(model).__name__ for model in pool.loaded().values()] == ["Engine"]
