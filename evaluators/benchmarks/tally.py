"""Sums that several benchmarks share."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from evaluators.benchmarks.protocol import Figure, Result, Term

T = TypeVar("T")
UNCATEGORISED = "uncategorised"


def grouped(things: Iterable[T], key: Callable[[T], str]) -> dict[str, list[T]]:
    groups: dict[str, list[T]] = defaultdict(list)
    for thing in things:
        groups[key(thing)].append(thing)
    return dict(groups)


def by_category(results: Sequence[Result]) -> dict[str, list[Result]]:
    """In order of name; empty where no item has a category."""
    if not any(result.item.category for result in results):
        return {}
    return dict(sorted(grouped(results, lambda result: result.item.category or UNCATEGORISED).items()))


def mean(values: Sequence[float]) -> float | None:
    return sum(values) / len(values) if values else None


def scored(results: Iterable[Result]) -> list[Result]:
    return [result for result in results if result.score.value is not None]


def mean_score(name: str, results: Iterable[Result], section: str = "") -> Figure:
    values = [result.score.value for result in results if result.score.value is not None]
    return Figure(name, mean(values), len(values), section)


def unreadable(results: Sequence[Result]) -> Figure:
    counted = scored(results)
    return Figure("unreadable", sum(r.score.extracted is None for r in counted), len(counted), unit="count")


def outcomes(results: Sequence[Result]) -> list[Figure]:
    """Three counts that add up to the scored items."""
    counted = scored(results)
    correct = sum(result.score.value == 1 for result in counted)
    wrong = sum(result.score.value != 1 and result.score.extracted is not None for result in counted)
    return [
        Figure("correct", correct, len(counted), unit="count"),
        Figure("wrong", wrong, len(counted), unit="count"),
        unreadable(counted),
    ]


def score_terms(results: Sequence[Result]) -> list[Term]:
    return [Term(r.item.case, r.score.value) for r in results if r.score.value is not None]
