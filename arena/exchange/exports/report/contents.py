"""A report's sections, in order."""

import time
from collections.abc import Iterator, Sequence

from arena.display.blocks import Block, Heading, Paragraph, Section
from arena.errors import ArenaError, message
from arena.exchange.exports.report import changes, scores
from arena.exchange.exports.report.answers import typed
from arena.exchange.exports.report.battles import battles
from arena.exchange.exports.report.chosen import ChosenSet, chosen_sets, every_run
from arena.exchange.exports.report.comparisons import comparison_sections, latest_comparisons, moment
from arena.exchange.exports.report.conbench import conbench
from arena.exchange.exports.report.examples import examples
from arena.exchange.exports.report.method import method
from arena.exchange.exports.report.rates import rates
from arena.exchange.exports.rows import ExportSource


def sections(source: ExportSource) -> Iterator[Section]:
    store, filters = source.store, source.scope.filters
    if not filters.runs:
        if filters.battles or filters.judge:
            raise ArenaError("Battles and a judge belong to a report on runs. Choose the runs.")
        if filters.metric or filters.published or filters.categories:
            raise ArenaError("A metric, published scores and categories need runs. Choose the runs.")
        yield from comparison_sections(source, filters.comparisons or latest_comparisons(source))
        return
    runs = {run.id: run for run in map(store.runs.get, filters.runs)}
    sets = chosen_sets(store, [*runs.values()], filters.judge or None, filters.metric)
    alone = Paragraph(message("No two of these runs are on the same items, so none is a baseline."))
    summary: list[Block] = [
        Heading(message("Summary")),
        Paragraph(moment(time.time()), small=True),
        *_notes(source, sets),
        *(changes.findings(sets) or [alone]),
    ]
    figures = (
        summary,
        scores.scores(sets, filters.published),
        conbench(store, sets),
        scores.categories(sets, filters.categories),
        changes.changes(sets),
        rates(store, sets),
    )
    yield from (Section(blocks) for blocks in figures if blocks)
    yield from examples(source, sets)
    if filters.battles:
        yield from battles(source, sets)
    if filters.comparisons:
        yield Section([Heading(message("Chosen comparisons"))])
        yield from comparison_sections(source, filters.comparisons, level=3)
    yield Section(method(store, sets))


def _notes(source: ExportSource, sets: Sequence[ChosenSet]) -> Iterator[Paragraph]:
    for each in {each.run.id: each for each in every_run(sets)}.values():
        if note := typed(source, each.run.owner, each.run.note):
            yield Paragraph((each.label, ": ", note))
