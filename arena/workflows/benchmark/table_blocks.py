"""How the table of models by benchmarks reads."""

from collections.abc import Iterable, Sequence

from arena.display.blocks import Cell, Medal, Table
from arena.errors import message
from arena.io.translation import Text, joined
from arena.workflows.benchmark.published import PublishedLine
from arena.workflows.benchmark.run_result import RunResult
from arena.workflows.benchmark.score_table import Line, ScoreTable
from arena.workflows.benchmark.titles import set_title
from arena.workflows.benchmark.units import interval_text, score_text


def scores_table(table: ScoreTable) -> Table:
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
    published = (_published_row(line, table, len(headings)) for line in table.published)
    return Table(headings, [*zip(*columns, strict=True), *published])


def _published_row(line: PublishedLine, table: ScoreTable, width: int) -> list[Cell]:
    title = message("{label} ({apart})", label=line.model, apart=message("Published"))
    cells = [Cell(title), *(Cell(score_text(line.scores.get(column.set.id))) for column in table.columns)]
    return cells + [Cell(score_text(None))] * (width - len(cells))


def _line_title(line: Line) -> Text:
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
