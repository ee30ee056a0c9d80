"""An annotator's steps: submit, vote, skip and revise, each giving their next item. And a lead's ruling."""

import time
from dataclasses import replace
from typing import Literal

from arena.errors import ArenaError
from arena.io.text import encodable
from arena.records.annotations import Annotation, Assignment, Mark, Queue, Work
from arena.records.answers import Actor, Answer
from arena.records.ids import derived_id
from arena.store import Store
from arena.workflows.asking import clean_text
from arena.workflows.compare import voting
from arena.workflows.context import Arena
from arena.workflows.label.review import Labels
from evaluators.votes import Choice

MOST_MARKS = 500
MAX_NOTE_CHARACTERS = 2000


def own_assignment(store: Store, queue: Queue, position: int, actor: Actor) -> Assignment:
    if assignment := store.assignments.get(queue, position, actor):
        return assignment
    raise ArenaError("This item is not yours to label. Open the queue again.")


def checked(work: Work, queue: Queue, answer: Answer, *, untyped: bool = False) -> Work:
    """Offsets are held against their quote, since a browser counts characters in another way."""
    text = answer.reply.text

    def check(mark: Mark) -> Mark:
        inside = 0 <= mark.start < mark.end <= len(text)
        if not inside or encodable(text[mark.start : mark.end]) != mark.text:
            raise ArenaError("The span '{text}' is not at that place in the answer.", text=mark.text[:60])
        if mark.box and answer.picture_id is None:
            raise ArenaError(
                "This answer has no picture, so '{text}' cannot have a box.", text=mark.text[:60]
            )
        mark = replace(mark, box_origin=(mark.box_origin or "drawn") if mark.box else None)
        correction = mark.correction and clean_text(mark.correction, MAX_NOTE_CHARACTERS)
        note, origin_id = clean_text(mark.note, MAX_NOTE_CHARACTERS), mark.origin_id and mark.origin_id[:64]
        label = mark.label if mark.label in queue.labels else mark.label[:60]
        return replace(mark, correction=correction, note=note, label=label, origin_id=origin_id)

    if max(len(work.marks), len(work.rejected)) > MOST_MARKS:
        raise ArenaError("An answer can have at most {most} spans.", most=MOST_MARKS)
    if work.score is not None and not 1 <= work.score <= 10:
        raise ArenaError("A score is from 1 to 10.")
    for mark in work.marks:
        if mark.label not in queue.labels and (mark.label or not untyped):
            raise ArenaError("Give '{text}' one of this queue's types.", text=mark.text[:60])
    marks = sorted(map(check, work.marks), key=lambda mark: (mark.start, mark.end))
    return Work(tuple(marks), work.score, tuple(map(check, work.rejected)))


def standing(store: Store, queue: Queue, answer_id: str, actor: Actor) -> Annotation | None:
    """A person's own labels in this queue."""
    found = store.annotations.of_answers([answer_id]).get(answer_id, ())
    own = (each for each in found if (each.queue_id, each.actor, each.final) == (queue.id, actor, False))
    return next((each.named(queue.type_names) for each in own), None)


def _refuse_stale(seen: str | None, latest: str | None) -> None:
    if seen not in (None, latest or ""):
        raise ArenaError("You have submitted this one from another tab since.")


def _ended(
    assignment: Assignment, state: Literal["done", "skipped"], seconds: float, reason: str = ""
) -> Assignment:
    # A revision keeps its place in the order.
    at = time.time() if assignment.state == "held" else assignment.at
    return replace(
        assignment,
        state=state,
        at=at,
        seconds=assignment.seconds + seconds,
        reason=reason,
        draft=None,
        reserved=False,
    )


def save_draft(store: Store, queue: Queue, position: int, actor: Actor, work: Work) -> None:
    """Work that is back to what was submitted is no draft."""
    assignment = own_assignment(store, queue, position, actor)
    answer = store.answers.get(store.queues.subject(queue.id, position))
    work = checked(work, queue, answer)
    submitted = standing(store, queue, answer.id, actor) if assignment.state == "done" else None
    store.assignments.save_draft(
        queue, position, actor, None if submitted and submitted.work == work else work
    )


