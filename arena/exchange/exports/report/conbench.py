"""A report's section on ConBench: both ConScores, and the gain from refining."""

from collections.abc import Iterator, Sequence

from arena.display.blocks import Block, Bullets, Cell, Heading, Paragraph, Table
from arena.errors import Message, message
from arena.exchange.exports.report.chosen import ChosenRun, ChosenSet
from arena.exchange.exports.report.conbench_findings import findings
from arena.io.translation import Text, joined
from arena.store import Store
from arena.workflows.benchmark.titles import FIGURE_TITLES, set_title
from arena.workflows.benchmark.units import estimate_text, interval_text, score_text
from evaluators.agreement import Estimate
from evaluators.benchmarks.conbench_figures import CAPTION
from evaluators.benchmarks.conbench_study import conscore_c, refining_gain
from evaluators.benchmarks.statistics import LEVEL, PairedTest

_ABOUT = message(
    "ConBench (Zhang et al., 2024) asks about one fact in a picture in three ways: as a yes/no question, as "
    "a choice, and for a short answer. It also asks for a caption. A ConScore measures how well a model "
    "keeps to one story across these."
)
_SCORES = (
    message("ConScore[D] is the share of cases in which all three answers are right."),
    message(
        "ConScore[C] is the share of answers that a judge finds consistent with the model's own caption, "
        "averaged over the three question types. It does not ask whether they are right."
    ),
)
_REFINING = message(
    "To refine a caption, the model checks it against the picture and revises it. The three answers stay as "
    "they are. The gain is the change in ConScore[C], with a 95% interval that is paired by picture."
)


def conbench(store: Store, sets: Sequence[ChosenSet]) -> list[Block]:
    own = [each for each in sets if each.selection.benchmark == "conbench"]
    if not own:
        return []
    refined = any(each.run.refine for chosen in own for each in chosen.runs)
    blocks: list[Block] = [
        Heading(message("Consistency on ConBench")),
        Paragraph(_ABOUT),
        Bullets([*_SCORES, *[_REFINING] * refined]),
    ]
    for chosen in own:
        blocks += [Heading(set_title(chosen.selection), 3), _table(chosen.runs)]
        blocks += [Bullets(lines)] if (lines := [*_remarks(chosen)]) else []
        blocks += findings(store, chosen.runs)
    return blocks


def _table(runs: Sequence[ChosenRun]) -> Table:
    headings: list[Text] = [message("Model"), FIGURE_TITLES["conscore_d"], FIGURE_TITLES["conscore_c"]]
    rows = [
        [Cell(each.label, _about(each)), _cell(each.result.headline), _consistency(each)] for each in runs
    ]
    if any(each.run.refine for each in runs):
        headings += [message("ConScore[C] after refining"), message("Gain from refining")]
        for row, each in zip(rows, runs, strict=True):
            gain = _gain(each)
            row += [
                _consistency(each, refined=True) if each.run.refine else _cell(Estimate()),
                _cell(gain.difference if gain else Estimate(), difference=True),
            ]
    return Table(headings, rows)


def _about(chosen: ChosenRun) -> Text:
    refine = chosen.run.refine
    method = message("Refined by {method}", method=refine) if refine else ""
    return joined(" · ", [method, chosen.result.shortfall or ""])


def _cell(estimate: Estimate, *, difference: bool = False) -> Cell:
    return Cell(
        score_text(estimate.value, difference=difference), interval_text(estimate, difference=difference)
    )


def _consistency(chosen: ChosenRun, *, refined: bool = False) -> Cell:
    found = conscore_c([*chosen.loaded.results.values()], chosen.loaded.pictures, refined=refined)
    if found.value is None and chosen.result.unjudged:
        return Cell(score_text(None), message("Needs a judge"))
    return _cell(found)


def _gain(chosen: ChosenRun) -> PairedTest | None:
    results = [*chosen.loaded.results.values()]
    return refining_gain(results, chosen.loaded.pictures) if chosen.run.refine else None


def _remarks(chosen: ChosenSet) -> Iterator[Text]:
    if all(entry.stored.item.kind != CAPTION for entry in chosen.runs[0].loaded.entries):
        yield message("This copy of the set has no caption prompts, so it gives no ConScore[C].")
    for each in chosen.runs:
        if gain := _gain(each):
            yield each.label, ": ", _verdict(gain)
        if 0 < each.result.graded < each.loaded.wanted:
            counts = {"done": each.result.graded, "total": each.loaded.wanted}
            yield each.label, ": ", message("ConScore[C] covers only {done} of {total} judgments.", **counts)


def _verdict(gain: PairedTest) -> Message:
    if gain.p_value is None:
        chance = message("The cases are too few, or too alike, to test that.")
    elif gain.p_value < LEVEL:
        chance = message("That is unlikely to be chance.")
    else:
        chance = message("That may be chance.")
    return message(
        "Refining changed ConScore[C] by {gain} on {count} cases. {chance}",
        gain=estimate_text(gain.difference, difference=True),
        count=gain.cases,
        chance=chance,
    )
