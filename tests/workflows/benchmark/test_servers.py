"""A hosted model whose address changes."""

import pytest

import arena as api
from arena.workflows.benchmark.running import RunJob
from arena.workflows.context import Arena
from tests.support.chat_server import ChatServer, Says


@pytest.fixture
def run_at(home):
    def run_at(server, limit=2):
        (home / "arena.toml").write_text(f'[models.mine]\nid = "m"\nbase_url = "{server.url}"\n')
        server.play("m", Says("Yes"))
        with api.open() as lab:
            return lab.run("starter-pope", "mine", limit=limit).runs[0]

    return run_at


def test_answers_are_reused_only_from_the_same_server(run_at, chat):
    first = run_at(chat)
    with ChatServer() as other:
        second = run_at(other)
        assert (len(other.requests), run_at(other).id) == (first.items, second.id) != (first.items, first.id)
    with Arena() as arena:
        (job := RunJob("resume", [arena.store.runs.get(second.id)])).work(arena)
        assert not job.errors
        (job := RunJob("resume", [arena.store.runs.get(first.id)])).work(arena)
        assert "another address" in str(job.errors[first.id])
    assert (run_at(chat).id, len(chat.requests)) == (first.id, first.items)


def test_a_run_that_noted_no_server_is_resumed_and_then_knows_it(run_at, chat):
    first = run_at(chat)
    with Arena() as arena:
        arena.store.runs.set_versions(arena.store.runs.get(first.id), {})
    assert (run_at(chat).id, len(chat.requests)) == (first.id, first.items)
    with ChatServer() as other:
        assert run_at(other).id != first.id
