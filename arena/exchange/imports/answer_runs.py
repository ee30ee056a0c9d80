"""From each model's answers to a run that is ready to store."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

from more_itertools import chunked

from arena.errors import message
from arena.exchange.imports.answer_rows import GivenAnswer, usually_reasons
from arena.exchange.imports.imported import Losses, OnProgress
from arena.records.answers import Actor, Answer, ModelIdentity, system_tag
from arena.records.ids import derived_id
from arena.records.runs import Entry, Run, StoredItem
from arena.store.runs.runs import RunPart
from arena.workflows.benchmark.answering import with_reply
from arena.workflows.benchmark.sets import Prepared

_AT_A_TIME = 2000  # entries, so that the rows for the database never all exist at once
_FAILED = message("Answers that failed, and have no score")
_ONLY_REASONED = message("Replies that ended before any answer, which are wrong")
_EMPTY = message("Empty answers, which are scored as unreadable")
Answered = dict[str, dict[int, GivenAnswer]]  # by model, then by the item's position


class RunWriter:
    def __init__(self, owner: Actor, losses: Losses, on_progress: OnProgress) -> None:
        self._owner, self._losses, self._on_progress, self._now = owner, losses, on_progress, time.time()
        self._steps = 0  # two for an entry: scored, and stored
        self.runs: list[tuple[Run, Sequence[StoredItem], dict[int, GivenAnswer]]] = []

    def plan(self, prepared: Prepared, answered: Answered) -> None:
        selection, items = prepared.selection, prepared.items
        # An own set's item is known by its case, as in its stored id.
        known_as = [each.item.case if selection.benchmark == "own" else each.item.id for each in items]
        for name, own in answered.items():
            system = next(iter(own.values())).system
            untagged = name.replace(system_tag(system), "")
            model = ModelIdentity(untagged, untagged, system=system)
            texts = sorted((known_as[n], given.written) for n, given in own.items() if not given.error)
            failed = sorted(known_as[n] for n, given in own.items() if given.error)
            id_ = derived_id("imported run", selection.id, model.id, texts, failed=failed)
            self.runs.append((Run(id_, selection, model, None, self._owner), items, own))

    def parts(self) -> Iterator[RunPart]:
        """All are scored first, since nobody else can write while they are being stored."""
        total, parts = sum(len(items) for _, items, _ in self.runs), list[RunPart]()
        for run, items, own in self.runs:
            model_id, reasons = run.model.id, usually_reasons(own.values())
            for some in chunked(enumerate(items), _AT_A_TIME):
                self._report(total)
                parts.append(part := RunPart(run, [], []))
                for position, stored in some:
                    self._add(part, Entry(position, stored), own.get(position), model_id, reasons)
                self._steps += len(part.entries)
        return self._reported(parts, total)

    def _reported(self, parts: Sequence[RunPart], total: int) -> Iterator[RunPart]:
        for part in parts:
            self._report(total)
            yield part
            self._steps += len(part.entries)

    def _report(self, total: int) -> None:
        self._on_progress("storing", self._steps // 2, total)

    def _add(
        self, part: RunPart, entry: Entry, given: GivenAnswer | None, model_id: str, reasons: bool
    ) -> None:
        if given is None:
            part.entries.append(entry)
            return
        stored, reply = entry.stored, given.reply(part.run.model)
        id_ = derived_id("imported answer", stored.id, model_id, given.written, failed=bool(given.error))
        prompt, made = stored.item.prompt, given.time or self._now
        part.answers.append(
            Answer(prompt, stored.picture_id, reply, None, self._owner, id=id_, created_at=made)
        )
        if given.others:
            others = tuple(dict.fromkeys((*stored.item.other_columns, *given.others)))
            entry = replace(entry, stored=replace(stored, item=replace(stored.item, other_columns=others)))
        part.entries.append(entry := with_reply(part.run, entry, id_, reply, reasons))
        if entry.only_reasoned:
            self._losses.add(_ONLY_REASONED, given.place)
        elif entry.failed or not reply.text.strip():
            self._losses.add(_FAILED if entry.failed else _EMPTY, given.place)
