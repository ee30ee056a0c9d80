"""Where the pool puts models on CUDA and on a Mac. Stand-ins play the workers, or a real one's engine."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from threading import Barrier

import pytest

from arena.config.settings import ModelEntry, Settings
from arena.errors import ArenaError, message
from arena.models import catalog as catalog_module
from arena.models import pool as pool_module
from arena.models.catalog import Catalog
from arena.models.device import GB, Device
from arena.models.pool import Pool
from arena.models.protocol import Done
from arena.records.answers import Reply
from arena.workflows.context import Arena
from tests.models.asking import finished, question
from tests.support.sets import colour_set, run_set

TWO_CARDS = Device("cuda", 5 * GB, None, {0: 5 * GB, 2: 5 * GB})
MAC = Device("mps", 10 * GB)
# Started in a real worker, in place of the engine. After a fault it fails for ever, as CUDA does.
FRAGILE_ENGINE = """
import os, sys
from unittest.mock import Mock
from arena.models.protocol import Done
from arena.records.answers import Reply

class Engine:
    shares_cores, fault = False, None
    def __init__(self, options, threads, *_):
        self.model, self.threads = options.spec.identity("low"), threads
    def generate(self, requests, stop):
        (asked,) = requests[0].turns
        self.fault = self.fault or ("CUDA" in asked and asked)
        if self.fault or asked == "Oops":
            raise RuntimeError(self.fault or asked)
        yield Done(0, Reply(self.model, f"{os.getpid()} {os.environ['CUDA_VISIBLE_DEVICES']}", "finished"))

sys.modules["arena.models.local.engine"] = Mock(Engine=Engine)
for slow in ("arena.models.local.threads", "arena.models.local.kept_weights"):
    sys.modules[slow] = Mock()
for slow in ("transformers.modeling_utils", "transformers.processing_utils"):
    sys.modules[slow] = Mock()
