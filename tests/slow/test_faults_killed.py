"""`kill -9` at random moments, while votes, labels, a run and an export are all under way."""

import json
import random
import shutil
import sqlite3
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import httpx2

from arena.workflows.context import Arena
from scripts.bench.load import Confirmed, act_as, prepare, stored
from scripts.bench.page_client import PageClient
from tests.support.captions import add_picture
from tests.support.chat_server import Says
from tests.support.forked_server import forked_server
from tests.support.sets import colour_set

KILLS = 50


def keep_running(page, colours, answered):
    """`answered` gets the last count that the page was shown for each run."""
    plan = {"source": "", "prompt": "", "limit": None, "detail": "low", "max_tokens": 8, "refine": None}
    while True:
        page.call("start_run", name=str(colours), models=[("qwen-x", None)], fresh=True, **plan)
        answered.append(0)
        while True:
            status = page.call("run_status")
            assert not status["errors"]
            if status["progress"]["model"]:  # until then it counts the items read, not answers
                answered[-1] = status["progress"]["done"]
            if status["ended"]:
                break
            time.sleep(0.03)


def keep_exporting(page, confirmed, exported):
    """`exported` gets each finished export's token, with the votes that were confirmed before it began."""
    while True:
        least = len(confirmed.votes)
        token = page.call("start_export", kind="battles", format="jsonl", filters={}, names=True, split=None)
        while not (progress := page.call("export_progress", token=token))["ended"]:
            time.sleep(0.03)
        assert progress["error"] is None
        exported[token] = least


def whole_exports(home):
    """The number of rows in each, by token."""
    counts = {}
    for path in home.glob("downloads/[!.]*"):
        with zipfile.ZipFile(path) as archive:
            assert archive.testzip() is None
            counts[path.name[:48]] = len(list(map(json.loads, archive.read("battles.jsonl").splitlines())))
        path.unlink()
    return counts


def until_killed(url, name, work):
    with suppress(httpx2.TransportError), PageClient(url, name) as page:
        work(page)


def test_everything_confirmed_survives_50_kills(chat, home, tmp_path):
    (home / "arena.toml").write_text(settings := 'mirror = "../bucket"\n' + (home / "arena.toml").read_text())
    chat.play("qwen-x", Says("red", delay=0.02))
    with Arena() as arena:
        material = prepare(arena.store, add_picture(arena, tmp_path), battles=60, answers=1500)
    colours, chance = colour_set(tmp_path / "set"), random.Random(9)
    confirmed, answered, exports_seen = Confirmed(), [], 0

    def work_until_killed(name, exported):
        works = (
            lambda page: act_as(name, page, material, confirmed, pause=0.01),
            lambda page: keep_running(page, colours, answered),
            lambda page: keep_exporting(page, confirmed, exported),
        )
        with ThreadPoolExecutor(3) as pool, forked_server(home) as (url, process):
            before, working = len(confirmed.votes), [pool.submit(until_killed, url, name, w) for w in works]
            while len(confirmed.votes) == before and not working[0].done():
                time.sleep(0.01)
            time.sleep(chance.uniform(0, 1))
            process.kill()
        for each in working:
            each.result()

    for kill in range(1, KILLS + 1):
        work_until_killed(f"person {kill}", exported := {})
        counts = whole_exports(home)
        assert all(counts[token] >= least for token, least in exported.items())
        exports_seen += len(exported)
        if kill % 10 == 0:  # the disk goes too, as on a Space
            shutil.rmtree(home)
            home.mkdir()
            (home / "arena.toml").write_text(settings)
        with Arena() as arena:
            store, found = arena.store, stored(arena.store, material)
            for kept, told in ((found.votes, confirmed.votes), (found.labels, confirmed.labels)):
                assert set(told) <= set(kept)
                assert len(set(kept)) == len(kept) <= len(told) + kill  # one may have been on its way
            entries = (entry for run in store.runs.all() for entry in store.runs.entries(run.id))
            assert sum(entry.answered for entry in entries) >= sum(answered)
            assert all(store.pictures.path(picture).exists() for picture in store.pictures.all())
        with closing(sqlite3.connect(home / "arena.db")) as database:
            assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            assert database.execute("PRAGMA foreign_key_check").fetchall() == []
    assert len(confirmed.votes) >= KILLS and confirmed.labels and sum(answered) and exports_seen
