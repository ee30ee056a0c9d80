"""A candidate run against a baseline: how much changed, in which categories, and on which items."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from arena.errors import ArenaError, Message, message
from arena.records.runs import Entry, Run
from arena.store import Store
from arena.workflows.benchmark.diff_result import (
    CategoryChange,
    DiffItem,
    DiffOutcome,
    DiffResult,
    DiffRun,
    Direction,
    ScoreChange,
    SettingChange,
)
from arena.workflows.benchmark.results import ItemResults, load_results, shared_judge
from arena.workflows.benchmark.run_result import RunResult, run_result
from arena.workflows.benchmark.run_settings import Setting
from arena.workflows.benchmark.score_table import run_labels
from arena.workflows.benchmark.titles import FIGURE_TITLES
from evaluators.agreement import Estimate
from evaluators.benchmarks.protocol import Benchmark, Result
from evaluators.benchmarks.statistics import LEVEL, PicturesByCase, headline, holm, paired_test
from evaluators.benchmarks.tally import UNCATEGORISED, grouped

_TOP_MARK = 10
_LARGE_MOVE = 0.3  # of the scale, for a judge's mark or a partial score that stays on one side of right
ResultPair = tuple[Result, Result]  # the baseline's and the candidate's


def diff_runs(store: Store, baseline: Run, candidate: Run, judge: str | None = None) -> DiffResult:
    """Both are read through one judge: `judge`, or else the one that has graded most of them."""
    judge = shared_judge(store, [baseline, candidate], judge)
    before, after = load_results(store, baseline, judge), load_results(store, candidate, judge)
    diff = diff_results((before, after), (run_result(store, before), run_result(store, after)))
    return replace(diff, items=_with_answers(store, diff.items))


def diff_results(loaded: tuple[ItemResults, ItemResults], runs: tuple[RunResult, RunResult]) -> DiffResult:
    """It reads nothing more from the store, so its items come without their answers."""
    (before, after), (first, second) = loaded, runs
    shared = _shared_entries(before, after)
    answered = [(old, new) for old, new in shared if old.answered and new.answered]
    pairs = [(before.results[old.position], after.results[new.position]) for old, new in answered]
    judged = first.judged_headline or second.judged_headline
    moves = [_move(pair, judged) for pair in pairs]
    regressed = [_item(each, "regressed") for each, move in zip(answered, moves, strict=True) if move == -1]
    fixed = [_item(each, "fixed") for each, move in zip(answered, moves, strict=True) if move == 1]
    # Or a category with no gold answers would be measured by the judge, and the others by accuracy.
    pairs = pairs if judged else [_unmarked(pair) for pair in pairs]
    pictures = before.pictures
    overall, labels = paired_change(before.benchmark, pairs, pictures), run_labels(runs)
    baseline = _side(first, labels[first.id], overall.baseline if overall else None)
    candidate = _side(second, labels[second.id], overall.candidate if overall else None)
    outcome = _outcome(overall)
    metric = next((figure.name for figure in second.figures), "overall")
    return DiffResult(
        baseline=baseline,
        candidate=candidate,
        set=first.set.name,
        judge=(first.judge or second.judge) if judged else None,
        cases=overall.cases if overall else 0,
        difference=overall.difference if overall else Estimate(),
        p_value=overall.p_value if overall else None,
        method=overall.method if overall else None,
        outcome=outcome,
        verdict=_verdict(outcome, baseline, candidate) if overall else _NO_SCORES,
        categories=_categories(before.benchmark, pairs, pictures),
        regressed=[item.id for item in regressed],
        fixed=[item.id for item in fixed],
        settings=changed_settings(first.settings, second.settings),
        notes=[*_notes(loaded, len(shared), pairs, judged)],
        items=[*regressed, *fixed],
        metric=FIGURE_TITLES.get(metric, metric),
        compared=sum(move is not None for move in moves),
    )


def _side(run: RunResult, label: Message, score: float | None) -> DiffRun:
    return DiffRun(run.id, run.name, label, run.model, score, is_control=bool(run.control))


def _item(entries: tuple[Entry, Entry], change: Direction) -> DiffItem:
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


def paired_change(
    benchmark: Benchmark, pairs: Sequence[ResultPair], pictures: PicturesByCase
) -> ScoreChange | None:
    """None if no case has a score in both. A judge's marks count only on items where both runs have them."""
    pairs = [pair if all(result.marks for result in pair) else _unmarked(pair) for pair in pairs]
    before, after = (benchmark.terms([pair[side] for pair in pairs]) for side in (0, 1))
    if (test := paired_test(after, before, pictures)) is None:
        return None
    shared = {term.case for term in before} & {term.case for term in after}
    first, second = (headline([t for t in terms if t.case in shared]).value for terms in (before, after))
    assert first is not None and second is not None  # or there would be no test
    return ScoreChange(test.cases, first, second, test.difference, test.p_value, test.method)


