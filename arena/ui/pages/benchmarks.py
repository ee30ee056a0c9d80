"""The Benchmarks page's actions."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import Field

from arena.errors import ArenaError, Message
from arena.lab.arguments import MaxTokens, Positive, Rounds
from arena.records.answers import Control, Detail
from arena.records.runs import Run
from arena.ui.access.permissions import offered, require_models
from arena.ui.actions import Caller
from arena.ui.pages import run_diffs, run_items
from arena.ui.pages.run_items import RunIds
from arena.ui.pages.start import ChosenModel
from arena.workflows.asking import under_prompts
from arena.workflows.benchmark import controls, keeping, run_battles
from arena.workflows.benchmark.answering import RunProgress, rescore
from arena.workflows.benchmark.categories import CategoryChart
from arena.workflows.benchmark.published import follows_the_article
from arena.workflows.benchmark.results import judges_of, shared_judge
from arena.workflows.benchmark.run_result import RunResult
from arena.workflows.benchmark.running import RunJob, RunPlan, control_for
from arena.workflows.benchmark.score_table import ScoreTable, run_labels, score_table, usual_runs
from arena.workflows.benchmark.sets import SetChoice
from evaluators.benchmarks.published import PublishedRow, published_rows

_KEY = "benchmark"  # one at a time: two would only take turns on the same device


@dataclass(frozen=True)
class Running:
    progress: RunProgress
    ended: bool
    errors: list[Message]


@dataclass(frozen=True)
class Overview:
    table: ScoreTable
    chosen: list[str]  # the ids of the runs that the table was made from
    left_out: list[str]  # imports that have not been asked for
    unfinished: list[list[RunResult]]  # each list is resumed as one
    judges: list[str]
    published: list[PublishedRow]
    comparable: bool  # some run in the table followed their protocol


@dataclass(frozen=True)
class RunList:
    runs: list[RunResult]  # the newest of those found
    ids: list[str]  # of all that were found
    archived: int  # how many archived runs match the search


@dataclass(frozen=True)
class OpenRun:
    runs: list[RunResult]
    labels: dict[str, Message]  # by id, what tells each from the others
    judge: str | None  # through which all of them are read
    judges: list[str]
    categories: list[str]  # those with scores


def _require_free(caller: Caller) -> None:
    require_models(caller)
    if caller.services.jobs.under_way(_KEY):
        raise ArenaError("A run is under way. Wait for it, or cancel it.")


def _start(caller: Caller, what: RunPlan | list[Run]) -> None:
    _require_free(caller)
    caller.services.jobs.start(RunJob(_KEY, what))


def start_run(
    caller: Caller,
    name: str,
    source: str,
    prompt: str,
    models: Annotated[list[ChosenModel], Field(min_length=1, max_length=8)],
    limit: Annotated[int, Field(ge=1)] | None,
    detail: Detail | None,
    max_tokens: MaxTokens,
    refine: str | None,
    fresh: bool,
    quick: bool = False,
    systems: Annotated[tuple[str | None, ...], Field(max_length=8)] = (),
    picture: Control | None = None,
    triggers: Positive = 1,
    rounds: Rounds = 1,
) -> None:
    path = Path(source.strip().strip('"')) if source.strip() else None
    choice = SetChoice(name, path, limit, prompt=prompt.strip() or None)
    specs = under_prompts([offered(caller, *chosen) for chosen in models], systems)
    settings = (detail, max_tokens, refine, fresh)
    plan = RunPlan(
        choice, specs, caller.actor, *settings, quick=quick, control=picture, triggers=triggers, rounds=rounds
    )
    _start(caller, plan)


def start_control(caller: Caller, run_id: str, picture: Control) -> None:
    store = caller.arena.store
    _require_free(caller)  # before anything is stored
    _start(caller, [control_for(store, store.runs.get(run_id), picture, caller.actor)])


def resume_run(caller: Caller, run_ids: RunIds) -> None:
    _start(caller, [*map(caller.arena.store.runs.get, run_ids)])


def run_status(caller: Caller) -> Running | None:
    if (job := caller.services.jobs.find(_KEY, RunJob)) is None:
        return None
    ended = job.ended
    return Running(job.progress, ended, [job.error] if job.error else list(job.errors.values()))


def benchmark_overview(
    caller: Caller,
    judge: str | None,
    counted: list[str] | None,
    choices: dict[str, bool],
    published: tuple[str, ...] = (),
) -> Overview:
    """`choices` has the runs that this browser has switched on or off. The others are as usual."""
    store, board = caller.arena.store, caller.services.scoreboard
    runs = [run for run in store.runs.all() if not run.archived]
    usual = {run.id for run in usual_runs(runs)}
    chosen = [run for run in runs if choices.get(run.id, run.id in usual)]
    results = board.run_results(chosen, judge)
    return Overview(
        table=score_table(results, counted, published),
        chosen=[run.id for run in chosen],
        left_out=[run.id for run in runs if run.id not in usual and run.id not in choices],
        unfinished=keeping.to_resume(board.run_results([run for run in runs if run.decoding], judge)),
        judges=judges_of(store, chosen),
        published=published_rows(),
        comparable=any(map(follows_the_article, results)),
    )


def list_runs(
    caller: Caller,
    search: Annotated[str, Field(max_length=500)],
    archived: bool,
    limit: Annotated[int, Field(ge=1)] | None = None,
) -> RunList:
    found = keeping.search_runs(reversed(caller.arena.store.runs.all()), search)
    listed = [run for run in found if run.archived == archived]
    return RunList(
        runs=caller.services.scoreboard.run_results(listed[:limit]),
        ids=[run.id for run in listed],
        archived=sum(run.archived for run in found),
    )


def edit_runs(
    caller: Caller,
    run_ids: RunIds,
    name: str | None = None,
    note: str | None = None,
    archived: bool | None = None,
) -> None:
    store = caller.arena.store
    for run in [*map(store.runs.get, run_ids)]:
        keeping.edit_run(store, run, caller.actor, name=name, note=note, archived=archived)


def open_run(caller: Caller, run_id: str, judge: str | None) -> OpenRun:
    """That run first, then its controls or the run that it is a control for, then the others, best first."""
    store, board, run = caller.arena.store, caller.services.scoreboard, caller.arena.store.runs.get(run_id)
    stored = store.runs.all()
    same_items = {each.id: each for each in stored if each.selection.id == run.selection.id}
    paired = [each for pair in controls.controlled_pairs(store, run, stored) for each in pair]
    rivals = [each for each in same_items.values() if not (each.archived or each.model.control)]
    judge = shared_judge(store, [run, *rivals, *paired], judge)
    lines = score_table(board.run_results(rivals, judge)).lines
    ranked = [same_items[cell.id] for line in lines for cell in line.cells.values()]
    shown = [*{each.id: each for each in (run, *paired, *ranked)}.values()]
    results = board.run_results(shown, judge)
    categories = {name for own in board.category_scores(results).values() for name in own}
    return OpenRun(results, run_labels(results), judge, judges_of(store, shown), sorted(categories))


def chart_categories(
    caller: Caller, run_ids: RunIds, judge: str | None, categories: list[str]
) -> list[CategoryChart]:
    board = caller.services.scoreboard
    results = board.run_results([*map(caller.arena.store.runs.get, run_ids)], judge)
    return board.category_charts(results, categories)


def rescore_runs(caller: Caller, run_ids: RunIds) -> None:
    for id_ in run_ids:
        rescore(caller.arena.store, caller.arena.store.runs.get(id_))


def runs_to_battles(caller: Caller, run_ids: RunIds) -> str:
    store = caller.arena.store
    return run_battles.blind_battles(store, [*map(store.runs.get, run_ids)], caller.actor)[0].collection


ACTIONS = (
    *(start_run, resume_run, run_status, benchmark_overview, list_runs, edit_runs, open_run),
    *(chart_categories, rescore_runs, runs_to_battles, start_control, *run_items.ACTIONS, *run_diffs.ACTIONS),
)
