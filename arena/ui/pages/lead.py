"""An annotation lead's actions: making and changing queues, reviewing them and ruling on disagreements."""

from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import Field

from arena.errors import ArenaError
from arena.records.annotations import Annotation, Batch, Effort, Order, Queue, QueueKind, Work
from arena.records.answers import Actor, Picture, distinct_labels
from arena.records.ids import derived_id, new_id
from arena.records.runs import Selection
from arena.ui.actions import Caller
from arena.ui.pages.label import Position, QueueCard, Shown, queue_card, shown
from arena.ui.pages.start import picture_of
from arena.workflows.judge.trust import People, people_on
from arena.workflows.label import editing, labelling, lists
from arena.workflows.label.queues import add_from_runs, create_queue
from arena.workflows.label.review import Dispute, SpanReport, span_report

QueueLimit = Annotated[int, Field(ge=1)] | None
_MOST_DISPUTES = 500


@dataclass(frozen=True)
class QueueSource:
    run_id: str
    model: str
    selection: Selection
    answers: int


@dataclass(frozen=True)
class DisputeView:
    position: int
    excerpt: str
    dispute: Dispute


@dataclass(frozen=True)
class Review:
    view: QueueCard
    batches: list[Batch]
    efforts: list[Effort]
    skipped: list[lists.SkippedItem]
    people: list[str]  # whom a skipped item can be given to
    spans: SpanReport | None = None
    disputes: tuple[DisputeView, ...] = ()  # the first of them, where there are very many
    reused: int = 0  # answers with labels from other queues
    votes: People | None = None


@dataclass(frozen=True)
class QueueSettings:
    queue: Queue
    batches: list[Batch]


@dataclass(frozen=True)
class Opinion:
    name: str
    work: Work
    after_ruling: bool
    queue: str | None  # the name of the queue that it was made in, if that is another


@dataclass(frozen=True)
class Adjudication:
    picture: Picture | None
    answer: Shown
    opinions: list[Opinion]
    work: Work  # the ruling, or before there is one the majority's spans
    settled: bool
    ruled_in: str | None  # the name of the ruling's queue, if that is another
    outdated: bool
    version: str


def queue_sources(caller: Caller) -> list[QueueSource]:
    runs = caller.arena.store.runs
    found = [(run, runs.coverage(run.id)) for run in reversed(runs.all()) if not run.model.control]
    labels = distinct_labels(coverage.model for _, coverage in found if coverage.model)
    return [QueueSource(r.id, labels[c.model.id], r.selection, c.answered) for r, c in found if c.model]


def make_queue(
    caller: Caller,
    name: str,
    kind: QueueKind,
    run_ids: list[str],
    guidelines: str,
    labels: list[str],
    per_item: int,
    order: Order,
    hints: bool,
    public: bool,
    limit: QueueLimit,
    reuses: bool = True,
    form: str = "",
) -> str:
    """One `form`, sent twice with the same values, makes one queue."""
    values = (name, kind, run_ids, guidelines, labels, per_item, order, hints, public, limit, reuses)
    id_ = derived_id("queue", caller.actor.id, form or new_id(), values)
    queue = Queue(name, kind, caller.actor, guidelines, tuple(labels), per_item, order, hints, public, id_)
    return create_queue(caller.arena.store, replace(queue, reuses=reuses), run_ids, limit).id


def queue_settings(caller: Caller, queue_id: str) -> QueueSettings:
    queues = caller.arena.store.queues
    return QueueSettings(queues.get(queue_id), queues.batches(queue_id))


def edit_queue(caller: Caller, queue_id: str, edit: editing.QueueEdit) -> None:
    editing.edit_queue(caller.arena.store, queue_id, edit)


def add_to_queue(caller: Caller, queue_id: str, run_ids: list[str], limit: QueueLimit) -> int:
    store = caller.arena.store
    return add_from_runs(store, store.queues.get(queue_id), run_ids, limit)


