"""The annotator's actions. Nothing here names a model, an answer's id or another person's labels.

Spans travel with their types' keys, since a lead may rename a type while a desk is open.
"""

from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import Field

from arena.io.text import encodable
from arena.records.annotations import Assignment, Mark, Queue, Work
from arena.records.answers import Actor, Answer, Picture
from arena.store.labels.queues import Fill
from arena.ui.access.permissions import may_work_on, permitted_queue
from arena.ui.actions import Caller, open_to
from arena.ui.pages.start import picture_of
from arena.workflows.compare.comparing import load_comparison
from arena.workflows.label import labelling, lists
from arena.workflows.label.correcting import corrected
from arena.workflows.label.editing import refuse_archived, told_apart
from arena.workflows.label.suggestions import suggestions_for
from evaluators.tokens import score_words
from evaluators.votes import Choice

Position = Annotated[int, Field(ge=0, lt=2**31)]
Seconds = Annotated[float, Field(ge=0, le=86_400)]
_PRELOADED = 3


@dataclass(frozen=True)
class QueueView:
    queue: Queue
    fill: Fill
    mine: int
    types: list[tuple[str, str]]  # each one's key and name


@dataclass(frozen=True)
class QueueCard(QueueView):
    waiting: bool  # there is an item for this person
    begun: bool  # they have submitted or skipped one


@dataclass(frozen=True)
class OwnList:
    view: QueueCard
    listed: lists.OwnItems


@dataclass(frozen=True)
class Shown:
    """An answer, with the turns that led to it."""

    position: int
    earlier: list[tuple[str, str]]
    prompt: str
    text: str
    cut_off: bool


@dataclass(frozen=True)
class DeskItem:
    position: int
    state: str
    reason: str
    picture: Picture | None
    answers: list[Shown]
    version: str  # of what they have submitted, which a revision must name
    choice: Choice | None = None
    work: Work | None = None  # as submitted
    draft: Work | None = None
    reference: str = ""
    suggestions: tuple[Mark, ...] = ()
    confidence: tuple[tuple[int, int, float], ...] = ()


@dataclass(frozen=True)
class CorrectedText:
    text: str
    uncorrected: int  # spans that are still in it


@dataclass(frozen=True)
class Desk:
    view: QueueView
    task: DeskItem | None  # None when there is nothing left for this person
    before: int | None
    after: int | None
    coming_pictures: list[str]


def _queue(caller: Caller, queue_id: str) -> Queue:
    refuse_archived(queue := permitted_queue(caller, queue_id))
    return queue


def queue_view(caller: Caller, queue: Queue) -> QueueView:
    store = caller.arena.store
    unsigned = replace(queue, owner=Actor(""))  # a lead's name is half of their login
    mine = store.assignments.done_by(queue, caller.actor)
    return QueueView(unsigned, store.queues.fill(queue.id), mine, list(queue.type_names.items()))


def queue_card(caller: Caller, queue: Queue) -> QueueCard:
    assignments = caller.arena.store.assignments
    waiting = not queue.archived and assignments.has_work(queue, caller.actor)
    latest, _ = assignments.neighbours(queue, caller.actor, None)
    return QueueCard(**vars(queue_view(caller, queue)), waiting=waiting, begun=latest is not None)


def shown(caller: Caller, answer: Answer, position: int = 0) -> Shown:
    *earlier, (prompt, text) = [
        (encodable(q), encodable(a)) for q, a in caller.arena.store.answers.exchanges(answer)
    ]
    return Shown(position, earlier, prompt, text, answer.reply.stop_reason in ("length", "stopped"))


def _reference(caller: Caller, answer_id: str) -> str:
    """A benchmark item's gold and description, for an annotator who does not know the subject."""
    items = (entry.stored.item for _, entry in caller.arena.store.runs.of_answers([answer_id]).values())
    texts = (text for item in items for text in (" / ".join(item.gold), item.reference, item.context))
    return encodable("\n\n".join(filter(None, texts)))


def _span_task(caller: Caller, queue: Queue, assignment: Assignment, answer_id: str) -> DeskItem:
    store = caller.arena.store
    answer, own = store.answers.get(answer_id), labelling.standing(store, queue, answer_id, caller.actor)
    text, tokens = encodable(answer.reply.text), answer.reply.tokens
    words = score_words(text, tokens) if queue.hints and tokens else ()
    return DeskItem(
        position=assignment.position,
        state=assignment.state,
        reason=assignment.reason,
        picture=picture_of(caller, answer.picture_id),
        answers=[shown(caller, answer)],
        version=own.id if own else "",
        work=own.work.retyped(queue.type_keys) if own else None,
        draft=assignment.draft and assignment.draft.retyped(queue.type_keys),
        reference=_reference(caller, answer_id) if queue.hints else "",
        suggestions=tuple(suggestions_for(store, answer_id, text)) if queue.hints else (),
        confidence=tuple((word.start, word.end, word.probability) for word in words),
    )


