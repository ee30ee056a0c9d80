"""A report's scores: models by benchmarks, and each benchmark by category."""

from collections.abc import Sequence

from arena.display.blocks import (
    Bar,
    Block,
    Bullets,
    Cell,
    Chart,
    Heading,
    Paragraph,
    Table,
)
from arena.errors import message
from arena.exchange.exports.report.chosen import CategoryScores, ChosenSet, every_run
from arena.io.translation import Text, joined
from arena.workflows.benchmark import score_table
from arena.workflows.benchmark.categories import categories_named, category_chart, with_shortfall
from arena.workflows.benchmark.published import ABOUT_PUBLISHED, require_comparable
from arena.workflows.benchmark.run_settings import verbatim
from arena.workflows.benchmark.table_blocks import scores_table
from arena.workflows.benchmark.titles import category_title, set_title
from arena.workflows.benchmark.units import score_text

_MOST_CHARTED = 40  # categories


def scores(sets: Sequence[ChosenSet], published: Sequence[str] = ()) -> list[Block]:
    results = [each.result for each in every_run(sets)]
    if published:
        require_comparable(results)
    if all(each.followed for each in sets) and not any(
        r.unjudged or r.headline.value is not None for r in results
    ):
        return []  # captions, which have no score to wait for
    table = score_table.score_table(results, published=published)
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
    notes += [ABOUT_PUBLISHED] if table.published else []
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
            score=with_shortfall(verbatim(score_text(each.whole.headline.value)), each.whole),
        )
        for each in {each.run.id: each for each in runs if each.run.id not in in_full}.values()
    ]


def categories(sets: Sequence[ChosenSet], wanted: Sequence[str] = ()) -> list[Block]:
    """All of them, or only those that are `wanted`."""
    scores = [each.category_scores() for each in sets]
    names = categories_named(wanted, {name for by_run in scores for own in by_run.values() for name in own})
    blocks = [
        block
        for chosen, own in zip(sets, scores, strict=True)
        for block in (_chosen_categories(chosen, own, names) if wanted else _all_categories(chosen, own))
    ]
    return [Heading(message("By category")), *blocks] if blocks else []


def _chart_title(chosen: ChosenSet) -> Text:
    return (
        set_title(chosen.selection),
        ": ",
        chosen.followed.metric_title if chosen.followed else chosen.metric,
    )


def _chosen_categories(chosen: ChosenSet, scores: CategoryScores, names: Sequence[str]) -> list[Block]:
    runs, labels = [each.result for each in chosen.runs], {each.run.id: each.label for each in chosen.runs}
    lowest_first = bool(chosen.followed and chosen.followed.better == "lower")
    chart = category_chart(runs, labels, scores, names, lowest_first=lowest_first)
    return chart.blocks(_chart_title(chosen)) if chart.categories else []


def _all_categories(chosen: ChosenSet, scores: CategoryScores) -> list[Block]:
    names = sorted({name for own in scores.values() for name in own})
    if len(names) < 2:
        return []
    title, series = _chart_title(chosen), [with_shortfall(each.label, each.result) for each in chosen.runs]
    values = [
        (category_title(name), [scores[each.run.id].get(name) for each in chosen.runs]) for name in names
    ]
    if len(names) > _MOST_CHARTED:
        rows = [[Cell(name), *(Cell(score_text(value)) for value in own)] for name, own in values]
        return [Heading(title, 3), Table([message("Category"), *series], rows)]
    bars = [(name, [None if v is None else Bar(v, score_text(v)) for v in own]) for name, own in values]
    return [Heading(title, 3), Chart(title, series, bars)]
