"""The demo's first page."""

from dataclasses import dataclass

from arena.errors import ArenaError
from arena.models import download
from arena.records.answers import Picture
from arena.ui.actions import Caller
from arena.ui.pages.claim_views import ClaimPiece, ClaimView, claim_pieces, claim_views
from arena.workflows.look.phrases import Thing, things_in
from evaluators.claims.diff import Change, word_diff


@dataclass(frozen=True)
class Caught:
    answer_id: str
    picture: Picture
    writer: str
    verifier: str
    pieces: list[ClaimPiece]
    cut_off: bool
    thing: Thing
    claim: ClaimView
    repair: list[Change]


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
    text = caption.reply.text
    return Caught(
        answer_id=caption.id,
        picture=store.pictures.get(caption.picture_id or ""),
        writer=caption.reply.model.label,
        verifier=check.verifier.label,
        pieces=claim_pieces(text, check.findings),
        cut_off=caption.reply.stop_reason == "length",
        thing=next((each for each in things_in(text) if each.noun == noun), Thing(noun, noun, noun)),
        claim=next(c for c in claim_views(text, check.findings, check.threshold) if c.phrase == noun),
        repair=word_diff(text, store.answers.get(check.refined_id).reply.text),
    )


def downloads_needed(caller: Caller) -> list[Download]:
    """What the lineup lacks on this machine."""
    local = (spec for spec in caller.arena.catalog.lineup() if not spec.entry.hosted)
    missing = {spec.name: spec.entry for spec in local if not download.find_weights(spec.entry)}
    return [Download(name, download.size_gb(entry)) for name, entry in missing.items()]


ACTIONS = (caught, downloads_needed)
