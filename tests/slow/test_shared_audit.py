"""Two processes on one audit, of which one is killed with work in hand."""

import subprocess
import sys
import threading
from collections import Counter

from tests.support.audits import caption_table
from tests.support.captions import CAPTION, doubting_fireworks
from tests.support.comparisons import read_rows

CAPTIONS = 40


def test_the_survivor_finishes_what_a_killed_process_held(arena, chat, home, tmp_path):
    settings = home / "arena.toml"
    settings.write_text(settings.read_text().replace('id = "third-x"', 'id = "third-x"\nconcurrency = 1'))
    table, out = caption_table(tmp_path, *[CAPTION] * CAPTIONS), tmp_path / "clean.jsonl"
    command = [sys.executable, "-m", "arena.cli", "audit", table, "--verifier", "third-x", "--out", out]
    holding, under_way, killed = threading.Event(), threading.Event(), threading.Event()

    def held(request):
        holding.set()
        killed.wait(200)
        return doubting_fireworks(request)

    chat.play("third-x", held, lambda request: under_way.set() or doubting_fireworks(request))
    with subprocess.Popen(command) as first:
        try:
            assert holding.wait(100)
            second = subprocess.Popen(command)
            assert under_way.wait(100)
        finally:
            first.kill()
            killed.set()
    assert second.wait(200) == 0
    assert [row["caption"] for row in read_rows(out)] == ["There is a tower."] * CAPTIONS
    assert sum(each.relation == "refines" for each in arena.store.answers.all()) == CAPTIONS
    asked = Counter(str(request["messages"]) for request in chat.requests)
    assert sum(asked.values()) - len(asked) == 1  # the call that died with the first
