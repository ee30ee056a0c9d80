"""Building the Gradio app and serving it."""

import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

import gradio as gr

from arena.errors import ArenaError
from arena.models import download
from arena.ui import benchmarks, compare, data, history, judge, label, lead, leaderboard, start, verify
from arena.ui.actions import Actions, Services
from arena.ui.routes import STATIC, routes
from arena.workflows.context import Arena

_PAGES = (start, compare, verify, benchmarks, label, lead, leaderboard, data, judge, history)
# The page draws itself from modules of its own; every text goes in as text, never as a template.
_MOUNT = """
const root = window.gradio_config.root.replace(/\\/$/, "");
import(`${root}/arena/static/main.js`).then((app) => app.mount(element));
"""


def build() -> gr.Blocks:
    with gr.Blocks(title="VLM Arena", analytics_enabled=False, fill_width=True) as blocks:
        gr.HTML(html_template="", js_on_load=_MOUNT, apply_default_css=False)
    built: gr.Blocks = blocks
    return built


@contextmanager
def serving(arena: Arena, host: str | None = None, port: int | None = None) -> Iterator[str]:
    """Serve in the background, and yield the address."""
    with closing(Services(arena)) as services:
        blocks, actions = build(), Actions(services, [action for page in _PAGES for action in page.ACTIONS])
        try:
            _, url, _ = blocks.launch(
                server_name=host,
                server_port=port,
                theme=gr.themes.Base(font=["system-ui"], font_mono=["monospace"]),  # no web fonts to fetch
                head=_stylesheet_links(),
                favicon_path=STATIC / "icon.svg",
                app_kwargs={"routes": routes(arena, actions)},
                max_file_size=1,  # pictures come in by our own route
                footer_links=[],
                run_history=False,
                enable_monitoring=False,
                ssr_mode=False,
                quiet=True,
                prevent_thread_lock=True,
            )
        except OSError as error:
            raise ArenaError(
                "Cannot listen on {host}, port {port}: it is in use or not this machine's. "
                "Try another --port.",
                host=host or "127.0.0.1",
                port=port or 7860,
            ) from error
        try:
            yield url
        finally:
            blocks.close(verbose=False)


def _stylesheet_links() -> str:
    names = sorted(path.name for path in STATIC.glob("*.css"))
    return "".join(f'<link rel="stylesheet" href="arena/static/{name}">' for name in names)


def launch(host: str | None = None, port: int | None = None, *, preload: bool = True) -> None:
    """Serve the arena until interrupted. Without a host it listens on 127.0.0.1, or where a Space asks."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with Arena() as arena:
        if preload:
            _preload(arena)
        with serving(arena, host, port) as url:
            print(f"VLM Arena is at {url} and keeps its data in {arena.home}. Ctrl-C stops it.", flush=True)
            if host not in (None, "127.0.0.1", "localhost", "::1"):
                print(
                    "Anyone who can reach this address can use every model and see every picture.", flush=True
                )
            with suppress(KeyboardInterrupt):
                while True:
                    time.sleep(60)


def _preload(arena: Arena) -> None:
    """Download in the foreground, where the progress bars show, and load while the page opens."""
    for spec in arena.catalog.lineup():
        if spec.entry.hosted:
            continue
        try:
            arena.pool.admit(spec)
            if download.find_weights(spec.entry) is None:
                print(f"Downloading {spec.entry.id}", flush=True)
                download.download(spec.entry, lambda _: None)
        except ArenaError as error:
            print(f"Warning: {error}", file=sys.stderr)
        else:
            threading.Thread(target=arena.pool.warm, args=(spec,), daemon=True).start()
