"""Lists of a queue's items: one person's own, and those that were skipped."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Literal, get_args

from arena.errors import ArenaError
from arena.io.text import encodable
from arena.records.annotations import Assignment, Queue
from arena.records.answers import Actor
from arena.store import Store
from arena.store.labels.assignments import ListedAssignment
from arena.workflows.label.editing import refuse_archived

Showing = Literal["all", "skipped", "unsubmitted"]
_EXCERPT_CHARACTERS = 160


@dataclass(frozen=True)
class OwnItem:
    position: int
    excerpt: str
    state: str
    reason: str
    unsubmitted: bool
    spans: int | None  # as submitted; None for a vote, or before there are any labels
    at: float


@dataclass(frozen=True)
class OwnItems:
    counts: dict[Showing, int]
    items: list[OwnItem]


@dataclass(frozen=True)
class SkippedItem:
    position: int
    excerpt: str
    reasons: list[tuple[str, str]]  # each with who gave it
    waits_for: str | None  # the person whom a lead gave it to
    complete: bool  # by others, since


def excerpts(store: Store, queue: Queue, subject_ids: Iterable[str]) -> dict[str, str]:
    """The start of each answer, or of each pair's question."""
    if queue.kind == "spans":
        texts = store.answers.texts(subject_ids)
    else:
        texts = {id_: battle.prompt for id_, battle in store.battles.get_many(set(subject_ids)).items()}
    return {id_: encodable(text[:_EXCERPT_CHARACTERS]) for id_, text in texts.items()}


def own_items(store: Store, queue: Queue, actor: Actor, showing: Showing, limit: int) -> OwnItems:
    """The latest first."""
    listed = store.assignments.of_person(queue, actor)
    groups = {name: [each for each in listed if _is(each.assignment, name)] for name in get_args(Showing)}
    shown = groups[showing][:limit]
    texts = excerpts(store, queue, (each.subject_id for each in shown))
    spans = {
        answer_id: len(each.work.marks)
        for answer_id, labels in store.annotations.of_answers(texts).items()
        for each in labels
        if (each.queue_id, each.actor, each.final) == (queue.id, actor, False)
    }

    def item(listed: ListedAssignment) -> OwnItem:
        own, id_ = listed.assignment, listed.subject_id
        unsubmitted = _is(own, "unsubmitted")
        return OwnItem(own.position, texts[id_], own.state, own.reason, unsubmitted, spans.get(id_), own.at)

    return OwnItems({name: len(group) for name, group in groups.items()}, list(map(item, shown)))


def _is(assignment: Assignment, showing: Showing) -> bool:
    if showing == "unsubmitted":
        return assignment.draft is not None
    return showing in ("all", assignment.state)


def skipped_items(store: Store, queue: Queue) -> list[SkippedItem]:
    """Those that still lack labels first."""
    by_position = defaultdict[int, list[ListedAssignment]](list)
    for each in store.assignments.skipped(queue):
        by_position[each.assignment.position].append(each)
    texts = excerpts(store, queue, (listed[0].subject_id for listed in by_position.values()))

    def item(position: int, listed: list[ListedAssignment]) -> SkippedItem:
        parts = [each.assignment for each in listed]
        reasons = [(each.actor.name, each.reason) for each in parts if each.reason]
        waits_for = next((each.actor.name for each in parts if each.reserved), None)
        return SkippedItem(position, texts[listed[0].subject_id], reasons, waits_for, listed[0].filled)

    return sorted((item(*each) for each in by_position.items()), key=lambda s: (s.complete, s.position))


def reassign(store: Store, queue: Queue, positions: Collection[int], person: Actor | None) -> None:
    """Keep skipped items for one person, who may be the skipper. None frees them for anyone else."""
    refuse_archived(queue)
    if not set(positions) <= {each.assignment.position for each in store.assignments.skipped(queue)}:
        raise ArenaError("That one is no longer among the skipped. Reload the review.")
    store.assignments.reserve(queue, positions, person)
