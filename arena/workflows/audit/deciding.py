"""A person's verdict on a caption's repair, stored as their labels in the audit's queue."""

import time
from collections.abc import Mapping
from dataclasses import replace
from typing import Literal

from arena.errors import ArenaError
from arena.records.annotations import Annotation, Assignment, Mark, Queue, Work
from arena.records.answers import Actor
from arena.records.audits import Audit
from arena.records.checks import Check
from arena.records.ids import derived_id
from arena.store import Store
from arena.workflows.label.correcting import corrected
from arena.workflows.label.editing import refuse_archived
from arena.workflows.label.labelling import standing
from arena.workflows.label.queues import audit_queue_id, queue_of_audit
from arena.workflows.label.repairs import leading_to, mark_of, mended_claims

# "labelled" is for spans that the person marked at the desk, which are more than a yes or a no.
Verdict = Literal["kept", "undone", "labelled"]


def decide(store: Store, audit: Audit, check_id: str, actor: Actor, *, keep: bool) -> str:
    """Keeping accepts the check's marks, and undoing rejects them. What the person drew themselves stays.

    Returns the caption's id.
    """
    check = store.checks.get_many([check_id]).get(check_id)
    if check is None or not (proposed := _proposed(store, check)):
        raise ArenaError("Nothing was refuted in this caption, so there is nothing to keep or undo.")
    queue, position = _place(store, audit, check.caption_id, actor)
    earlier = standing(store, queue, check.caption_id, actor)
    before = earlier.work if earlier else Work()
    offered = Work(tuple(proposed)).retyped(queue.type_names).marks
    marks = [mark for mark in before.marks if mark.origin != "verifier"]
    rejected = [mark for mark in before.rejected if mark.origin != "verifier"]
    (marks if keep else rejected).extend(offered)
    marks.sort(key=lambda mark: (mark.start, mark.end))
    work = Work(tuple(marks), before.score, tuple(rejected))
    if not earlier or work != before:  # a repeated request adds no revision
        revises = earlier.id if earlier else None
        id_ = derived_id("annotation", queue.id, check.caption_id, actor.id, revises)
        labels = Annotation(
            id_, queue.id, check.caption_id, actor, work, revises=revises, type_names=queue.type_names
        )
        assignment = store.assignments.get(queue, position, actor)
        if assignment is None or assignment.state != "done":
            assignment = Assignment(queue.id, position, actor, "done", time.time())
        store.assignments.finish(queue, replace(assignment, draft=None), labels)
        store.assignments.release(queue, actor)  # finishing takes the desk's next item
    return check.caption_id


def verdicts_of(store: Store, audit: Audit, answer_ids: list[str], actor: Actor) -> Mapping[str, Verdict]:
    """This person's, by answer id."""
    theirs = (audit_queue_id(audit), actor, False)
    return {
        id_: _verdict(each.work)
        for id_, found in store.annotations.of_answers(answer_ids).items()
        for each in found
        if (each.queue_id, each.actor, each.final) == theirs
    }


def reviewed_by(store: Store, audit: Audit, actor: Actor) -> int:
    queue = store.queues.find(audit_queue_id(audit))
    return store.assignments.done_by(queue, actor) if queue else 0


def _verdict(work: Work) -> Verdict:
    if not work.marks:
        return "undone"
    origins = {mark.origin for mark in work.marks}
    whole = origins == {"verifier"} and all(mark.origin != "verifier" for mark in work.rejected)
    return "kept" if whole else "labelled"


def _place(store: Store, audit: Audit, answer_id: str, actor: Actor) -> tuple[Queue, int]:
    """The queue is made, or brought up to date, only when it lacks the caption."""
    queue = store.queues.find(audit_queue_id(audit))
    if queue is None or answer_id not in (positions := store.queues.positions(queue.id)):
        queue = queue_of_audit(store, audit, actor)
        positions = store.queues.positions(queue.id)
    refuse_archived(queue)
    if answer_id not in positions:
        raise ArenaError("That item is not in the queue.")
    return queue, positions[answer_id]


def _proposed(store: Store, check: Check) -> list[Mark]:
    """Marks whose corrections give the repair. Those of a caption that could not be mended have none."""
    if not (refuted := [each for each in check.findings if each.verdict == "refuted"]):
        return []
    texts = store.answers.texts([check.caption_id, check.refined_id])
    text, repaired = texts[check.caption_id], texts[check.refined_id]
    parts = [each for each in refuted if each.kind != "statement"] or refuted
    if not check.repaired:
        return [mark_of(each, check, text) for each in parts]
    marks = leading_to(repaired, text, [*mended_claims(check, text).values()])
    if marks and corrected(text, marks)[0].strip() == repaired.strip():
        return marks
    claims = [mark_of(each, check, text) for each in parts]
    marks = leading_to(repaired, text, claims)
    if corrected(text, marks)[0].strip() == repaired.strip():
        return marks
    return [replace(claims[0], start=0, end=len(text), text=text, correction=repaired)]
