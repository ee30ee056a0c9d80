"""Reading stored runs: their results, the table of them, and the items behind each cell."""

import threading
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Literal

from cachetools import LRUCache

from arena.records.runs import Run
from arena.store import Store
from arena.workflows.benchmark.categories import (
    CategoryChart,
    categories_named,
    category_chart,
    category_scores,
)
from arena.workflows.benchmark.controls import controlled_pairs, picture_effect
from arena.workflows.benchmark.diff_result import DiffResult
from arena.workflows.benchmark.diffing import diff_results, grading_judge
from arena.workflows.benchmark.results import (
    ItemResults,
    default_judge,
    falls_short,
    is_right,
    judges_by_items,
    load_results,
)
from arena.workflows.benchmark.run_result import PictureEffect, RunResult, run_result
from arena.workflows.benchmark.score_table import ScoreTable, run_labels, score_table, usual_runs
from evaluators.benchmarks.protocol import Benchmark, Result
from evaluators.benchmarks.tally import grouped

ItemFilter = Literal["wrong", "disagree", "contradicts", "right_without"]


class Scoreboard:
    """Remembers what it has worked out, for as long as the run and the judgments stay the same."""

    def __init__(self, store: Store) -> None:
        self._store, self._lock = store, threading.Lock()
        self._items: LRUCache[object, ItemResults] = LRUCache(100_000, lambda loaded: len(loaded.entries))
        self._results: LRUCache[object, tuple[Run, RunResult]] = LRUCache(1000)
        self._effects: LRUCache[object, PictureEffect] = LRUCache(1000)

    def item_results(self, run: Run, judge: str | None = None) -> ItemResults:
        return self._item_results(run, default_judge(self._store, run, judge))

    def run_result(self, run: Run, judge: str | None = None) -> RunResult:
        return self.run_results([run], judge)[0]

    def run_results(self, runs: Sequence[Run], judge: str | None = None) -> list[RunResult]:
        """Runs on the same items are read through the same judge."""
        judges, stored = judges_by_items(self._store, runs, judge), self._store.runs.all()
        results = []
        for run in runs:
            reader = judges[run.selection.id]
            effects = [self._effect(*pair, reader) for pair in controlled_pairs(self._store, run, stored)]
            results.append(replace(self._result(run, reader), picture_effects=effects))
        return results

    def diff(
        self,
        baseline: Run,
        candidate: Run,
        judge: str | None = None,
        metric: str | None = None,
        grader: str | None = None,
    ) -> DiffResult:
        """`grader` is for when the two stand beside other runs, whose figures' judge they must share."""
        grader = grader or grading_judge(self._store, [baseline, candidate], judge)
        loaded = self._item_results(baseline, grader), self._item_results(candidate, grader)
        runs = self._result(baseline, grader), self._result(candidate, grader)
        return diff_results(self._store, loaded, runs, judge, metric)

    def table(self, judge: str | None = None, counted: Collection[str] | None = None) -> ScoreTable:
        return score_table(self.run_results(usual_runs(self._store.runs.all()), judge), counted)

    def category_scores(self, results: Sequence[RunResult]) -> dict[str, dict[str, float]]:
        """By run id, each through the judge that its result has."""
        loaded = (self._item_results(self._store.runs.get(each.id), each.judge) for each in results)
        return {each.id: category_scores(own, each) for each, own in zip(results, loaded, strict=True)}

    def category_charts(self, results: Sequence[RunResult], wanted: Sequence[str]) -> list[CategoryChart]:
        """One for each set of items that has any of these categories."""
        scores = self.category_scores(results)
        names = categories_named(wanted, {name for own in scores.values() for name in own})
        by_items = grouped(results, lambda each: each.set.id).values()
        charts = (category_chart(own, run_labels(own), scores, names) for own in by_items)
        return [chart for chart in charts if chart.categories]

    def _key(self, run: Run, judge: str | None) -> object:
        """It changes whenever the run's figures could."""
        return run.id, self._store.runs.coverage(run.id), judge, self._store.judgments.count()

    def _item_results(self, run: Run, judge: str | None) -> ItemResults:
        key = self._key(run, judge)
        with self._lock:
            if (loaded := self._items.get(key)) is None:
                loaded = load_results(self._store, run, judge)
                if len(loaded.entries) <= self._items.maxsize:
                    self._items[key] = loaded
        return replace(loaded, run=run)  # it may have been renamed since

    def _result(self, run: Run, judge: str | None) -> RunResult:
        key = self._key(run, judge)
        with self._lock:
            as_it_was, result = self._results.get(key, (None, None))
        if result is None or as_it_was != run:
            result = run_result(self._store, self._item_results(run, judge))
            with self._lock:
                self._results[key] = run, result
        return result

    def _effect(self, seeing: Run, control: Run, judge: str | None) -> PictureEffect:
        key = self._key(seeing, judge), self._key(control, judge)
        with self._lock:
            effect = self._effects.get(key)
        if effect is None:
            effect = picture_effect(self._item_results(seeing, judge), self._item_results(control, judge))
            with self._lock:
                self._effects[key] = effect
        return effect


def matching(focus: ItemResults, others: Sequence[ItemResults], which: ItemFilter) -> list[int]:
    """The positions of the items that pass a filter.

    "disagree" looks at the other models among `others`, and "right_without" at the controls among them.
    """
    controls = [other for other in others if other.run.model.control]
    others = [other for other in others if not other.run.model.control]
    contradicted = focus.benchmark.contradictions([*focus.results.values()]) if which == "contradicts" else ()

    def passes(position: int, result: Result) -> bool:
        match which:
            case "wrong":
                return not focus.benchmark.could_not_read(result.score) and falls_short(result)
            case "contradicts":
                return result.item.id in contradicted or result.consistent is False
            case "disagree":
                theirs = (other.results[position] for other in others if position in other.results)
                return any(_differ(focus.benchmark, result, each) for each in theirs)
            case "right_without":
                return any(position in c.results and is_right(c.results[position]) for c in controls)

    return [position for position, result in focus.results.items() if passes(position, result)]


def _differ(benchmark: Benchmark, one: Result, other: Result) -> bool:
    """Free text always differs, so it is the outcome that counts, unless both chose from options."""
    closed = bool(one.item.options) or one.item.kind in benchmark.closed_kinds
    if closed and one.score.extracted != other.score.extracted:
        return True
    scored = one.score.value is not None or (one.marks and other.marks)
    return bool(scored) and falls_short(one) != falls_short(other)
