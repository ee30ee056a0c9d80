"""Hallucination rates as the rows of one table, and how they read."""

from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal

from arena.display.blocks import Block, Bullets, Cell, Heading, Paragraph, Readable, Table
from arena.errors import Message, message
from arena.records.page_fields import PAGE_ONLY, page_field
from arena.workflows.benchmark.units import interval_text, score_text
from evaluators.agreement import Estimate

RateMethod = Literal["people", "model", "ppi++"]
RATE_HEADINGS = (message("According to"), message("Answers"), message("Hallucination rate"))


@dataclass(frozen=True, kw_only=True)
class HallucinationRate:
    """One model's, by one method."""

    model: str
    method: RateMethod
    judge: str | None = None  # or verifier
    rate: float | None = None  # None where it is refused
    lower: float | None = None
    upper: float | None = None
    counted: int  # answers with people's labels or, for the method "model", with the judge's marks
    answers: int  # other than failed and empty ones
    more_labels: int | None = None  # to reach the margin; None if refused, or if all would be too few
    note: str = ""  # all that a reader must know of it, as one text
    # Of those counted, with one on which people are evenly split as a half.
    hallucinated: float | None = field(default=None, repr=False, metadata=PAGE_ONLY)
    # For PPI++: how many labels alone would be as precise.
    effective_labels: int | None = field(default=None, repr=False, metadata=PAGE_ONLY)
    # Why PPI++ gives no rate, or why people's labels are no random sample and give no interval.
    refusal: Message | None = field(default=None, repr=False, metadata=PAGE_ONLY)
    remarks: tuple[Message, ...] = field(default=(), repr=False, metadata=PAGE_ONLY)  # on people's labels

    @page_field
    def estimate(self) -> Estimate:
        return Estimate(self.rate, self.lower, self.upper)

    @page_field
    def out_of_reach(self) -> bool:
        """Labelling all the rest would not reach the margin."""
        return self.method != "model" and not self.refusal and self.more_labels is None

    @property
    def source(self) -> Message:
        if self.method == "people":
            return message("People")
        if self.method == "model":
            return message("{name}, model-made", name=self.judge)
        return message("PPI++, from people and {name}", name=self.judge)

    def cells(self) -> list[Cell]:
        """Under `RATE_HEADINGS`."""
        if self.rate is None:
            return [Cell(self.source), Cell(""), Cell("not estimated")]
        used = self.answers if self.method == "ppi++" else self.counted
        return [
            Cell(self.source),
            Cell(f"{used} / {self.answers}"),
            Cell(score_text(self.rate), interval_text(self.estimate)),
        ]


@dataclass(frozen=True)
class RatesResult(Readable):
    margin: float  # the wanted half-width of a 95% interval
    rates: list[HallucinationRate]  # for each model: by people, then by each judge alone and with PPI++
    scope: Message | None = field(repr=False, metadata=PAGE_ONLY)  # a caveat on which answers these are

    def blocks(self) -> list[Block]:
        headings = (*RATE_HEADINGS, f"More labels for {self.margin * 100:g} points either way")
        blocks: list[Block] = []
        for model, grouped in groupby(self.rates, lambda each: each.model):
            own = [*grouped]
            rows = [[*each.cells(), Cell(_more_labels(each))] for each in own]
            blocks += [
                Heading(f"{model}: {own[0].answers} answers"),
                Table(headings, rows, figures=False),
                Bullets([(each.source, ": ", each.note) for each in own if each.note]),
            ]
        return blocks or [Paragraph("There are no answers with any text.")]


def _more_labels(rate: HallucinationRate) -> str:
    if rate.more_labels is None:
        return ""
    return f"about {rate.more_labels}" if rate.more_labels else "none"
