"""The runs of a report, read once for all its sections."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from arena.errors import ArenaError, Message
from arena.io.translation import Text
from arena.records.ids import derived_id
from arena.records.runs import Run, Selection
from arena.store import Store
from arena.workflows.benchmark.categories import category_scores
from arena.workflows.benchmark.controls import controlled_pairs
from arena.workflows.benchmark.diff_result import DiffResult
from arena.workflows.benchmark.diffing import check_judge, grading_judge
from arena.workflows.benchmark.measures import metric_named, metrics_of, unknown_metric
from arena.workflows.benchmark.results import ItemResults, judge_targets
from arena.workflows.benchmark.run_result import RunResult, RunSet, run_result
from arena.workflows.benchmark.score_table import run_labels
from arena.workflows.benchmark.scoreboard import Scoreboard
from arena.workflows.benchmark.titles import FIGURE_TITLES
from evaluators.benchmarks.tally import grouped

ItemKeys = frozenset[tuple[str, str]]  # each is a benchmark's name and a stored item's id
CategoryScores = dict[str, dict[str, float]]  # by run id, then by category


@dataclass(frozen=True)
class ChosenRun:
    run: Run
    label: Message
    loaded: ItemResults  # on the items of its ChosenSet, as is `result`
    result: RunResult
    whole: RunResult  # on all its own items


@dataclass(frozen=True)
class ChosenSet:
    """Runs on the items that they all have, with the baseline first."""

    selection: RunSet
    runs: list[ChosenRun]
    diffs: list[DiffResult]

    @property
    def metric(self) -> Text:
        """What its scores are."""
        name = next((figure.name for each in self.runs for figure in each.result.figures), "overall")
        return FIGURE_TITLES.get(name, name)

    @property
    def followed(self) -> DiffResult | None:
        """Its first diff, if that is by another metric than the headline."""
        return next((diff for diff in self.diffs if diff.metric != diff.metrics[0].name), None)

    def category_scores(self) -> CategoryScores:
        """By the metric that its diffs go by."""
        if not self.followed:
            return {each.run.id: category_scores(each.loaded, each.result) for each in self.runs}
        scores: CategoryScores = {each.run.id: {} for each in self.runs}
        alike = (d for d in self.diffs if (d.metric, d.judge) == (self.followed.metric, self.followed.judge))
        for diff in reversed([*alike]):  # so that the baseline has its values from the first
            scores[diff.baseline.id] = {each.name: each.baseline for each in diff.categories}
            scores[diff.candidate.id] = {each.name: each.candidate for each in diff.categories}
        return scores

    def of(self, run_id: str) -> ChosenRun:
        return next(each for each in self.runs if each.run.id == run_id)


def chosen_sets(
    store: Store, runs: Sequence[Run], judge: str | None, metric: str | None = None
) -> list[ChosenSet]:
    """A set that lacks `metric` is compared as it is without one."""
    board = Scoreboard(store)
    items = {
        run.id: frozenset(
            (run.selection.benchmark, each.stored.id) for each in board.item_results(run).entries
        )
        for run in runs
    }
    sets = []
    for shared, own in _side_by_side(runs, items).items():
        reader = grading_judge(store, own, judge)
        loaded = [_within(board.item_results(run, reader), shared) for run in own]
        selection = _selection(loaded)
        results = [
            run_result(store, replace(each, run=replace(each.run, selection=selection))) for each in loaded
        ]
        labels = run_labels(results)
        chosen = [
            ChosenRun(run, labels[run.id], each, result, board.run_result(run, reader))
            for run, each, result in zip(own, loaded, results, strict=True)
        ]
        diffs = [
            board.diff(*pair, judge, metric if _has(chosen, pair, metric) else None, grader=reader)
            for pair in _pairs(store, own)
        ]
        sets.append(ChosenSet(RunSet.of(selection), chosen, diffs))
    _check_names(store, [diff for each in sets for diff in each.diffs], judge, metric)
    return sets


def _has(chosen: Sequence[ChosenRun], pair: tuple[Run, Run], metric: str | None) -> bool:
    return bool(metric and metric_named(metric, metrics_of([c.whole for c in chosen if c.run in pair])))


def _check_names(store: Store, diffs: Sequence[DiffResult], judge: str | None, metric: str | None) -> None:
    check_judge(store, judge, diffs)
    if metric and not diffs:
        raise ArenaError("A metric is for comparing runs. Give a baseline and a candidate on the same items.")
    if metric and not any(metric_named(metric, diff.metrics) for diff in diffs):
        raise unknown_metric(metric, [each for diff in diffs for each in diff.metrics])


def every_run(sets: Sequence[ChosenSet]) -> list[ChosenRun]:
    """A run that is compared on two sets of items comes twice."""
    return [*chain.from_iterable(each.runs for each in sets)]


def _side_by_side(runs: Sequence[Run], items: Mapping[str, ItemKeys]) -> dict[ItemKeys, list[Run]]:
    """The runs on the same items, and a sample with the baseline of its whole set, on what they share."""
    found: dict[ItemKeys, dict[str, Run]] = {}
    baselines: list[Run] = []
    for own in grouped(runs, lambda run: run.selection.id).values():
        own, theirs = _baseline_first(own, runs), items[own[0].id]
        baseline = next((each for each in baselines if items[each.id] & theirs), None)
        if baseline and not (len(own) > 1 and own[0].model == baseline.model):
            shared = items[baseline.id] & theirs
            found.setdefault(shared, {}).update({run.id: run for run in (baseline, *own)})
        found.setdefault(theirs, {}).update({run.id: run for run in own})
        baselines.append(own[0])
    compared = {id_ for own in found.values() if len(own) > 1 for id_ in own}
    return {
        shared: [*own.values()] for shared, own in found.items() if len(own) > 1 or compared.isdisjoint(own)
    }


def _baseline_first(own: list[Run], runs: Sequence[Run]) -> list[Run]:
    """The first run of the report, or else the one that is most like it. Two runs stay as they were given."""
    if len(runs) == 2:
        return own
    first = next((run for run in runs if not run.model.control), runs[0])
    return sorted(
        own,
        key=lambda run: (bool(run.model.control), run.model != first.model, run.decoding != first.decoding),
    )


def _within(loaded: ItemResults, shared: ItemKeys) -> ItemResults:
    entries = [e for e in loaded.entries if (loaded.run.selection.benchmark, e.stored.id) in shared]
    positions = {entry.position for entry in entries}
    wanted = {target for _, targets in judge_targets(loaded.run, entries) for target in targets}
    return replace(
        loaded,
        entries=entries,
        results={at: result for at, result in loaded.results.items() if at in positions},
        verdicts={target: verdict for target, verdict in loaded.verdicts.items() if target in wanted},
        wanted=len(wanted),
        refused=loaded.refused & positions,
    )


def _selection(loaded: Sequence[ItemResults]) -> Selection:
    """The smallest run's. Where even that has other items too, the shared ones are a sample of it."""
    smallest = min((each.run.selection for each in loaded), key=lambda selection: selection.items)
    shared = [entry.stored for entry in loaded[0].entries]
    if len(shared) == smallest.items:
        return smallest
    return replace(
        smallest,
        id=derived_id("selection", smallest.benchmark, *(each.id for each in shared)),
        items=len(shared),
        limit=len({each.item.case for each in shared}),
    )


def _pairs(store: Store, runs: Sequence[Run]) -> Iterator[tuple[Run, Run]]:
    """Each baseline with its candidate. A control is measured against its own model, where that is here."""
    for candidate in runs[1:]:
        pairs = controlled_pairs(store, candidate, store.runs.all()) if candidate.model.control else []
        seeing = {run.id for run, _ in pairs}
        yield next((run for run in runs if run.id in seeing), runs[0]), candidate
