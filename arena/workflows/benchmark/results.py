"""A run's results: its scores joined with one judge's verdicts, and the figures that follow."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import get_args

from arena.errors import ArenaError, Message, message
from arena.records.answers import ModelIdentity
from arena.records.judgments import Target
from arena.records.runs import Coverage, Entry, Run
from arena.store import Store
from evaluators.agreement import Estimate
from evaluators.benchmarks import BENCHMARKS
from evaluators.benchmarks.protocol import Benchmark, Figure, JudgedBy, Result
from evaluators.benchmarks.statistics import headline
from evaluators.benchmarks.tally import grouped, scored
from evaluators.benchmarks.unanswered import with_lowest_verdicts
from evaluators.judging.replies import Verdict

Metrics = dict[str, float | dict[str, float | None] | None]
_MANY_UNREAD = 0.1  # of the scored replies


@dataclass(frozen=True)
class Summary:
    run: Run
    coverage: Coverage
    headline: Estimate
    figures: list[Figure]
    judge: str | None
    graded: int
    ungraded: int
    unjudged: int
    finished: bool
    warning: Message | None  # that the figures say little about the model
    judged_headline: bool  # it comes from a judge's marks
    shortfall: Message | None  # what the headline does not cover, such as "6 of 24 answered"

    @property
    def model(self) -> ModelIdentity:
        """What really answered or, until something has, what was asked for."""
        return self.coverage.model or self.run.model

    @property
    def is_control(self) -> bool:
        return bool(self.run.model.control)

    @property
    def complete(self) -> bool:
        """Only such a run's headline may be averaged or ranked."""
        return self.shortfall is None and self.headline.value is not None


@dataclass(frozen=True)
class RunResults:
    run: Run
    entries: Sequence[Entry]
    results: dict[int, Result]  # by position, for the items that were answered
    judge: str | None
    verdicts: dict[Target, Verdict | None]  # None where the judge left it ungraded
    wanted: int  # judgments
    refused: frozenset[int]  # positions

    @property
    def benchmark(self) -> Benchmark:
        return benchmark_of(self.run)

    @property
    def pictures(self) -> dict[str, str]:
        """The id of each case's own picture, whatever a control was shown in its place."""
        stored = (entry.stored for entry in reversed(self.entries))
        return {each.item.case: each.picture_id for each in stored if each.picture_id}


def benchmark_of(run: Run) -> Benchmark:
    return BENCHMARKS[run.selection.benchmark]


def check_same_items(runs: Sequence[Run]) -> None:
    if len({run.selection.id for run in runs}) != 1:
        raise ArenaError("These runs are not on the same items.")


def _is_caption(run: Run, entry: Entry) -> bool:
    return entry.stored.item.kind == benchmark_of(run).caption_kind


def is_refined(run: Run, entry: Entry) -> bool:
    return bool(run.refine) and _is_caption(run, entry) and not entry.only_reasoned


def is_waiting(run: Run, entry: Entry) -> bool:
    return not entry.answered or (is_refined(run, entry) and not entry.refined_id)


def falls_short(result: Result) -> bool:
    if result.score.value is not None:
        return result.score.value < 0.5
    return result.marks is not None and result.marks[1] < result.marks[0]


def is_right(result: Result) -> bool:
    """What has neither a score nor a judge's mark is neither right nor wrong."""
    return (result.score.value is not None or result.marks is not None) and not falls_short(result)


def judged_kind(run: Run) -> JudgedBy:
    return benchmark_of(run).judged_by


def judge_targets(run: Run, entries: Sequence[Entry]) -> Iterator[tuple[Entry, list[Target]]]:
    """A judge holds each answer against the reference, or against the caption and its rewrite."""
    answered = [entry for entry in entries if entry.answered]
    captions = {e.stored.item.case: e for e in answered if _is_caption(run, e) and not e.only_reasoned}
    for entry in answered:
        item, answer_id = entry.stored.item, entry.answer_id or ""
        if entry.only_reasoned:
            yield entry, []
        elif judged_kind(run) == "heron":
            yield entry, [Target(answer_id)] if item.reference else []
        elif (caption := captions.get(item.case)) and caption is not entry:
            yield entry, [Target(answer_id, id_) for id_ in (caption.answer_id, caption.refined_id) if id_]
        else:
            yield entry, []


def shared_judge(store: Store, runs: Sequence[Run], preferred: str | None = None) -> str | None:
    """Judges are never pooled, so runs that stand side by side are read through one.

    By default it is the one that has graded them most fully, so that trying another on a few items replaces
    nothing. Of equals it is the latest.
    """
    kind = judged_kind(runs[0])
    if preferred and preferred in store.judgments.judges_of_runs(kind):
        return preferred
    gradings = store.runs.gradings((run.id for run in runs), kind)
    most = {
        id_: max(each.graded for each in own) for id_, own in grouped(gradings, lambda g: g.run_id).items()
    }
    judges = grouped(gradings, lambda each: each.judge)

    def standing(judge: str) -> tuple[int, int, float]:
        own = judges[judge]
        fullest = sum(each.graded for each in own if each.graded == most[each.run_id])
        return fullest, sum(each.graded for each in own), max(each.latest for each in own)

    return max(judges, key=standing, default=None)


def default_judge(store: Store, run: Run, preferred: str | None = None) -> str | None:
    return shared_judge(store, [run], preferred)


