"""The result of each item of a run: its score, joined with one judge's verdict."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import get_args

from arena.errors import ArenaError
from arena.records.judgments import Target
from arena.records.runs import Entry, Run
from arena.store import Store
from evaluators.benchmarks import BENCHMARKS
from evaluators.benchmarks.protocol import Benchmark, JudgedBy, Result
from evaluators.benchmarks.tally import grouped
from evaluators.benchmarks.unanswered import with_lowest_verdicts
from evaluators.judging.replies import Verdict


@dataclass(frozen=True)
class ItemResults:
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


def load_results(store: Store, run: Run, judge: str | None) -> ItemResults:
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
    return ItemResults(run, entries, results, judge if verdicts else None, verdicts, len(wanted), refused)
