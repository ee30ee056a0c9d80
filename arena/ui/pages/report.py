"""The report page's actions, and copying a table."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated, Literal

from pydantic import Field

from arena.errors import ArenaError, Message
from arena.exchange.exports import exporting
from arena.exchange.exports.filters import Filters
from arena.exchange.exports.pseudonyms import naming
from arena.exchange.exports.report.tables import TABLE_FORMATS, TableFormat
from arena.exchange.exports.staging import scratch_in
from arena.io.translation import translated
from arena.ui.actions import Caller
from arena.workflows.benchmark.diff_result import Metric
from arena.workflows.benchmark.measures import metrics_of
from arena.workflows.benchmark.published import follows_the_article
from arena.workflows.benchmark.results import run_judges
from arena.workflows.benchmark.run_result import RunSet
from arena.workflows.benchmark.score_table import run_labels, score_table, usual_runs
from arena.workflows.benchmark.table_blocks import scores_table
from arena.workflows.compare.comparing import load_comparison, load_comparisons
from arena.workflows.erasing import DOWNLOADS
from evaluators.benchmarks.published import published_rows

_PAGE_SIZE = 30


@dataclass(frozen=True)
class OfferedRun:
    id: str
    label: Message
    selection: RunSet
    shortfall: Message | None
    usual: bool  # the others are listed when asked for


@dataclass(frozen=True)
class ReportChoices:
    runs: list[OfferedRun]
    judges: list[str]


@dataclass(frozen=True)
class ReportOptions:
    """What the chosen runs allow."""

    metrics: list[Metric]
    categories: list[str]
    published: list[str]  # models


@dataclass(frozen=True)
class OfferedComparison:
    id: str
    created_at: float
    prompt: str
    picture_id: str | None
    models: list[str] | None  # None until the viewer has voted on a blind one


@dataclass(frozen=True)
class OfferedComparisons:
    comparisons: list[OfferedComparison]
    more: bool


@dataclass(frozen=True)
class ReportPreview:
    html: str
    warnings: list[Message]


def report_choices(caller: Caller) -> ReportChoices:
    store = caller.arena.store
    runs = store.runs.all()
    results = [each for each in caller.services.scoreboard.run_results(runs) if each.answered]
    labels, usual = run_labels(results), {run.id for run in usual_runs(runs)}
    offered = [
        OfferedRun(each.id, labels[each.id], each.set, each.shortfall, each.id in usual) for each in results
    ]
    return ReportChoices(offered, [*dict.fromkeys(run_judges(store))])


def report_options(caller: Caller, run_ids: list[str], judge: str | None) -> ReportOptions:
    board = caller.services.scoreboard
    results = board.run_results([*map(caller.arena.store.runs.get, run_ids)], judge)
    categories = {name for own in board.category_scores(results).values() for name in own}
    published = [row.model for row in published_rows()] if any(map(follows_the_article, results)) else []
    return ReportOptions(metrics_of(results), sorted(categories), [*dict.fromkeys(published)])


def report_comparisons(caller: Caller, offset: Annotated[int, Field(ge=0, lt=2**31)]) -> OfferedComparisons:
    ids = caller.arena.store.battles.recent_comparisons(offset, _PAGE_SIZE + 1)
    offered = []
    for each in load_comparisons(caller.arena, ids[:_PAGE_SIZE], caller.actor):
        first = each.battles[0]
        models = None if each.hidden else [side.model.label for side in first.sides]
        offered.append(
            OfferedComparison(each.id, first.created_at, first.prompt[:300], first.picture_id, models)
        )
    return OfferedComparisons(offered, len(ids) > _PAGE_SIZE)


def check_reportable(caller: Caller, filters: Filters) -> None:
    if not (filters.runs or filters.comparisons):
        raise ArenaError("Choose the runs or comparisons to report.")
    if any(load_comparison(caller.arena, id_, caller.actor).hidden for id_ in filters.comparisons):
        raise ArenaError(
            "Vote on a blind comparison before you report it, since the report names the models."
        )


def report_preview(caller: Caller, filters: Filters, names: bool) -> ReportPreview:
    check_reportable(caller, filters)
    store = caller.arena.store
    with scratch_in(caller.arena.home / DOWNLOADS) as folder:
        made = exporting.export(store, "report", folder, filters=filters, name_of=naming(store, names=names))
        return ReportPreview(made.path.read_text(encoding="utf-8"), made.warnings)


def scores_as(
    caller: Caller,
    format: TableFormat,
    run_ids: list[str],
    judge: str | None,
    counted: list[str] | None,
    language: Literal["en", "ja"],
    published: tuple[str, ...] = (),
) -> str:
    """The table of models by benchmarks, with its best and second best marked."""
    runs = [*map(caller.arena.store.runs.get, run_ids)]
    table = score_table(caller.services.scoreboard.run_results(runs, judge), counted, published)
    return TABLE_FORMATS[format](scores_table(table), partial(translated, language=language))


ACTIONS = (report_choices, report_options, report_comparisons, report_preview, scores_as)
