"""The figures that follow from a run's scored items, and those figures as a mapping or as text."""

from collections.abc import Sequence
from dataclasses import replace

from arena.errors import Message, message
from arena.workflows.benchmark.results import ItemResults
from arena.workflows.benchmark.units import figure_text
from evaluators.benchmarks.protocol import Figure
from evaluators.benchmarks.tally import scored

Metrics = dict[str, float | dict[str, float | None] | None]
_MANY_UNREAD = 0.1  # of the scored replies


def figures_of(loaded: ItemResults) -> list[Figure]:
    figures = _with_refusals(loaded.benchmark.figures([*loaded.results.values()]), loaded)
    awaited = loaded.benchmark.refined_figure if loaded.run.refine else None
    if awaited and all(figure.name != awaited.name for figure in figures):
        figures.append(awaited)  # until a judge has run
    return figures


def _with_refusals(figures: list[Figure], loaded: ItemResults) -> list[Figure]:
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


def unread_warning(loaded: ItemResults) -> Message | None:
    """That so many replies were unreadable that the figures say little about the model."""
    benchmark = loaded.benchmark
    results = [result for at, result in loaded.results.items() if at not in loaded.refused]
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


def metrics(figures: Sequence[Figure]) -> Metrics:
    """Overall figures at the top, and each breakdown under its name."""
    sections: dict[str, dict[str, float | None]] = {}
    for figure in figures:
        sections.setdefault(figure.section, {})[figure.name] = figure.value
    return {**sections.pop("", {}), **sections}


def figure_lines(figures: Sequence[Figure]) -> list[str]:
    """A line for the overall figures, and one for each breakdown."""
    sections: dict[str, list[str]] = {}
    for figure in figures:
        if figure.value is not None or not figure.section:
            value = "not run" if figure.value is None else figure_text(figure)
            sections.setdefault(figure.section, []).append(f"{figure.name} {value}")
    return [(f"{name}: " if name else "") + ", ".join(shown) for name, shown in sections.items()]
