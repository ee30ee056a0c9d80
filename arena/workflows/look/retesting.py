"""Asking stored answers' models the same question again, on a changed picture.

The new answers form no battle, so they get no votes and move no rating.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import replace

from arena.errors import ArenaError
from arena.models.catalog import ModelSpec
from arena.records.answers import Actor, Answer
from arena.records.changes import ChangeKind, Retest
from arena.records.ids import new_id
from arena.records.regions import Box
from arena.workflows.asking import ask, clean_text, question_like, refuse_controls
from arena.workflows.compare.rounds import Column
from arena.workflows.context import Arena
from arena.workflows.jobs import Job
from arena.workflows.look.changing import change_picture
from arena.workflows.look.locating import MAX_PHRASE_CHARACTERS
from evaluators.claims.denials import is_said_absent, mentions
from evaluators.claims.grammar import Offsets


def writers_of(arena: Arena, answers: Sequence[Answer]) -> list[ModelSpec]:
    refuse_controls(answer.reply.model for answer in answers)
    return [arena.catalog.spec_of(answer.reply.model) for answer in answers]


def affirmed_mentions(text: str, phrase: str) -> list[Offsets]:
    """Where the text still says the phrase: "there is no tower" does not say "tower"."""
    return [span for span in mentions(text, phrase) if not is_said_absent(text, span)]


class Retesting(Job):
    """All but the picture stays as it was: the model, its settings and the turns before."""

    def __init__(
        self, arena: Arena, answers: Sequence[Answer], kind: ChangeKind, box: Box, phrase: str, owner: Actor
    ) -> None:
        super().__init__(new_id(), owner)
        store, self._asker = arena.store, owner
        # A repair is no reply to the question, so its caption is the one to ask for again.
        self.originals = [*{each.id: each for each in map(store.answers.original, answers)}.values()]
        if len({(each.picture_id, each.prompt) for each in self.originals}) != 1:
            raise ArenaError("Choose answers to one question about one picture.")
        if (source_id := self.originals[0].picture_id) is None:
            raise ArenaError("This answer has no picture to change.")
        self.columns = [
            Column(position, spec, store.answers.get(each.parent_id) if each.parent_id else None)
            for position, (each, spec) in enumerate(
                zip(self.originals, writers_of(arena, self.originals), strict=True)
            )
        ]
        self.phrase = clean_text(phrase, MAX_PHRASE_CHARACTERS)
        self.change = change_picture(store, source_id, kind, box, owner)
        self.picture_id = self.change.picture_id
        self.answers: list[Answer] = []  # stays empty if it was stopped before any word

    def work(self, arena: Arena) -> None:
        def again(original: Answer, column: Column) -> Answer:
            question = replace(
                question_like(original, original.prompt, self._asker), picture_id=self.picture_id
            )
            return ask(
                arena, column.spec, question, previous=column.previous, stop=self.stop, on_update=column.take
            )

        with ThreadPoolExecutor(len(self.columns)) as threads:
            pairs = zip(self.originals, self.columns, strict=True)
            running = [threads.submit(copy_context().run, again, each, column) for each, column in pairs]
        answers = [each.result() for each in running]
        if self.stop.is_set() and not any(answer.reply.text for answer in answers):
            return
        links = [
            Retest(answer.id, original.id, self.key, self.change, self.phrase)
            for answer, original in zip(answers, self.originals, strict=True)
        ]
        arena.store.changes.add_retests(links, answers)
        self.answers = answers