def _annotators(caller: Caller, queue: Queue) -> list[str]:
    """Those who can open the queue, as far as they are known."""
    assignments, accounts = caller.arena.store.assignments, caller.services.gate.accounts
    if caller.identity.kind == "owner":  # without accounts, anyone is whoever they say
        known = assignments.people()
    else:
        known = assignments.people(queue) if queue.public else []
    permitted = (name for name, account in accounts.items() if queue.public or account.role != "visitor")
    return sorted({caller.actor.name, *permitted, *(each.name for each in known)})


def reassign(caller: Caller, queue_id: str, positions: list[Position], name: str | None) -> None:
    queue = caller.arena.store.queues.get(queue_id)
    if name is not None and name not in _annotators(caller, queue):
        raise ArenaError("{name} cannot open this queue.", name=name[:60])
    lists.reassign(caller.arena.store, queue, positions, None if name is None else Actor(name))


def review(caller: Caller, queue_id: str) -> Review:
    store, queue = caller.arena.store, caller.arena.store.queues.get(queue_id)
    store.queues.catch_up(queue.id)
    positions = store.queues.positions(queue.id)
    progress = Review(
        view=queue_card(caller, queue),
        batches=store.queues.batches(queue.id),
        efforts=store.assignments.efforts(queue),
        skipped=lists.skipped_items(store, queue),
        people=_annotators(caller, queue),
    )
    if queue.kind == "pairs":
        return replace(progress, votes=people_on(store, positions))
    report = span_report(store, queue.id)
    worst = sorted(report.disputes, key=lambda d: (not d.outdated, d.settled))[:_MOST_DISPUTES]
    texts = lists.excerpts(store, queue, (dispute.answer_id for dispute in worst))
    return replace(
        progress,
        spans=replace(report, disputes=[]),
        disputes=tuple(DisputeView(positions[d.answer_id], texts[d.answer_id], d) for d in worst),
        reused=sum(dispute.reused for dispute in report.disputes),
    )


def open_case(caller: Caller, queue_id: str, position: Position) -> Adjudication:
    store = caller.arena.store
    answer = store.answers.get(store.queues.subject(queue_id, position))
    queue, view = store.queues.get(queue_id), shown(caller, answer)
    labels = labelling.labels_in(store, queue, answer.id)
    ruling = labels.final
    work = ruling.work if ruling else Work(tuple(labels.consensus_marks(view.text)))

    def elsewhere(given: Annotation) -> str | None:
        return None if given.queue_id == queue_id else store.queues.get(given.queue_id).name

    def opinion(given: Annotation) -> Opinion:
        marks = tuple(replace(mark, origin="annotator", origin_id=given.id) for mark in given.work.marks)
        later = ruling is not None and given.created_at > ruling.created_at
        said = replace(given.work, marks=marks).retyped(queue.type_keys)
        return Opinion(given.actor.name, said, later, elsewhere(given))

    return Adjudication(
        picture=picture_of(caller, answer.picture_id),
        answer=view,
        opinions=list(map(opinion, labels.people)),
        work=work.retyped(queue.type_keys),
        settled=ruling is not None,
        ruled_in=elsewhere(ruling) if ruling else None,
        outdated=labels.outdated,
        version=labels.version,
    )


def rule(caller: Caller, queue_id: str, position: Position, work: Work, seen: str) -> None:
    store, queue = caller.arena.store, caller.arena.store.queues.get(queue_id)
    labelling.adjudicate(store, queue, position, caller.actor, work.retyped(queue.type_names), seen)


def withdraw_ruling(caller: Caller, queue_id: str, position: Position, seen: str) -> None:
    store = caller.arena.store
    labelling.withdraw(store, store.queues.get(queue_id), position, caller.actor, seen)


ACTIONS = (
    *(queue_sources, make_queue, queue_settings, edit_queue, add_to_queue),
    *(review, reassign, open_case, rule, withdraw_ruling),
)
