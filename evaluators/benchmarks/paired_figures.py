"""The paired test of any figure of a benchmark, which needs nothing but the function that gives its figures.

A figure that pools its cases, as accuracy and precision do, is tested as a headline is. Any other, such as
F1 or a mean of categories, is worked out again with each picture left out in turn.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from evaluators.benchmarks.protocol import Figure, Result, Term
from evaluators.benchmarks.statistics import PairedTest, PicturesByCase, jackknife_test, paired_test
from evaluators.benchmarks.tally import UNCATEGORISED, grouped

FigureOf = Callable[[Sequence[Result]], Figure | None]  # one figure of one run, from some of its results
ResultPair = tuple[Result, Result]  # the baseline's and the candidate's


@dataclass(frozen=True)
class PairedFigure:
    """From 0 to 1, where a count is a share of the items that it covers."""

    baseline: float
    candidate: float
    test: PairedTest  # of the candidate less the baseline


def share_of(figure: Figure | None) -> float | None:
    if figure is None or figure.value is None:
        return None
    if figure.unit == "count":
        return figure.value / figure.count if figure.count else 0.0
    return figure.value / 100 if figure.unit == "percent" else figure.value


def covered_cases(
    readers: tuple[FigureOf, FigureOf], pairs: Sequence[ResultPair]
) -> dict[str, tuple[Figure, Figure]]:
    """The cases for which both runs have the figure, each with its value on that case alone."""
    covered = {}
    for case, own in grouped(pairs, lambda pair: pair[0].item.case).items():
        before, after = (
            read([_categorised(pair[side]) for pair in own]) for side, read in enumerate(readers)
        )
        if before and after and None not in (before.value, after.value) and (before.count or after.count):
            covered[case] = before, after
    return covered


def paired_figure(
    readers: tuple[FigureOf, FigureOf], pairs: Sequence[ResultPair], pictures: PicturesByCase = None
) -> PairedFigure | None:
    """None if no case has the figure in both runs."""
    cases = covered_cases(readers, pairs)
    pairs = [(_categorised(old), _categorised(new)) for old, new in pairs if old.item.case in cases]

    def values(within: Sequence[ResultPair]) -> list[float | None]:
        return [share_of(read([pair[side] for pair in within])) for side, read in enumerate(readers)]

    def difference_without(left_out: set[str]) -> float:
        old, new = values([pair for pair in pairs if pair[0].item.case not in left_out])
        return (new or 0) - (old or 0)

    before, after = values(pairs)
    if not cases or before is None or after is None:
        return None
    old, new = ([term for case, own in cases.items() for term in _terms(case, own[side])] for side in (0, 1))
    if _pools_to(old, before) and _pools_to(new, after) and (test := paired_test(new, old, pictures)):
        return PairedFigure(before, after, test)
    return PairedFigure(before, after, jackknife_test(difference_without, [*cases], pictures))


def _categorised(result: Result) -> Result:
    """Or a case by itself would have no breakdown by category."""
    if result.item.category:
        return result
    return replace(result, item=replace(result.item, category=UNCATEGORISED))


def _terms(case: str, figure: Figure) -> list[Term]:
    """A whole number of hits becomes a term for each item, which allows the exact test."""
    total = (share_of(figure) or 0) * figure.count
    if figure.count and math.isclose(total, hits := round(total)) and hits <= figure.count:
        return [Term(case, float(place < hits)) for place in range(figure.count)]
    return [Term(case, total, figure.count)]


def _pools_to(terms: Sequence[Term], value: float) -> bool:
    whole = sum(term.denominator for term in terms)
    return whole > 0 and math.isclose(sum(term.numerator for term in terms) / whole, value, abs_tol=1e-12)
