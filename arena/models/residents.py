"""Which local models are in memory: a budget, and eviction of the idlest."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal, Protocol

from arena.models.protocol import Model


class LocalModel(Model, Protocol):
    @property
    def alive(self) -> bool: ...


Wait = Literal["none", "load", "swap"]  # before a model can answer; a swap unloads another


@dataclass
class Resident:
    memory: int
    model: Future[LocalModel] = field(default_factory=Future)
    users: int = 0
    last_used: float = 0.0

    @property
    def broken(self) -> bool:
        return self.model.done() and (self.model.exception() is not None or not self.model.result().alive)

    def unload(self) -> None:
        def close(loaded: Future[LocalModel]) -> None:
            if loaded.exception() is None:
                loaded.result().close()

        self.model.add_done_callback(close)


class Residents:
    def __init__(self, budget: int) -> None:
        self._budget = budget
        self._lock = threading.Lock()
        self._residents: dict[str, Resident] = {}
        self._people_waiting = 0

    @property
    def wanted(self) -> bool:
        """Whether a person is waiting for memory, which background jobs should then give up."""
        return self._people_waiting > 0

    @contextmanager
    def person_waiting(self) -> Iterator[None]:
        with self._lock:
            self._people_waiting += 1
        try:
            yield
        finally:
            with self._lock:
                self._people_waiting -= 1

    def acquire(
        self, key: str, memory: int, load: Callable[[], LocalModel], *, background: bool
    ) -> Resident | None:
        """Start using a model, loading it if need be; None while there is no room for this job."""
        with self._lock:
            if background and self.wanted:
                return None
            for broken in [name for name, resident in self._residents.items() if resident.broken]:
                self._residents.pop(broken).unload()
            resident = self._residents.get(key)
            if resident is None:
                if not self._make_room(memory):
                    return None
                resident = self._residents[key] = Resident(memory)
                _in_thread(load, resident.model)
            resident.users += 1
            return resident

    def release(self, resident: Resident) -> None:
        with self._lock:
            resident.users -= 1
            resident.last_used = time.monotonic()

    def loaded(self) -> dict[str, LocalModel]:
        with self._lock:
            return {
                k: r.model.result() for k, r in self._residents.items() if r.model.done() and not r.broken
            }

    def wait_for(self, key: str, memory: int) -> Wait:
        with self._lock:
            if key in self._residents:
                return "none"
            taken = sum(resident.memory for resident in self._residents.values())
        return "load" if taken + memory <= self._budget else "swap"

    def close(self) -> None:
        with self._lock:
            while self._residents:
                self._residents.popitem()[1].unload()

    def _make_room(self, memory: int) -> bool:
        idle = {k: r for k, r in self._residents.items() if not r.users and r.model.done()}
        busy = [resident for key, resident in self._residents.items() if key not in idle]
        if sum(resident.memory for resident in busy) + memory > self._budget:
            return False
        for key in sorted(idle, key=lambda key: idle[key].last_used):
            if sum(resident.memory for resident in self._residents.values()) + memory > self._budget:
                self._residents.pop(key).unload()
        return True


def _in_thread(work: Callable[[], LocalModel], result: Future[LocalModel]) -> None:
    def run() -> None:
        try:
            result.set_result(work())
        except Exception as error:
            result.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
