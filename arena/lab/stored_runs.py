"""The calls of `Lab` on answers that exist. A run is given by its name, its id or the start of that."""

from pathlib import Path

from arena.exchange.imports.scoring import score_file
from arena.lab.arguments import Names, checked, listed
from arena.lab.host import Host
from arena.workflows.benchmark import answering, keeping
from arena.workflows.benchmark.diff_result import DiffResult
from arena.workflows.benchmark.diffing import diff_runs
from arena.workflows.benchmark.results import run_judges
from arena.workflows.benchmark.run_result import RunReport, RunResult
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
    ) -> RunReport:
        """Stored runs: those given, or else all that are not archived, or with `archived` all that are.

        `search` looks in names, notes, models and sets. `rescore` scores the runs by today's rules first.
        """
        store = self._host.arena.store
        given = [*map(store.runs.get, listed(run))]
        chosen = given or [each for each in store.runs.all() if each.archived == archived]
        chosen, judge = keeping.search_runs(chosen, search), self._judge_named(judge)
        for each in chosen if rescore else ():
            answering.rescore(store, each)
        return RunReport(Scoreboard(store).run_results(chosen, judge))

    @checked
    def diff(self, baseline: str, candidate: str, *, judge: str | None = None) -> DiffResult:
        """Is the candidate run better than the baseline, in which categories, and on which items?"""
        store = self._host.arena.store
        runs = store.runs.get(baseline), store.runs.get(candidate)
        return diff_runs(store, *runs, self._judge_named(judge))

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
