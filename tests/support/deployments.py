"""An arena in a process of its own, which sees nothing of this checkout."""

import os
import re
import subprocess
import threading
from contextlib import contextmanager

_PATIENCE_SECONDS = 300


def outside(**more):
    return {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | more


@contextmanager
def deployed(command, folder, **environment):
    """Yields its address, and then kills it without warning."""
    options = {"stdout": subprocess.PIPE, "text": True, "cwd": folder}
    environment = outside(GRADIO_SERVER_NAME="127.0.0.1", **environment)
    with subprocess.Popen(command, env=environment, **options) as process:
        (deadline := threading.Timer(_PATIENCE_SECONDS, process.kill)).start()
        try:
            found = (re.search(r"is at (http\S+)", line) for line in process.stdout)
            address = next(filter(None, found), None)
            assert address, "it ended without serving"
            yield address[1]
        finally:
            deadline.cancel()
            process.kill()
