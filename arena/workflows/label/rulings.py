"""A person's ruling on a dispute between answers, kept as their labels on the claims that lost."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from arena.records.annotations import DISPUTES_QUEUE_ID, Annotation, Mark, Queue, Work
from arena.records.answers import Actor
from arena.records.ids import derived_id
from arena.store import Store
from arena.workflows.compare.dispute_results import BattleCheckResult, PointResult, SideClaim
from arena.workflows.label.repairs import label_of

_QUEUE_NAME = "Rulings on disputes"


def rule(
    store: Store, checked: BattleCheckResult, dispute: PointResult, wrong: Sequence[str], person: Actor
) -> None:
    """`wrong` are sides. The others get no label, since one true claim does not make an answer clean."""
    check_ids = {each.side: each.check_id for each in checked.sides}
    for claim in dispute.claims:
        label, check_id = label_of(dispute.kind), check_ids[claim.side]
        mark = Mark(claim.start, claim.end, claim.phrase, label, origin="verifier", origin_id=check_id)
        _set_mark(store, claim.answer_id, mark, claim.side in wrong, person)


def ruled_wrong(store: Store, disputes: Sequence[PointResult], person: Actor) -> list[list[str]]:
    """For each dispute, the sides that this person has ruled against."""
    labels = store.annotations.of_answers({claim.answer_id for each in disputes for claim in each.claims})

    def is_marked(claim: SideClaim) -> bool:
        rulings = _rulings(labels.get(claim.answer_id, ()), person)
        return any(_same_place(mark, claim) for each in rulings for mark in each.work.marks)

    return [[claim.side for claim in each.claims if is_marked(claim)] for each in disputes]


def _rulings(labels: Iterable[Annotation], person: Actor) -> list[Annotation]:
    return [each for each in _own(labels, person) if each.queue_id == DISPUTES_QUEUE_ID]


def _own(labels: Iterable[Annotation], person: Actor) -> list[Annotation]:
    return [each for each in labels if each.actor == person and not each.final]


def _same_place(mark: Mark, other: Mark | SideClaim) -> bool:
    return (mark.start, mark.end) == (other.start, other.end)


def _set_mark(store: Store, answer_id: str, mark: Mark, wanted: bool, person: Actor) -> None:
    standing = _own(store.annotations.of_answers([answer_id]).get(answer_id, ()), person)
    ruled = [each for ruling in _rulings(standing, person) for each in ruling.work.marks]
    if any(_same_place(each, mark) for each in ruled) == wanted:
        return
    # A person's latest labels speak for them, so these keep what they have marked at a desk.
    at_a_desk = [each.named({}).work for each in standing if each.queue_id != DISPUTES_QUEUE_ID]
    before = at_a_desk[-1] if at_a_desk else Work()
    places = {(each.start, each.end): each for each in (*ruled, *before.marks)}
    if wanted:
        places.setdefault((mark.start, mark.end), mark)
    else:
        del places[mark.start, mark.end]
    work = Work(tuple(places[place] for place in sorted(places)), before.score)
    queue = Queue(_QUEUE_NAME, "spans", person, order="suspect", id=DISPUTES_QUEUE_ID, reuses=False)
    store.queues.add(queue, [answer_id])
    store.annotations.add(_next_version(store, answer_id, work, person))


def _next_version(store: Store, answer_id: str, work: Work, person: Actor) -> Annotation:
    """With no mark left it is withdrawn, since empty labels would say that there is no hallucination."""
    versions = store.annotations.versions([answer_id]).get(answer_id, [])
    latest = next((each.id for each in reversed(_rulings(versions, person))), None)
    id_ = derived_id("annotation", DISPUTES_QUEUE_ID, answer_id, person.id, latest)
    labels = Annotation(id_, DISPUTES_QUEUE_ID, answer_id, person, work, withdrawn=not work.marks)
    # A lead's ruling may have followed a withdrawal already.
    return labels if any(each.revises == latest for each in versions) else replace(labels, revises=latest)
