"""The actions for auditing a whole set of captions, on the Check page."""

from dataclasses import dataclass, replace
from math import ceil
from pathlib import Path
from typing import Annotated

from pydantic import Field

from arena.errors import ArenaError, Message
from arena.exchange.imports.captions import read_captions
from arena.records.answers import Detail
from arena.records.audits import Audit
from arena.records.runs import Run
from arena.ui.access.permissions import offered, require_models
from arena.ui.actions import Caller
from arena.ui.pages.history import Filter, found_ids
from arena.ui.pages.start import ChosenModel
from arena.workflows.asking import clean_prompt
from arena.workflows.audit import auditing
from arena.workflows.audit.auditing import AuditJob, AuditPlan, AuditProgress, Captions
from arena.workflows.audit.results import AuditResult, audit_result
from arena.workflows.benchmark.own_sets import DEFAULT_PROMPT
from arena.workflows.label.queues import queue_of_audit

_KEY = "audit"  # one at a time: two would only take turns on the same device
PAGE_SIZE = 10


@dataclass(frozen=True)
class AuditStatus:
    audit_id: str | None  # None while the captions are being gathered
    progress: AuditProgress
    ended: bool
    error: Message | None


@dataclass(frozen=True)
class AuditHeading:
    """Without its owner, since a demo's visitors read it too."""

    id: str
    name: str
    verifier: str
    created_at: float
    archived: bool


@dataclass(frozen=True)
class AuditPage:
    """An audit with one page of its answers."""

    heading: AuditHeading
    result: AuditResult
    total: int
    page: int
    pages: int


def _start(caller: Caller, what: AuditPlan | Audit) -> None:
    require_models(caller)
    if caller.services.jobs.under_way(_KEY):
        raise ArenaError("An audit is under way. Wait for it, or stop it.")
    caller.services.jobs.start(AuditJob(_KEY, what))


def start_audit(
    caller: Caller,
    run_ids: list[str],
    path: str,
    verifier: ChosenModel,
    detail: Detail | None,
    limit: Annotated[int, Field(ge=1)] | None,
    writer: ChosenModel | None,
    prompt: str,
    found: Filter | None = None,
    name: str = "",
) -> None:
    """Of what a filter has `found`, which takes a `name`; or of runs; or of what is at the path."""
    source: Path | list[Run] | Captions
    if found:
        source = auditing.captions_of_answers(caller.arena.store, name, found_ids(caller, found), limit)
    elif run_ids:
        source = [*map(caller.arena.store.runs.get, run_ids)]
    elif path := path.strip().strip('"'):
        source = Path(path)
    else:
        raise ArenaError("Give the path of a table or a folder, or choose a run.")
    plan = AuditPlan(
        source=source,
        verifier=offered(caller, *verifier),
        owner=caller.actor,
        read_table=read_captions,
        detail=detail,
        limit=limit,
        writers=[offered(caller, *writer)] if writer else [],
        prompt=clean_prompt(prompt.strip() or DEFAULT_PROMPT),
    )
    _start(caller, plan)


def resume_audit(caller: Caller, id: str) -> None:
    _start(caller, caller.arena.store.audits.get(id))


def edit_audit(caller: Caller, id: str, name: str | None = None, archived: bool | None = None) -> None:
    auditing.edit_audit(caller.arena.store, caller.arena.store.audits.get(id), name, archived)


def audit_status(caller: Caller) -> AuditStatus | None:
    if (job := caller.services.jobs.find(_KEY, AuditJob)) is None:
        return None
    ended = job.ended  # read first, so that what follows is final if it has
    return AuditStatus(job.audit.id if job.audit else None, job.progress, ended, job.error)


def _heading(audit: Audit) -> AuditHeading:
    return AuditHeading(audit.id, audit.name, audit.verifier.label, audit.created_at, audit.archived)


def earlier_audits(caller: Caller) -> list[AuditHeading]:
    return [*map(_heading, caller.arena.store.audits.all())]


def open_audit(caller: Caller, id: str, page: Annotated[int, Field(ge=1)]) -> AuditPage:
    audit = caller.arena.store.audits.get(id)
    result = audit_result(caller.arena.store, audit)
    tried = [each for each in result.answers if each.check_id]
    pages = max(1, ceil(len(tried) / PAGE_SIZE))
    page = min(page, pages)
    shown = replace(result, answers=tried[(page - 1) * PAGE_SIZE : page * PAGE_SIZE])
    return AuditPage(_heading(audit), shown, len(result.answers), page, pages)


def label_audit(caller: Caller, id: str) -> str:
    """Returns the queue's id."""
    return queue_of_audit(caller.arena.store, caller.arena.store.audits.get(id), caller.actor).id


ACTIONS = (start_audit, resume_audit, edit_audit, audit_status, earlier_audits, open_audit, label_audit)