def _pair_task(caller: Caller, assignment: Assignment, battle_id: str) -> DeskItem:
    battle = caller.arena.store.battles.get(battle_id)
    comparison = load_comparison(caller.arena, battle.comparison_id, caller.actor)
    ballot = comparison.ballots.get(battle_id)
    return DeskItem(
        position=assignment.position,
        state=assignment.state,
        reason=assignment.reason,
        picture=picture_of(caller, battle.picture_id),
        answers=[shown(caller, answer, place) for place, answer in comparison.contenders(battle).items()],
        version=ballot.id if ballot else "",
        choice=ballot.choice if ballot else None,
    )


def _desk(caller: Caller, queue: Queue, assignment: Assignment | None) -> Desk:
    store, task = caller.arena.store, None
    if assignment:
        subject = store.queues.subject(queue.id, assignment.position)
        task = (
            _span_task(caller, queue, assignment, subject)
            if queue.kind == "spans"
            else _pair_task(caller, assignment, subject)
        )
    coming = store.assignments.coming_pictures(queue, caller.actor, _PRELOADED) if assignment else []
    return Desk(
        queue_view(caller, queue),
        task,
        *store.assignments.neighbours(queue, caller.actor, assignment),
        coming,
    )


@open_to("visitor")
def queues(caller: Caller) -> list[QueueCard]:
    listed = (queue for queue in caller.arena.store.queues.all() if caller.admin or not queue.archived)
    return [queue_card(caller, queue) for queue in told_apart([q for q in listed if may_work_on(caller, q)])]


@open_to("visitor", "drafts")
def own_items(
    caller: Caller, queue_id: str, showing: lists.Showing, limit: Annotated[int, Field(ge=1)]
) -> OwnList:
    queue = _queue(caller, queue_id)
    listed = lists.own_items(caller.arena.store, queue, caller.actor, showing, limit)
    return OwnList(queue_card(caller, queue), listed)


@open_to("visitor", "drafts")
def open_desk(caller: Caller, queue_id: str, position: Position | None = None) -> Desk:
    """The next item, or one that this person has had."""
    store, queue = caller.arena.store, _queue(caller, queue_id)
    if position is None:
        return _desk(caller, queue, store.assignments.take(queue, caller.actor))
    return _desk(caller, queue, labelling.own_assignment(store, queue, position, caller.actor))


@open_to("visitor")
def leave_desk(caller: Caller, queue_id: str) -> None:
    caller.arena.store.assignments.release(permitted_queue(caller, queue_id), caller.actor)


@open_to("visitor", "drafts")
def save_draft(caller: Caller, queue_id: str, position: Position, work: Work) -> None:
    queue = permitted_queue(caller, queue_id)
    labelling.save_draft(caller.arena.store, queue, position, caller.actor, work.retyped(queue.type_names))


@open_to("visitor", "drafts")
def corrected_text(caller: Caller, queue_id: str, position: Position, marks: list[Mark]) -> CorrectedText:
    """As the exports would write it. A lead may ask about any item, in order to rule on it."""
    store, queue = caller.arena.store, permitted_queue(caller, queue_id)
    if not caller.admin:
        labelling.own_assignment(store, queue, position, caller.actor)
    answer = store.answers.get(store.queues.subject(queue.id, position))
    untyped = Work(tuple(replace(mark, label="") for mark in marks))
    text, left = corrected(answer.reply.text, labelling.checked(untyped, queue, answer, untyped=True).marks)
    return CorrectedText(encodable(text), left)


@open_to("visitor", "votes")
def submit_labels(
    caller: Caller,
    queue_id: str,
    position: Position,
    work: Work,
    clean: bool,
    seconds: Seconds,
    seen: str = "",
) -> Desk:
    store, queue, actor = caller.arena.store, _queue(caller, queue_id), caller.actor
    work = work.retyped(queue.type_names)
    following = labelling.submit(store, queue, position, actor, work, clean=clean, seconds=seconds, seen=seen)
    return _desk(caller, queue, following)


@open_to("visitor", "votes")
def submit_vote(
    caller: Caller, queue_id: str, position: Position, choice: Choice, seconds: Seconds, seen: str = ""
) -> Desk:
    queue = _queue(caller, queue_id)
    following = labelling.vote(caller.arena, queue, position, caller.actor, choice, seconds, seen)
    return _desk(caller, queue, following)


@open_to("visitor", "votes")
def skip_item(caller: Caller, queue_id: str, position: Position, reason: str, seconds: Seconds) -> Desk:
    store, queue = caller.arena.store, _queue(caller, queue_id)
    return _desk(caller, queue, labelling.skip(store, queue, position, caller.actor, reason, seconds))


ACTIONS = (
    *(queues, own_items, open_desk, leave_desk),
    *(save_draft, corrected_text, submit_labels, submit_vote, skip_item),
)
