"""Stored runs side by side: with published scores, or in chosen categories."""

from dataclasses import dataclass, field

from arena.display.blocks import Block, Heading, Notes
from arena.workflows.benchmark.categories import CategoryChart
from arena.workflows.benchmark.published import ABOUT_PUBLISHED, PublishedLine
from arena.workflows.benchmark.run_result import RunReport
from arena.workflows.benchmark.score_table import score_table
from arena.workflows.benchmark.table_blocks import scores_table


@dataclass(frozen=True)
class RunTables(RunReport):
    published: list[PublishedLine] = field(default_factory=list)
    charts: list[CategoryChart] = field(default_factory=list)

    def blocks(self) -> list[Block]:
        """The tables that were asked for, or without any the list of runs."""
        if not (self.published or self.charts):
            return super().blocks()
        blocks: list[Block] = []
        if self.published:
            table = score_table(self.runs, published=[line.model for line in self.published])
            blocks += [Heading("Scores"), scores_table(table), Notes([ABOUT_PUBLISHED])]
        blocks += [block for chart in self.charts for block in chart.blocks(chart.set)]
        return [*blocks, Notes(self.notes)]
