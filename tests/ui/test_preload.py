import time

from arena.ui import server
from arena.workflows.context import Arena


def test_the_terminal_shows_how_far_a_download_has_come(monkeypatch, capsys):
    def download(_entry, on_progress):
        on_progress(0.37)
        shown, deadline = "", time.monotonic() + 30
        while "37%" not in shown and time.monotonic() < deadline:
            time.sleep(0.02)
            shown += capsys.readouterr().err
        screens.append(shown)

    screens = []
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("TTY_INTERACTIVE", "1")
    monkeypatch.setattr("arena.models.download.find_weights", lambda _: None)
    monkeypatch.setattr("arena.models.download.download", download)
    with Arena() as arena:
        monkeypatch.setattr(arena.pool, "warm", lambda _: None)
        server._preload(arena)
    assert ["37%" in screen and "Downloading" in screen for screen in screens] == [True, True]
