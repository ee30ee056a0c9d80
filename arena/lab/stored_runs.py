"""The calls of `Lab` on answers that exist. A run is given by its name, its id or the start of that."""

from pathlib import Path

from arena.exchange.imports.scoring import score_file
from arena.lab.arguments import Names, checked, listed
from arena.lab.host import Host
from arena.workflows.benchmark import answering, keeping
from arena.workflows.benchmark.diff_result import DiffResult
from arena.workflows.benchmark.diffing import diff_runs
from arena.workflows.benchmark.published import published_lines, require_comparable
from arena.workflows.benchmark.results import run_judges
from arena.workflows.benchmark.results_view import RunTables
from arena.workflows.benchmark.run_result import RunResult
from arena.workflows.benchmark.score_result import ScoreResult, score_result
from arena.workflows.benchmark.scoreboard import Scoreboard
from arena.workflows.judge.names import judge_named
from evaluators.benchmarks import BENCHMARKS


class StoredRunCalls:
    _host: Host

    @checked
    def results(
        self,
        run: Names | None = None,
        *,
        judge: str | None = None,
        rescore: bool = False,
        search: str = "",
        archived: bool = False,
        published: Names | None = None,
        category: Names | None = None,
    ) -> RunTables:
        """Stored runs: those given, or else all that are not archived, or with `archived` all that are.

        `search` looks in names, notes, models and sets. `rescore` scores the runs by today's rules first.
        `published` sets published models, or "all", beside them. `category` charts only those categories.
        """
        store = self._host.arena.store
        given = [*map(store.runs.get, listed(run))]
        chosen = given or [each for each in store.runs.all() if each.archived == archived]
        chosen, judge = keeping.search_runs(chosen, search), self._judge_named(judge)
        for each in chosen if rescore else ():
            answering.rescore(store, each)
        board = Scoreboard(store)
        results = board.run_results(chosen, judge)
        lines = published_lines(listed(published), results)
        if published:
            require_comparable(results)
        charts = board.category_charts(results, listed(category)) if category else []
        return RunTables(results, published=lines, charts=charts)

    @checked
    def diff(
        self, baseline: str, candidate: str, *, metric: str | None = None, judge: str | None = None
    ) -> DiffResult:
        """Is the candidate run better than the baseline, in which categories, and on which items?

        `metric` is any figure of the runs, or "hallucinations". The result's `gate` is for a script to test.
        """
        store = self._host.arena.store
        return diff_runs(store, store.runs.get(baseline), store.runs.get(candidate), judge or None, metric)

    @checked
    def edit_run(
        self, run: str, *, name: str | None = None, note: str | None = None, archived: bool | None = None
    ) -> RunResult:
        """Name a run, note something on it, or put it away. An empty name or note removes it."""
        store, editor = self._host.arena.store, self._host.actor
        edited = keeping.edit_run(store, store.runs.get(run), editor, name=name, note=note, archived=archived)
        return Scoreboard(store).run_result(edited)

    @checked
    def score(
        self,
        benchmark: str,
        file: str | Path,
        *,
        columns: dict[str, str] | None = None,
        encoding: str | None = None,
    ) -> ScoreResult:
        """Score a file of answers that has its benchmark's gold columns. Nothing is stored."""
        name = benchmark.lower()
        scored, failed, unfit = score_file(name, Path(file).expanduser(), columns, encoding)
        return score_result(BENCHMARKS[name], scored, failed, unfit)

    def _judge_named(self, judge: str | None) -> str | None:
        return judge_named(judge, run_judges(self._host.arena.store)) if judge else None
