"""Where the answers that a report shows side by side disagree, if they were checked."""

from collections.abc import Collection, Iterable

from arena.display.blocks import Block, Paragraph
from arena.exchange.exports.report.answers import model_made
from arena.exchange.exports.rows import ExportSource
from arena.io.translation import joined
from arena.workflows.compare.dispute_results import HEADING, battle_check_result, dispute_blocks


def disputes(source: ExportSource, battle_ids: Iterable[str], shown: Collection[str]) -> list[Block]:
    """From the check that covers most of the answers whose ids are `shown`, and no others."""
    store = source.store
    checks = (battle_check_result(store, each) for each in store.battle_checks.latest(battle_ids).values())
    own = [each for each in checks if all(side.answer_id in shown for side in each.sides)]
    if (check := max(own, key=lambda each: len(each.sides), default=None)) is None:
        return []
    maker = model_made(source.paths.hidden(check.verifier)) if check.verifier else ""
    sides = [f"{each.side}: {source.author(store.answers.get(each.answer_id))}" for each in check.sides]
    return [
        Paragraph(joined(" · ", [HEADING, maker])),
        Paragraph(" · ".join(sides), small=True),
        *dispute_blocks(check.disputes, evidence=False),
    ]
