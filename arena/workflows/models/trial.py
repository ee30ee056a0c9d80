"""One question to a model, and perhaps probes, to see whether it works. Nothing is stored or scored."""

import time
from collections.abc import Sequence
from dataclasses import replace

from arena.models import verdicts
from arena.models.catalog import ModelSpec
from arena.models.protocol import Done, EngineReport, Partial, Progress, Update
from arena.records.answers import Decoding, Reply
from arena.records.ids import new_id
from arena.workflows.asking import Question, request_for
from arena.workflows.context import Arena
from arena.workflows.jobs import Job
from arena.workflows.probing import Watch, ask_all

_SERVED_PROBE_TOKENS = 16  # a server may give no probabilities, or count a lone space as the one token


class Trial(Job):
    def __init__(self, spec: ModelSpec, question: Question, probes: Sequence[str] = ()) -> None:
        super().__init__(new_id(), question.asker)
        self.spec, self.question, self._probes = spec, question, probes
        self.progress = Progress("queued")
        self.text = ""
        self.reply: Reply | None = None
        self.engine: EngineReport | None = None  # a hosted model has none
        self.probed: list[Done] = []
        self.probing_seconds = 0.0

    def work(self, arena: Arena) -> None:
        spec, watch = self.spec, Watch(self.stop, on_update=self._note)
        verdicts.forget(spec.entry.id)
        request = replace(request_for(arena, spec, self.question), report=True)
        (answered,) = ask_all(arena, spec, [request], watch)
        self.reply, self.engine = answered.reply, answered.engine
        if self._probes and not self.reply.error:
            decoding = Decoding(_SERVED_PROBE_TOKENS if spec.entry.hosted else 1)
            probe = replace(request, decoding=decoding, alternatives=True, reasoning="", system="")
            probes = [replace(probe, turns=(each,)) for each in self._probes]
            started = time.perf_counter()
            self.probed = ask_all(arena, spec, probes, Watch(self.stop))
            self.probing_seconds, latest = time.perf_counter() - started, self.probed[-1]
            if spec.entry.eight_bit_verifier:  # that decoder is checked when it is first wanted
                (latest,) = ask_all(arena, spec, [replace(probes[0], eight_bit=True)], Watch(self.stop))
            self.engine = latest.engine or self.engine

    def _note(self, update: Update) -> None:
        if isinstance(update, Progress):
            self.progress = update
        elif isinstance(update, Partial):
            self.progress, self.text = Progress("writing"), update.text