def _unmarked(pair: ResultPair) -> ResultPair:
    first, second = (replace(result, marks=None) if result.marks else result for result in pair)
    return first, second


def _shared_entries(before: ItemResults, after: ItemResults) -> list[tuple[Entry, Entry]]:
    """By their contents, so that a sample can be set against the whole set."""
    if before.run.id == after.run.id:
        raise ArenaError("The baseline and the candidate are the same run. Choose two.")
    theirs = (
        {entry.stored.id: entry for entry in after.entries} if before.benchmark is after.benchmark else {}
    )
    shared = [(e, theirs[e.stored.id]) for e in before.entries if e.stored.id in theirs]
    if not shared:
        raise ArenaError("These runs are not on the same items.")
    return shared


def _move(pair: ResultPair, judged: bool) -> int | None:
    """-1 for a regression, 1 for a fix, 0 for neither; None if the two have no score of one kind."""
    # Each is the distance above the line between wrong and right.
    marks = [(each.marks[1] - each.marks[0]) / _TOP_MARK for each in pair if each.marks]
    scores = [each.score.value - 0.5 for each in pair if each.score.value is not None]
    for found in (marks, scores) if judged else (scores, marks):
        if len(found) == len(pair):
            before, after = found
            if (before < 0) == (after < 0) and round(abs(after - before), 9) < _LARGE_MOVE:
                return 0
            return 1 if after > before else -1
    return None


def _categories(
    benchmark: Benchmark, pairs: Sequence[ResultPair], pictures: PicturesByCase
) -> list[CategoryChange]:
    within = grouped(pairs, lambda pair: pair[0].item.category or UNCATEGORISED)
    if len(within) < 2:
        return []
    changes = {
        name: found for name, own in within.items() if (found := paired_change(benchmark, own, pictures))
    }
    tested = {name: change.p_value for name, change in changes.items() if change.p_value is not None}
    adjusted = dict(zip(tested, holm(list(tested.values())), strict=True))
    categories = (
        CategoryChange(
            **vars(change), name=name, adjusted_p=adjusted.get(name), flagged=adjusted.get(name, 1) < LEVEL
        )
        for name, change in changes.items()
    )
    return sorted(categories, key=lambda each: (round(each.candidate - each.baseline, 9), each.name))


_NO_SCORES = message("There are no scores to compare yet.")
_VERDICTS: dict[DiffOutcome, Message] = {
    "better": message("The candidate is better, and that is unlikely to be chance."),
    "worse": message("The candidate is worse, and that is unlikely to be chance."),
    "chance": message("The difference could be chance."),
    "untested": message("These cases are too few or too alike to test."),
}


def _verdict(outcome: DiffOutcome, baseline: DiffRun, candidate: DiffRun) -> Message:
    """A control is no contender, so it is neither better nor worse."""
    if outcome not in ("better", "worse") or not (baseline.is_control or candidate.is_control):
        return _VERDICTS[outcome]
    if baseline.is_control and candidate.is_control:
        return message("The two controls score differently, and that is unlikely to be chance.")
    if (outcome == "worse") == candidate.is_control:
        return message("The score is higher with the picture, and that is unlikely to be chance.")
    return message("The score is lower with the picture, and that is unlikely to be chance.")


def _outcome(change: ScoreChange | None) -> DiffOutcome:
    if change is None or change.p_value is None:
        return "untested"
    if change.p_value >= LEVEL:
        return "chance"
    return "better" if change.candidate > change.baseline else "worse"


def _notes(
    loaded: tuple[ItemResults, ItemResults], shared: int, pairs: Sequence[ResultPair], judged: bool
) -> Iterator[Message]:
    before, after = (len(each.entries) for each in loaded)
    if shared < max(before, after):
        yield message(
            "The baseline has {baseline} items and the candidate {candidate}. They share {count}.",
            baseline=before,
            candidate=after,
            count=shared,
        )
    if missing := shared - len(pairs):
        yield message(
            "Left out, as one run or both have no answer: {count} of {total} items.",
            count=missing,
            total=shared,
        )
    unmarked = sum(bool(a.item.reference) and not (a.marks and b.marks) for a, b in pairs)
    if judged and unmarked:
        yield message(
            "Left out of the score, as one judge has not marked both answers: {count} of {total} items.",
            count=unmarked,
            total=shared,
        )
    cases, pictures = {first.item.case for first, _ in pairs}, loaded[0].pictures
    shown = [pictures[case] for case in cases if case in pictures]
    if len(set(shown)) < len(shown):
        yield message(
            "Items on one picture are not independent, so the test and the interval count pictures."
        )
    elif len(cases) < len(pairs):
        yield message("Items of one case are not independent, so the test and the interval count cases.")
