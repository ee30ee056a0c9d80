"""The worker process: one engine, driven over standard input and output."""

import gc
import importlib
import os
import pickle
import queue
import sys
import threading
import traceback
from typing import IO, TYPE_CHECKING

from arena.errors import explain
from arena.models.local.options import LoadOptions
from arena.models.protocol import Updates
from arena.models.wire import (
    Cancel,
    Command,
    Drop,
    Load,
    ModelReady,
    Start,
    Step,
    WorkerResponse,
    WorkerResult,
    job_of,
)

if TYPE_CHECKING:
    from arena.models.local.engine import Engine


class _Server:
    _engine: "Engine"

    def __init__(self) -> None:
        self._commands: queue.SimpleQueue[Command] = queue.SimpleQueue()
        self._stops: dict[int, threading.Event] = {}
        self._jobs: dict[int, Updates] = {}

    def listen(self, pipe: IO[bytes]) -> None:
        """Runs in its own thread, so that a cancel arrives while a step is still computing."""
        try:
            while True:
                command = pickle.load(pipe)
                if isinstance(command, Start):
                    self._stops[command.job] = threading.Event()
                if isinstance(command, Cancel):
                    self._stops[command.job].set()
                else:
                    self._commands.put(command)
        finally:
            os._exit(0)  # the app has gone, and a model must not outlive it

    def work(self, pipe: IO[bytes]) -> None:
        while True:
            command = self._commands.get()
            try:
                result = self._obey(command)
            except Exception as error:
                traceback.print_exc()
                result = explain(error)
            if isinstance(command, Load | Step):
                pipe.write(pickle.dumps(WorkerResponse(job_of(command), result)))
                pipe.flush()

    def _obey(self, command: Command) -> WorkerResult:
        match command:
            case Load(options):
                self._engine = _load(options)
                return ModelReady(self._engine.shares_cores)
            case Start(job, requests):
                self._jobs[job] = self._engine.generate(requests, self._stops[job])
            case Step(job, writers):
                self._engine.threads.writers = writers
                return next(self._jobs[job], None)
            case Drop(job):
                self._jobs.pop(job).close()
                del self._stops[job]
        return None


def _load(options: LoadOptions) -> "Engine":
    """The libraries make a million objects that last. Looking among them for garbage took over a second."""
    gc.disable()
    from arena.models.local.kept_weights import KeptWeights

    kept = KeptWeights(options)
    for library in ("transformers.modeling_utils", "transformers.processing_utils"):
        importlib.import_module(library)
    from arena.models.local.engine import Engine
    from arena.models.local.threads import Threads

    gc.freeze()
    engine = Engine(options, Threads(adapt=True), kept)
    gc.freeze()
    gc.enable()
    return engine


def main() -> None:
    # Libraries and remote code may print or prompt; neither may touch the pipes.
    commands, responses = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(sys.stderr.fileno(), 1)
    server = _Server()
    threading.Thread(target=server.listen, args=(commands,), daemon=True).start()
    server.work(responses)


if __name__ == "__main__":
    main()
