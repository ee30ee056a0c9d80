"""Runs' scores by category, and a chart of chosen categories with the models in order of their mean."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from arena.display.blocks import Bar, Block, Cell, Chart, Heading, Paragraph, Table
from arena.errors import ArenaError, Message, message
from arena.io.translation import Text
from arena.records.page_fields import page_field
from arena.records.runs import name_key
from arena.workflows.benchmark.results import ItemResults
from arena.workflows.benchmark.run_result import RunResult
from arena.workflows.benchmark.titles import category_title
from arena.workflows.benchmark.units import score_text
from evaluators.benchmarks import conbench_figures, jmmmu
from evaluators.benchmarks.statistics import headline
from evaluators.benchmarks.tally import by_category

# A name that stands for several categories
GROUPS: dict[str, Sequence[str]] = {
    "japanese_culture": jmmmu.JAPANESE_CULTURE,
    **jmmmu.DOMAINS,
    **conbench_figures.CAPABILITIES,
}


@dataclass(frozen=True)
class CategoryLine:
    run_id: str
    label: Message
    scores: list[float | None]  # from 0 to 1, for each category
    mean: float | None  # None unless it has them all


@dataclass(frozen=True)
class CategoryChart:
    """Runs on the same items, the best mean first."""

    set: str
    categories: list[str]
    lines: list[CategoryLine]

    @page_field
    def about(self) -> Message:
        return message("Models are in order of their plain mean over these categories.")

    def blocks(self, title: Text) -> list[Block]:
        names = [message("Mean score"), *map(category_title, self.categories)]
        values = [[line.mean, *line.scores] for line in self.lines]
        bars = [[None if value is None else Bar(value, score_text(value)) for value in own] for own in values]
        rows = [
            [Cell(line.label), *(Cell(score_text(value)) for value in own)]
            for line, own in zip(self.lines, values, strict=True)
        ]
        by_name = [(name, [own[place] for own in bars]) for place, name in enumerate(names)]
        return [
            Heading(title, 3),
            Chart(title, [line.label for line in self.lines], by_name),
            Table([message("Model"), *names], rows),
            Paragraph(self.about, small=True),
        ]


def category_scores(loaded: ItemResults, run: RunResult) -> dict[str, float]:
    """Of the headline."""
    results = [*loaded.results.values()]
    if not run.judged_headline:  # or a category with no gold answers would show the judge's ratio
        results = [each for each in results if each.score.value is not None]
    values = {name: headline(loaded.benchmark.terms(own)).value for name, own in by_category(results).items()}
    return {name: value for name, value in values.items() if value is not None}


def categories_named(given: Sequence[str], known: Collection[str]) -> list[str]:
    """Each is a category, a group of them or a list with commas, in any case and with spaces or `_`."""
    spelt, found = {_plain(name): name for name in known}, []
    for name in (part for each in given for part in ([each] if _plain(each) in spelt else each.split(","))):
        members = [name] if _plain(name) in spelt else GROUPS.get(_plain(name), ())
        if not (present := [spelt[_plain(each)] for each in members if _plain(each) in spelt]):
            raise ArenaError(
                "These runs have no scores in the category '{given}'. Use one of: {known}.",
                given=name[:80],
                known=", ".join(sorted(known)) or "–",
            )
        found += present
    return [*dict.fromkeys(found)]


def category_chart(
    runs: Sequence[RunResult],
    labels: Mapping[str, Message],
    scores: Mapping[str, Mapping[str, float]],
    categories: Sequence[str],
    *,
    lowest_first: bool = False,
) -> CategoryChart:
    """`labels` and `scores` are by run id. A control is never ranked, so it comes last."""
    names = [name for name in categories if any(name in scores[run.id] for run in runs)]
    lines = []
    for run in runs:
        own = [scores[run.id].get(name) for name in names]
        known = [score for score in own if score is not None]
        mean = fmean(known) if known and len(known) == len(own) else None
        lines.append(CategoryLine(run.id, with_shortfall(labels[run.id], run), own, mean))
    controls, sign = {run.id for run in runs if run.control}, 1 if lowest_first else -1
    lines.sort(key=lambda line: (line.run_id in controls, line.mean is None, sign * (line.mean or 0)))
    return CategoryChart(runs[0].set.name, names, lines)


def with_shortfall(text: Message, run: RunResult) -> Message:
    return message("{label} ({apart})", label=text, apart=run.shortfall) if run.shortfall else text


def _plain(name: str) -> str:
    return name_key(name.replace("_", " ").replace("-", " ")).replace(" ", "_")
