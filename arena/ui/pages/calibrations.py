"""The actions for calibrating an audit's verifier on people's labels."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Annotated

from pydantic import Field

from arena.errors import ArenaError, Message
from arena.exchange.imports.labelled import read_labels, read_uploaded_labels
from arena.records.calibrations import OwnCalibration
from arena.ui.access.permissions import require_models
from arena.ui.actions import Caller
from arena.workflows.audit.auditing import AuditProgress
from arena.workflows.calibrate import moving
from arena.workflows.calibrate.calibrating import CalibrationJob, CalibrationPlan
from arena.workflows.calibrate.in_use import calibrated_as, calibration_in_use
from arena.workflows.calibrate.labels import Labels, labels_of_queue
from arena.workflows.calibrate.results import CalibrationResult, calibration_result
from arena.workflows.label.editing import told_apart

_KEY = "calibration"
_CHANGES_SHOWN = 20
Keep = Annotated[float, Field(gt=0, le=1)]


@dataclass(frozen=True)
class CalibrationView:
    result: CalibrationResult  # with the first of its changed captions
    changed: int


@dataclass(frozen=True)
class CalibrationStatus:
    progress: AuditProgress
    ended: bool
    error: Message | None
    made: CalibrationView | None


@dataclass(frozen=True)
class LabelSource:
    queue_id: str
    name: str


@dataclass(frozen=True)
class CalibrationPanel:
    in_use: CalibrationView | None
    queues: list[LabelSource]


def _view(result: CalibrationResult) -> CalibrationView:
    return CalibrationView(replace(result, changed=result.changed[:_CHANGES_SHOWN]), len(result.changed))


def _in_use(caller: Caller, audit_id: str) -> OwnCalibration:
    verifier = caller.arena.store.audits.get(audit_id).verifier
    if (calibration := calibration_in_use(caller.arena.store, verifier)) is None:
        raise ArenaError("{verifier} has no calibration from your labels.", verifier=verifier.label)
    return calibration


def open_calibration(caller: Caller, audit_id: str) -> CalibrationPanel:
    store = caller.arena.store
    calibration = calibration_in_use(store, store.audits.get(audit_id).verifier)
    listed = told_apart(store.queues.all())
    queues = [LabelSource(q.id, q.name) for q in listed if q.kind == "spans" and not q.archived]
    return CalibrationPanel(_view(calibration_result(calibration)) if calibration else None, queues)


def start_calibration(
    caller: Caller, audit_id: str, queue_id: str = "", path: str = "", token: str = ""
) -> None:
    """From a queue, a table on the server, or the upload with this token."""
    require_models(caller)
    store, jobs = caller.arena.store, caller.services.jobs
    read: Callable[[], Labels]
    if token:
        read = partial(read_uploaded_labels, store, caller.services.uploads.get(token), caller.actor)
    elif queue_id:
        read = partial(labels_of_queue, store, store.queues.get(queue_id))
    elif path := path.strip().strip('"'):
        read = partial(read_labels, store, Path(path), caller.actor)
    else:
        raise ArenaError("Choose a queue, or give a table of labelled captions.")
    if jobs.under_way(_KEY):
        raise ArenaError("A calibration is under way. Wait for it, or stop it.")
    verifier = store.audits.get(audit_id).verifier
    spec = caller.arena.catalog.spec_asked_for(verifier)
    plan = CalibrationPlan(read, spec, caller.actor, "low" if verifier.detail == "low" else "high")
    jobs.start(CalibrationJob(_KEY, plan))


def calibration_status(caller: Caller, audit_id: str) -> CalibrationStatus | None:
    """None unless the latest calibrating was of this audit's verifier."""
    job, verifier = (
        caller.services.jobs.find(_KEY, CalibrationJob),
        caller.arena.store.audits.get(audit_id).verifier,
    )
    if job is None or calibrated_as(job.plan.verifier.identity(job.plan.detail or "")) != calibrated_as(
        verifier
    ):
        return None
    ended = job.ended  # read first, so that what follows is final if it has
    return CalibrationStatus(job.progress, ended, job.error, _view(job.result) if job.result else None)


def preview_calibration(caller: Caller, audit_id: str, keep: Keep) -> CalibrationView:
    return _view(moving.preview(caller.arena.store, _in_use(caller, audit_id), keep))


def move_calibration(caller: Caller, audit_id: str, keep: Keep) -> CalibrationView:
    return _view(moving.move(caller.arena.store, _in_use(caller, audit_id), keep, caller.actor))


def remove_calibration(caller: Caller, audit_id: str) -> None:
    caller.arena.store.calibrations.remove(_in_use(caller, audit_id).verifier)


ACTIONS = (
    open_calibration,
    start_calibration,
    calibration_status,
    preview_calibration,
    move_calibration,
    remove_calibration,
)