def submit(
    store: Store,
    queue: Queue,
    position: int,
    actor: Actor,
    work: Work,
    *,
    clean: bool,
    seconds: float = 0,
    seen: str | None = None,
) -> Assignment | None:
    """`clean` is the explicit "no hallucination", so that an answer is never passed by accident.

    `seen` is the id of the labels that the desk showed, or "" for none. Only those can be revised.
    """
    assignment = own_assignment(store, queue, position, actor)
    if clean == bool(work.marks):
        raise ArenaError("Mark a span, or say that there is no hallucination.")
    answer = store.answers.get(store.queues.subject(queue.id, position))
    work, earlier = checked(work, queue, answer), standing(store, queue, answer.id, actor)
    if earlier and earlier.work == work:  # a repeated request adds no revision
        return store.assignments.finish(queue, _ended(assignment, "done", 0))
    _refuse_stale(seen, revises := earlier.id if earlier else None)
    id_ = derived_id("annotation", queue.id, answer.id, actor.id, revises)
    annotation = Annotation(
        id_, queue.id, answer.id, actor, work, revises=revises, type_names=queue.type_names
    )
    return store.assignments.finish(queue, _ended(assignment, "done", seconds), annotation)


def vote(
    arena: Arena,
    queue: Queue,
    position: int,
    actor: Actor,
    choice: Choice,
    seconds: float = 0,
    seen: str | None = None,
) -> Assignment | None:
    """`seen` is as for `submit`, with a ballot's id."""
    store = arena.store
    assignment = own_assignment(store, queue, position, actor)
    battle_id = store.queues.subject(queue.id, position)
    earlier = store.ballots.standing([battle_id], actor).get(battle_id)
    if revises := earlier.id if earlier and earlier.choice != choice else None:
        _refuse_stale(seen, revises)
    voting.vote(arena, battle_id, actor, choice, revises=revises, never_revealed=True)
    return store.assignments.finish(queue, _ended(assignment, "done", seconds))


def skip(
    store: Store, queue: Queue, position: int, actor: Actor, reason: str, seconds: float = 0
) -> Assignment | None:
    assignment = own_assignment(store, queue, position, actor)
    if assignment.state == "done":
        raise ArenaError("You have submitted this one, so it can be revised but not skipped.")
    if not (reason := clean_text(reason, MAX_NOTE_CHARACTERS)):
        raise ArenaError("Say why you are skipping it.")
    # The draft stays, so that a skip by a slip of the finger costs nothing.
    return store.assignments.finish(
        queue, replace(_ended(assignment, "skipped", seconds, reason), draft=assignment.draft)
    )


def labels_in(store: Store, queue: Queue, answer_id: str) -> Labels:
    return Labels.of(queue.counted(store.annotations.of_answers([answer_id]).get(answer_id, [])))


def adjudicate(
    store: Store, queue: Queue, position: int, lead: Actor, work: Work, seen: str | None = None
) -> None:
    """`seen` is the `Labels.version` that the lead was shown. Saving an outdated ruling again confirms it."""
    answer = store.answers.get(store.queues.subject(queue.id, position))
    labels = labels_in(store, queue, answer.id)
    given = (mark for each in (*labels.people, labels.final) if each for mark in each.work.marks)
    # Only an import brings spans without a type. Otherwise one stands for a tie, which the lead must break.
    work = checked(work, queue, answer, untyped=any(not mark.label for mark in given))
    own = labels.final if labels.final and labels.final.queue_id == queue.id else None
    if own and own.work == work and not labels.outdated:
        return
    _refuse_unseen(labels, seen)
    revises = own.id if own else store.annotations.last_withdrawal(queue.id, answer.id)
    id_ = derived_id("annotation", queue.id, answer.id, None, revises)
    ruling = Annotation(id_, queue.id, answer.id, lead, work, True, revises, type_names=queue.type_names)
    store.annotations.add(ruling)


def withdraw(store: Store, queue: Queue, position: int, lead: Actor, seen: str | None = None) -> None:
    """Only this queue's own ruling, which stays in the store, as anything revised does."""
    labels = labels_in(store, queue, store.queues.subject(queue.id, position))
    if ruling := labels.final:
        _refuse_unseen(labels, seen)
        if ruling.queue_id != queue.id:
            raise ArenaError(
                "This ruling was made in the queue '{name}'. Withdraw it there, or save another here.",
                name=store.queues.get(ruling.queue_id).name,
            )
        place = queue.id, ruling.answer_id
        id_ = derived_id("annotation", *place, None, ruling.id)
        store.annotations.add(Annotation(id_, *place, lead, Work(), True, ruling.id, withdrawn=True))


def _refuse_unseen(labels: Labels, seen: str | None) -> None:
    if seen not in (None, labels.version):
        raise ArenaError("This answer's labels have changed since you opened it.")
