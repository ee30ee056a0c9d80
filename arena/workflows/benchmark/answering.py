"""Answering and scoring a run's items. An answer's id comes from its request, so none is paid for twice."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from threading import Event

from arena.errors import ArenaError
from arena.models.download import find_weights
from arena.models.protocol import Done, Progress, Request
from arena.models.reasoning import only_reasoned
from arena.records.answers import Answer, Detail, ModelIdentity, Reply
from arena.records.ids import derived_id
from arena.records.runs import Entry, Run
from arena.store import Store
from arena.workflows.benchmark.controls import stand_ins
from arena.workflows.benchmark.results import benchmark_of, is_refined, is_waiting
from arena.workflows.benchmark.servers import check_same_server
from arena.workflows.check.checking import CANNOT_CHECK, UNREAD_LANGUAGE, CheckPlan, check_caption, statement
from arena.workflows.check.refining import Refinement
from arena.workflows.context import Arena
from arena.workflows.probing import Watch
from evaluators.benchmarks.unanswered import no_answer
from evaluators.reasoning import split_reasoning

_LOCAL_BATCH, _HOSTED_BATCH = 16, 256
_FAILURES_IN_A_ROW = 20


@dataclass(frozen=True)
class RunProgress:
    model: str | None = None  # None while the set is being read
    stage: Progress | None = None
    done: int = 0
    total: int = 0
    seconds_left: float | None = None


def scored(run: Run, entry: Entry, answer_id: str, text: str) -> Entry:
    # An answer stored by the first release still holds its reasoning.
    answer = split_reasoning(text).answer
    if answer != text and not answer:
        return _wrong(run, entry, answer_id)
    score = benchmark_of(run).score(entry.stored.item, answer)
    return replace(entry, answer_id=answer_id, failed=False, score=score)


def _wrong(run: Run, entry: Entry, answer_id: str) -> Entry:
    score = no_answer(benchmark_of(run), entry.stored.item)
    return replace(entry, answer_id=answer_id, failed=False, score=score)


def with_reply(run: Run, entry: Entry, answer_id: str, reply: Reply, usually_reasons: bool = False) -> Entry:
    """Scored, wrong for want of an answer, or failed and left out."""
    if only_reasoned(reply, usually_reasons=usually_reasons):
        return _wrong(run, entry, answer_id)
    if reply.error:
        return replace(entry, answer_id=answer_id, failed=True)
    return scored(run, entry, answer_id, reply.text)


def rescore(store: Store, run: Run) -> None:
    """Score a run's stored answers by today's rules."""
    entries = [(entry, entry.answer_id) for entry in store.runs.entries(run.id) if entry.answer_id]
    texts = store.answers.texts(id_ for _, id_ in entries)
    unfinished = store.answers.unfinished(texts)
    finished = texts.keys() - unfinished.keys()
    usually_reasons = bool(unfinished) and 2 * store.answers.count_reasoned(finished) > len(finished)

    def again(entry: Entry, id_: str) -> Entry:
        if id_ in unfinished:
            return with_reply(run, entry, id_, unfinished[id_], usually_reasons)
        return scored(run, entry, id_, texts[id_])

    store.runs.update(run.id, [new for old, id_ in entries if (new := again(old, id_)) != old])


def _steps_done(entries: Iterable[Entry]) -> int:
    return sum(entry.answered + bool(entry.refined_id) for entry in entries)


class Runner:
    """Answers what one run still lacks."""

    def __init__(
        self, arena: Arena, run: Run, stop: Event, on_progress: Callable[[RunProgress], None]
    ) -> None:
        if run.decoding is None:
            raise ArenaError("These answers were made elsewhere, so there is nothing to resume.")
        self._arena, self._store, self._run = arena, arena.store, run
        self._stop, self._on_progress = stop, on_progress
        self._decoding, self._spec = run.decoding, arena.catalog.spec_asked_for(run.model)
        check_same_server(run, self._spec)
        self._entries: dict[int, Entry] = {}  # by position; an erasure leaves gaps
        self._stand_ins: dict[str, str | None] = {}
        self._model: ModelIdentity | None = None
        self._failures = self._done = self._total = 0
        self._began: tuple[float, int] | None = None
        self._any_cut_off = False

    def finish(self) -> None:
        rescore(self._store, self._run)
        # Read only now, with today's scores, since they are saved again.
        self._entries = {entry.position: entry for entry in self._store.runs.entries(self._run.id)}
        if earlier := self._store.runs.coverage(self._run.id).model:
            self._check_stored(earlier)
        if control := self._run.model.control:
            items = (entry.stored for entry in self._entries.values())
            self._stand_ins = stand_ins(control, items, self._run.selection.seed)
        self._adopt_stored_answers([*self._entries.values()])
        self._total = len(self._entries) + sum(
            is_refined(self._run, entry) for entry in self._entries.values()
        )
        self._done = _steps_done(self._entries.values())
        self._report(None)
        others_have = self._do_what_is_free()
        for batch in self._batches(others_have):
            self._report(Progress("queued"))
            with self._store.leases.wait_for(map(self._answer_id, batch), self._stop) as held:
                if held:
                    self._do(batch)
        if self._any_cut_off:  # only the other answers can tell whether that was reasoning
            rescore(self._store, self._run)

    def _do_what_is_free(self) -> list[Entry]:
        """Returns the entries that another process is answering, for this run or one that shares them."""
        others_have = []
        for batch in self._batches(self._entries.values()):
            ids = [self._answer_id(entry) for entry in batch]
            with self._store.leases.take(ids) as held:
                self._do([entry for entry, id_ in zip(batch, ids, strict=True) if id_ in held])
            others_have += [entry for entry, id_ in zip(batch, ids, strict=True) if id_ not in held]
        return others_have

    def _do(self, batch: Sequence[Entry]) -> None:
        """Call it with their leases held. What another process has stored meanwhile is not asked again."""
        positions = [entry.position for entry in batch]
        before = _steps_done(batch)
        self._adopt_stored_answers(self._store.runs.entries(self._run.id, positions))
        if gained := _steps_done(self._entries[at] for at in positions) - before:
            self._done += gained
            self._report(None)
        self._generate([self._entries[at] for at in positions if not self._entries[at].answered])
        for position in positions:  # while the picture is still in the model's cache
            self._refine(self._entries[position])

    def _answer_id(self, entry: Entry) -> str:
        run, swapped_in = self._run, self._stand_ins.get(entry.stored.picture_id or "")
        asked = (entry.stored.id, run.model.id, *self._decoding.id_parts, run.attempt)
        return derived_id("answer", *asked, swapped_in=swapped_in)

    def _shown(self, entry: Entry) -> str | None:
        """The id of the picture that the model gets."""
        own = entry.stored.picture_id
        return self._stand_ins.get(own or "", own)

    def _adopt_stored_answers(self, latest: Sequence[Entry]) -> None:
        """A smaller sample, a run without refinement or another process has answered some of these."""
        waiting = {self._answer_id(e): e for e in latest if not self._entries[e.position].answered}
        self._entries.update((entry.position, entry) for entry in latest)
        stored = iter(self._store.answers.texts(waiting))
        while ids := list(islice(stored, _HOSTED_BATCH)):
            replies = {id_: answer.reply for id_, answer in self._store.answers.get_many(ids).items()}
            for reply in replies.values():
                self._check_stored(reply.model)
            self._save([self._with_reply(waiting[id_], id_, reply) for id_, reply in replies.items()])

    def _with_reply(self, entry: Entry, answer_id: str, reply: Reply) -> Entry:
        self._any_cut_off |= reply.stop_reason == "length"
        new = with_reply(self._run, entry, answer_id, reply)
        self._total -= is_refined(self._run, entry) and new.only_reasoned  # there is no caption to refine
        return new

    def _check_stored(self, model: ModelIdentity) -> None:
        self._spec = self._arena.catalog.computing_like(self._spec, model)
        self._check_same_model(model, outdated=self._model is None and self._has_other_weights(model))

    def _check_same_model(self, model: ModelIdentity, *, outdated: bool = False) -> None:
        self._model = self._model or model
        if outdated or model != self._model:
            raise ArenaError(
                "{model} has another revision or method than when this run began. Start a fresh run.",
                model=model.label,
            )

    def _has_other_weights(self, model: ModelIdentity) -> bool:
        """A folder may have been trained over, or another revision set, since a stored answer was written."""
        entry = self._spec.entry
        if entry.hosted:
            return False
        if weights := find_weights(entry):
            return weights.revision not in model.revision.split("+")  # an adapter's, and its base's
        if not entry.revision:
            return False
        return self._arena.pool.fetch(self._spec, self._report).revision != model.revision

    def _save(self, changed: Sequence[Entry], made: Sequence[Answer] = ()) -> None:
        self._store.runs.update(self._run.id, changed, made)
        for entry in changed:
            self._entries[entry.position] = entry

    def _batches(self, entries: Iterable[Entry]) -> Iterator[list[Entry]]:
        """What is left to do, with the items of a picture together."""
        by_picture = defaultdict(list)
        for entry in entries:
            if is_waiting(self._run, entry):
                by_picture[entry.stored.picture_id].append(entry)
        left = (entry for own in by_picture.values() for entry in own)
        size = _HOSTED_BATCH if self._spec.entry.hosted else _LOCAL_BATCH
        while not self._stop.is_set() and (batch := list(islice(left, size))):
            yield batch

    def _generate(self, batch: Sequence[Entry]) -> None:
        path_of = self._store.pictures.path_of
        requests = [
            Request((entry.stored.item.prompt,), path_of(self._shown(entry)), self._detail, self._decoding)
            for entry in batch
        ]
        if not requests:
            return
        for update in self._arena.pool.generate(self._spec, requests, self._stop, background=True):
            if isinstance(update, Progress):
                self._report(update)
            elif isinstance(update, Done) and update.reply.stop_reason != "stopped":
                self._keep(batch[update.index], update)

    @property
    def _detail(self) -> Detail:
        return "low" if self._run.model.detail == "low" else "high"

    def _keep(self, entry: Entry, done: Done) -> None:
        reply = replace(done.reply, model=replace(done.reply.model, control=self._run.model.control))
        answer = Answer(entry.stored.item.prompt, self._shown(entry), reply, self._decoding, self._run.owner)
        if reply.error and not only_reasoned(reply):
            self._save([replace(entry, answer_id=answer.id, failed=True)], [answer])
            self._failures += 1
            if done.fatal or self._failures >= _FAILURES_IN_A_ROW:
                raise ArenaError.of(reply.error)
        else:
            self._failures = 0
            self._check_same_model(reply.model)
            answer = replace(answer, id=self._answer_id(entry))
            self._save([self._with_reply(entry, answer.id, reply)], [answer])
        self._done += 1
        self._report(Progress("writing"))

    def _refine(self, entry: Entry) -> None:
        name, stop = self._run.refine, self._stop
        if not (name and entry.answered and is_waiting(self._run, entry)) or stop.is_set():
            return
        caption = self._store.answers.get(entry.answer_id or "")
        how = Refinement.named(name)
        plan = CheckPlan(how.mode, triggers=how.triggers, rounds=how.rounds)
        trace = check_caption(self._arena, caption, plan, self._run.owner, Watch(stop, background=True))
        if trace.outcome == "stopped":
            return
        # A caption in another language stays as it is, like one without triggers.
        if trace.outcome in CANNOT_CHECK and trace.outcome not in UNREAD_LANGUAGE:
            raise ArenaError.of(statement(trace))
        self._save([replace(entry, refined_id=trace.refined_id)])
        self._done += 1
        self._report(Progress("writing"))

    def _report(self, stage: Progress | None) -> None:
        now, left = time.monotonic(), None
        if self._began is None and stage and stage.stage in ("reading", "writing"):  # loading is no guide
            self._began = (now, self._done)
        if self._began and self._done > self._began[1]:
            left = (now - self._began[0]) / (self._done - self._began[1]) * (self._total - self._done)
        self._on_progress(RunProgress(self._spec.contender, stage, self._done, self._total, left))
