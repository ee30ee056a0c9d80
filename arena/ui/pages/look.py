"""The actions for "Where it looked", on whichever page shows an answer."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, cast

from pydantic import Field

from arena.errors import ArenaError, Message, message
from arena.io.text import Strict
from arena.models.catalog import ModelSpec
from arena.models.protocol import Progress
from arena.records.answers import Answer, ModelIdentity, Quantization
from arena.ui.access.permissions import (
    check_may_run,
    offered,
    own_job,
    permitted_queue,
    require_models,
    revealed_answer,
)
from arena.ui.actions import Caller, open_to
from arena.ui.pages.check_views import has_writer
from arena.ui.pages.label import Position
from arena.ui.pages.start import ChosenModel
from arena.workflows.label.labelling import own_assignment
from arena.workflows.look.locating import Location, looker_for
from arena.workflows.look.lookups import Looker, Lookup, lookup_key
from arena.workflows.look.phrases import Thing, things_in
from arena.workflows.look.results import LocateResult, locate_result

MOST_PHRASES = 12
_NOBODY = ModelIdentity("unknown", "unknown")
_NO_LOOKER = message("No local model is on offer here, so there are no maps of where it looked.")


class OfAnswer(Strict):
    answer_id: str


class OnDesk(Strict):
    """An annotator is told neither an answer's id nor its model."""

    queue_id: str
    position: Position


Subject = OfAnswer | OnDesk


@dataclass(frozen=True)
class LookerView:
    subject: Subject
    picture_id: str
    model: ChosenModel | None  # None for the subject's usual one
    label: str
    own: bool  # it wrote the answer
    downloaded: bool
    recorded: list[str]  # in a demo, the phrases whose maps need no model


@dataclass(frozen=True)
class Lookable:
    claims: list[Thing]
    lookers: list[LookerView]
    problem: Message | None  # why there is no looker
    has_writer: bool  # so the question can be asked again


@dataclass(frozen=True)
class LookupView:
    id: str
    ended: bool
    progress: Progress
    place_in_queue: int
    locations: list[LocateResult]  # in the order of the phrases
    error: Message | None


@dataclass(frozen=True)
class _Seen:
    text: str
    picture_id: str
    writer: ModelIdentity  # as far as the caller may know


def _on_desk(caller: Caller, subject: OnDesk) -> Answer:
    store, queue = caller.arena.store, permitted_queue(caller, subject.queue_id)
    if queue.kind != "spans" or not queue.hints:
        raise ArenaError("This queue is labelled without a model's help.")
    own_assignment(store, queue, subject.position, caller.actor)
    return store.answers.get(store.queues.subject(queue.id, subject.position))


def _seen(caller: Caller, subject: Subject) -> _Seen:
    if isinstance(subject, OnDesk):
        answer, writer = _on_desk(caller, subject), _NOBODY
    else:
        answer = revealed_answer(caller, subject.answer_id)
        writer = answer.reply.model
    if answer.picture_id is None:
        raise ArenaError("This answer has no picture, so there is nowhere to look.")
    return _Seen(answer.reply.text, answer.picture_id, writer)


def _wrote(spec: ModelSpec, writer: ModelIdentity) -> bool:
    return (spec.entry.id, spec.quantization) == (writer.source, writer.quantization)


def _looker(caller: Caller, writer: ModelIdentity, model: ChosenModel | None) -> Looker:
    """A model that wrote the answer looks at the detail that it wrote at."""
    if caller.services.showcase:  # it runs nothing, and has its lineup's maps on record
        chosen = (each for each in caller.arena.catalog.lineup() if (each.name, each.quantization) == model)
        spec = next(chosen, None) or looker_for(caller.arena, writer)
    else:
        spec = offered(caller, *model) if model else looker_for(caller.arena, writer)
        check_may_run(caller, spec)
    if _wrote(spec, writer) and writer.detail:
        return Looker(spec, "high" if writer.detail == "high" else "low")
    return Looker(spec, caller.arena.catalog.detail_for(spec))


def _recorded(caller: Caller, looker: Looker, picture_id: str) -> dict[str, Location]:
    recording = caller.services.recording
    return recording.maps_by(looker.label, picture_id) if recording else {}


@open_to("visitor", "drafts")
def lookable(caller: Caller, subject: Subject) -> Lookable:
    """The answer's claims, and the local models that can look for them, the usual one first."""
    seen, lookers = _seen(caller, subject), dict[str, LookerView]()
    serves = caller.arena.settings.serve_models
    local = (spec for spec in caller.arena.catalog.lineup() if not spec.entry.hosted)
    for model in (None, *((spec.name, cast(Quantization, spec.quantization)) for spec in local)):
        with suppress(ArenaError):  # not this caller's to use, or its folder has gone
            looker = _looker(caller, seen.writer, model)
            own = _wrote(looker.spec, seen.writer)
            ready, recorded = serves and looker.downloaded, [*_recorded(caller, looker, seen.picture_id)]
            view = LookerView(subject, seen.picture_id, model, looker.label, own, ready, recorded)
            lookers.setdefault(looker.label, view)
    again = serves and has_writer(caller.arena, seen.writer)
    return Lookable(things_in(seen.text), [*lookers.values()], None if lookers else _NO_LOOKER, again)


@open_to("visitor", "looks")
def look(
    caller: Caller,
    subject: Subject,
    phrases: Annotated[list[str], Field(min_length=1, max_length=MOST_PHRASES)],
    model: ChosenModel | None = None,
    download: bool = False,
) -> LookupView:
    """It takes the place of any that this person has under way."""
    seen, jobs = _seen(caller, subject), caller.services.jobs
    looker = _looker(caller, seen.writer, model)
    if set(phrases) <= set(recorded := _recorded(caller, looker, seen.picture_id)):
        locations = _results(caller, seen.picture_id, (recorded[each] for each in phrases))
        return LookupView("", True, Progress("queued"), 0, locations, None)
    require_models(caller)
    if not (download or looker.spec.entry.hosted or looker.downloaded):
        raise ArenaError("{model} has not been downloaded yet.", model=looker.spec.name)
    lookup = Lookup(looker, seen.picture_id, phrases, caller.actor)
    jobs.forget(lambda job: job.key == lookup.key)
    jobs.start(lookup)
    return _view(caller, lookup)


@open_to("visitor")
def watch_look(caller: Caller, id: str) -> LookupView | None:
    """None if another has taken its place."""
    lookup = own_job(caller, lookup_key(caller.actor), Lookup)
    return _view(caller, lookup) if lookup and lookup.id == id else None


def _results(caller: Caller, picture_id: str, found: Iterable[Location]) -> list[LocateResult]:
    pictures = caller.arena.store.pictures
    file = pictures.path(pictures.get(picture_id))
    return [locate_result(each, file) for each in found]


def _view(caller: Caller, lookup: Lookup) -> LookupView:
    ended = lookup.ended  # read first, so that what follows is final if it has
    locations = _results(caller, lookup.picture_id, lookup.locations)
    place = caller.services.jobs.place_in_queue(lookup)
    return LookupView(lookup.id, ended, lookup.progress, place, locations, lookup.error)


ACTIONS = (lookable, look, watch_look)
