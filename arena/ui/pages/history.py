"""The actions of the browser, on the History page and under a run."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from arena.errors import ArenaError
from arena.io.folding import search_terms
from arena.records.annotations import Queue
from arena.records.answers import Answer, distinct_labels
from arena.records.browsing import AnswerFilter, AnswerKind, AnswerOrder, AnswerOutcome, LabelState
from arena.records.runs import Run
from arena.ui.access.permissions import only_of, own_answer, own_comparison, owns
from arena.ui.actions import Caller, open_to
from arena.ui.pages.history_views import HistoryEntry, StarView, history_entry
from arena.workflows.browse.finding import Browsing
from arena.workflows.browse.listing import answers_of, listed, put_star
from arena.workflows.label.queues import queue_answers

PAGE_SIZE = 48  # answers
MOST_JUDGED = 50_000  # their ids go through the page
_MOST_SEARCH, _MOST_LISTED = 200, 50


def _bounded(asked: AnswerFilter) -> AnswerFilter:
    if len(asked.search) > _MOST_SEARCH or max(len(asked.columns), len(asked.against)) > _MOST_LISTED:
        raise ValueError("the filter is too long")
    return asked


Filter = Annotated[AnswerFilter, AfterValidator(_bounded)]
Offset = Annotated[int, Field(ge=0, lt=2**31)]


@dataclass(frozen=True)
class HistoryPage:
    entries: list[HistoryEntry]  # one that has answers on two pages is on both
    next: int | None  # the offset of the page after it


@dataclass(frozen=True)
class FilterChoices:
    """The `Facets`, with models only by label, since not everyone may read their system prompts."""

    kinds: list[AnswerKind]
    models: list[tuple[str, str]]  # id and label
    sets: list[str]
    runs: list[tuple[Run, str]]  # of the chosen set, each with its model's label
    categories: list[str]
    columns: list[tuple[str, list[str]]]
    outcomes: list[AnswerOutcome]
    labels: list[LabelState]
    span_types: list[str]
    scored: bool
    doubted: bool


@dataclass(frozen=True)
class Queued:
    queue_id: str
    added: int


def browsing(caller: Caller) -> Browsing:
    return Browsing(caller.arena.store, caller.services.scoreboard, caller.actor, only_of(caller))


def found_ids(caller: Caller, asked: AnswerFilter) -> list[str]:
    """To hand on. What awaits the caller's blind vote is left out, since its model would be named."""
    return caller.arena.store.finder.ids(browsing(caller).query(asked, revealed=True), "oldest")


@open_to("visitor")
def history(caller: Caller, filter: Filter, order: AnswerOrder = "newest", offset: Offset = 0) -> HistoryPage:
    store, viewer = caller.arena.store, browsing(caller)
    ids = store.finder.ids(viewer.query(filter), order, offset, PAGE_SIZE + 1)
    items, terms = listed(caller.arena, viewer, filter, ids[:PAGE_SIZE]), search_terms(filter.search)
    labels = distinct_labels(store.answers.models()) if caller.admin and items else {}
    battles = (battle for item in items if item.comparison for battle in item.comparison.battles)
    checked = store.battle_checks.latest(battle.id for battle in battles)
    entries = [history_entry(item, terms, labels, checked) for item in items]
    return HistoryPage(entries, offset + PAGE_SIZE if len(ids) > PAGE_SIZE else None)


@open_to("visitor")
def history_count(caller: Caller, filter: Filter, revealed: bool = False) -> int:
    """Apart from the page, which need not wait for it."""
    return caller.arena.store.finder.count(browsing(caller).query(filter, revealed=revealed))


@open_to("visitor")
def history_filters(caller: Caller, filter: Filter) -> FilterChoices:
    store, viewer = caller.arena.store, browsing(caller)
    found = viewer.facets(filter)
    labels = distinct_labels([*found.models, *(store.answers.models() if caller.admin else ())])
    runs = [
        run
        for run in (store.runs.all() if caller.reads_all else ())
        if filter.kind in (None, "run" if run.decoding else "import")
    ]
    return FilterChoices(
        kinds=found.kinds,
        models=sorted(((model.id, labels[model.id]) for model in found.models), key=lambda pair: pair[1]),
        sets=sorted({run.selection.name for run in runs if not run.archived}),
        runs=[
            (run, run.model.label)
            for run in reversed(runs)
            if run.id == filter.run or (run.selection.name == filter.set and not run.archived)
        ],
        categories=found.categories,
        columns=list(found.columns.items()),
        outcomes=found.outcomes,
        labels=found.labels,
        span_types=list(viewer.span_types()) if "marked" in found.labels else [],
        scored=found.scored,
        doubted=found.doubted,
    )


@open_to("visitor", "drafts")
def star_item(
    caller: Caller,
    kind: Literal["comparison", "probe", "answer"],
    id: str,
    starred: bool | None = None,
    note: str | None = None,
) -> StarView:
    return StarView.of(put_star(browsing(caller), _answers_of(caller, kind, id), starred, note))


def _answers_of(caller: Caller, kind: str, id_: str) -> list[Answer]:
    store, answers = caller.arena.store, list[Answer]()
    if kind == "answer":
        answers = [own_answer(caller, id_)]
    elif kind == "comparison":
        answers = answers_of(own_comparison(caller, id_))
    elif (probe := store.checks.probe(id_)) and owns(caller, probe.owner):
        answers = list(store.answers.get_many(stance.answer_id for stance in probe.stances).values())
    if not answers:
        raise ArenaError("That answer is not in the store.")
    return answers


def queue_found(caller: Caller, filter: Filter, queue_id: str | None, name: str) -> Queued:
    """Add to a queue or, without one, make it."""
    store = caller.arena.store
    queue = store.queues.get(queue_id) if queue_id else Queue(name, "spans", caller.actor)
    models = store.answers.models_of(found_ids(caller, filter))
    ids = [id_ for id_, model in models.items() if not model.control]
    return Queued(queue.id, queue_answers(store, queue, ids))


def answers_to_judge(caller: Caller, filter: Filter) -> list[str]:
    if len(ids := found_ids(caller, filter)) > MOST_JUDGED:
        raise ArenaError(
            "Narrow the filter to {most} answers, or judge from the Judge page.", most=MOST_JUDGED
        )
    return ids


ACTIONS = (history, history_count, history_filters, star_item, queue_found, answers_to_judge)
