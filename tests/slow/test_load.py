"""Many people at once, on real server processes. `make bench` has the timings."""

from collections import Counter

import pytest
from PIL import Image

from arena.workflows.context import Arena
from scripts.bench.load import crowd, generating, prepare, stored
from scripts.bench.page_client import PageClient
from scripts.bench.server_process import server_process
from tests.store.conftest import url  # noqa: F401 (a fixture)
from tests.support import stores
from tests.support.captions import add_picture
from tests.support.chat_server import Says


@pytest.fixture
def slow_writer(chat):
    for model in ("qwen-x", "sarashina-x"):
        chat.play(model, Says("A crane and a tower. " * 10, delay=0.02))


def assert_exactly_once(store, material, confirmed, each):
    found, rows = stored(store, material), stores.rows(store)
    assert sorted(found.votes) == sorted(confirmed.votes)
    assert sorted(found.labels) == sorted(confirmed.labels)
    assert [len(rows[table]) for table in ("ballots", "votes", "annotations")] == [each] * 3
    assert max(Counter(position for _, position, _ in found.labels).values()) == 2


def test_5000_votes_and_labels_while_a_model_writes(slow_writer, home, tmp_path):
    with Arena() as arena:
        material = prepare(arena.store, add_picture(arena, tmp_path), battles=50, answers=1500)
        with server_process(home) as server, generating(server.url, None) as asked:
            confirmed = crowd([server.url], material, repeats=0.1)
        assert_exactly_once(arena.store, material, confirmed, 2500)
        assert len(arena.store.battles.get_many(asked)) == len(asked) > 1


def test_two_processes_share_a_store_and_its_pictures(slow_writer, home, url, tmp_path):  # noqa: F811
    """On SQLite they share a mirror too."""
    setting = f'database_url = "{url}"' if url else 'mirror = "../bucket"'
    (home / "arena.toml").write_text(f"{setting}\n" + (home / "arena.toml").read_text())
    with server_process(home) as one, server_process(home) as two, Arena() as arena:
        material = prepare(arena.store, add_picture(arena, tmp_path), battles=6, answers=250)
        with generating(one.url, None):
            confirmed = crowd([one.url, two.url], material, repeats=0.1)
        assert_exactly_once(arena.store, material, confirmed, 300)
        Image.new("RGB", (20, 20), "teal").save(tmp_path / "teal.png")
        with PageClient(one.url) as first, PageClient(two.url) as second:
            upload = first.http.post("upload/1", content=(tmp_path / "teal.png").read_bytes()).json()[
                "result"
            ]
            key = first.call("session")["picture_key"]
            shown = second.http.get(f"pictures/{upload['picture']['id']}", params={"key": key})
        assert shown.content == stores.picture_bytes(arena.store)[upload["picture"]["id"]]
        if not url:
            (tmp_path / "new").mkdir()
            (tmp_path / "new" / "arena.toml").write_text(setting)
            with Arena(tmp_path / "new") as restored:
                assert stores.rows(restored.store) == stores.rows(arena.store)
