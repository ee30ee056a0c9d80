"""A report's changes from the baseline, in brief and in full."""

from collections.abc import Sequence

from arena.display.blocks import Block, Bullets, Heading
from arena.errors import message
from arena.exchange.exports.report.chosen import ChosenSet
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
                Bullets([*diff.findings(chosen.metric), *warnings, *diff.notes]),
            ]
    return blocks


def changes(sets: Sequence[ChosenSet]) -> list[Block]:
    blocks: list[Block] = []
    for chosen in sets:
        for diff in chosen.diffs:
            blocks += [_heading(chosen, diff), *diff.score_blocks(), diff.settings_block()]
    return [Heading(message("Changes from the baseline")), *blocks] if blocks else []


def _heading(chosen: ChosenSet, diff: DiffResult) -> Heading:
    pair = message(
        "{candidate} against the baseline {baseline}",
        candidate=chosen.of(diff.candidate.id).label,
        baseline=chosen.of(diff.baseline.id).label,
    )
    return Heading((set_title(chosen.selection), ": ", pair), 3)
