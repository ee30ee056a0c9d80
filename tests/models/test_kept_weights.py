"""int8 weights on disk: the same answers with them, without them, and when they are damaged or stale."""

import shutil

import pytest
import transformers

from arena.models.local import kept_weights, kernels
from tests.models.asking import ask, load_engine, question

pytestmark = pytest.mark.skipif(not kernels.has_onednn(), reason="only oneDNN's weights are kept")


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(kept_weights, "user_cache_path", lambda *_, **__: tmp_path / "cache")
    monkeypatch.setattr(kept_weights, "_LEAST_BYTES", 1)
    return tmp_path / "cache" / "int8"


def written(folder):
    (reply,) = ask(load_engine(folder, "int8"), question(None, "What?"))
    assert reply.tokens
    return reply.tokens


def test_kept_weights_are_not_rounded_again(toy, cache, monkeypatch):
    expected = written(toy("qwen2_vl"))
    monkeypatch.setattr(kernels, "quantize_rows", None)
    assert written(toy("qwen2_vl")) == expected


def test_a_cut_off_file_is_made_again(toy, cache):
    expected = written(toy("llava"))
    (file,) = cache.glob("*.safetensors")
    whole = file.read_bytes()
    file.write_bytes(whole[:-100])
    assert written(toy("llava")) == expected
    assert file.read_bytes() == whole


def test_a_cache_that_cannot_be_written_costs_nothing(toy, cache):
    expected = written(toy("llava"))
    shutil.rmtree(cache)
    cache.write_text("a file where the folder should be")
    assert written(toy("llava")) == expected


def test_a_model_saved_again_gets_its_new_weights_and_the_oldest_go(toy, cache, tmp_path, monkeypatch):
    folder = shutil.copytree(toy("llava"), tmp_path / "model")
    before = written(folder)
    (old,) = cache.glob("*.safetensors")
    monkeypatch.setattr(kept_weights, "_ALL_BYTES", old.stat().st_size + 1)
    model = transformers.AutoModelForImageTextToText.from_pretrained(toy("llava"))
    model.lm_head.weight.data *= 2
    model.save_pretrained(folder)
    assert written(folder) != before
    (new,) = cache.glob("*.safetensors")
    assert new != old
