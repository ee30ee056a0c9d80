"""What people have settled about answers, as the truth that a model's marks are measured against."""

from dataclasses import dataclass

from arena.errors import ArenaError
from arena.records.annotations import Queue
from arena.records.answers import Answer
from arena.store import Store
from arena.workflows.label.review import Labels
from arena.workflows.label.twins import labels_on, twin_ids
from evaluators.spans import SoftSpan


@dataclass(frozen=True)
class LabelledAnswer:
    answer: Answer
    spans: list[SoftSpan]  # the ruling, or else the characters that most people marked
    # Whether it has a hallucination; None where people are evenly split. It may have one and no spans,
    # where people marked different words.
    false: bool | None
    ids: tuple[str, ...]  # its own and its twins', any of which a check or a judgment may be on


def queue_of_labels(store: Store, given: str) -> Queue:
    """By its id or its name, or by the name of the file that it was imported from."""
    queues = [queue for queue in store.queues.all() if queue.kind == "spans"]
    found = [queue for queue in queues if given in (queue.id, queue.name)]
    if not found:
        names = {each.name for each in store.imports.all() if each.kind == "spans" and given in each.names}
        found = [queue for queue in queues if queue.owner.kind == "import" and queue.owner.name in names]
    if len(found) != 1:
        raise ArenaError(
            "'{given}' is not one queue of spans here. Name one of these: {known}.",
            given=given,
            known="; ".join(f"{queue.name} ({queue.id})" for queue in found or queues) or "-",
        )
    return found[0]


def labelled_answers(store: Store, queue: Queue | None = None) -> list[LabelledAnswer]:
    """Those of a queue in its order, by the labels that count there; or else all. Twins count once."""
    if queue:
        positions = store.queues.positions(queue.id)
        standing = labels_on(store, positions)
        ordered = sorted(standing, key=positions.__getitem__)
        annotations = {id_: own for id_ in ordered if (own := queue.counted(standing[id_]))}
    else:
        annotations = dict(sorted(item for page in store.annotations.by_answer() for item in page.items()))
    twins, found, seen = twin_ids(store, annotations), [], set[str]()
    for id_, own in annotations.items():
        if id_ not in seen and id_ in twins:
            labels = Labels.of(own)
            ids = (id_, *twins[id_])
            found.append(LabelledAnswer(store.answers.get(id_), labels.agreed, labels.hallucinated, ids))
            seen.update(ids)
    return found
