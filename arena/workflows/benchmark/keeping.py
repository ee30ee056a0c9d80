"""Naming runs, noting things on them, putting them away and finding them again."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from threading import Event

from arena.errors import ArenaError
from arena.records.answers import Actor
from arena.records.runs import Run, name_key
from arena.store import Store
from arena.workflows.benchmark.run_result import RunResult

LONGEST_NAME, LONGEST_NOTE = 80, 2000


def edit_run(
    store: Store,
    run: Run,
    editor: Actor,
    *,
    name: str | None = None,
    note: str | None = None,
    archived: bool | None = None,
) -> Run:
    """None leaves a field as it is, and an empty text removes it."""
    after = replace(
        run,
        name=run.name if name is None else " ".join(name.split()),
        note=run.note if note is None else note.strip(),
        archived=run.archived if archived is None else archived,
    )
    if len(after.name) > LONGEST_NAME:
        raise ArenaError("A run's name can have at most {limit} characters.", limit=LONGEST_NAME)
    if len(after.note) > LONGEST_NOTE:
        raise ArenaError("A run's note can have at most {limit} characters.", limit=LONGEST_NOTE)
    with store.leases.wait_for(["the names of runs"], Event()):
        if after.name and after.name != run.name:
            _check_name(after.name, [other for other in store.runs.all() if other.id != run.id])
        store.runs.edit(run, after, editor)
    return store.runs.get(run.id)


def _check_name(name: str, others: Sequence[Run]) -> None:
    """A name is taken wherever an id is, so it must mean one run."""
    if name.startswith("-"):
        raise ArenaError("A run's name cannot start with a dash, which commands would take for an option.")
    key = name_key(name)
    for other in others:
        if key == name_key(other.name) or (re.fullmatch("[0-9a-f]{6,}", key) and other.id.startswith(key)):
            raise ArenaError(
                "'{name}' already stands for run {id}. Choose another name.", name=name, id=other.short_id
            )


def search_runs(runs: Iterable[Run], text: str) -> list[Run]:
    """Those with every word in their name, note, model, set or id, whatever the case or width."""
    words = name_key(text).split()

    def has_all(run: Run) -> bool:
        described = name_key(" ".join((run.name, run.note, run.model.label, run.selection.name)))
        return all(word in described or run.id.startswith(word) for word in words)

    return [*filter(has_all, runs)]


def to_resume(runs: Iterable[RunResult]) -> list[list[RunResult]]:
    """The unfinished runs. Those with the same items and settings are one piece of work, as when started."""
    groups: dict[object, list[RunResult]] = {}
    for run in runs:
        if run.decoding and not (run.finished or run.archived):
            groups.setdefault((run.set.id, run.decoding, run.refine, run.control), []).append(run)
    return list(groups.values())
