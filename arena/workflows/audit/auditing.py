"""Checking a whole set of captions with one verifier."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal

from more_itertools import chunked

from arena.errors import ArenaError, Message, message
from arena.models.catalog import ModelSpec
from arena.models.protocol import Progress
from arena.records.answers import CAPTION_PROMPT, Actor, Detail
from arena.records.audits import Audit, AuditItem, AuditSource
from arena.records.ids import derived_id
from arena.records.runs import Entry, Run
from arena.store import Store
from arena.workflows.asking import MAX_NAME_CHARACTERS, clean_text, refuse_controls
from arena.workflows.audit.captions import Captions, CaptionSource
from arena.workflows.audit.estimates import Pace, duration_text, size_text
from arena.workflows.audit.workers import Workers
from arena.workflows.benchmark.running import RunJob, RunPlan
from arena.workflows.benchmark.sets import SetChoice
from arena.workflows.context import Arena
from arena.workflows.jobs import Job

_CAPTION_TOKENS = 256
_AT_A_TIME = 500
_ROWS_FOR_AN_ESTIMATE = 50
OWN_CAPTIONS = message("The source's own captions are checked.")
NEW_CAPTIONS = message("The folder's pictures are captioned afresh, and those captions are checked.")


def _file_id(entry: Entry) -> str:
    """Where a file's ids name answers and not questions, its items are numbered and the id is a column."""
    item = entry.stored.item
    return next((column.value for column in item.other_columns if column.name == "id"), item.id)


def captions_of_runs(store: Store, runs: Sequence[Run], limit: int | None = None) -> Captions:
    refuse_controls(run.model for run in runs)
    entries = (entry for run in runs for entry in store.runs.entries(run.id, brief=True)[:limit])
    items = [(_file_id(e), e.answer_id) for e in entries if e.answer_id and e.stored.picture_id]
    return Captions(", ".join(dict.fromkeys(run.selection.name for run in runs)), list(dict.fromkeys(items)))


def captions_of_answers(store: Store, name: str, ids: Sequence[str], limit: int | None = None) -> Captions:
    """Those that have a text and a picture. A control's picture is not its question's, so it is left out."""
    items = []
    for page in chunked(ids, _AT_A_TIME):
        answers, entries = store.answers.get_many(page), store.runs.of_answers(page)
        for answer in filter(None, map(answers.get, page)):
            reply = answer.reply
            if answer.picture_id and reply.text and not (reply.error or reply.model.control):
                item_id = _file_id(entries[answer.id][1]) if answer.id in entries else answer.id[:8]
                items.append((item_id, answer.id))
    return Captions(_checked_name(name), items[:limit])


def _checked_name(name: str) -> str:
    if not (name := clean_text(name, MAX_NAME_CHARACTERS)):
        raise ArenaError("Give the audit a name.")
    return name


def edit_audit(store: Store, audit: Audit, name: str | None, archived: bool | None) -> None:
    store.audits.change(audit.id, name=None if name is None else _checked_name(name), archived=archived)


# Takes a set, its owner, a limit on its captions, and what to call with the rows done and their total.
ReadTable = Callable[[Store, CaptionSource, Actor, int | None, Callable[[int, int], None]], Captions]


@dataclass(frozen=True)
class AuditPlan:
    source: CaptionSource | Sequence[Run] | Captions
    verifier: ModelSpec
    owner: Actor
    read_table: ReadTable  # given, like `holds_captions`, since the imports are built on the workflows
    detail: Detail | None = None
    limit: int | None = None
    # For a folder
    writers: Sequence[ModelSpec] = ()  # they caption it afresh; so does the verifier, if it has no captions
    prompt: str = CAPTION_PROMPT
    max_tokens: int | None = None
    holds_captions: Callable[[CaptionSource], bool] = lambda _: True

    def captions_afresh(self) -> bool:
        if not (isinstance(self.source, CaptionSource) and self.source.path.expanduser().is_dir()):
            return False
        # Whoever names a column expects a table, and should hear that there is none.
        return bool(self.writers) or not (self.source.columns or self.holds_captions(self.source))


@dataclass(frozen=True)
class AuditProgress:
    step: Literal["reading", "captioning", "checking"]
    done: int = 0
    total: int = 0
    stage: Progress | None = None  # the model's
    seconds_left: float | None = None

    def __str__(self) -> str:
        total = f" of {self.total}" if self.total else ""
        left = "" if self.seconds_left is None else f", about {duration_text(self.seconds_left)} left"
        stage = f" ({self.stage})" if self.stage else ""
        return f"{self.step.capitalize()}: {self.done}{total}{left}{stage}"


class _Stopped(Exception):
    pass


