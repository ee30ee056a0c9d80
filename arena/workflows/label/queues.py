"""Making a queue, and adding to it, from runs, imported answers, comparisons, a filter or an audit."""

import random
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean

from arena.errors import ArenaError
from arena.records.annotations import BatchSource, Queue
from arena.records.answers import Actor, Answer
from arena.records.audits import Audit
from arena.records.battles import Battle
from arena.records.ids import derived_id
from arena.store import Store
from arena.store.database import pages
from arena.workflows.asking import MAX_NAME_CHARACTERS, refuse_controls
from arena.workflows.audit.summaries import summarise
from arena.workflows.benchmark.run_battles import blind_battles
from arena.workflows.label.editing import checked_queue, refuse_archived
from arena.workflows.label.samples import answers_of_runs
from arena.workflows.label.suggestions import model_marks


def create_queue(store: Store, queue: Queue, run_ids: Sequence[str] = (), limit: int | None = None) -> Queue:
    """Of those runs' answers or, with none, of the comparisons'. `limit` keeps the first in its order."""
    if made := store.queues.find(queue.id):
        return made  # by the same request, sent twice
    add_from_runs(store, queue := checked_queue(store, queue), run_ids, limit)
    return queue


def add_from_runs(store: Store, queue: Queue, run_ids: Sequence[str] = (), limit: int | None = None) -> int:
    """As `create_queue` chooses them, of those that it lacks. Returns how many were added."""
    refuse_archived(queue)
    runs = [store.runs.get(reference) for reference in run_ids]
    refuse_controls(run.model for run in runs)
    run_ids = [run.id for run in runs]  # a name may later stand for another run
    subjects = dict(_battles(store, queue, run_ids) if queue.kind == "pairs" else _answers(store, run_ids))
    if not subjects:
        raise ArenaError(
            "There is nothing to put in this queue. Run a benchmark or compare some models first."
        )
    if not (added := _add(store, queue, subjects, limit, "runs" if run_ids else "comparisons", run_ids)):
        raise ArenaError("The queue has all of these already.")
    return added


def queue_answers(store: Store, queue: Queue, answer_ids: Sequence[str], limit: int | None = None) -> int:
    """Put these answers in the queue, which is made if it is not stored yet. Returns how many were added.

    Failed and empty answers are left out, as are those that it has. `limit` keeps the first in its order.
    """
    refuse_archived(queue := store.queues.find(queue.id) or checked_queue(store, queue))
    if queue.kind != "spans":
        raise ArenaError("This queue holds pairs to vote on, so it cannot take single answers.")
    if not (written := store.answers.with_text(answer_ids)):
        raise ArenaError("None of these answers has any text to label.")
    refuse_controls(store.answers.models_of(written).values())
    return _add(store, queue, {id_: [id_] for id_ in written}, limit, "chosen")


def _add(
    store: Store,
    queue: Queue,
    subjects: Mapping[str, Sequence[str]],
    limit: int | None,
    source: BatchSource,
    run_ids: Sequence[str] = (),
) -> int:
    present = store.queues.positions(queue.id)
    ids = _in_order(store, queue, {id_: answers for id_, answers in subjects.items() if id_ not in present})
    return store.queues.add(queue, ids[:limit], source, run_ids, drawn_from=len(ids))


def _in_order(store: Store, queue: Queue, subjects: Mapping[str, Sequence[str]]) -> list[str]:
    """Given each subject's answers. The shuffle is seeded, so it can be repeated."""
    ids = random.Random(f"{queue.id}/{len(subjects)}").sample(sorted(subjects), len(subjects))
    if queue.order == "suspect":
        suspicion = _suspicion(store, [id_ for answer_ids in subjects.values() for id_ in answer_ids])
        ids.sort(key=lambda id_: max(suspicion[answer_id] for answer_id in subjects[id_]), reverse=True)
    return ids


def audit_queue_id(audit: Audit) -> str:
    return derived_id("audit queue", audit.id)


def queue_of_audit(store: Store, audit: Audit, owner: Actor) -> Queue:
    """Its checked captions, the most doubtful first. Asking again adds only those checked since."""
    summarise(store, audit)
    ids = [each.answer_id for each in store.audits.worst_first(audit.id, checked=True)]
    if not ids:
        raise ArenaError("None of these captions has been checked yet.")
    suffix = f" ({audit.id[:6]})"  # not the verifier's name, which may be the writer's
    name = audit.name[: MAX_NAME_CHARACTERS - len(suffix)] + suffix
    queue = Queue(name, "spans", owner, order="suspect", id=audit_queue_id(audit))
    refuse_archived(queue := store.queues.find(queue.id) or queue)
    store.queues.add(queue, ids)
    return queue


def _answer_ids(battle: Battle) -> list[str]:
    return [side.answer_id for side in battle.sides if side.answer_id]


def _answers(store: Store, run_ids: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
    if run_ids:
        ids = answers_of_runs(store, run_ids)
    else:
        ids = [id_ for battle in store.battles.all("arena") for id_ in _answer_ids(battle)]
    return ((id_, [id_]) for id_ in store.answers.with_text(ids))


def _battles(store: Store, queue: Queue, run_ids: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
    if run_ids:
        battles = blind_battles(store, [store.runs.get(id_) for id_ in run_ids], queue.owner)
    else:  # one vote for each comparison, since the first lifts its blindness
        battles = list({b.comparison_id: b for b in store.battles.all("arena") if b.mode == "blind"}.values())
    written = store.answers.with_text(id_ for battle in battles for id_ in _answer_ids(battle))
    for battle in battles:
        if len(ids := [id_ for id_ in _answer_ids(battle) if id_ in written]) > 1:
            yield battle.id, ids


def _suspicion(store: Store, answer_ids: Sequence[str]) -> dict[str, tuple[int, bool, float]]:
    """By what models marked in it, then by a wrong benchmark answer, then by the model's own doubt."""
    found = {}
    for page in pages(answer_ids):
        answers, entries = store.answers.get_many(page), store.runs.of_answers(page)
        marked = model_marks(store, {id_: answer.reply.text for id_, answer in answers.items()})
        for id_, answer in answers.items():
            wrong = id_ in entries and entries[id_][1].score.value == 0
            found[id_] = (sum(len(each.marks) for each in marked.get(id_, ())), wrong, _doubt(answer))
    return found


def _doubt(answer: Answer) -> float:
    return -fmean(token.logprob for token in answer.reply.tokens) if answer.reply.tokens else 0
