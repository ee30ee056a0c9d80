"""A report's changes from the baseline, in brief and in full."""

from collections.abc import Sequence

from arena.display.blocks import Block, Bullets, Cell, Heading, Paragraph, Table
from arena.errors import Message, message
from arena.exchange.exports.report.chosen import ChosenSet
from arena.io.translation import Text, joined
from arena.workflows.benchmark.diffing import CategoryChange, RunDiff, ScoreChange
from arena.workflows.benchmark.titles import category_title, set_title
from arena.workflows.benchmark.units import estimate_text, interval_text, score_text


def findings(sets: Sequence[ChosenSet]) -> list[Block]:
    """What a reader who stops after the first screen should know."""
    blocks: list[Block] = []
    for chosen in sets:
        for diff in chosen.diffs:
            flagged = [_flagged(each) for each in diff.categories if each.flagged]
            lines = [joined(" ", [_overall(chosen, diff), diff.verdict]), _counts(diff), *flagged]
            sides = (chosen.of(diff.baseline.run), chosen.of(diff.candidate.run))
            lines += [(each.label, ": ", each.summary.warning) for each in sides if each.summary.warning]
            lines += diff.notes
            blocks += [Heading(_title(chosen, diff), 3), Bullets([line for line in lines if line])]
    return blocks


def changes(sets: Sequence[ChosenSet]) -> list[Block]:
    blocks: list[Block] = []
    for chosen in sets:
        for diff in chosen.diffs:
            blocks += [Heading(_title(chosen, diff), 3), *_scores(diff), *_settings(diff)]
    return [Heading(message("Changes from the baseline")), *blocks] if blocks else []


def _title(chosen: ChosenSet, diff: RunDiff) -> Text:
    pair = message(
        "{candidate} against the baseline {baseline}",
        candidate=chosen.of(diff.candidate.run).label,
        baseline=chosen.of(diff.baseline.run).label,
    )
    return (set_title(chosen.selection), ": ", pair)


def _overall(chosen: ChosenSet, diff: RunDiff) -> Text:
    return (
        message(
            "{metric} went from {baseline} to {candidate}, a change of {change}.",
            metric=chosen.metric,
            baseline=score_text(diff.overall.baseline),
            candidate=score_text(diff.overall.candidate),
            change=estimate_text(diff.overall.difference, difference=True),
        )
        if diff.overall
        else ""
    )


def _counts(diff: RunDiff) -> Text:
    if not diff.compared:
        return ""
    if diff.baseline.is_control != diff.candidate.is_control:
        fell, rose = len(diff.regressed), len(diff.fixed)
        return message(
            "Items compared: {count}. Better with the picture: {better}. Worse with it: {worse}.",
            count=diff.compared,
            better=fell if diff.candidate.is_control else rose,
            worse=rose if diff.candidate.is_control else fell,
        )
    return message(
        "Items compared: {count}. Regressed: {regressed}. Fixed: {fixed}.",
        count=diff.compared,
        regressed=len(diff.regressed),
        fixed=len(diff.fixed),
    )


def _flagged(change: CategoryChange) -> Message:
    return message(
        "{category} went from {baseline} to {candidate}, which is unlikely to be chance.",
        category=category_title(change.name),
        baseline=score_text(change.baseline),
        candidate=score_text(change.candidate),
    )


def _scores(diff: RunDiff) -> list[Block]:
    if diff.overall is None:
        return [Paragraph(diff.verdict)]
    rows = [
        _row(message("Overall"), diff.overall, diff.overall.p_value, diff.outcome in ("better", "worse")),
        *(_row(category_title(c.name), c, c.adjusted_p, c.flagged) for c in diff.categories),
    ]
    headings = (message("Cases"), message("Baseline"), message("Candidate"), message("Change"), "p")
    key = message("▲ and ▼ mark a change with p below 0.05. A category's p is corrected for testing many.")
    return [Table([message("Category"), *headings], rows), Paragraph(key, small=True)]


def _row(name: Text, change: ScoreChange, p_value: float | None, flagged: bool) -> list[Cell]:
    flag = "" if not flagged else "▲" if change.candidate > change.baseline else "▼"
    p = score_text(None) if p_value is None else "<0.001" if p_value < 0.001 else f"{p_value:.3f}"
    return [
        Cell(joined(" ", [name, flag])),
        Cell(str(change.cases)),
        Cell(score_text(change.baseline)),
        Cell(score_text(change.candidate)),
        Cell(
            score_text(change.difference.value, difference=True),
            interval_text(change.difference, difference=True),
        ),
        Cell(p),
    ]


def _settings(diff: RunDiff) -> list[Block]:
    if not diff.settings:
        return [Paragraph(message("Their settings are the same."))]
    rows = [[Cell(each.name), Cell(each.baseline), Cell(each.candidate)] for each in diff.settings]
    return [Table([message("What differs"), message("Baseline"), message("Candidate")], rows, figures=False)]
