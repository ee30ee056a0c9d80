"""A battle while it is being answered."""

import time
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextvars import copy_context
from dataclasses import dataclass, field, replace
from functools import partial
from threading import Event

from arena.errors import message
from arena.models.catalog import ModelSpec
from arena.models.protocol import Done, Partial, Progress, Update
from arena.records.answers import Answer, Reply
from arena.records.battles import Battle, BattleMode, Side
from arena.records.ids import new_id
from arena.workflows.asking import Question, ask
from arena.workflows.compare.pacing import Pace, cut
from arena.workflows.context import Arena
from arena.workflows.jobs import Job
from evaluators.language import detect_language

_TICK_SECONDS = 0.04
PATIENCE_SECONDS = 10.0  # of silence, after which the person may go on without a model
LEFT_OUT = message("This model had gone silent, so the comparison went on without it.")


@dataclass(eq=False)
class Column:
    position: int
    spec: ModelSpec
    previous: Answer | None = None
    progress: Progress = field(default_factory=lambda: Progress("queued"))
    text: str = ""
    reasoning: str = ""
    reply: Reply | None = None
    left_out: bool = False
    wrote_at: float = field(default_factory=time.monotonic)
    stop: Event = field(default_factory=Event)

    @property
    def failed(self) -> bool:
        return self.left_out or (self.reply is not None and self.reply.stop_reason == "failed")

    def take(self, update: Update, *, hidden: bool = False) -> None:
        if isinstance(update, Partial):  # reasoning is no silence, even where it is not shown
            self.wrote_at = time.monotonic()
        match update:
            case Progress():
                self.progress = update
            case Partial() if hidden and self.spec.reasoning and not update.reasoning:
                pass  # this may yet prove to be reasoning whose opening tag was in the prompt
            case Partial(text=text, reasoning=reasoning):
                # The text shrinks when a closing tag shows that it had been reasoning.
                self.text, self.reasoning = text, reasoning
                if text:
                    self.progress = Progress("writing")
            case Done(reply=reply):
                self.text, self.reasoning, self.reply = reply.text, reply.reasoning, reply


class Round(Job):
    def __init__(
        self,
        question: Question,
        columns: Sequence[Column],
        mode: BattleMode,
        *,
        hidden: bool,
        after: Battle | None = None,
    ) -> None:
        self.id = new_id()
        self.comparison_id = after.comparison_id if after else self.id
        super().__init__(self.comparison_id, question.asker)
        self.question, self.columns, self.mode = question, columns, mode
        self.pace = Pace() if hidden else None
        self.battle: Battle | None = None  # stays None if it was stopped before any word
        self.turn = after.turn + 1 if after else 0

    def silent(self) -> list[Column]:
        """The columns that the person may go on without. None is ever left out unasked: it may be loading."""
        since = time.monotonic() - PATIENCE_SECONDS
        quiet = [c for c in self.columns if c.reply is None and not c.left_out and c.wrote_at <= since]
        return quiet if self._can_do_without(quiet) else []

    def go_on(self) -> None:
        for column in self.silent():
            column.left_out = True
            column.stop.set()

    def _can_do_without(self, columns: Sequence[Column]) -> bool:
        """One answer to a blind follow-up is too few: the vote would fall back on the turn before, now
        knowing which model is the slower."""
        others = [c for c in self.columns if c.text and not c.failed and c not in columns]
        return len(others) >= (2 if self.pace and self.turn else 1)

    def work(self, arena: Arena) -> None:
        answers = self._answer(arena)
        written = any(a.reply.text or (a.reply.reasoning and not self.pace) for a in answers)
        if written or not self.stop.is_set():
            self._store(arena, answers)

    def _answer(self, arena: Arena) -> list[Answer]:
        def answer_in(column: Column) -> Answer:
            column.wrote_at = time.monotonic()
            take = partial(column.take, hidden=self.pace is not None)
            return ask(
                arena, column.spec, self.question, previous=column.previous, stop=column.stop, on_update=take
            )

        with ThreadPoolExecutor(len(self.columns)) as threads:
            running = [threads.submit(copy_context().run, answer_in, column) for column in self.columns]
            try:
                self._wait_for(running)
                self.go_on()  # only after Stop is any column still silent
            finally:
                for column in self.columns:
                    column.stop.set()
        answers = [
            _left_out(answer.result()) if column.left_out else answer.result()
            for answer, column in zip(running, self.columns, strict=True)
        ]
        if self.pace and (length := self._length_kept(self.pace, answers)) is not None:
            answers = [replace(answer, reply=cut(answer.reply, length)) for answer in answers]
        return answers

    def _wait_for(self, running: Sequence[Future[Answer]]) -> None:
        """Until every answer has been written and shown, or Stop."""
        if not self.pace:
            while wait(running, _TICK_SECONDS).not_done and not self.stop.is_set():
                pass
            return
        caught_up = False
        while not caught_up and not self.stop.wait(_TICK_SECONDS):
            states = [
                (a.done() or c.left_out, len(c.text)) for a, c in zip(running, self.columns, strict=True)
            ]
            finished = [length for done, length in states if done]
            writing = [length for done, length in states if not done]
            self.pace.advance(_TICK_SECONDS, writing, finished)
            caught_up = not writing and self.pace.shown >= max(finished)

    def _length_kept(self, pace: Pace, answers: Sequence[Answer]) -> int | None:
        """Where Stop cuts blind answers, if anywhere. One that never began gets no vote, so sets no limit."""
        stopped = [
            column
            for column, answer in zip(self.columns, answers, strict=True)
            if answer.reply.stop_reason == "stopped"
        ]
        if not self._can_do_without([column for column in stopped if not column.text]):
            return pace.shown if stopped else None
        return min((len(column.text) for column in stopped if column.text), default=None)

    def _store(self, arena: Arena, answers: Sequence[Answer]) -> None:
        battle = Battle(
            id=self.id,
            comparison_id=self.comparison_id,
            turn=self.turn,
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


def _left_out(answer: Answer) -> Answer:
    """A failure even if it ended just then: it has been singled out, so a vote for it would not be blind."""
    return replace(answer, reply=replace(answer.reply, stop_reason="failed", error=LEFT_OUT))
