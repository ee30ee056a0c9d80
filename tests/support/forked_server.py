"""The real `serve` command, forked from a process that has imported it already, so that it starts quickly."""

import multiprocessing
import os
import socket
import sys
import time
from contextlib import contextmanager

import httpx2

from scripts.bench.page_client import PageClient

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(
    ["arena.cli", "arena.ui.server", "arena.models.hosted.endpoint", "alembic.command", __name__]
)


def _serve(home, port):
    from arena.cli import main

    os.environ["VLM_ARENA_HOME"] = str(home)
    sys.argv[1:] = ["serve", "--no-preload", "--port", str(port)]
    main()


@contextmanager
def forked_server(home):
    """Yields its address and its process, which is killed at the end."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (process := _FORKS.Process(target=_serve, args=(home, port), daemon=True)).start()
    try:
        with PageClient(url := f"http://127.0.0.1:{port}/") as page:
            for _ in range(1200):
                assert process.is_alive(), "the server did not start"
                try:
                    page.call("session")
                    break
                except httpx2.TransportError:
                    time.sleep(0.05)
        yield url, process
    finally:
        process.kill()
        process.join()
