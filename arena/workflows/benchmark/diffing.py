"""A candidate run against a baseline: how much changed, in which categories, and on which items."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from arena.errors import ArenaError, Message, NoSharedItems, message
from arena.records.runs import Run
from arena.store import Store
from arena.workflows.benchmark.diff_result import (
    HALLUCINATIONS,
    CategoryChange,
    DiffItem,
    DiffOutcome,
    DiffResult,
    DiffRun,
    Direction,
    Gate,
    Metric,
    ScoreChange,
    SettingChange,
    TrueContent,
)
from arena.workflows.benchmark.hallucinations import Hallucinations, hallucinations
from arena.workflows.benchmark.measures import (
    EntryPair,
    Measure,
    figure_measure,
    metric_named,
    metrics_of,
    unknown_metric,
)
from arena.workflows.benchmark.results import ItemResults, load_results, run_judges, shared_judge
from arena.workflows.benchmark.run_result import RunResult, run_result
from arena.workflows.benchmark.run_settings import Setting
from arena.workflows.benchmark.score_table import run_labels
from arena.workflows.judge.names import judge_named, judges_meant
from evaluators.agreement import Estimate
from evaluators.benchmarks.statistics import LEVEL, holm
from evaluators.benchmarks.tally import UNCATEGORISED, grouped


def diff_runs(
    store: Store, baseline: Run, candidate: Run, judge: str | None = None, metric: str | None = None
) -> DiffResult:
    """Both are read through one judge or verifier: `judge`, or else the one that has read most of them."""
    grader = grading_judge(store, [baseline, candidate], judge)
    before, after = load_results(store, baseline, grader), load_results(store, candidate, grader)
    runs = run_result(store, before), run_result(store, after)
    diff = diff_results(store, (before, after), runs, judge, metric)
    check_judge(store, judge, [diff])
    return replace(diff, items=_with_answers(store, diff.items))


def grading_judge(store: Store, runs: Sequence[Run], given: str | None) -> str | None:
    """Whose marks the runs' figures come from. `given` may name a marker of hallucinations instead."""
    known = {*run_judges(store)}
    return shared_judge(
        store, runs, judge_named(given, known) if given and judges_meant(given, known) else None
    )


def check_judge(store: Store, given: str | None, diffs: Sequence[DiffResult]) -> None:
    """A name that is neither a grader's nor a marker's is a mistake."""
    if given and all(diff.metric != HALLUCINATIONS.name for diff in diffs):
        judge_named(given, {*run_judges(store)})


def diff_results(
    store: Store,
    loaded: tuple[ItemResults, ItemResults],
    runs: tuple[RunResult, RunResult],
    judge: str | None = None,
    name: str | None = None,
) -> DiffResult:
    """By the metric of that name, or the headline, or without scores hallucinations.

    Its items come without their answers.
    """
    (before, after), (first, second) = loaded, runs
    shared, metrics = _shared_entries(before, after), metrics_of(runs)
    pairs = [(old, new) for old, new in shared if old.answered and new.answered]
    metric = metrics[0] if name is None else metric_named(name, metrics)
    if metric is None:
        raise unknown_metric(name or "", metrics)
    measure = None if metric is HALLUCINATIONS else figure_measure(metric, loaded, runs)
    overall, marked = measure.change(pairs) if measure else None, None
    if measure is None or (overall is None and name is None):
        # A judge that was named for scores which it has yet to give has no say on hallucinations.
        grades = measure is not None and judge and judges_meant(judge, run_judges(store))
        marked = hallucinations(store, pairs, before.pictures, None if grades else judge)
        if measure is None or marked.markers:
            metric, measure, overall = HALLUCINATIONS, marked, marked.change(pairs)
    content = measure.true_content(pairs) if isinstance(measure, Hallucinations) else None
    moves, labels = measure.moves(pairs), run_labels(runs)
    regressed = [_item(each, "regressed") for each, move in zip(pairs, moves, strict=True) if move == -1]
    fixed = [_item(each, "fixed") for each, move in zip(pairs, moves, strict=True) if move == 1]
    baseline = _side(first, labels[first.id], overall.baseline if overall else None)
    candidate = _side(second, labels[second.id], overall.candidate if overall else None)
    outcome = outcome_of(overall, metric, content)
    mostly_lost = len(pairs) - measure.unread(pairs) < len(shared) / 2
    notes = [*_left_out(loaded, len(shared), len(pairs)), *measure.notes(pairs), *_units(before, pairs)]
    if marked and marked is not measure and pairs:
        notes += marked.notes(pairs)  # how to get something to compare
    return DiffResult(
        baseline=baseline,
        candidate=candidate,
        set=first.set.name,
        metric=metric.name,
        better=metric.better,
        judge=measure.judge,
        cases=overall.cases if overall else 0,
        difference=overall.difference if overall else Estimate(),
        p_value=overall.p_value if overall else None,
        method=overall.method if overall else None,
        true_content=content,
        outcome=outcome,
        verdict=_verdict(overall, baseline, candidate, metric, content) if overall else _NO_SCORES,
        gate=_gate(outcome, metric, mostly_lost=mostly_lost),
        categories=_categories(measure, metric, pairs),
        regressed=[item.id for item in regressed],
        fixed=[item.id for item in fixed],
        settings=changed_settings(first.settings, second.settings),
        notes=notes,
        items=[*regressed, *fixed],
        metric_title=metric.title,
        metrics=metrics,
        markers=marked.choices if marked else [],
        compared=sum(move is not None for move in moves),
    )


def _side(run: RunResult, label: Message, score: float | None) -> DiffRun:
    return DiffRun(run.id, run.name, label, run.model, score, is_control=bool(run.control))


