"""Which of a file's labels are new, which revise its own earlier ones, and which must give way."""

import time
from collections.abc import Sequence
from dataclasses import astuple, dataclass, field, replace

from arena.errors import message
from arena.exchange.exports.pseudonyms import naming
from arena.exchange.imports.imported import Losses
from arena.exchange.imports.layouts.protocol import UNNAMED, GivenLabels
from arena.records.annotations import Annotation, Queue, Work
from arena.records.answers import Actor
from arena.records.ids import derived_id
from arena.records.regions import Box
from arena.store import Store

_LABELLED_TWICE = message("Labels that gave way to later ones by the same annotator")
_REVISIONS = message("Labels that revise the same annotator's earlier ones")
_OVERRULED = message("Labels that were left out, since those in the store came from elsewhere or are newer")
_NOBODYS = message(
    "Labels without an annotator that were left out, since those in the store came from elsewhere "
    "(a detector's need --judge NAME)"
)


@dataclass(frozen=True)
class Offered:
    """One annotator's labels on one answer, as a file has them."""

    place: str
    answer_id: str
    given: GivenLabels
    returned: bool = False  # the file names the answer by its id here


@dataclass
class Sorted:
    new: list[Annotation] = field(default_factory=list)  # with their types' keys
    repeated: list[str] = field(default_factory=list)  # the ids of those that this collection has already
    revised: int = 0  # of the new
    left_out: int = 0


class Sorter:
    def __init__(self, store: Store, queue: Queue, file_name: str, offered: Sequence[Offered]) -> None:
        self._store, self._queue, self._file_name, self._offered = store, queue, file_name, offered
        answer_ids = {each.answer_id for each in offered}
        self._versions = store.annotations.versions(answer_ids)
        self._standing = store.annotations.of_answers(answer_ids)
        self._files = store.imports.files_of(each.id for own in self._standing.values() for each in own)
        self._pseudonym, self._now = naming(store, names=False), time.time()

    def sort(self, losses: Losses) -> Sorted:
        found = Sorted()
        for actor, offer in self._latest(losses):
            given, standing = offer.given, self._standing.get(offer.answer_id, [])
            versions = _in_place_of(self._versions.get(offer.answer_id, []), actor, given)
            here = next(
                (a for a in _in_place_of(standing, actor, given) if a.queue_id == self._queue.id), None
            )
            work = self._work(actor, given, versions)
            own = here is not None and self._may_revise(here, actor, given)
            # A file that repeats what has since been revised or withdrawn by others is only an old copy.
            current = [here] if here and own else versions
            if same := [each for each in current if _said(each.named({}).work) == _said(work)]:
                found.repeated += [each.id for each in same if each.queue_id == self._queue.id]
            elif (here and not own) or (given.annotator == UNNAMED and standing):
                losses.add(_NOBODYS if given.annotator == UNNAMED else _OVERRULED, offer.place)
                found.left_out += 1
            else:
                found.new.append(self._annotation(actor, offer, work, here))
                if _in_place_of(standing, actor, given):
                    losses.add(_REVISIONS, offer.place)
                    found.revised += 1
        return found

    def _latest(self, losses: Losses) -> list[tuple[Actor, Offered]]:
        """For each answer: each annotator's, and one ruling."""
        latest: dict[tuple[str, Actor | None], tuple[Actor, Offered]] = {}
        for offer in self._offered:
            actor = self._actor(offer)
            if (key := (offer.answer_id, None if offer.given.final else actor)) in latest:
                losses.add(_LABELLED_TWICE, offer.place)
            if key not in latest or self._time(offer.given) >= self._time(latest[key][1].given):
                latest[key] = actor, offer
        return list(latest.values())

    def _time(self, given: GivenLabels) -> float:
        return given.time or self._now

    def _actor(self, offer: Offered) -> Actor:
        """Someone whose labels we exported is still that person, and must not count twice."""
        given = offer.given
        for each in self._versions.get(offer.answer_id, ()) if given.exported_by_us else ():
            if given.annotator in (each.actor.name, self._pseudonym(each.actor)):
                return each.actor
        return Actor(f"{self._queue.name}/{given.annotator}")  # annotator 7 elsewhere is someone else

    def _work(self, actor: Actor, given: GivenLabels, versions: Sequence[Annotation]) -> Work:
        """Our exports call a type by its name today. Another tool knows it by its first name, its key."""
        keys = self._queue.type_keys | {key: key for key in self._queue.type_names}
        if given.exported_by_us:
            keys |= {name: key for each in versions for key, name in each.type_names.items()}
        work = Work(tuple(mark for mark in given.marks if mark.text), given.score).retyped(keys)
        if given.annotator != self._pseudonym(actor):
            return work
        # Under a pseudonym it went out without its notes.
        notes = {(m.start, m.end, m.label): m.note for each in versions for m in each.named({}).work.marks}
        marks = (replace(m, note=m.note or notes.get((m.start, m.end, m.label), "")) for m in work.marks)
        return replace(work, marks=tuple(marks))

    def _may_revise(self, stored: Annotation, actor: Actor, given: GivenLabels) -> bool:
        """Only what an import of the same annotator's brought. Labels that name nobody may be anyone's."""
        files = self._files.get(stored.id, set())
        imported = files or stored.actor.name.startswith(f"{self._queue.name}/")
        if not imported or stored.actor != actor or given.annotator == UNNAMED:
            return False
        if given.time:  # Label Studio gives each export of a project another name
            return given.time >= stored.created_at
        return self._file_name in files or not any(files)  # the first releases kept no file's name

    def _annotation(self, actor: Actor, offer: Offered, work: Work, earlier: Annotation | None) -> Annotation:
        given, place = offer.given, (self._queue.id, offer.answer_id)
        revises = earlier.id if earlier else None
        if given.final and not earlier:
            revises = self._store.annotations.last_withdrawal(*place)
        id_ = derived_id("annotation", *place, None if given.final else actor.id, revises)
        return Annotation(id_, *place, actor, work, given.final, revises, self._time(given))


def _in_place_of(stored: Sequence[Annotation], actor: Actor, given: GivenLabels) -> list[Annotation]:
    """Anyone's rulings for a ruling, or else that annotator's labels."""
    alike = (each for each in stored if each.final == given.final and not each.withdrawn)
    return [each for each in alike if given.final or each.actor == actor]


def _said(work: Work) -> tuple[int | None, set[tuple[object, ...]]]:
    def edges(box: Box | None) -> list[float]:
        """Rounded, since they may have been through per cent and back."""
        return [round(edge, 6) for edge in astuple(box)] if box else []

    return work.score, {(m.start, m.end, m.label, m.correction, m.note, *edges(m.box)) for m in work.marks}
