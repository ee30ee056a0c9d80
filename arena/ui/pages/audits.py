"""The actions for auditing a whole set of captions, on the Check page."""

from dataclasses import dataclass, replace
from math import ceil
from pathlib import Path
from typing import Annotated

from pydantic import Field

from arena.errors import ArenaError, Message
from arena.exchange.imports.captions import holds_captions, read_captions
from arena.records.answers import CAPTION_PROMPT, Detail
from arena.records.audits import Audit, AuditItem
from arena.records.runs import Run
from arena.ui.access.permissions import offered, require_models
from arena.ui.actions import Caller
from arena.ui.pages.audit_review import RepairReviews, decide_repair, download_cleaned, reviews_of
from arena.ui.pages.audit_uploads import ChosenUpload, UploadAuditJob, source_in, uploaded_set
from arena.ui.pages.history import Filter, found_ids
from arena.ui.pages.start import ChosenModel
from arena.workflows.asking import clean_prompt
from arena.workflows.audit import auditing
from arena.workflows.audit.auditing import AuditJob, AuditPlan, AuditProgress
from arena.workflows.audit.captions import Captions, CaptionSource
from arena.workflows.audit.results import AuditResult, audit_page
from arena.workflows.label.queues import queue_of_audit

_KEY = "audit"  # one at a time: two would only take turns on the same device
PAGE_SIZE = 10


@dataclass(frozen=True)
class AuditStatus:
    audit_id: str | None  # None while the captions are being gathered
    progress: AuditProgress
    ended: bool
    error: Message | None
    notices: list[Message]  # what it is about to do, and what that will take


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
    total: int  # captions, with the source's rows that cannot be checked
    phrase: str | None  # the page has only captions in which this was refuted
    matching: int  # captions on all the pages
    page: int
    pages: int
    # For an admin
    reviews: RepairReviews | None
    cleanable: bool


def _start(caller: Caller, job: AuditJob) -> None:
    require_models(caller)
    if caller.services.jobs.under_way(_KEY):
        raise ArenaError("An audit is under way. Wait for it, or stop it.")
    caller.services.jobs.start(job)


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
    upload: ChosenUpload | None = None,
    column: str = "",
) -> None:
    """Of what a filter has `found`, which takes a `name`; or of runs, an upload, or what is at the path."""
    source: CaptionSource | list[Run] | Captions
    columns = {"response": column.strip()} if column.strip() else {}
    if found:
        source = auditing.captions_of_answers(caller.arena.store, name, found_ids(caller, found), limit)
    elif run_ids:
        source = [*map(caller.arena.store.runs.get, run_ids)]
    elif upload:
        source = source_in(caller, upload, columns)
    elif path := path.strip().strip('"'):
        source = CaptionSource(Path(path), columns)
    else:
        raise ArenaError("Choose the files of a set, give its path, or choose a run.")
    if isinstance(source, CaptionSource):
        source = replace(source, limited=bool(limit))
    plan = AuditPlan(
        source=source,
        verifier=offered(caller, *verifier),
        owner=caller.actor,
        read_table=read_captions,
        holds_captions=holds_captions,
        detail=detail,
        limit=limit,
        writers=[offered(caller, *writer)] if writer else [],
        prompt=clean_prompt(prompt.strip() or CAPTION_PROMPT),
    )
    if upload and isinstance(source, CaptionSource):
        return _start(caller, UploadAuditJob(_KEY, plan, source, caller, upload))
    _start(caller, AuditJob(_KEY, plan))


def resume_audit(caller: Caller, id: str) -> None:
    _start(caller, AuditJob(_KEY, caller.arena.store.audits.get(id)))


def edit_audit(caller: Caller, id: str, name: str | None = None, archived: bool | None = None) -> None:
    auditing.edit_audit(caller.arena.store, caller.arena.store.audits.get(id), name, archived)


def audit_status(caller: Caller) -> AuditStatus | None:
    if (job := caller.services.jobs.find(_KEY, AuditJob)) is None:
        return None
    ended = job.ended  # read first, so that what follows is final if it has
    return AuditStatus(job.audit.id if job.audit else None, job.progress, ended, job.error, [*job.notices])


def _heading(audit: Audit) -> AuditHeading:
    return AuditHeading(audit.id, audit.name, audit.verifier.label, audit.created_at, audit.archived)


def earlier_audits(caller: Caller) -> list[AuditHeading]:
    return [*map(_heading, caller.arena.store.audits.all())]


def open_audit(
    caller: Caller, id: str, page: Annotated[int, Field(ge=1)], phrase: str | None = None
) -> AuditPage:
    audit = (store := caller.arena.store).audits.get(id)
    result, matching = audit_page(store, audit, (page - 1) * PAGE_SIZE, PAGE_SIZE, phrase=phrase)
    if page > (pages := max(1, ceil(matching / PAGE_SIZE))):
        return open_audit(caller, id, pages, phrase)
    items = [AuditItem(0, each.item_id, each.id, each.check_id) for each in result.answers]
    return AuditPage(
        heading=_heading(audit),
        result=result,
        total=result.captions + (sum(audit.source.left_out.values()) if audit.source else 0),
        phrase=phrase,
        matching=matching,
        page=page,
        pages=pages,
        reviews=reviews_of(caller, audit, items) if caller.admin else None,
        cleanable=caller.admin and audit.source is not None,
    )


def label_audit(caller: Caller, id: str) -> str:
    """Returns the queue's id."""
    return queue_of_audit(caller.arena.store, caller.arena.store.audits.get(id), caller.actor).id


ACTIONS = (
    *(uploaded_set, start_audit, resume_audit, edit_audit, audit_status, earlier_audits),
    *(open_audit, label_audit, decide_repair, download_cleaned),
)
