"""A report's changes from the baseline, in brief and in full."""

from collections.abc import Sequence

from arena.display.blocks import Block, Bullets, Heading, Paragraph
from arena.errors import Message, message
from arena.exchange.exports.report.chosen import ChosenSet
from arena.io.translation import joined
from arena.workflows.benchmark.diff_result import DiffResult
from arena.workflows.benchmark.titles import set_title


def findings(sets: Sequence[ChosenSet]) -> list[Block]:
    blocks: list[Block] = []
    for chosen in sets:
        for diff in chosen.diffs:
            sides = (chosen.of(diff.baseline.id), chosen.of(diff.candidate.id))
            warnings = [(each.label, ": ", each.result.warning) for each in sides if each.result.warning]
            blocks += [
                _heading(chosen, diff),
                Bullets([*diff.findings(), *_marked_by(diff), *warnings, *diff.notes]),
            ]
    return blocks


def changes(sets: Sequence[ChosenSet]) -> list[Block]:
    blocks: list[Block] = []
    for chosen in sets:
        for diff in chosen.diffs:
            blocks += [_heading(chosen, diff), *_metric(diff), *diff.score_blocks(), diff.settings_block()]
    return [Heading(message("Changes from the baseline")), *blocks] if blocks else []


def _metric(diff: DiffResult) -> list[Block]:
    title = joined(" · ", [diff.metric_title, diff.test or ""])
    return [Paragraph(title)] if diff.overall else []


def _marked_by(diff: DiffResult) -> list[Message]:
    about = message(
        "The rate is the share of answers with at least one hallucination. It and the true content are "
        "model-made, by {judge}.",
        judge=diff.judge,
    )
    return [about] if diff.true_content else []


def _heading(chosen: ChosenSet, diff: DiffResult) -> Heading:
    pair = message(
        "{candidate} against the baseline {baseline}",
        candidate=chosen.of(diff.candidate.id).label,
        baseline=chosen.of(diff.baseline.id).label,
    )
    return Heading((set_title(chosen.selection), ": ", pair), 3)
