"""The actions of "Baseline against candidate", on the Benchmarks page."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import Field

from arena.errors import Message
from arena.io.html import to_html
from arena.io.markdown import Highlight, rendered
from arena.records.runs import Run
from arena.store import Store
from arena.ui.actions import Caller
from arena.ui.pages.run_items import PAGE_SIZE, ItemAnswer, ItemView, item_answers
from arena.ui.pages.start import picture_of
from arena.workflows.benchmark.diff_result import HALLUCINATIONS, DiffItem, DiffResult, Direction
from arena.workflows.benchmark.diffing import grading_judge
from arena.workflows.benchmark.markers import markers_of
from arena.workflows.benchmark.results import judges_of
from arena.workflows.benchmark.score_table import run_labels
from evaluators.benchmarks.tally import UNCATEGORISED, grouped


@dataclass(frozen=True)
class DiffChoice:
    run: Run
    label: Message


@dataclass(frozen=True)
class DiffView:
    diff: DiffResult  # without its items, which `changed_items` gives a page at a time
    regressed: dict[str, int]  # how many, by category
    fixed: dict[str, int]
    judges: list[str]


def diff_choices(caller: Caller, also: list[str]) -> list[list[DiffChoice]]:
    """The runs of each set that has two with answers, oldest first. Archived ones only if among `also`."""
    store = caller.arena.store
    runs = [run for run in store.runs.all() if run.id in also or not run.archived]
    # Samples of a set have its name, and the same items may have been stored under two names.
    names = {run.selection.id: run.selection.name for run in runs}
    found = []
    for own in grouped(runs, lambda run: f"{run.selection.benchmark}/{names[run.selection.id]}").values():
        results = caller.services.scoreboard.run_results(own) if len(own) > 1 else []
        labels = run_labels([each for each in results if each.answered or each.id in also])
        found.append([DiffChoice(run, labels[run.id]) for run in own if run.id in labels])
    return [own for own in found if len(own) > 1]


def _category(item: DiffItem) -> str:
    return item.category or UNCATEGORISED


def _counted(items: Sequence[DiffItem]) -> dict[str, int]:
    return dict(Counter(map(_category, items)))


def run_diff(
    caller: Caller, baseline: str, candidate: str, judge: str | None, metric: str | None = None
) -> DiffView:
    store = caller.arena.store
    runs = store.runs.get(baseline), store.runs.get(candidate)
    diff = caller.services.scoreboard.diff(*runs, judge, metric)
    return DiffView(
        diff=replace(diff, items=[]),
        regressed=_counted(diff.changed("regressed")),
        fixed=_counted(diff.changed("fixed")),
        judges=diff.markers or (judges_of(store, runs) if diff.judge else []),
    )


def changed_items(
    caller: Caller,
    baseline: str,
    candidate: str,
    judge: str | None,
    which: Direction,
    category: str | None,
    offset: Annotated[int, Field(ge=0)],
    metric: str | None = None,
) -> list[ItemView]:
    store, board = caller.arena.store, caller.services.scoreboard
    first, second = store.runs.get(baseline), store.runs.get(candidate)
    diff = board.diff(first, second, judge, metric)
    items = diff.changed(which)
    judge = grading_judge(store, [first, second], judge)
    shown = [item for item in items if category in (None, _category(item))][offset : offset + PAGE_SIZE]
    olds, news = ([item.entries[side].position for item in shown] for side in (0, 1))
    before = item_answers(caller, first, board.item_results(first, judge), olds, judge)
    after = item_answers(caller, second, board.item_results(second, judge), news, judge)
    if diff.metric == HALLUCINATIONS.name:
        before, after = (_marked(store, answers, diff.judge) for answers in (before, after))
    whole = {entry.position: entry.stored for entry in store.runs.entries(second.id, news)}
    return [
        ItemView(new, whole[new].item, picture_of(caller, whole[new].picture_id), [before[old], after[new]])
        for old, new in zip(olds, news, strict=True)
    ]


def _marked(store: Store, answers: dict[int, ItemAnswer], marker: str | None) -> dict[int, ItemAnswer]:
    """With the words that made each count as hallucinating."""
    markers = markers_of(store, (each.id for each in answers.values()))
    readings = next((each.readings for each in markers if each.name == marker), {})

    def marked(answer: ItemAnswer) -> ItemAnswer:
        wrong = readings[answer.id].wrong if answer.id in readings else ()
        html = rendered(answer.text, [Highlight(*span) for span in wrong], every_highlight=True)
        return replace(answer, html=to_html(html))

    return {position: marked(answer) for position, answer in answers.items()}


ACTIONS = (diff_choices, run_diff, changed_items)