def judges_by_items(store: Store, runs: Sequence[Run], preferred: str | None) -> dict[str, str | None]:
    """By selection id."""
    on_the_same = grouped(runs, lambda run: run.selection.id)
    return {id_: shared_judge(store, own, preferred) for id_, own in on_the_same.items()}


def judges_of(store: Store, runs: Sequence[Run]) -> list[str]:
    """Those that have graded any of these runs."""
    kinds = {judged_kind(run) for run in runs}
    ids = {kind: [run.id for run in runs if judged_kind(run) == kind] for kind in kinds}
    return sorted({each.judge for kind in kinds for each in store.runs.gradings(ids[kind], kind)})


def run_judges(store: Store) -> list[str]:
    return [name for kind in get_args(JudgedBy) for name in store.judgments.judges_of_runs(kind)]


def load_results(store: Store, run: Run, judge: str | None) -> RunResults:
    entries = store.runs.entries(run.id, brief=True)
    stored = store.judgments.of_run(run.id, judged_kind(run), judge) if judge else {}
    results, verdicts, wanted = {}, {}, set()
    for entry, targets in judge_targets(run, entries):
        wanted.update(targets)
        verdicts.update({target: stored[target] for target in targets if target in stored})
        first, second = [*map(stored.get, targets), None, None][:2]
        marks = None
        if first and first.score is not None and first.reference_score is not None:
            marks = (first.reference_score, first.score)
        before, after = (verdict.consistent if verdict else None for verdict in (first, second))
        results[entry.position] = Result(entry.stored.item, entry.score, marks, before, after)
    if verdicts or not wanted:  # or these alone would make a figure, before any judge has run
        results = with_lowest_verdicts(benchmark_of(run), results)
    refused = store.runs.refused(run.id)
    return RunResults(run, entries, results, judge if verdicts else None, verdicts, len(wanted), refused)


def summarise(loaded: RunResults, coverage: Coverage) -> Summary:
    results, benchmark = list(loaded.results.values()), loaded.benchmark
    graded = sum(verdict is not None for verdict in loaded.verdicts.values())
    figures = _with_refusals(benchmark.figures(results), loaded)
    awaited = benchmark.refined_figure if loaded.run.refine else None
    if awaited and all(figure.name != awaited.name for figure in figures):
        figures.append(awaited)  # until a judge has run
    judged_headline = bool(loaded.wanted) and bool(figures) and figures[0].unit == "ratio"
    return Summary(
        run=loaded.run,
        coverage=coverage,
        headline=headline(benchmark.terms(results), loaded.pictures),
        figures=figures,
        judge=loaded.judge,
        graded=graded,
        ungraded=len(loaded.verdicts) - graded,
        unjudged=loaded.wanted - len(loaded.verdicts),
        finished=not any(is_waiting(loaded.run, entry) for entry in loaded.entries),
        warning=_many_unread(benchmark, [r for at, r in loaded.results.items() if at not in loaded.refused]),
        judged_headline=judged_headline,
        shortfall=_shortfall(loaded, graded if judged_headline else loaded.wanted),
    )


def _shortfall(loaded: RunResults, graded: int) -> Message | None:
    if len(loaded.results) < len(loaded.entries):
        return message("{done} of {total} answered", done=len(loaded.results), total=len(loaded.entries))
    if graded < loaded.wanted:
        return message("{done} of {total} judged", done=graded, total=loaded.wanted)
    return None


def _with_refusals(figures: list[Figure], loaded: RunResults) -> list[Figure]:
    """A refusal keeps the score that the rule gives its text, but is not counted as unreadable."""
    refused = [loaded.results[at] for at in loaded.refused if at in loaded.results]
    if not refused:
        return figures
    unread = sum(each.score.extracted is None for each in scored(refused))
    overall = [
        replace(each, value=each.value - unread) if each.name == "unreadable" and each.value else each
        for each in figures
        if not each.section
    ]
    count = Figure("refused", len(refused), len(loaded.results), unit="count")
    return [*overall, count, *(each for each in figures if each.section)]


def _many_unread(benchmark: Benchmark, results: Sequence[Result]) -> Message | None:
    count, total = sum(benchmark.could_not_read(each.score) for each in results), len(scored(results))
    if not count or count < _MANY_UNREAD * total:
        return None
    if benchmark.guess:
        return message(
            "The published rule could not read {count} of {total} replies, and guessed at them.",
            count=count,
            total=total,
        )
    return message(
        "The scoring rule could not read {count} of {total} replies. They score 0, and may not be wrong.",
        count=count,
        total=total,
    )


def summary_of(store: Store, run: Run, preferred_judge: str | None = None) -> Summary:
    loaded = load_results(store, run, default_judge(store, run, preferred_judge))
    return summarise(loaded, store.runs.coverage(run.id))


def summaries_of(store: Store, runs: Sequence[Run], preferred_judge: str | None = None) -> list[Summary]:
    """Runs on the same items are read through the same judge."""
    judges = judges_by_items(store, runs, preferred_judge)
    return [summary_of(store, run, judges[run.selection.id]) for run in runs]


def metrics(figures: Sequence[Figure]) -> Metrics:
    """Overall figures at the top, and each breakdown under its name."""
    sections: dict[str, dict[str, float | None]] = {}
    for figure in figures:
        sections.setdefault(figure.section, {})[figure.name] = figure.value
    return {**sections.pop("", {}), **sections}
