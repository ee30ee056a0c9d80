"""The self-check passes every family on the fast path, at every quantization."""

from dataclasses import replace
from threading import Event

import pytest

import arena
from arena.models import verdicts
from arena.models.local.engine import Engine
from tests.models.asking import finished, load_options, question
from tests.support import toy_models


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(verdicts, "user_cache_path", lambda *_, **__: tmp_path / "cache")


@pytest.mark.parametrize("family", [*(each for each in toy_models.FAMILIES if each != "mllama"), "idefics3"])
def test_a_toy(family, tmp_path):
    folder = toy_models.build(family, tmp_path / "toy")
    request = replace(question(None, "What?", tokens=1), report=True)
    for quantization, native_int8 in (("none", True), ("int8", True), ("int8", False), ("nf4", True)):
        engine = Engine(load_options(folder, quantization, native_int8=native_int8))
        (done,) = finished(engine.generate([request], Event()))
        assert (done.reply.warning, done.engine.path, done.engine.self_check) == (None, "fast", "passed")


@pytest.mark.real
@pytest.mark.parametrize("model", ["smolvlm-256m:nf4", "smolvlm-256m:int8", "smolvlm-500m:int8"])
def test_a_real_model(home, model):
    (home / "arena.toml").write_text("workers = false")
    with arena.open(home) as lab:
        result = lab.try_model(model, max_tokens=2, detail="low")
    assert (result.error, result.warnings, result.path, result.self_check) == (None, [], "fast", "passed")
