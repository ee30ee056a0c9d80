"""Telling whoever started the server where it is, and letting them in."""

import html
import os
import sys
import threading
import webbrowser
from pathlib import Path

from arena.io.atomic import write_durably
from arena.ui.access.identity import Gate

_OPENER = "open.html"


def welcome(url: str, gate: Gate, home: Path, *, printed: bool, opened: bool) -> None:
    # A browser sends no fragment to anyone, so the secret is in no server's log and in no Referer.
    link = f"{url}#token={token}" if (token := gate.owner_token) else url
    if printed:
        print(f"VLM Arena is at {link} and keeps its data in {home}. Ctrl-C stops it.", flush=True)
    if printed and token:
        print(
            "That link makes you the owner, so keep it to yourself. Everyone else is a visitor.", flush=True
        )
    if opened and token and _has_a_browser():
        # Through a private file, since other users can read a browser's command line.
        page = f'<!doctype html><meta http-equiv="refresh" content="0;url={html.escape(link)}">'
        write_durably(opener := home.absolute() / _OPENER, page.encode(), private=True)
        threading.Thread(target=webbrowser.open, args=(opener.as_uri(),), daemon=True).start()


def _has_a_browser() -> bool:
    """Without a desktop, `webbrowser` would start a text browser in the server's terminal."""
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
