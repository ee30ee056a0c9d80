"""How a report's figures were made: the items, the settings, the judge, and what was left out."""

from collections.abc import Iterator, Sequence

from arena.display.blocks import Block, Bullets, Cell, Heading, Paragraph, Table
from arena.errors import Message, message
from arena.exchange.exports.report.chosen import ChosenRun, ChosenSet
from arena.exchange.exports.report.comparisons import moment
from arena.io.translation import Text
from arena.store import Store
from arena.workflows.benchmark.titles import set_title
from arena.workflows.benchmark.units import score_text
from evaluators.benchmarks import BENCHMARKS


def method(store: Store, sets: Sequence[ChosenSet]) -> list[Block]:
    blocks: list[Block] = [
        Heading(message("How this was measured")),
        Paragraph(
            message(
                "A case is one item, or the items that share a picture or a fact. "
                "A failed answer has no score. Intervals and tests take pictures as independent, and a case "
                "without a picture as its own. Intervals are Wilson's where each answer is right or wrong, "
                "and otherwise the delta method's. Changes are tested on the cases that both runs have, by "
                "McNemar's exact test or a paired t-test, and categories are corrected by Holm's method."
            )
        ),
    ]
    for chosen in sets:
        blocks += [
            Heading(set_title(chosen.selection), 3),
            Bullets([*_items(chosen)]),
            _runs(chosen.runs),
            Bullets(
                [(each.label, ": ", problem) for each in chosen.runs for problem in _problems(store, each)]
            ),
        ]
    return blocks


def _items(chosen: ChosenSet) -> Iterator[Text]:
    selection = chosen.selection
    rules = Message(BENCHMARKS[selection.benchmark].title)
    yield message("Items: {count}. Scoring rules: {rules}.", count=selection.items, rules=rules)
    if all(each.run.selection.id != selection.id for each in chosen.runs):
        yield message("These are the items that the runs share.")
    elif selection.limit:
        yield message("The sample was drawn across the categories, with seed {seed}.", seed=selection.seed)
    if selection.starter:
        yield message("This starter set comes with VLM Arena, and is not comparable with published scores.")
    for reason, count in selection.excluded.items():
        yield message("Items left out: {count} ({reason})", count=count, reason=reason)
    yield from selection.warnings


def _runs(runs: Sequence[ChosenRun]) -> Table:
    facts = [dict(_facts(each)) for each in runs]
    names = {key: name for own in facts for key, (name, _) in own.items()}
    rows = [
        [Cell(name), *(Cell(own[key][1] if key in own else score_text(None)) for own in facts)]
        for key, name in names.items()
    ]
    return Table(["", *(each.label for each in runs)], rows, figures=False)


def _facts(chosen: ChosenRun) -> Iterator[tuple[str, tuple[Text, Text]]]:
    """Each has a key, a name and a value."""
    run = chosen.result
    yield "run", (message("Run id"), run.short_id)
    yield "started", (message("Started"), moment(run.created_at))
    entries = chosen.loaded.entries
    yield "answered", (message("Answered"), f"{sum(each.answered for each in entries)} / {len(entries)}")
    yield "failed", (message("Failed"), str(sum(each.failed for each in entries)))
    if run.judge:
        counts = {"graded": run.graded, "ungraded": run.ungraded, "waiting": run.unjudged}
        yield "judge", (message("Judge"), run.judge)
        yield (
            "judged",
            (
                message("Judgments"),
                message("{graded} graded, {ungraded} ungraded, {waiting} waiting", **counts),
            ),
        )
    yield from ((s.key, (s.name, s.value)) for s in run.settings if s.applies)


def _problems(store: Store, chosen: ChosenRun) -> Iterator[Text]:
    if chosen.result.warning:
        yield chosen.result.warning
    if chosen.loaded.refused:
        yield message("Refused answers: {count}", count=len(chosen.loaded.refused))
    for problem in store.runs.problems(chosen.run.id):
        yield message("{cause} (answers: {count})", cause=problem.first, count=problem.answers)
