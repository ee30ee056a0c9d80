"""A lead's comparison of detectors on a queue's labels."""

from dataclasses import dataclass

from arena.errors import ArenaError, Message
from arena.ui.access.permissions import offered, offered_models, require_models
from arena.ui.actions import Caller
from arena.workflows.detectors.detections import stored_detectors
from arena.workflows.detectors.results import DetectorsResult, detectors_result
from arena.workflows.detectors.running import DetectorsJob, DetectorsPlan, labelled_cases


@dataclass(frozen=True)
class DetectorsView:
    result: DetectorsResult
    verifiers: list[str]  # that can be added
    witnesses: list[str]


@dataclass(frozen=True)
class DetectorsStatus:
    progress: Message
    ended: bool
    error: Message | None
    result: DetectorsResult | None


def _key(queue_id: str) -> str:
    return f"detectors-{queue_id}"


def detectors(caller: Caller, queue_id: str) -> DetectorsView:
    store = caller.arena.store
    cases = labelled_cases(store, store.queues.get(queue_id))
    result = detectors_result(cases, stored_detectors(store, cases))
    return DetectorsView(result, [*offered_models(caller)], [*caller.arena.settings.witnesses])


def add_detector(
    caller: Caller, queue_id: str, verifier: str | None, paper: bool, witnesses: list[str]
) -> None:
    """A witness is named as in arena.toml. No path comes from the page, since the file is run."""
    require_models(caller)
    plan = DetectorsPlan(
        queue=caller.arena.store.queues.get(queue_id),
        verifiers=[offered(caller, verifier, None)] if verifier else [],
        paper=paper,
        witnesses=[*map(caller.arena.catalog.witness_file, dict.fromkeys(witnesses))],
    )
    if caller.services.jobs.under_way(_key(queue_id)):
        raise ArenaError("A detector is already at work. Wait for it, or press Stop.")
    caller.services.jobs.start(DetectorsJob(_key(queue_id), plan, caller.actor))


def detector_status(caller: Caller, queue_id: str) -> DetectorsStatus | None:
    if (job := caller.services.jobs.find(_key(queue_id), DetectorsJob)) is None:
        return None
    ended = job.ended  # read first, so that what follows is final if it has
    return DetectorsStatus(job.progress, ended, job.error, job.result)


def stop_detector(caller: Caller, queue_id: str) -> None:
    caller.services.jobs.stop(_key(queue_id))


ACTIONS = (detectors, add_detector, detector_status, stop_detector)
