"""A candidate run against a baseline: how much changed, in which categories, and on which items."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from arena.errors import ArenaError, Message, message
from arena.records.runs import Entry, Run
from arena.store import Store
from arena.workflows.benchmark.results import RunResults, Summary, load_results, shared_judge, summarise
from arena.workflows.benchmark.run_settings import SettingChange, changed_settings, settings_of
from arena.workflows.benchmark.score_table import run_labels
from evaluators.agreement import Estimate
from evaluators.benchmarks.protocol import Benchmark, Result
from evaluators.benchmarks.statistics import LEVEL, Pictures, headline, holm, paired_test
from evaluators.benchmarks.tally import UNCATEGORISED, grouped

_TOP_MARK = 10
_LARGE_MOVE = 0.3  # of the scale, for a judge's mark or a partial score that stays on one side of right
Pair = tuple[Result, Result]  # the baseline's and the candidate's
Outcome = Literal["better", "worse", "chance", "untested"]


@dataclass(frozen=True)
class ScoreChange:
    """The headline of both runs, from 0 to 1, on the cases that both have a score for."""

    cases: int
    baseline: float
    candidate: float
    difference: Estimate  # the candidate less the baseline, with its paired 95% interval
    p_value: float | None  # None where the cases are too few or too alike to test
    method: Literal["mcnemar", "t"]


@dataclass(frozen=True)
class CategoryChange(ScoreChange):
    name: str
    adjusted_p: float | None  # by Holm's method, over the categories that could be tested
    flagged: bool  # the change survives that correction


@dataclass(frozen=True)
class ChangedItem:
    """Its entry in each run has the item, the picture's id, the answer's id and the score.

    The item's texts for the judge are cut short; `store.runs.entries` has them whole.
    """

    baseline: Entry
    candidate: Entry

    @property
    def id(self) -> str:
        return self.candidate.stored.item.id

    @property
    def category(self) -> str:
        return self.candidate.stored.item.category or UNCATEGORISED


@dataclass(frozen=True)
class RunDiff:
    baseline: Summary
    candidate: Summary
    labels: tuple[Message, Message]
    judge: str | None  # whose marks both runs are read through
    compared: int  # the items that have a score in both
    overall: ScoreChange | None  # None until both have scores, which may take a judge
    outcome: Outcome
    verdict: Message  # the outcome, as a sentence
    categories: list[CategoryChange]  # the largest fall first
    regressed: list[ChangedItem]
    fixed: list[ChangedItem]
    settings: list[SettingChange]
    notes: list[Message]  # what the comparison leaves out


def diff_runs(store: Store, baseline: Run, candidate: Run, judge: str | None = None) -> RunDiff:
    """Both are read through one judge: `judge`, or else the one that has graded most of them."""
    judge = shared_judge(store, [baseline, candidate], judge)
    loaded = load_results(store, baseline, judge), load_results(store, candidate, judge)
    first, second = (summarise(each, store.runs.coverage(each.run.id)) for each in loaded)
    return diff_results(loaded, (first, second))


def diff_results(loaded: tuple[RunResults, RunResults], summaries: tuple[Summary, Summary]) -> RunDiff:
    (before, after), (first, second) = loaded, summaries
    shared = _shared_items(before, after)
    answered = [item for item in shared if item.baseline.answered and item.candidate.answered]
    pairs = [(before.results[i.baseline.position], after.results[i.candidate.position]) for i in answered]
    judged = first.judged_headline or second.judged_headline
    moves = [_move(pair, judged) for pair in pairs]
    # Or a category with no gold answers would be measured by the judge, and the others by accuracy.
    pairs = pairs if judged else [_unmarked(pair) for pair in pairs]
    pictures = before.pictures
    overall, labels = paired_change(before.benchmark, pairs, pictures), run_labels(summaries)
    outcome = _outcome(overall)
    return RunDiff(
        baseline=first,
        candidate=second,
        labels=(labels[first.run.id], labels[second.run.id]),
        judge=(first.judge or second.judge) if judged else None,
        compared=sum(move is not None for move in moves),
        overall=overall,
        outcome=outcome,
        verdict=_verdict(outcome, first, second)
        if overall
        else message("There are no scores to compare yet."),
        categories=_categories(before.benchmark, pairs, pictures),
        regressed=[item for item, move in zip(answered, moves, strict=True) if move == -1],
        fixed=[item for item, move in zip(answered, moves, strict=True) if move == 1],
        settings=changed_settings(settings_of(first.run, first.model), settings_of(second.run, second.model)),
        notes=[*_notes(loaded, len(shared), pairs, judged)],
    )


def paired_change(benchmark: Benchmark, pairs: Sequence[Pair], pictures: Pictures) -> ScoreChange | None:
    """None if no case has a score in both. A judge's marks count only on items where both runs have them."""
    pairs = [pair if all(result.marks for result in pair) else _unmarked(pair) for pair in pairs]
    before, after = (benchmark.terms([pair[side] for pair in pairs]) for side in (0, 1))
    if (test := paired_test(after, before, pictures)) is None:
        return None
    shared = {term.case for term in before} & {term.case for term in after}
    first, second = (headline([t for t in terms if t.case in shared]).value for terms in (before, after))
    assert first is not None and second is not None  # or there would be no test
    return ScoreChange(test.cases, first, second, test.difference, test.p_value, test.method)


def _unmarked(pair: Pair) -> Pair:
    first, second = (replace(result, marks=None) if result.marks else result for result in pair)
    return first, second


def _shared_items(before: RunResults, after: RunResults) -> list[ChangedItem]:
    """By their contents, so that a sample can be set against the whole set."""
    if before.run.id == after.run.id:
        raise ArenaError("The baseline and the candidate are the same run. Choose two.")
    theirs = (
        {entry.stored.id: entry for entry in after.entries} if before.benchmark is after.benchmark else {}
    )
    shared = [ChangedItem(e, theirs[e.stored.id]) for e in before.entries if e.stored.id in theirs]
    if not shared:
        raise ArenaError("These runs are not on the same items.")
    return shared


def _move(pair: Pair, judged: bool) -> int | None:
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


def _categories(benchmark: Benchmark, pairs: Sequence[Pair], pictures: Pictures) -> list[CategoryChange]:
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


_VERDICTS: dict[Outcome, Message] = {
    "better": message("The candidate is better, and that is unlikely to be chance."),
    "worse": message("The candidate is worse, and that is unlikely to be chance."),
    "chance": message("The difference could be chance."),
    "untested": message("These cases are too few or too alike to test."),
}


def _verdict(outcome: Outcome, baseline: Summary, candidate: Summary) -> Message:
    """A control is no contender, so it is neither better nor worse."""
    if outcome not in ("better", "worse") or not (baseline.is_control or candidate.is_control):
        return _VERDICTS[outcome]
    if baseline.is_control and candidate.is_control:
        return message("The two controls score differently, and that is unlikely to be chance.")
    if (outcome == "worse") == candidate.is_control:
        return message("The score is higher with the picture, and that is unlikely to be chance.")
    return message("The score is lower with the picture, and that is unlikely to be chance.")


def _outcome(change: ScoreChange | None) -> Outcome:
    if change is None or change.p_value is None:
        return "untested"
    if change.p_value >= LEVEL:
        return "chance"
    return "better" if change.candidate > change.baseline else "worse"


def _notes(
    loaded: tuple[RunResults, RunResults], shared: int, pairs: Sequence[Pair], judged: bool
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
