"""Sharing one device between models.

Two models computing at once on the same cores are far slower than the two taking turns.
"""

import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import closing, contextmanager

from arena.models.protocol import Progress, Update, Updates

_SLICE_SECONDS = 0.08


class Scheduler:
    """Jobs take short turns in order. Background jobs pause while a person is waiting for any answer."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._line: deque[object] = deque()
        self._people = 0

    def run(self, updates: Updates, stop: threading.Event, *, background: bool) -> Updates:
        with closing(updates), self._counted(0 if background else 1):
            running = True
            while running:
                while background and self._people and not stop.is_set():
                    yield Progress("queued")
                    stop.wait(_SLICE_SECONDS)
                ready: list[Update] = []
                try:
                    with self._turn(stop):
                        running = _advance(updates, ready)
                except Exception:
                    yield from ready  # replies finished before the fault still count
                    raise
                yield from ready

    @contextmanager
    def _counted(self, people: int) -> Iterator[None]:
        with self._changed:
            self._people += people
        try:
            yield
        finally:
            with self._changed:
                self._people -= people

    @contextmanager
    def _turn(self, stop: threading.Event) -> Iterator[None]:
        ticket = object()
        try:
            with self._changed:
                self._line.append(ticket)
                # A stopped job computes nothing more, so it need not wait for another model's picture.
                while self._line[0] is not ticket and not stop.is_set():
                    self._changed.wait(_SLICE_SECONDS)
            yield
        finally:
            with self._changed:
                self._line.remove(ticket)
                self._changed.notify_all()


def _advance(updates: Updates, ready: list[Update]) -> bool:
    """Work for one slice; False once the job has ended."""
    deadline = time.monotonic() + _SLICE_SECONDS
    for update in updates:
        ready.append(update)
        # Progress announces long work, so it has to get out before that work starts.
        if isinstance(update, Progress) or time.monotonic() >= deadline:
            return True
    return False
