"""A report's hallucination rates, for the runs whose answers someone has labelled or checked."""

from collections.abc import Iterator, Sequence

from arena.display.blocks import Block, Bullets, Cell, Heading, Paragraph, Table
from arena.errors import message
from arena.exchange.exports.report.answers import model_made
from arena.exchange.exports.report.chosen import ChosenSet
from arena.io.translation import Text
from arena.store import Store
from arena.workflows.benchmark.titles import set_title
from arena.workflows.benchmark.units import interval_text, score_text
from arena.workflows.label.rates import ModelRates, hallucination_rates
from evaluators.agreement import Estimate


def rates(store: Store, sets: Sequence[ChosenSet]) -> list[Block]:
    rows, notes = list[list[Cell]](), list[Text]()
    for chosen in sets:
        for each in (run for run in chosen.runs if not run.summary.is_control):
            answers = [entry.answer_id for entry in each.loaded.entries if entry.answer_id]
            for found in hallucination_rates(store, answers):
                title = Cell(each.label, set_title(chosen.selection))
                rows += [[title, *cells] for cells in _rows(found)]
                caveats = (found.not_random, *found.notes) if found.people.answers else ()
                notes += [(each.label, ": ", caveat) for caveat in caveats if caveat]
    heading = Heading(message("Hallucination rates"))
    if not rows:
        return [
            heading,
            Paragraph(message("Nobody has labelled these answers, and no model has checked them.")),
        ]
    about = message(
        "The share of answers with at least one hallucination. A model-made rate carries that model's bias; "
        "PPI++ corrects it with a random sample that people labelled."
    )
    headings = (message("Model"), message("According to"), message("Answers"), message("Hallucination rate"))
    return [heading, Paragraph(about), Table(headings, rows), Bullets(notes, small=True)]


def _rows(found: ModelRates) -> Iterator[list[Cell]]:
    def row(who: Text, answers: int, rate: Estimate) -> list[Cell]:
        return [
            Cell(who),
            Cell(f"{answers} / {found.answers}"),
            Cell(score_text(rate.value), interval_text(rate)),
        ]

    if found.people.answers:
        yield row(message("People"), found.people.answers, found.people.rate)
    for each in found.markers:
        yield row(model_made(each.marker), each.alone.answers, each.alone.rate)
        if each.powered:
            yield row(
                message("PPI++, from people and {name}", name=each.marker), found.answers, each.powered.rate
            )
