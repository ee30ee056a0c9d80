"""The figures by which two runs can be compared: their names, their directions, and what each item did."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol

from arena.errors import ArenaError, Message, message
from arena.records.runs import Entry, name_key
from arena.workflows.benchmark.diff_result import HALLUCINATIONS, Better, Metric, ScoreChange
from arena.workflows.benchmark.metrics import figures_of
from arena.workflows.benchmark.results import ItemResults
from arena.workflows.benchmark.run_result import RunResult
from arena.workflows.benchmark.titles import FIGURE_TITLES
from evaluators.benchmarks.paired_figures import FigureOf, ResultPair, covered_cases, paired_figure
from evaluators.benchmarks.protocol import Benchmark, Figure, Result
from evaluators.benchmarks.statistics import PicturesByCase, headline, paired_test

EntryPair = tuple[Entry, Entry]  # the baseline's and the candidate's
_TOP_MARK = 10
_LARGE_MOVE = 0.3  # of the scale, for a judge's mark or a partial score that stays on one side of right
_FAULTS = ("wrong", "unreadable", "refused", "assumed_yes", "without_marks", "spread")
_NO_DIRECTION = ("yes_ratio", "category_yes_ratio")
_REFUSED = Figure("refused", 0, 0, unit="count")  # a run lists it only once it has a refusal
_OF_CONSISTENCY = re.compile(r"conscore_c|c_")


class Measure(Protocol):
    """One metric of two runs. Both have answered the items that it is given."""

    @property
    def judge(self) -> str | None: ...

    def change(self, pairs: Sequence[EntryPair]) -> ScoreChange | None:
        """None if no case has a value in both."""

    def moves(self, pairs: Sequence[EntryPair]) -> list[int | None]:
        """For each item -1 for a regression, 1 for a fix, 0 for neither; None if it is not compared."""

    def unread(self, pairs: Sequence[EntryPair]) -> int:
        """How many are left out, as one run or both lack the judgment or check that the metric needs."""

    def notes(self, pairs: Sequence[EntryPair]) -> Iterator[Message]: ...


def metrics_of(runs: Sequence[RunResult]) -> list[Metric]:
    """The headline first. A breakdown's figure is named with its section, as `subject.math`."""
    figures = [*_figures(runs).values()]
    overall = [_metric(figure) for figure in figures if not figure.section]
    return [*overall, HALLUCINATIONS, *(_metric(figure) for figure in figures if figure.section)]


def metric_named(given: str, known: Sequence[Metric]) -> Metric | None:
    """By its name or title, or a breakdown's figure without its section where only one has that name."""
    wanted = _plain(given)
    wanted = HALLUCINATIONS.name if wanted in ("hallucination", "hallucination_rates") else wanted
    exact = [each for each in known if wanted in (_plain(each.name), _plain(each.title))]
    within = [each for each in known if wanted and wanted == _plain(each.name.partition(".")[2])]
    return exact[0] if exact else within[0] if len(within) == 1 else None


def unknown_metric(given: str, known: Sequence[Metric]) -> ArenaError:
    return ArenaError(
        "These runs have no metric '{given}'. Use one of: {known}.",
        given=given[:80],
        known=", ".join(dict.fromkeys(each.name for each in known)),
    )


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "_", name_key(name)).strip("_")


def _name(figure: Figure) -> str:
    return f"{figure.section}.{figure.name}" if figure.section else figure.name


def _figures(runs: Sequence[RunResult]) -> dict[str, Figure]:
    return {_name(figure): figure for figure in (*(f for run in runs for f in run.figures), _REFUSED)}


def _metric(figure: Figure) -> Metric:
    kind, name = figure.section or figure.name, _name(figure)
    better: Better | None = None if kind in _NO_DIRECTION else "lower" if kind in _FAULTS else "higher"
    return Metric(name, FIGURE_TITLES.get(name, name), better)


def figure_measure(
    metric: Metric, loaded: tuple[ItemResults, ItemResults], runs: tuple[RunResult, RunResult]
) -> Measure:
    figures, judge = _figures(runs), runs[0].judge or runs[1].judge
    if metric.name == next(iter(figures)):
        judged = any(run.judged_headline for run in runs)
        return _Headline(loaded, judged, judge if judged else None)
    figure = figures[metric.name]
    judged = figure.unit == "ratio" or bool(_OF_CONSISTENCY.match(metric.name))
    return _OtherFigure(loaded, figure, judge if judged else None)


def _results(loaded: tuple[ItemResults, ItemResults], pairs: Sequence[EntryPair]) -> list[ResultPair]:
    return [(loaded[0].results[old.position], loaded[1].results[new.position]) for old, new in pairs]


