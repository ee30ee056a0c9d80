"""An answer with its spans' corrections made. The desk shows this text, and the exports write it."""

from collections.abc import Sequence

from arena.records.annotations import Mark
from evaluators.claims.grammar import Edit
from evaluators.verification.correcting import edited
from evaluators.verification.tracing import spelt


def corrected(text: str, marks: Sequence[Mark]) -> tuple[str, int]:
    """The corrected text, and how many marks are left standing. Of two that overlap, the wider wins."""
    edits: list[Edit] = []
    for mark in sorted(marks, key=lambda mark: (mark.start - mark.end, mark.start)):
        if mark.correction is not None and all(mark.end <= e.start or e.end <= mark.start for e in edits):
            edits.append(Edit(mark.start, mark.end, mark.correction))
    result = edited(text, edits)
    left = {place for character, place in result if not character.isspace()}
    untouched = (m for m in marks if not any(e.start <= m.start and m.end <= e.end for e in edits))
    return spelt(result), sum(not left.isdisjoint(range(mark.start, mark.end)) for mark in untouched)
