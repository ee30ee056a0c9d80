"""The fast path checks itself at load, and a model whose check fails still answers."""

import sys
from dataclasses import replace
from threading import Event

import pytest
import torch

from arena.errors import ArenaError
from arena.models import verdicts
from arena.models.local import comparing, engine, kernels, self_check
from arena.models.local.compiled_layers import LeanModel
from arena.models.local.decoder import Decoder
from tests.models.asking import Reference, finished, load_options, question

OWN_KERNELS = pytest.mark.skipif(not kernels.has_onednn(), reason="needs oneDNN")


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(verdicts, "user_cache_path", lambda *_, **__: tmp_path / "cache")
    return tmp_path / "cache"


@pytest.fixture
def tried(pictures):
    """Loads a model, and gives its answer with the engine's report."""

    def tried(folder, quantization="none", **request):
        asked = replace(question(pictures[0], "What?", tokens=1), report=True, **request)
        return finished(engine.Engine(load_options(folder, quantization)).generate([asked], Event()))[0]

    return tried


def after(monkeypatch, owner, name, spoil):
    """Passes what a function returns through `spoil`."""
    original = getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *arguments, **options: spoil(original(*arguments, **options)))


def shifted(cache):
    cache.position += 1
    return cache


def raising(error):
    def fail(*_, **__):
        raise error

    return fail


def assert_answers_plainly(done, folder, pictures, cause):
    assert (done.engine.path, done.engine.self_check) == ("plain", "failed")
    assert "plain generate" in str(done.reply.warning) and cause in str(done.reply.warning)
    logprobs = Reference(folder, max_soft_tokens=70).answer(question(pictures[0], "What?", tokens=1))[2]
    runner_up = logprobs[0].exp().topk(2).values[1].item()  # this toy's first choice is a line break
    assert pytest.approx(runner_up, rel=1e-3) in [each.probability for each in done.alternatives]


def test_a_model_that_never_had_a_fast_path_gets_no_warning(toy, tried):
    done = tried(toy("mllama"))
    assert (done.engine.path, done.engine.self_check, done.reply.warning) == ("plain", "not needed", None)


def test_after_shifted_positions_the_model_is_itself_again(toy, tried, pictures, monkeypatch):
    """The fast path changes Gemma most: its attention, and its head, whose cap would be applied twice."""
    after(monkeypatch, Decoder, "read_picture", shifted)
    assert_answers_plainly(tried(toy("gemma4")), toy("gemma4"), pictures, "is off by")


@pytest.mark.parametrize("quantization", ["int8", "nf4"])
def test_shifted_positions_show_through_rounding(toy, tried, monkeypatch, quantization):
    after(monkeypatch, Decoder, "read_picture", shifted)
    assert tried(toy("qwen2_vl"), quantization).engine.path == "plain"


@pytest.mark.parametrize(
    ("owner", "name", "where"),
    [(Decoder, "extend", "prompts"), pytest.param(LeanModel, "__call__", "writing", marks=OWN_KERNELS)],
)
def test_every_kind_of_pass_is_compared(toy, tried, monkeypatch, owner, name, where):
    after(monkeypatch, owner, name, lambda rows: rows.flip(0) if len(rows) > 1 else rows * 2)
    assert f"({where})" in str(tried(toy("llava"), "int8").reply.warning)


def test_an_import_that_has_moved(toy, tried, pictures, monkeypatch):
    monkeypatch.delitem(sys.modules, "arena.models.local.fast", raising=False)
    monkeypatch.setitem(sys.modules, "arena.models.local.hybrids", None)
    assert_answers_plainly(tried(toy("gemma4")), toy("gemma4"), pictures, "hybrids")


@OWN_KERNELS
def test_a_private_call_that_is_gone(toy, tried, pictures, monkeypatch):
    monkeypatch.setattr(torch.ops.mkldnn, "_reorder_linear_weight", raising(AttributeError("no such call")))
    assert_answers_plainly(tried(toy("gemma4")), toy("gemma4"), pictures, "no such call")


@OWN_KERNELS
def test_a_private_call_that_computes_something_else(toy, tried, monkeypatch):
    """The model's own forward pass would agree, since it makes the same call."""
    after(monkeypatch, torch.ops.mkldnn, "_linear_pointwise", torch.relu)
    done = tried(toy("llava"), "int8")
    assert (done.engine.path, done.reply.model.method, done.reply.error) == ("plain", "bitsandbytes", None)


def test_a_pass_is_remembered_until_something_changes(toy, tried, cache, monkeypatch):
    compared = []
    after(monkeypatch, comparing.Sample, "own_logits", lambda own: compared.append(1) or own)

    def compares(*arguments):
        compared.clear()
        assert tried(toy("llava"), *arguments).engine.self_check == "passed"
        return bool(compared)

    assert [compares(), compares(), compares("int8"), compares()] == [True, False, True, False]
    after(monkeypatch, self_check, "versions", lambda found: found | {"torch": "9"})
    assert [compares(), compares()] == [True, False]
    (cache / "self-checks.json").write_text('["spoilt"')
    assert [compares(), compares()] == [True, False]


def test_a_disagreement_is_remembered_until_the_model_is_tried(toy, tried):
    with pytest.MonkeyPatch.context() as patch:
        after(patch, Decoder, "read_picture", shifted)
        first = tried(toy("llava"))
    assert tried(toy("llava")).reply.warning == first.reply.warning is not None
    verdicts.forget(str(toy("llava")))
    assert tried(toy("llava")).engine.path == "fast"


def test_lack_of_memory_is_not_remembered(toy, tried):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Decoder, "branch", raising(torch.OutOfMemoryError("scripted")))
        assert tried(toy("llava")).engine.path == "plain"
    assert tried(toy("llava")).engine.path == "fast"


def test_a_cache_that_cannot_be_written_costs_only_time(toy, tried, cache):
    cache.write_text("a file, where the folder should be")
    assert tried(toy("llava")).engine.self_check == "passed"


def test_on_apple_s_gpu_a_failure_is_raised_so_that_the_cpu_takes_over(toy):
    checks = self_check.Checks(load_options(toy("llava"), device="mps"), compare=True)
    with pytest.raises(ArenaError, match=r"self-check failed\. .*no kernel"):
        checks.attempt("fast", raising(NotImplementedError("no kernel")))


@pytest.mark.skipif(
    not (kernels.has_vnni() and kernels.has_native_bfloat16()), reason="needs VNNI and bfloat16"
)
def test_the_eight_bit_decoder_gives_way_to_the_usual_one(toy, tried, monkeypatch):
    from arena.models.local.eight_bit import EightBitDecoder

    folder = toy("idefics3_wide")
    sound = tried(folder, "int8", eight_bit=True)
    assert (sound.reply.model.method, sound.engine.self_check) == ("onednn-w8a8", "passed")
    verdicts.forget(str(folder))
    after(monkeypatch, EightBitDecoder, "_see", lambda tokens: -tokens)
    done = tried(folder, "int8", eight_bit=True)
    assert (done.reply.model.method, done.engine.path, done.engine.self_check) == ("onednn", "fast", "failed")
    assert "8-bit decoder" in str(done.reply.warning)
