"""Work that the page starts and then watches. It runs on by itself, so a closed tab loses nothing."""

import logging
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from contextvars import copy_context
from typing import TypeVar

from cachetools import LRUCache

from arena.errors import ArenaError, Message, explain
from arena.records.answers import Actor
from arena.workflows.context import Arena

_log = logging.getLogger(__name__)
_JOBS_AT_ONCE = 3
_LONGEST_QUEUE = 30
_LONGEST_STOP_SECONDS = 30


class Job(ABC):
    background = False  # long work, which must not hold up a person's question
    copies_the_store = False  # so that an erasure must cancel it

    def __init__(self, key: str, owner: Actor | None = None) -> None:
        self.key, self.owner = key, owner
        self.stop = threading.Event()
        self.started = self.ended = False
        self.error: Message | None = None

    @abstractmethod
    def work(self, arena: Arena) -> None: ...

    def run(self, arena: Arena) -> None:
        try:
            self.work(arena)
        except Exception as error:
            if not isinstance(error, ArenaError):
                _log.exception("A job failed")
            self.error = explain(error)


def leases_of(person: Actor) -> list[str]:
    """Each of their questions holds one until it has ended, so that another process can wait for them."""
    return [f"question {number} of {person.id}" for number in range(_LONGEST_QUEUE)]


J = TypeVar("J", bound=Job)


class Jobs:
    """The jobs that are waiting or running, at most one for each key."""

    def __init__(self, arena: Arena) -> None:
        self._arena = arena
        self._threads = {background: ThreadPoolExecutor(_JOBS_AT_ONCE) for background in (False, True)}
        self._lock = threading.Condition()  # notified when a job ends
        self._live: dict[str, Job] = {}
        self._leases: dict[str, ExitStack] = {}  # by the job's key
        self._ended: LRUCache[str, Job] = LRUCache(100)  # until the page has seen how they ended

    def start(self, job: Job) -> None:
        with self._lock:
            if job.key in self._live:
                raise ArenaError("The models are still answering. Wait, or press Stop.")
            if sum(other.background == job.background for other in self._live.values()) >= _LONGEST_QUEUE:
                raise ArenaError("The arena is busy. Try again in a minute.")
            if job.owner and not job.background:
                self._leases[job.key] = self._lease(job.owner)
            self._live[job.key] = job
        # ZeroGPU looks in the context for whose quota to use.
        self._threads[job.background].submit(copy_context().run, self._run, job)

    def find(self, key: str, kind: type[J]) -> J | None:
        with self._lock:
            job = self._live.get(key) or self._ended.get(key)
        return job if isinstance(job, kind) else None

    def live(self, kind: type[J]) -> list[J]:
        """Those that are waiting or running, the oldest first."""
        with self._lock:
            return [job for job in self._live.values() if isinstance(job, kind)]

    def under_way(self, key: str) -> bool:
        """Whether a job with this key is waiting or running."""
        with self._lock:
            return key in self._live

    def wait(self, job: Job, seconds: float | None = None) -> bool:
        """Whether it has ended by then."""
        with self._lock:
            return self._lock.wait_for(lambda: job.ended, seconds)

    def place_in_queue(self, job: Job) -> int:
        """Counting from 1; 0 once it has started."""
        with self._lock:
            waiting = [other for other in self._live.values() if not (other.started or other.background)]
        return waiting.index(job) + 1 if job in waiting else 0

    def stop(self, key: str) -> None:
        with self._lock:
            if job := self._live.get(key):
                job.stop.set()
                if not job.started:
                    self._retire(job)

    def forget(self, which: Callable[[Job], bool]) -> None:
        """Stop these jobs, wait until they have stored what they will, and let go of them."""
        with self._lock:
            for job in [*filter(which, self._live.values())]:
                self.stop(job.key)
            if not self._lock.wait_for(
                lambda: not any(map(which, self._live.values())), _LONGEST_STOP_SECONDS
            ):
                raise ArenaError("The arena is busy. Try again in a minute.")
            for job in [*filter(which, self._ended.values())]:
                if not job.background:  # its page still has to learn that it was cancelled
                    del self._ended[job.key]

    def close(self) -> None:
        for key in list(self._live):
            self.stop(key)
        for threads in self._threads.values():
            threads.shutdown()

    def _lease(self, person: Actor) -> ExitStack:
        for id_ in leases_of(person):
            with ExitStack() as held:
                if held.enter_context(self._arena.store.leases.take([id_])):
                    return held.pop_all()
        raise ArenaError("The arena is busy. Try again in a minute.")

    def _run(self, job: Job) -> None:
        with self._lock:
            if job.stop.is_set():
                return
            job.started = True
        job.run(self._arena)
        with self._lock:
            self._retire(job)

    def _retire(self, job: Job) -> None:
        self._ended[job.key] = self._live.pop(job.key)
        job.ended = True
        self._lock.notify_all()
        if lease := self._leases.pop(job.key, None):
            lease.close()
