"""`vlm-arena serve` as a process of its own, on a free loopback port."""

import os
import re
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Server:
    url: str  # the owner's link
    process: subprocess.Popen[str]


@contextmanager
def server_process(home: Path) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "arena.cli", "serve", "--no-preload", "--no-open", "--port", str(port)]
    environment = {**os.environ, "VLM_ARENA_HOME": str(home), "GRADIO_ANALYTICS_ENABLED": "False"}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            if not (found := re.search(r"http://\S+", process.stdout.readline())):
                raise RuntimeError("The server did not start.")
            yield Server(found[0], process)
        finally:
            process.terminate()
            try:
                process.wait(20)
            except subprocess.TimeoutExpired:
                process.kill()
