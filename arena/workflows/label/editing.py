"""A queue's settings, and changing them once people have labelled in it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count

from arena.errors import ArenaError
from arena.io.folding import folded
from arena.records.annotations import LABELS, Queue
from arena.store import Store
from arena.workflows.asking import MAX_NAME_CHARACTERS, clean_text

MOST_LABELS = 9  # one for each digit key
MOST_ANNOTATORS = 1000
MAX_GUIDELINES_CHARACTERS = 20_000


@dataclass(frozen=True)
class TypeEdit:
    was: str | None  # None adds a type
    name: str  # empty removes it


@dataclass(frozen=True)
class QueueEdit:
    """None leaves a setting as it is, so that two leads who change different things keep both."""

    name: str | None = None
    guidelines: str | None = None
    per_item: int | None = None
    hints: bool | None = None
    public: bool | None = None
    reuses: bool | None = None
    archived: bool | None = None
    types: Sequence[TypeEdit] | None = None  # all of them, in the order of their number keys


def checked_queue(store: Store, queue: Queue) -> Queue:
    labels = tuple(dict.fromkeys(filter(None, map(_type_name, queue.labels))))
    if not 1 <= len(labels) <= MOST_LABELS:
        raise ArenaError("Give from 1 to {most} labels.", most=MOST_LABELS)
    queue = _checked_settings(with_types(store, queue, labels, {}))
    _refuse_taken_name(store, queue)
    return queue


def told_apart(queues: Sequence[Queue]) -> list[Queue]:
    """For a list. An import, a merged backup or an earlier release's store may have brought a name twice."""
    uses = Counter(folded(queue.name) for queue in queues)
    return [
        replace(queue, name=f"{queue.name} ({queue.id[:8]})") if uses[folded(queue.name)] > 1 else queue
        for queue in queues
    ]


def with_types(store: Store, queue: Queue, names: Sequence[str], kept: Mapping[str, str]) -> Queue:
    """`kept` has the names of the types that it had, by key. The other names are types that it gains."""
    # A name that another queue gave to a type means that type, however either renames it later.
    elsewhere = {name: key for each in reversed(store.queues.all()) for key, name in each.renamed}
    by_key = dict(kept)
    for name in (each for each in names if each not in kept.values()):
        shared = [elsewhere[name]] if name not in LABELS and elsewhere.get(name, name) not in names else []
        # A new type may take a name that another has given up, but not the labels stored under it.
        keys = chain(shared, [name], (f"{name} #{number}" for number in count(2)))
        by_key[next(key for key in keys if key not in by_key)] = name
    renamed = tuple((key, name) for key, name in by_key.items() if key != name)
    return replace(queue, labels=tuple(names), renamed=renamed)


def refuse_archived(queue: Queue) -> None:
    if queue.archived:
        raise ArenaError("This queue is archived. A lead can restore it from its review.")


def edit_queue(store: Store, queue_id: str, edit: QueueEdit) -> Queue:
    def edited(queue: Queue) -> Queue:
        given = {name: value for name, value in vars(edit).items() if value is not None and name != "types"}
        typed = queue if edit.types is None else _with_edited_types(store, queue, edit.types)
        changed = _checked_settings(replace(typed, **given))
        if edit.name is not None and changed.name != queue.name:
            _refuse_taken_name(store, changed)
        return changed

    return store.queues.change(queue_id, edited)


def _checked_settings(queue: Queue) -> Queue:
    if not (name := clean_text(queue.name, MAX_NAME_CHARACTERS)):
        raise ArenaError("Give the queue a name.")
    if not 1 <= queue.per_item <= MOST_ANNOTATORS:
        raise ArenaError("Ask for from 1 to 1,000 annotators for each.")
    return replace(queue, name=name, guidelines=clean_text(queue.guidelines, MAX_GUIDELINES_CHARACTERS))


def _refuse_taken_name(store: Store, queue: Queue) -> None:
    others = (each for each in store.queues.all() if each.id != queue.id)
    if twin := next((each for each in others if folded(each.name) == folded(queue.name)), None):
        if twin.archived:
            raise ArenaError("An archived queue is called '{name}'. Choose another name.", name=twin.name)
        raise ArenaError("Another queue is called '{name}'. Choose another name.", name=twin.name)


def _type_name(typed: str) -> str:
    return clean_text(typed, MAX_NAME_CHARACTERS)


def _with_edited_types(store: Store, queue: Queue, edits: Sequence[TypeEdit]) -> Queue:
    if tuple(each.was for each in edits if each.was is not None) != queue.labels:
        raise ArenaError("Someone has changed this queue's types meanwhile. Cancel, and edit them again.")
    edits = [each if each.name == each.was else replace(each, name=_type_name(each.name)) for each in edits]
    _refuse_used(store, queue, {each.was for each in edits if each.was and not each.name})
    names = [each.name for each in edits if each.name]
    most = max(MOST_LABELS, len(queue.labels))  # an import may have brought more
    if not 1 <= len(names) <= most:
        raise ArenaError("Give from 1 to {most} labels.", most=most)
    if twice := [name for name in names if names.count(name) > 1]:
        raise ArenaError("Two types cannot both be called '{name}'.", name=twice[0])
    kept = {queue.type_keys[each.was]: each.name for each in edits if each.was and each.name}
    return with_types(store, queue, names, kept)


def _refuse_used(store: Store, queue: Queue, removed: set[str]) -> None:
    pages = store.annotations.by_answer(queue.id) if removed else ()
    labels = (each for page in pages for own in page.values() for each in own)
    used = Counter(mark.label for each in labels for mark in each.work.marks if mark.label in removed)
    for name, spans in used.items():
        raise ArenaError(
            "The type '{name}' is in use (spans: {count}), so it can be renamed but not removed.",
            name=name,
            count=spans,
        )