def create_audit(
    arena: Arena,
    captions: Captions,
    verifier: ModelSpec,
    detail: Detail | None,
    owner: Actor,
    source: AuditSource | None = None,
) -> Audit:
    if not captions.items:
        raise ArenaError("There are no answers with a picture to audit in {name}.", name=captions.name)
    model = replace(verifier, system="").identity(detail or arena.catalog.detail_for(verifier))
    audit = Audit(derived_id("audit", model.id, captions.items), captions.name, model, owner, source=source)
    items = [AuditItem(position, *each) for position, each in enumerate(captions.items)]
    if captions.places:
        found = zip(items, captions.places, captions.rows, strict=True)
        items = [replace(item, place=place, source_row=row) for item, place, row in found]
    arena.store.audits.add(audit, items, captions.made)
    arena.store.audits.change(audit.id, archived=False)  # starting it again takes it out
    return replace(arena.store.audits.get(audit.id), source=source)


class AuditJob(Job):
    """Gathers a plan's captions, or takes up a stored audit, and checks what is still unchecked."""

    background = True

    def __init__(self, key: str, what: AuditPlan | Audit) -> None:
        super().__init__(key, what.owner)
        self._what = what
        self.audit = what if isinstance(what, Audit) else None  # a plan has none until its captions are there
        self.notices: list[Message] = []  # what it is about to do, and what that will take
        self._progress = AuditProgress("checking" if self.audit else "reading")
        self._captioning: RunJob | None = None
        self._workers: Workers | None = None

    @property
    def progress(self) -> AuditProgress:
        if workers := self._workers:
            return AuditProgress("checking", workers.done, workers.total, workers.stage, workers.seconds_left)
        if self._captioning is None or self.audit:
            return self._progress
        run = self._captioning.progress
        return AuditProgress("captioning" if run.model else "reading", run.done, run.total, run.stage)

    @property
    def unfinished(self) -> Message | None:
        """What ended it early, or kept its verifier from checking some captions."""
        return self.error or (self._workers.outage if self._workers else None)

    def work(self, arena: Arena) -> None:
        with suppress(_Stopped):
            audit = self._what if isinstance(self._what, Audit) else self._create(arena, self._what)
            self._progress, self.audit = AuditProgress("checking"), audit
            self._workers = Workers(arena, audit, self.stop, self.notices.append)
            self._workers.check_all()

    def _create(self, arena: Arena, plan: AuditPlan) -> Audit:
        source = None
        if isinstance(plan.source, Captions):
            captions = plan.source
        elif isinstance(plan.source, CaptionSource):
            captions, source = self._read(arena, plan, plan.source)
        else:
            captions = captions_of_runs(arena.store, plan.source, plan.limit)
        return create_audit(arena, captions, plan.verifier, plan.detail, plan.owner, source)

    def _read(self, arena: Arena, plan: AuditPlan, given: CaptionSource) -> tuple[Captions, AuditSource]:
        path = given.path.expanduser()
        if plan.captions_afresh():
            self.notices.append(NEW_CAPTIONS)
            return self._caption(arena, plan, path), AuditSource(path.absolute(), captioned=True)
        self.notices.append(OWN_CAPTIONS)
        on_row = partial(
            self._on_row, arena.store, arena.store.pictures.bytes_written, Pace(_ROWS_FOR_AN_ESTIMATE)
        )
        captions = plan.read_table(arena.store, replace(given, path=path), plan.owner, plan.limit, on_row)
        self.notices += [
            message("{count} cannot be checked. The first: {first}", count=each.count, first=each.first)
            for each in captions.left_out
        ]
        limit = plan.limit if plan.limit == len(captions.items) else None
        left_out = {each.cause: each.count for each in captions.left_out}
        return captions, AuditSource(path.absolute(), given.columns, given.encoding, limit, left_out)

    def _on_row(self, store: Store, bytes_before: int, pace: Pace, done: int, total: int) -> None:
        if self.stop.is_set():
            raise _Stopped
        if done > self._progress.done:
            pace.note_one()
        left = pace.seconds_for(max(total - done, 0))
        if left is not None and self._progress.seconds_left is None:
            size = (store.pictures.bytes_written - bytes_before) * total // done
            self.notices.append(
                message(
                    "Copying the pictures into the data folder will take about {time} and {size} of disk.",
                    time=duration_text(left),
                    size=size_text(size),
                )
            )
        self._progress = AuditProgress("reading", done, total, seconds_left=left)

    def _caption(self, arena: Arena, plan: AuditPlan, folder: Path) -> Captions:
        """As a run, which resumes by itself."""
        choice = SetChoice("own", folder, plan.limit, prompt=plan.prompt)
        settings = (plan.owner, plan.detail, plan.max_tokens or _CAPTION_TOKENS)
        quick = arena.catalog.default_detail == "low"
        job = RunJob(self.key, RunPlan(choice, plan.writers or [plan.verifier], *settings, quick=quick))
        job.stop, self._captioning = self.stop, job
        job.work(arena)
        if self.stop.is_set():  # half the captions would make another audit than the whole
            raise _Stopped
        for error in job.errors.values():
            raise ArenaError.of(error)
        return captions_of_runs(arena.store, job.runs)
