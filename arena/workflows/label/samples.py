"""Which labelled answers are a random sample, and of what."""

from collections.abc import Collection, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass

from arena.errors import Message, message
from arena.records.annotations import DISPUTES_QUEUE_ID, Annotation, Batch, Queue
from arena.store import Store

# The share of a sample that may lack a label, since what is skipped may be unlike the rest
MOST_MISSING = 0.1
# The share of a pool that may have come after the draw, such as failures that were tried again
_MOST_LATE = 0.02

_NO_LABELS = message("Nobody has labelled these answers yet.")
_SUSPECT_FIRST = message(
    "The labels come from a most-suspect-first queue, so they are not a random sample. "
    "Label all of the answers, or make a queue in random order."
)
_NOT_DRAWN = message(
    "The labelled answers were not drawn at random from all of these. "
    "Make one queue in random order from all of them."
)


@dataclass(frozen=True)
class Draw:
    """Answers that were put in a queue together."""

    queue: Queue
    answer_ids: list[str]  # in the order in which they are handed out
    pool: Set[str]  # what they were taken from, which leaves out what the queue held already
    pool_is_known: bool  # if not, `pool` is only the answers themselves


@dataclass(frozen=True)
class Sample:
    answer_ids: Set[str]  # the labelled ones
    missing: int = 0  # drawn and handed out, but skipped or still open
    problem: Message | None = None  # why it is not random; `answer_ids` are then all that have labels


def draws_of(store: Store, queue: Queue) -> list[Draw]:
    """Oldest first. What a queue held before it kept a record of its batches is one draw."""
    positions, batches = store.queues.positions(queue.id), store.queues.batches(queue.id)
    ordered, draws, earlier = sorted(positions, key=positions.__getitem__), [], set[str]()
    if unrecorded := [id_ for id_ in ordered if not batches or positions[id_] < batches[0].start]:
        draws.append(Draw(queue, unrecorded, set(unrecorded), pool_is_known=False))
        earlier.update(unrecorded)
    for batch in batches:
        ids = [id_ for id_ in ordered if batch.start <= positions[id_] < batch.start + batch.size]
        pool = store.answers.with_text(_sources(store, batch)) - earlier
        known = bool(pool) and len(pool) <= batch.drawn_from * (1 + _MOST_LATE)
        draws.append(Draw(queue, ids, pool | set(ids) if known else set(ids), known))
        earlier.update(ids)
    return draws


def _sources(store: Store, batch: Batch) -> Iterator[str]:
    if batch.source == "runs":
        yield from answers_of_runs(store, batch.run_ids)
    elif batch.source == "comparisons":
        battles = (each for each in store.battles.all("arena") if each.created_at <= batch.created_at)
        yield from (side.answer_id for battle in battles for side in battle.sides if side.answer_id)


def answers_of_runs(store: Store, run_ids: Collection[str]) -> list[str]:
    entries = (entry for id_ in run_ids for entry in store.runs.entries(id_, brief=True))
    return [entry.answer_id for entry in entries if entry.answer_id]


def picked_as_suspect(store: Store, labelled_in: Mapping[str, Set[str]]) -> set[str]:
    """The answers that have labels only because they looked wrong, given each one's queues' ids."""
    queues = [queue for queue in store.queues.all() if queue.kind == "spans"]
    unfinished = {DISPUTES_QUEUE_ID} | {
        queue.id
        for queue in queues
        if queue.order == "suspect" and any(draw.pool - labelled_in.keys() for draw in draws_of(store, queue))
    }
    picked = {id_ for id_, own in labelled_in.items() if own <= unfinished}
    # A random queue does not hand out again what it finds labelled, so what it has passed is in its sample.
    for queue in (queue for queue in queues if picked and queue.order == "random"):
        positions = store.queues.positions(queue.id)
        finished = positions.keys() <= labelled_in.keys()
        last = max((at for id_, at in positions.items() if queue.id in labelled_in.get(id_, ())), default=-1)
        picked -= {id_ for id_, at in positions.items() if finished or at <= last}
    return picked


class Sampler:
    """Finds the random sample of a set of answers, from every queue's draws."""

    def __init__(self, store: Store, labels: Mapping[str, Sequence[Annotation]]) -> None:
        """`labels` are those that stand on the answers that will be asked about, by answer id."""
        used = {each.queue_id for own in labels.values() for each in own}
        self._labels = labels
        self._queues = [draws_of(store, queue) for queue in store.queues.all() if queue.id in used]

    def sample_of(self, answer_ids: Set[str]) -> Sample:
        """Each of the answers must have had the same chance. Draws that each give it that can be joined."""
        labelled = {id_ for id_ in answer_ids if self._labels.get(id_)}
        if not labelled:
            return Sample(labelled, problem=_NO_LABELS)
        if labelled == answer_ids:
            return Sample(labelled)
        fair = [draw for draws in self._queues for draw in _fair(draws, answer_ids)]
        reached = {id_ for draw in fair for id_ in self._reached(draw, answer_ids)}
        if not reached:
            used = {each.queue_id for id_ in labelled for each in self._labels[id_]}
            suspect = any(
                d.queue.order == "suspect" and d.queue.id in used for own in self._queues for d in own
            )
            return Sample(labelled, problem=_SUSPECT_FIRST if suspect else _NOT_DRAWN)
        if (missing := len(reached - labelled)) > MOST_MISSING * len(reached):
            problem = message(
                "{missing} of the {drawn} answers handed out were skipped or are still open, so the rest may "
                "not be typical. Have them labelled.",
                missing=missing,
                drawn=len(reached),
            )
            return Sample(labelled, missing, problem)
        return Sample(reached & labelled, missing)

    def _reached(self, draw: Draw, answer_ids: Set[str]) -> list[str]:
        """Up to the last that was labelled in this queue. A label further on was made for another reason."""
        ids = [id_ for id_ in draw.answer_ids if id_ in answer_ids]
        if all(self._labels.get(id_) for id_ in ids):
            return ids
        worked_on = (
            place
            for place, id_ in enumerate(ids, 1)
            if any(each.queue_id == draw.queue.id and not each.final for each in self._labels.get(id_, ()))
        )
        return ids[: max(worked_on, default=0)]


def _fair(draws: Sequence[Draw], answer_ids: Set[str]) -> Iterator[Draw]:
    """Of one queue's draws, those made from all of the answers, less what an earlier fair one took."""
    left = set(answer_ids)
    for draw in draws:
        if draw.queue.order == "random" and left <= draw.pool:
            yield draw
            left -= set(draw.answer_ids)
