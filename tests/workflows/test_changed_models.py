"""A model whose settings or weights have changed reuses nothing."""

import pytest

import arena as api
from arena.config.settings import ModelEntry
from arena.errors import ArenaError
from arena.models.download import find_weights
from arena.models.folders import fingerprint
from arena.models.protocol import Done
from arena.records.answers import Reply
from arena.workflows.benchmark.running import RunJob
from arena.workflows.context import Arena
from tests.support.chat_server import Fails
from tests.support.judges import crane_lover
from tests.support.sets import colour_set, run_set

CHANGES = ["extra_body = { top_k = 1 }", "longest_side = 28"]


def change(home, line):
    """In the last table, which is fourth-x's."""
    with (home / "arena.toml").open("a") as file:
        file.write(f"{line}\n")


@pytest.mark.parametrize("line", CHANGES)
def test_a_run_is_answered_again_and_the_old_one_is_kept(chat, migrated, home, tmp_path, line):
    colours, before = colour_set(tmp_path / "set"), (home / "arena.toml").read_text()

    def run():
        with api.open() as lab:
            return lab.run(colours, "fourth-x").runs[0].id, len(chat.requests)

    first, _ = run()
    change(home, line)
    second, requests = run()
    assert (second != first, requests, run()) == (True, 8, (second, 8))
    (home / "arena.toml").write_text(before)
    assert run() == (first, 8)


def test_a_begun_run_is_not_finished_under_other_options(arena, chat, home, tmp_path):
    chat.play("fourth-x", Fails(401))
    runs = run_set(arena, colour_set(tmp_path / "set"), ["fourth-x"]).runs
    change(home, CHANGES[0])
    with Arena() as changed:
        (job := RunJob("run", runs)).work(changed)
    assert "another extra_body or longest_side" in str(job.errors[runs[0].id])


@pytest.mark.parametrize("line", CHANGES)
def test_a_judges_verdicts_are_not_pooled_with_its_earlier_ones(lab, chat, home, line):
    chat.play("fourth-x", crane_lover)
    lab.ask(None, "What?", "qwen-x")
    lab.judge("score", judge="fourth-x")
    change(home, line)
    with api.open() as changed:
        assert changed.judge("score", judge="fourth-x").calls == 1
        assert len({each["judge"] for each in changed.answers().judge_scores[0]}) == 2


@pytest.fixture
def folder(tmp_path):
    (made := tmp_path / "tuned").mkdir()
    (made / "config.json").write_text("{}")
    (made / "model.safetensors").write_bytes(b"first")
    return made


def test_a_folder_that_was_trained_over_gives_no_old_results(arena, folder, tmp_path, monkeypatch):
    def generate(spec, requests, *_, **__):
        model = spec.identity("high", fingerprint(folder), "float32")
        return (Done(index, Reply(model, "red", "finished")) for index in range(len(requests)))

    monkeypatch.setattr(arena.pool, "generate", generate)
    colours, models = colour_set(tmp_path / "set"), [str(folder)]
    assert [run_set(arena, colours, models).errors for _ in range(2)] == [{}, {}]
    (folder / "model.safetensors").write_bytes(b"second")
    for limit in (None, 2):
        (error,) = run_set(arena, colours, models, limit=limit).errors.values()
        assert "Start a fresh run" in str(error)
    assert run_set(arena, colours, models, fresh=True).errors == {}


def test_an_adapter_is_never_applied_to_the_model_that_it_was_merged_into(folder):
    (folder / "adapter_config.json").write_text("{}")
    with pytest.raises(ArenaError, match="both a whole model and an adapter"):
        find_weights(ModelEntry(id=str(folder)))
