"""`vlm-arena models --try`"""

import json

import pytest

from arena.models import verdicts
from tests.support.chat_server import Fails, Says
from tests.support.commands import command


@pytest.fixture
def toy(home, tmp_path, monkeypatch):
    from tests.support import toy_models

    monkeypatch.setattr(verdicts, "user_cache_path", lambda *_, **__: tmp_path / "cache")
    (home / "arena.toml").write_text("workers = false")
    return f"{toy_models.build('llava', tmp_path / 'toy')}:none"


def test_a_local_model_tells_its_path_speed_memory_and_versions(toy):
    import torch

    ran = command("models", "--try", toy, "--max-tokens", 4, "--json")
    found = json.loads(ran.stdout)
    assert (ran.returncode, found["ok"], found["path"], found["self_check"]) == (0, True, "fast", "passed")
    assert found["tokens_per_second"] > 0 and found["seconds_per_probe"] > 0 and found["peak_memory_gb"] > 0.1
    assert torch.__version__.startswith(found["versions"]["torch"])
    assert "neither yes nor no" in ran.stderr  # its weights are random


def test_a_trial_checks_again_and_says_what_it_found(toy, monkeypatch):
    from arena.models.local.decoder import Decoder

    assert "Self-check: passed" in command("models", "--try", toy, "--max-tokens", 2).stdout
    monkeypatch.delattr(Decoder, "branch")
    ran = command("models", "--try", toy, "--max-tokens", 2)
    assert ran.returncode == 0 and "Path: plain generate" in ran.stdout
    assert ran.stderr.count("no attribute 'branch'") == 1


def test_a_hosted_model_is_probed_and_nothing_is_stored(lab, chat):
    chat.play("qwen-x", Says("A crane."), Says("Yes", top={"Yes": 0.75, "No": 0.25}))
    result = lab.try_model("qwen-x")
    assert (result.ok, result.answer, result.path, result.warnings) == (True, "A crane.", None, [])
    assert [each.yes for each in result.probes if each.question.isascii()] == [pytest.approx(0.75)] * 4
    assert lab.answers().empty


@pytest.mark.parametrize("before", [(), (Says("A crane."),)])
def test_a_failure_of_the_answer_or_a_probe_exits_with_its_cause(chat, before):
    chat.play("qwen-x", *before, Fails(400, {"message": "no pictures here"}))
    ran = command("models", "--try", "qwen-x", "--json")
    assert ran.returncode == 1 and "no pictures here" in ran.stderr
    assert not json.loads(ran.stdout)["ok"]


@pytest.mark.parametrize(
    ("name", "cause"), [("smolvlm-25m", "Did you mean"), ("sarashina2.2-vision-3b", "allow_remote_code")]
)
def test_a_model_that_cannot_be_loaded(name, cause):
    ran = command("models", "--try", name)
    assert ran.returncode != 0 and cause in ran.stderr
