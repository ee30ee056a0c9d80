"""The scores of answers that were made elsewhere, and are not stored."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from arena.display.blocks import Block, Bullets, Heading, Notes, Readable
from arena.records.page_fields import PAGE_ONLY
from arena.workflows.benchmark.metrics import Metrics, figure_lines, metrics
from evaluators.benchmarks.protocol import Benchmark, Figure, Result


@dataclass(frozen=True)
class ScoredRow:
    id: object  # as the file gave it
    extracted: str | None
    score: float | None


@dataclass(frozen=True)
class ScoreResult(Readable):
    metrics: Metrics
    items: list[ScoredRow] = field(repr=False)
    figures: list[Figure] = field(repr=False, metadata=PAGE_ONLY)
    notes: list[str] = field(metadata=PAGE_ONLY)  # what has no score, and why

    def blocks(self) -> list[Block]:
        return [Heading(f"{len(self.items)} answers"), Bullets(figure_lines(self.figures)), Notes(self.notes)]


def score_result(
    benchmark: Benchmark, scored: Sequence[tuple[object, Result]], failed: int, unfit: int
) -> ScoreResult:
    notes = []
    if failed:
        notes.append(f"{failed} rows are failed calls, which have no score.")
    if unfit:
        notes.append(f"Rows left out, as the gold answer is not an option: {unfit}.")
    if benchmark.item_of is None:
        notes.append("A judge scores this set: use `vlm-arena import answers`, then `judge --run`.")
    figures = benchmark.figures([result for _, result in scored])
    rows = [ScoredRow(id_, result.score.extracted, result.score.value) for id_, result in scored]
    return ScoreResult(metrics(figures), rows, figures, notes)
