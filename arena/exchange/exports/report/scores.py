"""A report's scores: models by benchmarks, and each benchmark by category."""

from collections.abc import Iterable, Sequence

from arena.display.blocks import (
    Bar,
    Block,
    Bullets,
    Cell,
    Chart,
    Heading,
    Medal,
    Paragraph,
    Table,
)
from arena.errors import Message, message
from arena.exchange.exports.report.chosen import ChosenRun, ChosenSet, every_run
from arena.io.translation import Text, joined
from arena.workflows.benchmark import score_table
from arena.workflows.benchmark.run_result import RunResult
from arena.workflows.benchmark.titles import category_title, set_title
from arena.workflows.benchmark.units import interval_text, score_text
from evaluators.benchmarks.statistics import headline
from evaluators.benchmarks.tally import by_category

_MOST_CHARTED = 40  # categories


def scores(sets: Sequence[ChosenSet]) -> list[Block]:
    table = score_table.score_table([each.result for each in every_run(sets)])
    if not table.lines:
        return [Heading(message("Scores")), Paragraph(message("These runs have no answers yet."))]
    notes: list[Text] = [
        message("The best is in bold, and the second best in italics. Brackets are 95% intervals.")
    ]
    notes += _whole_scores(sets)
    notes.append(joined(" / ", [(set_title(each.selection), ": ", each.metric) for each in sets]))
    if counted := [set_title(column.set) for column in table.columns if column.counted]:
        notes.append(
            (message("The means are for models with a complete run on:"), " ", joined(", ", counted))
        )
    return [Heading(message("Scores")), scores_table(table), Bullets(notes, small=True)]


def _whole_scores(sets: Sequence[ChosenSet]) -> list[Text]:
    """Of the runs that the table shows on only some of their items."""
    runs = every_run(sets)
    in_full = {each.run.id for each in runs if len(each.loaded.entries) == each.run.selection.items}
    return [
        message(
            "{run} is shown on the items that it shares with the others. On all its {count} items it "
            "scores {score}, which cannot be compared with these.",
            run=each.label,
            count=each.run.selection.items,
            score=_with_shortfall(score_text(each.whole.headline.value), each.whole),
        )
        for each in {each.run.id: each for each in runs if each.run.id not in in_full}.values()
    ]


def scores_table(table: score_table.ScoreTable) -> Table:
    headings = [message("Model"), *(set_title(column.set) for column in table.columns)]
    columns = [
        [Cell(_line_title(line)) for line in table.lines],
        *(_score_cells([line.cells.get(c.set.id) for line in table.lines]) for c in table.columns),
    ]
    if any(column.counted for column in table.columns):
        means, ranks = [line.mean for line in table.lines], [line.mean_rank for line in table.lines]
        headings += [message("Mean score"), message("Mean rank")]
        columns += [
            _placed(map(score_text, means), means),
            _placed((f"{r:.2f}" if r else score_text(None) for r in ranks), [r and -r for r in ranks]),
        ]
    return Table(headings, [*zip(*columns, strict=True)])


def _line_title(line: score_table.Line) -> Text:
    """With the name of its runs, by which the other sections call them."""
    runs = {run.id: run for run in line.cells.values()}.values()
    names: list[Text] = [
        run.name if len(runs) == 1 else (set_title(run.set), ": ", run.name) for run in runs if run.name
    ]
    apart = [part for part in line.apart if str(part) not in names]
    title = (line.label, " (", joined(", ", [*apart]), ")") if apart else line.label
    return joined(" · ", [*names, title])


def _score_cells(runs: Sequence[RunResult | None]) -> list[Cell]:
    """An incomplete run, or a control, takes no place."""
    ranked = [run.headline.value if run and run.complete and not run.control else None for run in runs]
    return [
        Cell(score_text(each.headline.value), _cover(each), place) if each else Cell(score_text(None))
        for each, place in zip(runs, places(ranked), strict=True)
    ]


def _cover(run: RunResult) -> Text:
    if run.headline.value is None and run.unjudged:
        return message("Needs a judge")
    return run.shortfall or interval_text(run.headline)


def _with_shortfall(text: Message | str, run: RunResult) -> Message | str:
    return message("{label} ({apart})", label=text, apart=run.shortfall) if run.shortfall else text


def _placed(texts: Iterable[str], values: Sequence[float | None]) -> list[Cell]:
    return [Cell(text, place=place) for text, place in zip(texts, places(values), strict=True)]


def places(values: Sequence[float | None]) -> list[Medal | None]:
    """Equals share a place, and two that are best leave no second. One alone is the best of nothing."""
    known = [round(value, 9) for value in values if value is not None]
    by_betters: dict[int, Medal] = {0: "best", 1: "second"} if len(known) > 1 else {}
    return [
        None if value is None else by_betters.get(sum(other > round(value, 9) for other in known))
        for value in values
    ]


def categories(sets: Sequence[ChosenSet]) -> list[Block]:
    blocks = [block for each in sets for block in _categories_of(each)]
    return [Heading(message("By category")), *blocks] if blocks else []


def _categories_of(chosen: ChosenSet) -> list[Block]:
    scores = [_category_scores(each) for each in chosen.runs]
    names = sorted({name for own in scores for name in own})
    if len(names) < 2:
        return []
    title = (set_title(chosen.selection), ": ", chosen.metric)
    series = [_with_shortfall(each.label, each.result) for each in chosen.runs]
    bars = [(category_title(name), [own.get(name) for own in scores]) for name in names]
    if len(names) <= _MOST_CHARTED:
        return [Heading(title, 3), Chart(title, series, bars)]
    rows = [[Cell(name), *(Cell(bar.text if bar else score_text(None)) for bar in own)] for name, own in bars]
    return [Heading(title, 3), Table([message("Category"), *series], rows)]


def _category_scores(chosen: ChosenRun) -> dict[str, Bar]:
    benchmark, results = chosen.loaded.benchmark, [*chosen.loaded.results.values()]
    if not chosen.result.judged_headline:  # or a category with no gold answers would show the judge's ratio
        results = [each for each in results if each.score.value is not None]
    values = {name: headline(benchmark.terms(own)).value for name, own in by_category(results).items()}
    return {name: Bar(value, score_text(value)) for name, value in values.items() if value is not None}
