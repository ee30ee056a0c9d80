"""A report's hallucination rates, for the runs whose answers someone has labelled or checked."""

from collections.abc import Sequence

from arena.display.blocks import Block, Bullets, Cell, Heading, Paragraph, Table
from arena.errors import message
from arena.exchange.exports.report.chosen import ChosenSet
from arena.io.translation import Text
from arena.store import Store
from arena.workflows.benchmark.titles import set_title
from arena.workflows.label.rate_results import RATE_HEADINGS
from arena.workflows.label.rates import hallucination_rates


def rates(store: Store, sets: Sequence[ChosenSet]) -> list[Block]:
    rows, notes = list[list[Cell]](), list[Text]()
    for chosen in sets:
        for each in (run for run in chosen.runs if not run.result.control):
            answers = [entry.answer_id for entry in each.loaded.entries if entry.answer_id]
            title = Cell(each.label, set_title(chosen.selection))
            for rate in hallucination_rates(store, answers).rates:
                if rate.rate is not None:
                    rows.append([title, *rate.cells()])
                    notes += [
                        (each.label, ": ", caveat) for caveat in (rate.refusal, *rate.remarks) if caveat
                    ]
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
    table = Table((message("Model"), *RATE_HEADINGS), rows)
    return [heading, Paragraph(about), table, Bullets(notes, small=True)]