"""


class Placed:
    """Answers with where it was loaded."""

    alive = True

    def __init__(self, options, _python):
        self._options = options
        method = {"mps": "bfloat16", "cpu": "float32"}.get(options.device, "")
        self._model = options.spec.identity("high", options.revision, method)

    def generate(self, requests, _stop):
        for index in range(len(requests)):
            yield Done(index, Reply(self._model, f"{self._options.device} {self._options.card}", "finished"))

    def close(self):
        self.alive = False


@pytest.fixture
def open_pool(home, monkeypatch):
    """Models a, b and c take about 2 GB each in 16 bits."""
    monkeypatch.setattr(catalog_module, "cpu_device", lambda: Device("cpu", 16 * GB))
    for name in "abc":
        (home / name).mkdir()
        (home / name / "config.json").write_text("{}")
        (home / name / "model.safetensors").write_bytes(b"")
    models = {
        name: ModelEntry(id=name, parameters=0.4, kv_per_token=100, quantization="none") for name in "abc"
    }
    with ExitStack() as stack:

        def open_pool(device, worker=Placed, **settings):
            monkeypatch.setattr(pool_module, "Worker", worker)
            catalog = Catalog(Settings(models=models, **settings), home, device)
            pool = stack.enter_context(closing(Pool(catalog)))

            def ask(name, text="Hello?"):
                return finished(pool.generate(catalog.resolve(name), [question(None, text)]))[0].reply

            return pool, catalog, ask

        yield open_pool


def test_the_sides_of_a_battle_compute_at_once_on_a_card_each(open_pool):
    both = Barrier(2, timeout=30)

    class Meeting(Placed):
        def generate(self, requests, stop):
            both.wait()
            yield from super().generate(requests, stop)

    *_, ask = open_pool(TWO_CARDS, Meeting)
    with ThreadPoolExecutor() as threads:
        assert {reply.text for reply in threads.map(ask, "ab")} == {"cuda 0", "cuda 2"}


def test_each_card_has_its_own_budget(open_pool):
    pool, catalog, ask = open_pool(TWO_CARDS, memory_gb=3)
    assert [ask(name).text for name in "ab"] == ["cuda 0", "cuda 2"]
    assert pool.wait_for(catalog.resolve("c")) == "swap"
    assert ask("c").text == "cuda 0"
    assert [key[0] for key in pool.loaded()] == ["b", "c"]


def test_a_full_card_is_passed_over(open_pool):
    *_, ask = open_pool(Device("cuda", 5 * GB, None, {0: GB, 1: 5 * GB}))
    assert [ask(name).text for name in "ab"] == ["cuda 1", "cuda 1"]


def test_a_refusal_says_why_the_budget_is_small(open_pool):
    *_, ask = open_pool(Device("cuda", GB, message("Other programs hold it.")))
    assert ask("a").error.endswith("What would fit: gpt-4o. Other programs hold it.")


def test_two_cards_hold_a_larger_default_pair(home):
    def pair(cards, **settings):
        device = Device("cuda", 16 * GB, None, dict.fromkeys(range(cards), 16 * GB))
        return [spec.name for spec in Catalog(Settings(**settings), home, device).lineup()]

    assert pair(2) == ["qwen3-vl-8b", "internvl3-8b"]
    assert pair(2, workers=False) == pair(1) != pair(2)


def test_float32_is_counted_at_four_bytes(open_pool):
    needs = []
    for compute_type in (None, "float32"):
        pool, catalog, _ = open_pool(TWO_CARDS, compute_type=compute_type)
        needs.append(pool.admit(catalog.resolve("a")))
    assert needs[1] - needs[0] == pytest.approx(0.4 * 2 * GB, rel=0.02)


def test_a_worker_keeps_to_its_card_and_is_replaced_after_a_fatal_error(open_pool, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(FRAGILE_ENGINE)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "5, GPU-8932f937")
    *_, ask = open_pool(Device("cuda", 5 * GB, None, {0: GB, 1: 5 * GB}), pool_module.Worker)
    first = ask("a").text
    assert first.endswith(" GPU-8932f937")
    assert (ask("a", "Oops").error, ask("a").text) == ("RuntimeError: Oops", first)
    error = ask("a", "CUDA error: an illegal memory access was encountered").error
    assert "Ask again to restart it" in error and "illegal memory access" in error
    again = ask("a")
    assert again.stop_reason == "finished" and again.text != first


def test_a_mac_runs_16_bits_on_its_gpu_and_the_rest_on_its_cpu(open_pool):
    *_, ask = open_pool(MAC)
    assert [ask(name).text for name in ("a", "a:int8", "a:nf4")] == ["mps None", "cpu None", "cpu None"]
    assert open_pool(MAC, compute_type="float32")[2]("a").text == "cpu None"


def test_what_is_too_large_for_a_macs_gpu_still_runs_at_int8(open_pool):
    pool, catalog, _ = open_pool(MAC)
    assert [spec.reference for spec in catalog.lineup()] == ["smolvlm-256m:none", "smolvlm-500m:none"]
    large = catalog.resolve("qwen3-vl-4b")
    assert large.quantization == "int8"
    assert 8.5 * GB < catalog.memory_needed(large) < 13.6 * GB
    assert pool.admit(large) == 8.5 * GB  # alone


class FailsOnGpu(Placed):
    def __init__(self, options, python):
        if options.device == "mps":
            raise ArenaError("The self-check failed.")
        assert "self-check failed" in options.notice
        super().__init__(options, python)


def test_a_model_that_fails_on_a_macs_gpu_answers_on_its_cpu(open_pool, caplog):
    *_, ask = open_pool(MAC, FailsOnGpu)
    assert [ask("a").text, ask("a").text] == ["cpu None"] * 2
    assert caplog.messages == ["a failed on this Mac's GPU, so it runs on the CPU: The self-check failed."]


def test_the_way_back_keeps_to_the_budget(open_pool):
    error = open_pool(MAC, FailsOnGpu, memory_gb=2.2)[2]("a").error
    assert "needs about 2.7 GB" in error and "self-check failed" in error


def test_a_conversation_from_a_macs_cpu_goes_on_there(open_pool):
    _, catalog, ask = open_pool(MAC)
    before = open_pool(Device("cpu", 16 * GB))[2]("a").model
    assert catalog.device_for(catalog.spec_of(before)) == "cpu"
    assert catalog.device_for(catalog.spec_of(ask("a").model)) == "mps"


@pytest.mark.parametrize("quantization", ["none", "int8"])
def test_a_run_from_a_macs_cpu_resumes_there(open_pool, migrated, tmp_path, quantization):
    colours = colour_set(tmp_path / "set")
    for device, limit in ((Device("cpu", 16 * GB), 2), (MAC, None)):
        with Arena() as arena:
            arena.pool, arena.catalog, _ = open_pool(device)
            job = run_set(arena, colours, [f"a:{quantization}"], limit=limit)
            assert job.errors == {}
            coverage = arena.store.runs.coverage(job.runs[0].id)
            assert all(entry.answered for entry in arena.store.runs.entries(job.runs[0].id))
            assert coverage.model.method == "float32"
