"""Each fault gives one message, with its cause and its remedy.

A killed worker, a port in use and mistakes in arena.toml are tested beside their code.
"""

import os
import shutil
import socket
import subprocess
import sys
import threading
import time
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import psutil
import pytest
import sqlalchemy as sa
from PIL import Image

from arena.errors import ArenaError
from arena.store import Store
from arena.workflows.context import Arena
from scripts.bench.load import prepare, stored
from scripts.bench.page_client import PageClient, Refused
from tests.support.comparisons import command
from tests.support.forked_server import forked_server
from tests.support.queues import queue_of


def only_line(result):
    assert result.returncode == 1
    (line,) = result.stderr.strip().splitlines()
    return line


@pytest.mark.skipif(sys.platform != "linux", reason="limits another process's file size")
def test_a_disk_that_fills_while_serving_and_is_cleared(arena, home, tmp_path):
    material = prepare(arena.store, None, battles=2, answers=0)
    first, second = (
        {"battle_id": b, "choice": 1, "reason": "", "revises": None} for b in material.battle_ids
    )
    Image.new("RGB", (20, 20), "teal").save(picture := tmp_path / "teal.png")
    with forked_server(home) as (url, process), PageClient(url) as page:
        page.call("vote", **first)
        arena.store.secret("pseudonym")
        server = psutil.Process(process.pid)
        unlimited = server.rlimit(psutil.RLIMIT_FSIZE)
        server.rlimit(psutil.RLIMIT_FSIZE, (10, unlimited[1]))
        with pytest.raises(Refused, match=r"arena\.db cannot be used: disk I/O error\. Check its free space"):
            page.call("vote", **second)
        upload = page.http.post("upload/1", content=picture.read_bytes()).json()["error"]
        token = page.call("start_export", kind="battles", format="jsonl", filters={}, names=False, split=None)
        while not (export := page.call("export_progress", token=token))["ended"]:
            time.sleep(0.02)
        for error in (upload, export["error"]):
            assert error["values"]["cause"] == "File too large" and "free space" in error["template"]
        assert len(stored(arena.store, material).votes) == 1
        server.rlimit(psutil.RLIMIT_FSIZE, unlimited)
        page.call("vote", **second)
    assert len(stored(arena.store, material).votes) == 2
    assert not list(home.rglob("*partial*"))


def test_a_full_database_stores_nothing_here_or_in_the_mirror(home, tmp_path):
    with closing(Store(home, None, tmp_path / "bucket")) as store:
        sa.event.listen(
            store._database._engine, "checkout", lambda raw, *_: raw.execute("PRAGMA max_page_count = 1")
        )
        with pytest.raises(ArenaError, match=r"disk is full\. Check its free space"):
            queue_of(store, "long " * 9000)
        assert not list(store.answers.all()) and not list(tmp_path.glob("bucket/records/*.json"))


@pytest.mark.parametrize("used", [False, True])
def test_a_read_only_data_folder(home, used):
    # Root ignores permissions, unless it gives that power up.
    as_anyone = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    if as_anyone and not shutil.which("setpriv"):
        pytest.skip("needs setpriv when run as root")
    if used:
        Store(home).close()
    for path in (*home.iterdir(), home):
        path.chmod(0o555)
    serve = [*as_anyone, sys.executable, "-m", "arena.cli", "serve", "--no-preload"]
    try:
        line = only_line(subprocess.run(serve, capture_output=True, text=True, timeout=120))
    finally:
        home.chmod(0o755)
    assert (
        str(home) in line and "Permission denied" in line and "Check its free space and permissions" in line
    )


def test_a_newer_store_leaves_its_whole_folder_and_mirror_as_they_were(home):
    (home / "arena.toml").write_text('mirror = "bucket"')
    with Arena() as arena, arena.store._database.write() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    before = {path: path.is_file() and path.read_bytes() for path in home.rglob("*")}
    assert "newer VLM Arena. Upgrade" in only_line(command("serve", "--no-preload"))
    assert {path: path.is_file() and path.read_bytes() for path in home.rglob("*")} == before


class Gate(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(403)
        self.send_header("X-Error-Code", "GatedRepo")
        self.send_header("Content-Length", "0")
        self.end_headers()

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def ask_with_hub_at(monkeypatch, tmp_path):
    def ask(port):
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{port}")
        monkeypatch.setenv("HF_HOME", str(tmp_path / "hf"))
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        for name in ("HF_HUB_CACHE", "HF_HUB_OFFLINE", "HF_TOKEN"):
            monkeypatch.delenv(name, raising=False)
        return only_line(command("ask", "-", "What?", "-m", "smolvlm-256m"))

    return ask


def test_an_unreachable_hub(ask_with_hub_at):
    with socket.socket() as ours:  # bound but not listening, so it refuses
        ours.bind(("127.0.0.1", 0))
        line = ask_with_hub_at(ours.getsockname()[1])
    assert "SmolVLM-256M-Instruct could not be downloaded" in line and "Check the connection" in line


def test_a_gated_model(ask_with_hub_at):
    with ThreadingHTTPServer(("127.0.0.1", 0), Gate) as hub:
        threading.Thread(target=hub.serve_forever, args=(0.02,), daemon=True).start()
        try:
            line = ask_with_hub_at(hub.server_port)
        finally:
            hub.shutdown()
    assert "SmolVLM-256M-Instruct is gated. Accept its licence" in line and "hf auth login" in line
