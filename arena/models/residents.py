"""Which local models are in memory: a budget for each card, and eviction of the idlest."""

import threading
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Literal, Protocol

from arena.models.protocol import Model


class LocalModel(Model, Protocol):
    @property
    def alive(self) -> bool: ...


Wait = Literal["none", "load", "swap"]  # before a model can answer; a swap unloads another


@dataclass
class Resident:
    memory: int
    card: int
    model: Future[LocalModel] = field(default_factory=Future)
    users: int = 0
    last_used: float = 0.0

    @property
    def broken(self) -> bool:
        return self.model.done() and (self.model.exception() is not None or not self.model.result().alive)

    @property
    def busy(self) -> bool:
        return self.users > 0 or not self.model.done()

    def unload(self) -> None:
        def close(loaded: Future[LocalModel]) -> None:
            if loaded.exception() is None:
                loaded.result().close()

        self.model.add_done_callback(close)


class Residents:
    def __init__(self, budgets: Mapping[int, int]) -> None:
        self._budgets = budgets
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
        self, key: str, memory: int, load: Callable[[int], LocalModel], *, background: bool
    ) -> Resident | None:
        """Start using a model, loading it onto a card if need be; None while there is no room for it."""
        with self._lock:
            if background and self.wanted:
                return None
            for broken in [name for name, resident in self._residents.items() if resident.broken]:
                self._residents.pop(broken).unload()
            resident = self._residents.get(key)
            if resident is None:
                if (card := self._best_card(memory)) is None:
                    return None
                self._make_room(card, memory)
                resident = self._residents[key] = Resident(memory, card)
                _in_thread(partial(load, card), resident.model)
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
            return "load" if any(self._room(card) >= memory for card in self._budgets) else "swap"

    def close(self) -> None:
        with self._lock:
            while self._residents:
                self._residents.popitem()[1].unload()

    def _room(self, card: int) -> int:
        return self._budgets[card] - sum(r.memory for r in self._residents.values() if r.card == card)

    def _in_use(self, card: int) -> int:
        return sum(r.memory for r in self._residents.values() if r.card == card and r.busy)

    def _best_card(self, memory: int) -> int | None:
        """Best, one that need unload nothing; then the least used, so a battle's sides get one each."""
        possible = [card for card, budget in self._budgets.items() if self._in_use(card) + memory <= budget]

        def cost(card: int) -> tuple[bool, int, int]:
            return self._room(card) < memory, self._in_use(card), self._budgets[card] - self._room(card)

        return min(possible, key=cost, default=None)

    def _make_room(self, card: int, memory: int) -> None:
        idle = {key: r for key, r in self._residents.items() if r.card == card and not r.busy}
        for key in sorted(idle, key=lambda key: idle[key].last_used):
            if self._room(card) < memory:
                self._residents.pop(key).unload()


def _in_thread(work: Callable[[], LocalModel], result: Future[LocalModel]) -> None:
    def run() -> None:
        try:
            result.set_result(work())
        except Exception as error:
            result.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
