"""Serving the arena, by itself or inside another app."""

import os
import signal
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import gradio as gr
from fastapi import FastAPI
from gradio.cli.commands.reload import reload_thread
from rich.console import Console
from rich.markup import escape
from rich.progress import Progress

from arena.config.settings import ModelEntry
from arena.errors import ArenaError
from arena.models import download
from arena.ui.added_pages import Page
from arena.ui.blocks import ArenaBlocks, build
from arena.workflows.context import Arena


def mount(
    app: FastAPI, path: str, *, pages: Sequence[Page] = (), theme: gr.Theme | str | None = None
) -> FastAPI:
    """Serve the whole arena under `path` until `app` shuts down."""
    if path and not path.startswith("/"):
        raise ValueError(f"The path must start with a slash, as in '/{path}'.")
    demo = build(pages=pages, theme=theme)
    gr.mount_gradio_app(app, demo, path.rstrip("/"), show_error=False, mcp_server=False)
    return app


def launch(
    host: str | None = None,
    port: int | None = None,
    *,
    preload: bool = True,
    open_browser: bool = True,
    pages: Sequence[Page] = (),
    theme: gr.Theme | str | None = None,
    demo: ArenaBlocks | None = None,
) -> None:
    """Serve the arena until interrupted. Without a host it listens on 127.0.0.1, or where a Space asks.

    `demo` is what `build` returned, if the arena is built already.
    """
    if demo and (pages or theme):
        raise ValueError("Give pages and theme to build(), which made this demo.")
    if getattr(reload_thread, "running_reload", False):
        return  # `gradio app.py` is running the script again, and will serve its new `demo`
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    demo = demo or build(pages=pages, theme=theme)
    arena = demo.arena
    with demo.resources:
        if arena.settings.serve_models and (warning := arena.catalog.device.warning):
            print(f"Warning: {warning}", file=sys.stderr)
        if preload and arena.settings.serve_models:
            _preload(arena)
        with _listening(demo, host, port):
            demo.welcome(printed=True, opened=open_browser)
            with suppress(KeyboardInterrupt):
                while True:
                    time.sleep(60)


@contextmanager
def serving(arena: Arena, host: str | None = None, port: int | None = None) -> Iterator[str]:
    """Serve an open arena in the background, and yield the address."""
    demo = ArenaBlocks(arena)
    with demo.resources, _listening(demo, host, port) as url:
        yield url


@contextmanager
def _listening(demo: ArenaBlocks, host: str | None, port: int | None) -> Iterator[str]:
    host = host or os.environ.get("GRADIO_SERVER_NAME") or "127.0.0.1"
    try:
        _, url, _ = demo.launch(
            server_name=f"[{host.strip('[]')}]" if ":" in host else host,  # as IPv6 is in a URL
            server_port=port,
            share=False,
            quiet=True,
            prevent_thread_lock=True,
        )
    except OSError as error:
        raise ArenaError(
            "Cannot listen on {host}, port {port}: it is in use or not this machine's. Try another --port.",
            host=host,
            port=port or 7860,
        ) from error
    try:
        yield url
    finally:
        demo.close(verbose=False)


def _download(entry: ModelEntry) -> None:
    with Progress(console=Console(stderr=True)) as bars:
        bar = bars.add_task(f"Downloading {escape(entry.id)}", total=1)
        download.download(entry, lambda fraction: bars.update(bar, completed=fraction))
        bars.update(bar, completed=1)


def _preload(arena: Arena) -> None:
    """Download in the foreground, where the progress bars show, and load while the page opens."""
    for spec in arena.catalog.lineup():
        if spec.entry.hosted:
            continue
        try:
            arena.pool.admit(spec)
            if download.find_weights(spec.entry) is None:
                _download(spec.entry)
        except ArenaError as error:
            print(f"Warning: {error}", file=sys.stderr)
        else:
            threading.Thread(target=arena.pool.warm, args=(spec,), daemon=True).start()
