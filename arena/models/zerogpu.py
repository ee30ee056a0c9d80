"""Models on a ZeroGPU Space, where a GPU is lent to a forked process for one call at a time."""

import os
import queue
import tempfile
import threading
import traceback
from collections.abc import Iterator, Sequence
from contextvars import copy_context
from dataclasses import replace
from pathlib import Path

from arena.errors import ArenaError, Message, explain, first_line, message
from arena.models.local.options import LoadOptions
from arena.models.protocol import Done, Partial, Progress, Request, Update, Updates

_REQUESTS_A_CALL = 16
_POLL_SECONDS = 0.05
# A call is refused unless what it declares fits the visitor's quota, and ended if it takes longer.
# `spaces` multiplies it by 1.5 on today's card, and a visitor without an account has 120 seconds a day.
_START_SECONDS, _TOKENS_A_SECOND, _MOST_SECONDS = 10, 30, 76
_TOKENS_A_CALL = (_MOST_SECONDS - _START_SECONDS) * _TOKENS_A_SECOND


class ZeroGpuModel:
    """Make it on the main thread before Gradio launches: only there and then is CUDA emulated."""

    alive = True

    def __init__(self, options: LoadOptions) -> None:
        import spaces

        from arena.models.local.engine import Engine

        os.environ["HF_DEACTIVATE_ASYNC_LOAD"] = "1"  # or transformers moves weights in other threads
        engine = Engine(options, compare=False)  # nothing can run until a GPU is lent

        def answer(requests: Sequence[Request], wanted: Path) -> Iterator[Update | Message]:
            try:
                yield from engine.generate(requests, _SetOnceDeleted(wanted))
            except Exception as error:  # of an exception, only the class name would come back
                traceback.print_exc()
                yield explain(error)

        self._answer = spaces.GPU(duration=lambda requests, _: seconds_for(requests))(answer)

    def generate(self, requests: Sequence[Request], stop: threading.Event) -> Updates:
        for call in calls_for(requests):
            if stop.is_set():
                return
            yield Progress("queued")
            for update in self._call(requests[call], stop):
                if isinstance(update, Partial | Done):
                    update = replace(update, index=call.start + update.index)
                yield update

    def close(self) -> None:
        """The weights belong to ZeroGPU until the process ends."""

    def _call(self, requests: Sequence[Request], stop: threading.Event) -> Updates:
        """The call waits in a thread of its own, so that Stop also works in the queue for a GPU."""
        descriptor, name = tempfile.mkstemp(prefix="vlm-arena-call-")
        os.close(descriptor)
        wanted, begun = Path(name), False
        arrived: queue.SimpleQueue[Update | Message | None] = queue.SimpleQueue()

        def receive() -> None:
            try:
                for update in self._answer(requests, wanted):
                    arrived.put(update)
            except Exception as error:  # a spent quota, no free GPU, or a call that ran out of time
                cause = first_line(getattr(error, "message", error))
                arrived.put(message("ZeroGPU gave no answer: {cause}", cause=cause))
            arrived.put(None)

        # The context holds the visitor's request, whose quota pays.
        threading.Thread(target=copy_context().run, args=(receive,), daemon=True).start()
        try:
            while begun or not stop.is_set():
                if stop.is_set():
                    wanted.unlink(missing_ok=True)
                try:
                    update = arrived.get(timeout=_POLL_SECONDS)
                except queue.Empty:
                    continue
                if update is None:
                    return
                if isinstance(update, Message):
                    raise ArenaError.of(update)
                begun = True
                yield update
        finally:
            wanted.unlink(missing_ok=True)


class _SetOnceDeleted(threading.Event):
    """An event cannot be pickled or cross a fork, but a file's name can."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path = path

    def is_set(self) -> bool:
        return not self._path.exists()


def report_to_zerogpu() -> None:
    """`spaces` tells ZeroGPU that the app has started only if it has a GPU function, even one never called.

    A free account has no other hardware, so a Space without local models runs there too.
    """
    import spaces

    spaces.GPU(duration=lambda: 1)(lambda: None)


def calls_for(requests: Sequence[Request]) -> Iterator[slice]:
    """As many requests to a call as the longest duration allows, so that none is ended for its length."""
    first = tokens = 0
    for index, request in enumerate(requests):
        tokens += request.decoding.max_tokens
        if index > first and (tokens > _TOKENS_A_CALL or index - first == _REQUESTS_A_CALL):
            yield slice(first, index)
            first, tokens = index, request.decoding.max_tokens
    if requests:
        yield slice(first, len(requests))


def seconds_for(requests: Sequence[Request]) -> int:
    tokens = sum(request.decoding.max_tokens for request in requests)
    return min(_MOST_SECONDS, _START_SECONDS + tokens // _TOKENS_A_SECOND)
