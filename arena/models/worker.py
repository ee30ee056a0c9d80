"""A local model in a process of its own, so that unloading frees everything and a crash stays there.

The app pulls one update at a time, so a worker computes only while it has the device.
"""

import itertools
import os
import pickle
import queue
import re
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

from arena.errors import ArenaError, Message
from arena.models.device import only_card
from arena.models.local.options import LoadOptions
from arena.models.protocol import Request, Updates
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

_CANCEL_CHECK_SECONDS = 0.05
# After most of these, every later call in the process fails too. Lack of memory comes in our own words.
_GPU_FAULT = re.compile(
    r"AcceleratorError|CUDA (driver )?error|cuDNN error|CU(BLAS|DNN)_STATUS|HIP error|[Cc]ommand buffer"
)


class Worker:
    def __init__(self, options: LoadOptions, python: Path | None = None) -> None:
        self._name = options.spec.name
        self._process = subprocess.Popen(
            # -P keeps a stray file in the current folder from shadowing a library.
            [python or sys.executable, "-P", "-m", "arena.models.local.serve"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=_environment(options.card),
            start_new_session=True,  # Ctrl-C is the app's to handle
        )
        self._responses: queue.SimpleQueue[WorkerResponse | EOFError] = queue.SimpleQueue()
        self._last_words: deque[str] = deque(maxlen=1)
        self._gpu_fault: Message | None = None
        self._calling, self._sending = threading.Lock(), threading.Lock()
        self._jobs = itertools.count()
        threading.Thread(target=self._read_responses, args=(self._process.stdout,), daemon=True).start()
        self._log = threading.Thread(target=self._read_log, args=(self._process.stderr,), daemon=True)
        self._log.start()
        try:
            loaded = self._call(Load(options), threading.Event())
        except BaseException:
            self.close()
            raise
        assert isinstance(loaded, ModelReady)
        self.shares_cores = loaded.shares_cores
        self.writers = 1  # the scheduler keeps this up to date

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def generate(self, requests: Sequence[Request], stop: threading.Event) -> Updates:
        job = next(self._jobs)
        self._send(Start(job, tuple(requests)))
        try:
            while update := self._call(Step(job, self.writers), stop):
                assert not isinstance(update, Message | ModelReady)
                yield update
        finally:
            self._send(Drop(job))

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        with suppress(OSError):
            assert self._process.stdin
            self._process.stdin.close()

    def _call(self, command: Load | Step, stop: threading.Event) -> WorkerResult:
        with self._calling:
            unsent: Command | None = command
            while True:
                if stop.is_set() and isinstance(command, Step):
                    self._send(Cancel(command.job))
                if unsent:
                    self._send(unsent)
                    unsent = None
                with suppress(queue.Empty):
                    response = self._responses.get(timeout=_CANCEL_CHECK_SECONDS)
                    # A call that Ctrl-C interrupted leaves its response behind, for no other job to take.
                    if isinstance(response, EOFError) or response.job == job_of(command):
                        break
        if isinstance(response, EOFError):
            self._responses.put(response)  # for the other jobs on this worker
            raise self._death()
        if isinstance(response.result, Message):
            if isinstance(command, Step) and _GPU_FAULT.search(response.result):
                self._gpu_fault = response.result
                self.close()  # the pool replaces a dead worker
                raise self._death()
            raise ArenaError.of(response.result)
        return response.result

    def _send(self, command: Command) -> None:
        # A dead worker shows itself by the end of its output.
        with self._sending, suppress(OSError, ValueError):
            assert self._process.stdin
            self._process.stdin.write(pickle.dumps(command))
            self._process.stdin.flush()

    def _read_responses(self, pipe: IO[bytes]) -> None:
        with pipe, suppress(EOFError, pickle.UnpicklingError):
            while True:
                self._responses.put(pickle.load(pipe))
        self._responses.put(EOFError())

    def _read_log(self, pipe: IO[bytes]) -> None:
        with pipe:
            for line in pipe:
                if text := line.decode(errors="replace").strip():
                    self._last_words.append(text[:300])
                    if os.environ.get("VLM_ARENA_DEBUG"):
                        print(f"[{self._name}] {text}", file=sys.stderr)

    def _death(self) -> ArenaError:
        status = self._process.wait()
        self._log.join(timeout=1)  # its last words may still be in the pipe
        if self._gpu_fault:
            return ArenaError(
                "The GPU failed while running {model}. Ask again to restart it. {cause}",
                model=self._name,
                cause=self._gpu_fault,
            )
        if status == -9:
            return ArenaError(
                "The process running {model} was killed, most likely for lack of memory. "
                "Ask again, or choose a smaller model or quantization.",
                model=self._name,
            )
        return ArenaError(
            "The process running {model} crashed (status {status}). Ask again to restart it. {cause}",
            model=self._name,
            status=status,
            cause="".join(self._last_words),
        )


def _environment(card: int | None) -> dict[str, str]:
    return {
        # Each tile frees tensors of several megabytes; glibc would hand them back and fault them in again.
        "MALLOC_MMAP_THRESHOLD_": str(32 * 2**20),
        "MALLOC_TRIM_THRESHOLD_": str(256 * 2**20),
        # Decoding reads every weight for every token, which is faster from huge pages.
        "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",
        # A waiting thread spins for long enough to catch the next operation, then gives its core back.
        "GOMP_SPINCOUNT": "2000",
        "KMP_BLOCKTIME": "1",
        "PYTORCH_ENABLE_MPS_FALLBACK": "1",  # an operation that Apple's GPU lacks runs on the CPU
        **os.environ,
        **({} if card is None else only_card(card)),
        "HF_HUB_DISABLE_TELEMETRY": "1",
        "HF_HUB_DISABLE_PROGRESS_BARS": "1",
        "TOKENIZERS_PARALLELISM": "false",
    }