def _item(entries: EntryPair, change: Direction) -> DiffItem:
    item = entries[1].stored.item
    return DiffItem(item.id, change, item.category, item.prompt, item.gold, entries)


def _with_answers(store: Store, items: Sequence[DiffItem]) -> list[DiffItem]:
    ids = [[entry.answer_id or "" for entry in item.entries] for item in items]
    texts = store.answers.texts(id_ for pair in ids for id_ in pair)
    return [
        replace(item, baseline=texts[old], candidate=texts[new])
        for item, (old, new) in zip(items, ids, strict=True)
    ]


def changed_settings(baseline: Sequence[Setting], candidate: Sequence[Setting]) -> list[SettingChange]:
    """Libraries are compared where both runs recorded them."""
    after = {setting.key: setting.value for setting in candidate}
    return [
        SettingChange(before.key, before.value, after[before.key], title=before.name)
        for before in baseline
        if after.get(before.key, before.value) != before.value
    ]


def _shared_entries(before: ItemResults, after: ItemResults) -> list[EntryPair]:
    """By their contents, so that a sample can be set against the whole set."""
    if before.run.id == after.run.id:
        raise ArenaError("The baseline and the candidate are the same run. Choose two.")
    theirs = (
        {entry.stored.id: entry for entry in after.entries} if before.benchmark is after.benchmark else {}
    )
    shared = [(e, theirs[e.stored.id]) for e in before.entries if e.stored.id in theirs]
    if not shared:
        raise NoSharedItems("These runs are not on the same items.")
    return shared


def _categories(measure: Measure, metric: Metric, pairs: Sequence[EntryPair]) -> list[CategoryChange]:
    within = grouped(pairs, lambda pair: pair[0].stored.item.category or UNCATEGORISED)
    if len(within) < 2:
        return []
    changes = {name: found for name, own in within.items() if (found := measure.change(own))}
    tested = {name: change.p_value for name, change in changes.items() if change.p_value is not None}
    adjusted = dict(zip(tested, holm(list(tested.values())), strict=True))
    categories = (
        CategoryChange(
            **vars(change), name=name, adjusted_p=adjusted.get(name), flagged=adjusted.get(name, 1) < LEVEL
        )
        for name, change in changes.items()
    )
    return sorted(categories, key=lambda each: (round(_gain(each, metric), 9), each.name))


def _gain(change: ScoreChange, metric: Metric) -> float:
    return (change.candidate - change.baseline) * (-1 if metric.better == "lower" else 1)


_NO_SCORES = message("There are no scores to compare yet.")
_VERDICTS: dict[DiffOutcome, Message] = {
    "better": message("The candidate is better, and that is unlikely to be chance."),
    "worse": message("The candidate is worse, and that is unlikely to be chance."),
    "changed": message("The change is unlikely to be chance, but this figure has no better direction."),
    "chance": message("The difference could be chance."),
    "untested": message("These cases are too few or too alike to test."),
}


def _verdict(
    change: ScoreChange, baseline: DiffRun, candidate: DiffRun, metric: Metric, content: TrueContent | None
) -> Message:
    """A control is no contender, so it is neither better nor worse."""
    outcome = outcome_of(change, metric, None)
    if content and content.fell and outcome != "worse":
        return message(
            "The candidate is worse: it says less that is true, and that is unlikely to be chance."
        )
    if outcome not in ("better", "worse") or not (baseline.is_control or candidate.is_control):
        return _VERDICTS[outcome]
    if baseline.is_control and candidate.is_control:
        return message("The two controls score differently, and that is unlikely to be chance.")
    fell = (outcome == "worse") == (metric.better == "higher")
    if fell == candidate.is_control:
        return message("The score is higher with the picture, and that is unlikely to be chance.")
    return message("The score is lower with the picture, and that is unlikely to be chance.")


def outcome_of(change: ScoreChange | None, metric: Metric, content: TrueContent | None) -> DiffOutcome:
    if content and content.fell:  # or saying nothing would win
        return "worse"
    if change is None or change.p_value is None:
        return "untested"
    if change.p_value >= LEVEL:
        return "chance"
    if metric.better is None:
        return "changed"
    return "better" if _gain(change, metric) > 0 else "worse"


def _gate(outcome: DiffOutcome, metric: Metric, *, mostly_lost: bool) -> Gate:
    """A candidate does not pass on the few items that are left when most of its answers or checks failed."""
    if outcome == "worse":
        return "failed"
    return "undecided" if outcome == "untested" or metric.better is None or mostly_lost else "passed"


def _left_out(loaded: tuple[ItemResults, ItemResults], shared: int, answered: int) -> Iterator[Message]:
    before, after = (len(each.entries) for each in loaded)
    if shared < max(before, after):
        yield message(
            "The baseline has {baseline} items and the candidate {candidate}. They share {count}.",
            baseline=before,
            candidate=after,
            count=shared,
        )
    if missing := shared - answered:
        yield message(
            "Left out, as one run or both have no answer: {count} of {total} items.",
            count=missing,
            total=shared,
        )


def _units(loaded: ItemResults, pairs: Sequence[EntryPair]) -> Iterator[Message]:
    cases, pictures = {first.stored.item.case for first, _ in pairs}, loaded.pictures
    shown = [pictures[case] for case in cases if case in pictures]
    if len(set(shown)) < len(shown):
        yield message(
            "Items on one picture are not independent, so the test and the interval count pictures."
        )
    elif len(cases) < len(pairs):
        yield message("Items of one case are not independent, so the test and the interval count cases.")
