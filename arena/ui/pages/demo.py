"""The demo's first page."""

from dataclasses import dataclass

from arena.errors import ArenaError
from arena.models import download
from arena.records.answers import UNKNOWN_WRITER
from arena.ui.actions import Caller
from arena.workflows.check.results import VerifyResult, check_result
from arena.workflows.demo import Opening, Recording
from arena.workflows.look.locating import Location


@dataclass(frozen=True)
class Caught:
    opening: Opening
    writer: str | None  # None for a sentence that was written to be checked
    question: str
    result: VerifyResult
    location: Location | None


@dataclass(frozen=True)
class Download:
    model: str
    gb: float | None


def caught(caller: Caller) -> list[Caught]:
    recording = caller.services.recording
    return [_caught(caller, recording, each) for each in recording.tour.openings] if recording else []


def _caught(caller: Caller, recording: Recording, opening: Opening) -> Caught:
    store = caller.arena.store
    check = store.checks.get(opening.check_id)
    if not (check and check.verifier):
        raise ArenaError("That check is not in the store.")
    caption = store.answers.get(check.caption_id)
    writer = None if caption.reply.model == UNKNOWN_WRITER else caption.reply.model.label
    location = recording.maps_by(check.verifier.label, caption.picture_id or "").get(opening.phrase or "")
    return Caught(opening, writer, caption.prompt, check_result(store, check), location)


def downloads_needed(caller: Caller) -> list[Download]:
    """What the lineup lacks on this machine."""
    local = (spec for spec in caller.arena.catalog.lineup() if not spec.entry.hosted)
    missing = {spec.name: spec.entry for spec in local if not download.find_weights(spec.entry)}
    return [Download(name, download.size_gb(entry)) for name, entry in missing.items()]


ACTIONS = (caught, downloads_needed)
