"""Checking a whole set of captions with one verifier."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from more_itertools import chunked

from arena.errors import ArenaError
from arena.models.catalog import ModelSpec
from arena.models.protocol import Progress, Update
from arena.records.answers import Actor, Answer, Detail
from arena.records.audits import Audit, AuditItem
from arena.records.checks import Check
from arena.records.ids import derived_id
from arena.records.runs import Entry, Run
from arena.store import Store
from arena.store.database import pages
from arena.workflows.asking import MAX_NAME_CHARACTERS, clean_text, refuse_controls
from arena.workflows.benchmark.own_sets import DEFAULT_PROMPT
from arena.workflows.benchmark.running import RunJob, RunPlan
from arena.workflows.benchmark.sets import SetChoice
from arena.workflows.check.checking import DEFAULT_MODE, CheckPlan, check_caption, statement
from arena.workflows.check.evidence import is_of_every_kind
from arena.workflows.context import Arena
from arena.workflows.jobs import Job
from arena.workflows.probing import Watch

_FAILURES_IN_A_ROW = 5
_CAPTION_TOKENS = 256
_AT_A_TIME = 500


@dataclass(frozen=True)
class Captions:
    """What to audit: each caption's item id and answer id."""

    name: str
    items: Sequence[tuple[str, str]]
    made: Sequence[Answer] = ()  # those that are not stored yet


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


# Takes a table, its owner, a limit on its rows, and what to call with the rows done and their total.
ReadTable = Callable[[Store, Path, Actor, int | None, Callable[[int, int], None]], Captions]


@dataclass(frozen=True)
class AuditPlan:
    source: Path | Sequence[Run] | Captions  # a path is a table, or a folder of pictures
    verifier: ModelSpec
    owner: Actor
    read_table: ReadTable  # given, since the imports are built on the workflows
    detail: Detail | None = None
    limit: int | None = None
    # For a folder
    writers: Sequence[ModelSpec] = ()  # by default, the verifier
    prompt: str = DEFAULT_PROMPT
    max_tokens: int | None = None


@dataclass(frozen=True)
class AuditProgress:
    step: Literal["reading", "captioning", "checking"]
    done: int = 0
    total: int = 0
    stage: Progress | None = None  # the model's

    def __str__(self) -> str:
        stage = f" ({self.stage})" if self.stage else ""
        return f"{self.step.capitalize()}: {self.done} of {self.total}{stage}"


class _Stopped(Exception):
    pass


def create_audit(
    arena: Arena, captions: Captions, verifier: ModelSpec, detail: Detail | None, owner: Actor
) -> Audit:
    if not captions.items:
        raise ArenaError("There are no answers with a picture to audit in {name}.", name=captions.name)
    model = replace(verifier, system="").identity(detail or arena.catalog.detail_for(verifier))
    audit = Audit(derived_id("audit", model.id, captions.items), captions.name, model, owner)
    arena.store.audits.add(
        audit, [AuditItem(place, *each) for place, each in enumerate(captions.items)], captions.made
    )
    arena.store.audits.change(audit.id, archived=False)  # starting it again takes it out
    return arena.store.audits.get(audit.id)


def is_settled(check: Check | None) -> bool:
    """Whether trying again would give the same."""
    return check is not None and check.outcome not in ("failed", "stopped")


class AuditJob(Job):
    """Gathers a plan's captions, or takes up a stored audit, and checks what is still unchecked."""

    background = True

    def __init__(self, key: str, what: AuditPlan | Audit) -> None:
        super().__init__(key, what.owner)
        self._what = what
        self.audit = what if isinstance(what, Audit) else None  # a plan has none until its captions are there
        self._progress = AuditProgress("checking" if self.audit else "reading")
        self._captioning: RunJob | None = None

    @property
    def progress(self) -> AuditProgress:
        if self._captioning is None or self.audit:
            return self._progress
        run = self._captioning.progress
        return AuditProgress("captioning" if run.model else "reading", run.done, run.total, run.stage)

    def work(self, arena: Arena) -> None:
        what = self._what
        with suppress(_Stopped):
            if isinstance(what, AuditPlan):
                what = create_audit(arena, self._gather(arena, what), what.verifier, what.detail, what.owner)
            self._progress, self.audit = AuditProgress("checking"), what
            self._check(arena, what)

    def _gather(self, arena: Arena, plan: AuditPlan) -> Captions:
        if isinstance(plan.source, Captions):
            return plan.source
        if not isinstance(plan.source, Path):
            return captions_of_runs(arena.store, plan.source, plan.limit)
        if (path := plan.source.expanduser()).is_dir():
            return self._caption(arena, plan, path)
        return plan.read_table(arena.store, path, plan.owner, plan.limit, self._on_row)

    def _on_row(self, done: int, total: int) -> None:
        if self.stop.is_set():
            raise _Stopped
        self._progress = AuditProgress("reading", done, total)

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

    def _on_update(self, update: Update) -> None:
        if isinstance(update, Progress):
            self._progress = replace(self._progress, stage=update)

    def _check(self, arena: Arena, audit: Audit) -> None:
        """A picture's captions go together, so that it is read once."""
        store, model = arena.store, audit.verifier
        detail: Detail = "low" if model.detail == "low" else "high"
        spec = arena.catalog.spec_asked_for(model)
        plan = CheckPlan(verifier=spec, detail=detail)
        items = store.audits.items(audit.id)
        checks = store.checks.get_many(item.verification_id for item in items if item.verification_id)
        done = {id_ for id_, check in checks.items() if is_settled(check) and _is_whole(check)}
        waiting = [item for item in items if item.verification_id not in done]
        self._progress = AuditProgress("checking", len(items) - len(waiting), len(items))
        watch, failures = Watch(self.stop, on_update=self._on_update, background=True), 0
        pictures = {
            id_: answer.picture_id or ""
            for page in pages(item.answer_id for item in waiting)
            for id_, answer in store.answers.get_many(page).items()
        }
        for item in sorted(waiting, key=lambda item: pictures[item.answer_id]):
            caption = store.answers.get(item.answer_id)
            check = _earlier(store, caption, audit) or check_caption(arena, caption, plan, audit.owner, watch)
            if check.outcome == "stopped":
                return
            store.audits.update(audit.id, replace(item, verification_id=check.id))
            self._progress = AuditProgress("checking", self._progress.done + 1, len(items))
            failures = failures + 1 if check.outcome == "failed" and not caption.reply.error else 0
            if failures >= min(_FAILURES_IN_A_ROW, len(items)):
                raise ArenaError.of(statement(check))


def _earlier(store: Store, caption: Answer, audit: Audit) -> Check | None:
    """This verifier's check in another audit, such as one of fewer rows, or that of a run's failure."""
    for check in reversed(store.checks.of_captions([caption.id])):
        same = check.verifier and replace(check.verifier, revision="", method="") == audit.verifier
        doubted = any(finding.doubt is not None for finding in check.findings)
        if (same and doubted and check.mode == DEFAULT_MODE and _is_whole(check)) or caption.reply.error:
            return check
    return None


def _is_whole(check: Check) -> bool:
    """Not if a witness could not be had, nor if an earlier release made it, which saw few kinds of claim."""
    sees_every_kind = any(map(is_of_every_kind, check.findings))
    return (sees_every_kind or not check.findings) and all(f.reason != "unavailable" for f in check.findings)
