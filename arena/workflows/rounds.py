"""A battle while it is being answered. It runs on by itself, so a closed tab loses nothing."""

import logging
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace

from cachetools import LRUCache

from arena.errors import ArenaError, Message, explain
from arena.models.catalog import ModelSpec
from arena.models.protocol import Done, Partial, Progress, Update
from arena.records import Answer, Battle, Mode, Reply, Side, new_id
from arena.workflows.asking import Question, ask
from arena.workflows.context import Arena
from arena.workflows.pacing import Pace, cut
from evaluators.language import detect_language

_log = logging.getLogger(__name__)
_TICK_SECONDS = 0.04
_ROUNDS_AT_ONCE = 3
_LONGEST_QUEUE = 30


@dataclass
class Column:
    position: int
    spec: ModelSpec
    previous: Answer | None = None
    progress: Progress = field(default_factory=lambda: Progress("queued"))
    text: str = ""
    reply: Reply | None = None

    def take(self, update: Update) -> None:
        match update:
            case Progress():
                self.progress = update
            case Partial(text=text) if text:
                self.text, self.progress = text, Progress("writing")
            case Done(reply=reply):
                self.text, self.reply = reply.text, reply


class Round:
    def __init__(
        self,
        question: Question,
        columns: Sequence[Column],
        mode: Mode,
        *,
        hidden: bool,
        after: Battle | None = None,
    ) -> None:
        self.id = new_id()
        self.comparison_id = after.comparison_id if after else self.id
        self.question, self.columns, self.mode = question, columns, mode
        self.pace = Pace() if hidden else None
        self.stop = threading.Event()
        self.started = self.ended = False
        self.battle: Battle | None = None  # stays None if it was stopped before any word
        self.error: Message | None = None
        self._turn = after.turn + 1 if after else 0

    def run(self, arena: Arena) -> None:
        try:
            answers = self._answer(arena)
            if not self.stop.is_set() or any(answer.reply.text for answer in answers):
                self._store(arena, answers)
        except Exception as error:
            if not isinstance(error, ArenaError):
                _log.exception("A round failed")
            self.error = explain(error)

    def _answer(self, arena: Arena) -> list[Answer]:
        with ThreadPoolExecutor(len(self.columns)) as threads:
            running = [
                threads.submit(
                    ask, arena, c.spec, self.question, previous=c.previous, stop=self.stop, on_update=c.take
                )
                for c in self.columns
            ]
            caught_up = False
            while self.pace and not caught_up and not self.stop.wait(_TICK_SECONDS):
                states = [(a.done(), len(c.text)) for a, c in zip(running, self.columns, strict=True)]
                finished = [length for done, length in states if done]
                writing = [length for done, length in states if not done]
                self.pace.advance(_TICK_SECONDS, writing, finished)
                caught_up = not writing and self.pace.shown >= max(finished)
        answers = [answer.result() for answer in running]
        if self.pace:
            answers = [replace(answer, reply=cut(answer.reply, self.pace.shown)) for answer in answers]
        return answers

    def _store(self, arena: Arena, answers: Sequence[Answer]) -> None:
        battle = Battle(
            id=self.id,
            comparison_id=self.comparison_id,
            turn=self._turn,
            mode=self.mode,
            prompt=self.question.prompt,
            picture_id=self.question.picture_id,
            sides=tuple(
                Side(c.position, a.reply.model, a.id) for c, a in zip(self.columns, answers, strict=True)
            ),
            owner=self.question.asker,
            language=detect_language(self.question.prompt),
        )
        arena.store.battles.add(battle, answers)
        self.battle = battle


class Rounds:
    """The rounds that are waiting or running, at most one for each comparison."""

    def __init__(self, arena: Arena) -> None:
        self._arena = arena
        self._threads = ThreadPoolExecutor(_ROUNDS_AT_ONCE)
        self._lock = threading.Lock()
        self._live: dict[str, Round] = {}
        self._ended: LRUCache[str, Round] = LRUCache(100)  # until the page has seen how they ended

    def start(self, round_: Round) -> None:
        with self._lock:
            if round_.comparison_id in self._live:
                raise ArenaError("The models are still answering. Wait, or press Stop.")
            if len(self._live) >= _LONGEST_QUEUE:
                raise ArenaError("The arena is busy. Try again in a minute.")
            self._live[round_.comparison_id] = round_
        self._threads.submit(self._run, round_)

    def find(self, comparison_id: str) -> Round | None:
        with self._lock:
            return self._live.get(comparison_id) or self._ended.get(comparison_id)

    def place_in_queue(self, round_: Round) -> int:
        """Counting from 1; 0 once it has started."""
        with self._lock:
            waiting = [other for other in self._live.values() if not other.started]
        return waiting.index(round_) + 1 if round_ in waiting else 0

    def stop(self, round_: Round) -> None:
        with self._lock:
            round_.stop.set()
            if not round_.started:
                self._retire(round_)

    def close(self) -> None:
        for round_ in list(self._live.values()):
            self.stop(round_)
        self._threads.shutdown()

    def _run(self, round_: Round) -> None:
        with self._lock:
            if round_.stop.is_set():
                return
            round_.started = True
        round_.run(self._arena)
        with self._lock:
            self._retire(round_)

    def _retire(self, round_: Round) -> None:
        self._live.pop(round_.comparison_id, None)
        self._ended[round_.comparison_id] = round_
        round_.ended = True
