"""The demo's first page."""

from dataclasses import dataclass

from arena.errors import ArenaError
from arena.models import download
from arena.ui.actions import Caller
from arena.workflows.check.results import VerifyResult, check_result
from arena.workflows.look.phrases import Thing, things_in


@dataclass(frozen=True)
class Caught:
    answer_id: str
    writer: str
    thing: Thing
    result: VerifyResult


@dataclass(frozen=True)
class Download:
    model: str
    gb: float | None


def caught(caller: Caller) -> Caught:
    store, recording = caller.arena.store, caller.services.recording
    check = recording and store.checks.get(recording.tour.check_id)
    if not (recording and check and check.verifier):
        raise ArenaError("That check is not in the store.")
    caption, noun = store.answers.get(check.caption_id), recording.tour.caught
    things = (each for each in things_in(caption.reply.text) if each.noun == noun)
    thing = next(things, Thing(noun, noun, noun))
    return Caught(caption.id, caption.reply.model.label, thing, check_result(store, check))


def downloads_needed(caller: Caller) -> list[Download]:
    """What the lineup lacks on this machine."""
    local = (spec for spec in caller.arena.catalog.lineup() if not spec.entry.hosted)
    missing = {spec.name: spec.entry for spec in local if not download.find_weights(spec.entry)}
    return [Download(name, download.size_gb(entry)) for name, entry in missing.items()]


ACTIONS = (caught, downloads_needed)