@dataclass(frozen=True)
class _Headline:
    loaded: tuple[ItemResults, ItemResults]
    judged: bool
    judge: str | None

    def change(self, pairs: Sequence[EntryPair]) -> ScoreChange | None:
        results = _results(self.loaded, pairs)
        # Or a category with no gold answers would be measured by the judge, and the others by accuracy.
        results = results if self.judged else [*map(_unmarked, results)]
        return paired_change(self.loaded[0].benchmark, results, self.loaded[0].pictures)

    def moves(self, pairs: Sequence[EntryPair]) -> list[int | None]:
        return [_move(pair, self.judged) for pair in _results(self.loaded, pairs)]

    def unread(self, pairs: Sequence[EntryPair]) -> int:
        return sum(map(_lacks_marks, _results(self.loaded, pairs))) if self.judged else 0

    def notes(self, pairs: Sequence[EntryPair]) -> Iterator[Message]:
        return _unread_note(self.unread(pairs), len(pairs))


@dataclass(frozen=True)
class _OtherFigure:
    loaded: tuple[ItemResults, ItemResults]
    figure: Figure
    judge: str | None

    def _readers(self) -> tuple[FigureOf, FigureOf]:
        first, second = (
            partial(self._read, run, {run.results[at].item.id for at in run.refused if at in run.results})
            for run in self.loaded
        )
        return first, second

    def _read(self, run: ItemResults, refused: set[str], results: Sequence[Result]) -> Figure | None:
        places = frozenset(at for at, result in enumerate(results) if result.item.id in refused)
        figures = figures_of(replace(run, results=dict(enumerate(results)), refused=places))
        return next(filter(self._is_wanted, [*figures, replace(_REFUSED, count=len(results))]), None)

    def _is_wanted(self, figure: Figure) -> bool:
        # Among items with no gold answer, an own set's `category_ratio` is called `category`.
        wanted = self.figure
        sections = (wanted.section, wanted.section.removesuffix("_ratio"))
        return (figure.name, figure.unit) == (wanted.name, wanted.unit) and figure.section in sections

    def change(self, pairs: Sequence[EntryPair]) -> ScoreChange | None:
        found = paired_figure(self._readers(), _results(self.loaded, pairs), self.loaded[0].pictures)
        return ScoreChange.of(found.baseline, found.candidate, found.test) if found else None

    def moves(self, pairs: Sequence[EntryPair]) -> list[int | None]:
        readers, results = self._readers(), _results(self.loaded, pairs)
        covered = covered_cases(readers, results)
        return [self._move(readers, pair) if pair[0].item.case in covered else None for pair in results]

    def _move(self, readers: tuple[FigureOf, FigureOf], pair: ResultPair) -> int | None:
        name = _name(self.figure)
        if self.figure.unit == "count":
            alone = (read([result]) for read, result in zip(readers, pair, strict=True))
            before, after = (figure.value if figure and figure.count else None for figure in alone)
        elif _OF_CONSISTENCY.match(name):
            before, after = map(self._consistent, pair)
        else:
            return _move(pair, judged=self.figure.unit == "ratio")
        if before is None or after is None:
            return None
        return int(before - after if name in _FAULTS else after - before)

    def _consistent(self, result: Result) -> bool | None:
        return result.consistent_refined if "refined" in _name(self.figure) else result.consistent

    def unread(self, pairs: Sequence[EntryPair]) -> int:
        results = _results(self.loaded, pairs)
        if _OF_CONSISTENCY.match(_name(self.figure)):
            asked = (pair for pair in results if pair[0].item.kind != self.loaded[0].benchmark.caption_kind)
            return sum(None in map(self._consistent, pair) for pair in asked)
        return sum(map(_lacks_marks, results)) if self.figure.unit == "ratio" else 0

    def notes(self, pairs: Sequence[EntryPair]) -> Iterator[Message]:
        return _unread_note(self.unread(pairs), len(pairs))


def paired_change(
    benchmark: Benchmark, pairs: Sequence[ResultPair], pictures: PicturesByCase
) -> ScoreChange | None:
    """Of the headline. A judge's marks count only on items where both runs have them."""
    pairs = [pair if all(result.marks for result in pair) else _unmarked(pair) for pair in pairs]
    before, after = (benchmark.terms([pair[side] for pair in pairs]) for side in (0, 1))
    if (test := paired_test(after, before, pictures)) is None:
        return None
    shared = {term.case for term in before} & {term.case for term in after}
    first, second = (headline([t for t in terms if t.case in shared]).value for terms in (before, after))
    assert first is not None and second is not None  # or there would be no test
    return ScoreChange.of(first, second, test)


def _unmarked(pair: ResultPair) -> ResultPair:
    first, second = (replace(result, marks=None) if result.marks else result for result in pair)
    return first, second


def _lacks_marks(pair: ResultPair) -> bool:
    return bool(pair[0].item.reference) and not all(result.marks for result in pair)


def _unread_note(count: int, total: int) -> Iterator[Message]:
    if count:
        yield message(
            "Left out of the score, as one judge has not marked both answers: {count} of {total} items.",
            count=count,
            total=total,
        )


def _move(pair: ResultPair, judged: bool) -> int | None:
    """None if the two have no score of one kind."""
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
