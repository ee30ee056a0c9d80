"""Fixtures for every test: a private data folder, and no keys from the developer's shell."""

import gc
import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

import arena as api
from arena.store import Store
from arena.workflows.context import Arena
from tests.support.chat_server import ChatServer, Says
from tests.support.watchers import set_up_watchers

HOSTED = ("qwen-x", "sarashina-x", "third-x", "fourth-x")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# These two are read when Gradio and torch are imported.
if worker := os.environ.get("PYTEST_XDIST_WORKER"):
    # Or another worker could take the port of a server that a test is restarting.
    os.environ["GRADIO_SERVER_PORT"] = str(7860 + 100 * int(worker.removeprefix("gw")))
os.environ["BROWSER"] = "true"  # so that `serve` opens no tab on a developer's desktop
os.environ.setdefault("GOMP_SPINCOUNT", "2000")  # as in a model's process: idle threads free their cores


@pytest.fixture(scope="module", autouse=True)
def quick_collections():
    """Loading a model collects garbage, which would walk every object of every imported library each time."""
    gc.collect()
    gc.freeze()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("VLM_ARENA_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    (tmp_path / "home").mkdir()
    return tmp_path / "home"


@pytest.fixture(scope="session")
def shared_data():
    """Other people's files, which stay out of the repository."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the third-party sample data is not beside this checkout")
    return folder


@pytest.fixture
def chat(home):
    """Four scripted hosted models, of which the first two are the lineup."""
    with ChatServer() as server:
        tables = "".join(f'[models.{name}]\nid = "{name}"\nbase_url = "{server.url}"\n' for name in HOSTED)
        (home / "arena.toml").write_text(f'lineup = ["qwen-x", "sarashina-x"]\n{tables}')
        for name, text in zip(HOSTED, ("A crane.", "A tower.", "A window.", "A plant."), strict=True):
            server.play(name, Says(text))
        yield server


@pytest.fixture(scope="session")
def empty_database(tmp_path_factory):
    Store(folder := tmp_path_factory.mktemp("empty")).close()
    return folder / "arena.db"


@pytest.fixture
def migrated(home, empty_database):
    """Copying an empty store is much quicker than migrating to one."""
    if not (home / "arena.db").exists():
        shutil.copy(empty_database, home)


@pytest.fixture
def arena(chat, migrated):
    with Arena() as opened:
        yield opened


@pytest.fixture
def lab(chat):
    with api.open() as opened:
        yield opened


@pytest.fixture
def batches(chat, home, monkeypatch):
    """What the two scripted local models were asked. Request it before the arena is opened."""
    return set_up_watchers(home, monkeypatch)
