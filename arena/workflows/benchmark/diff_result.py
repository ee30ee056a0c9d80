"""What comparing a candidate run with a baseline gives back, and how that reads."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from arena.display.blocks import Block, Bullets, Cell, Heading, Notes, Paragraph, Readable, Table
from arena.errors import Message, message
from arena.io.translation import Text, joined
from arena.records.page_fields import PAGE_ONLY, page_field
from arena.records.runs import Entry, StoredItem
from arena.workflows.benchmark.titles import category_title
from arena.workflows.benchmark.units import estimate_text, interval_text, score_text
from evaluators.agreement import Estimate
from evaluators.benchmarks.statistics import LEVEL, PairedTest

Direction = Literal["regressed", "fixed"]
DiffOutcome = Literal["better", "worse", "changed", "chance", "untested"]
Gate = Literal["passed", "failed", "undecided"]
Better = Literal["higher", "lower"]
TestName = Literal["mcnemar", "t", "jackknife"]

_TESTS: dict[TestName, Message] = {
    "mcnemar": message("McNemar's exact test"),
    "t": message("Paired t test"),
    "jackknife": message("Paired t test, by the jackknife"),
}


@dataclass(frozen=True)
class Metric:
    name: str
    title: Message | str
    better: Better | None  # None where neither way is, as for the share of yes


HALLUCINATIONS = Metric("hallucinations", message("Hallucination rate"), "lower")


@dataclass(frozen=True)
class ScoreChange:
    """One metric of both runs, from 0 to 1, on the cases that both have a score for."""

    cases: int
    baseline: float
    candidate: float
    difference: Estimate  # the candidate less the baseline, with its paired 95% interval
    p_value: float | None  # None where the cases are too few or too alike to test
    method: TestName

    @staticmethod
    def of(baseline: float, candidate: float, test: PairedTest) -> "ScoreChange":
        return ScoreChange(test.cases, baseline, candidate, test.difference, test.p_value, test.method)


@dataclass(frozen=True)
class TrueContent:
    """How much an answer says, on average, that the verifier supported or the judge left unmarked."""

    unit: Literal["claims", "sentences"]
    baseline: float
    candidate: float
    difference: Estimate  # the candidate less the baseline, with its paired 95% interval
    p_value: float
    fell: bool  # by more than a tenth, which is unlikely to be chance

    @page_field
    def finding(self) -> Message:
        change = self.difference
        interval = "" if change.lower is None else f" [{change.lower:+.2f}, {change.upper:+.2f}]"
        claims, sentences = message("True claims per answer"), message("True sentences per answer")
        return message(
            "{metric} went from {baseline} to {candidate}, a change of {change}.",
            metric=claims if self.unit == "claims" else sentences,
            baseline=f"{self.baseline:.2f}",
            candidate=f"{self.candidate:.2f}",
            change=f"{change.value:+.2f}{interval} ({_p_text(self.p_value)})",
        )


@dataclass(frozen=True)
class CategoryChange(ScoreChange):
    name: str
    adjusted_p: float | None  # by Holm's method, over the categories that could be tested
    flagged: bool  # the change survives that correction

    @page_field
    def finding(self) -> Message | None:
        if not self.flagged:
            return None
        return message(
            "{category} went from {baseline} to {candidate}, which is unlikely to be chance.",
            category=category_title(self.name),
            baseline=score_text(self.baseline),
            candidate=score_text(self.candidate),
        )

    @page_field
    def significance(self) -> str:
        return "" if self.adjusted_p is None else _p_text(self.adjusted_p)


@dataclass(frozen=True)
class DiffRun:
    id: str
    name: str
    label: Message  # its name, or else its model with what tells it from the other run
    model: str
    score: float | None  # from 0 to 1, on the cases that both runs have a score for
    is_control: bool = field(repr=False, metadata=PAGE_ONLY)


@dataclass(frozen=True)
class SettingChange:
    name: str
    baseline: Message
    candidate: Message
    title: Message = field(repr=False, metadata=PAGE_ONLY)


@dataclass(frozen=True)
class DiffItem:
    id: str
    change: Direction
    category: str
    prompt: str
    gold: tuple[str, ...]
    entries: tuple[Entry, Entry] = field(repr=False, metadata=PAGE_ONLY)  # in the baseline and the candidate
    # The answers. Only `diff_runs` reads them, since the page and the report show few of the items.
    baseline: str = ""
    candidate: str = ""

    @property
    def stored(self) -> StoredItem:
        return self.entries[1].stored


@dataclass(frozen=True)
class DiffResult(Readable):
    """A candidate run against a baseline, on the items that both answered."""

    baseline: DiffRun
    candidate: DiffRun
    set: str
    metric: str
    better: Better | None  # which way the metric is
    judge: str | None  # the judge or verifier that both runs are read through
    cases: int
    difference: Estimate  # the candidate less the baseline, with its paired 95% interval
    p_value: float | None
    method: TestName | None  # None until both have scores, which may take a judge
    true_content: TrueContent | None  # beside hallucinations
    outcome: DiffOutcome
    verdict: Message  # the outcome, as a sentence
    gate: Gate  # what `--fail-if-worse` goes by
    categories: list[CategoryChange]  # the worst first
    regressed: list[str]  # item ids
    fixed: list[str]
    settings: list[SettingChange]  # those that differ
    notes: list[Message]  # what the comparison leaves out
    items: list[DiffItem] = field(repr=False)  # the regressed, then the fixed
    metric_title: Message | str = field(repr=False, metadata=PAGE_ONLY)
    metrics: list[Metric] = field(repr=False, metadata=PAGE_ONLY)  # all that these runs have
    markers: list[str] = field(repr=False, metadata=PAGE_ONLY)  # whose hallucinations could be compared
    compared: int = field(repr=False, metadata=PAGE_ONLY)  # the items that have a score in both

    def changed(self, direction: Direction) -> list[DiffItem]:
        return [item for item in self.items if item.change == direction]

    @page_field
    def overall(self) -> ScoreChange | None:
        before, after = self.baseline.score, self.candidate.score
        if self.method is None or before is None or after is None:
            return None
        return ScoreChange(self.cases, before, after, self.difference, self.p_value, self.method)

    @page_field
    def test(self) -> Message | None:
        if self.method is None or self.p_value is None:
            return None
        return message("{test}, {p}", test=_TESTS[self.method], p=_p_text(self.p_value))

    @page_field
    def counts(self) -> Message | None:
        if not self.compared:
            return None
        fell, rose = len(self.regressed), len(self.fixed)
        if self.baseline.is_control != self.candidate.is_control:
            return message(
                "Items compared: {count}. Better with the picture: {better}. Worse with it: {worse}.",
                count=self.compared,
                better=fell if self.candidate.is_control else rose,
                worse=rose if self.candidate.is_control else fell,
            )
        return message(
            "Items compared: {count}. Regressed: {regressed}. Fixed: {fixed}.",
            count=self.compared,
            regressed=fell,
            fixed=rose,
        )

    def findings(self) -> list[Text]:
        """What a reader who stops after the first screen should know."""
        moved = message(
            "{metric} went from {baseline} to {candidate}, a change of {change}.",
            metric=self.metric_title,
            baseline=score_text(self.baseline.score),
            candidate=score_text(self.candidate.score),
            change=estimate_text(self.difference, difference=True),
        )
        content = self.true_content and self.true_content.finding
        headline = joined(" ", [moved, content or "", self.verdict]) if self.overall else self.verdict
        lines = [headline, self.counts, *(each.finding for each in self.categories)]
        return [line for line in lines if line]

    def score_blocks(self) -> list[Block]:
        if self.overall is None:
            return [Paragraph(self.verdict)]
        moved = self.p_value is not None and self.p_value < LEVEL
        rows = [
            _score_row(message("Overall"), self.overall, self.p_value, moved),
            *(_score_row(category_title(c.name), c, c.adjusted_p, c.flagged) for c in self.categories),
        ]
        headings = (message("Cases"), message("Baseline"), message("Candidate"), message("Change"), "p")
        key = message(
            "▲ and ▼ mark a change with p below 0.05. A category's p is corrected for testing many."
        )
        content = [Paragraph(self.true_content.finding)] if self.true_content else []
        return [Table([message("Category"), *headings], rows), *content, Paragraph(key, small=True)]

    def settings_block(self) -> Block:
        if not self.settings:
            return Paragraph(message("Their settings are the same."))
        rows = [[Cell(each.title), Cell(each.baseline), Cell(each.candidate)] for each in self.settings]
        return Table(
            [message("What differs"), message("Baseline"), message("Candidate")], rows, figures=False
        )

    def blocks(self, most: int = 10, width: int | None = None) -> list[Block]:
        """With at most `most` items of each kind, whose texts are cut to one line of `width` if given."""
        sides = (("Baseline", self.baseline), ("Candidate", self.candidate))
        blocks: list[Block] = [Paragraph(f"{role}: {run.label} (run {run.id[:8]})") for role, run in sides]
        judged = f", judged by {self.judge}" if self.judge else ""
        blocks += [Heading(f"On {self.set}{judged}"), Bullets(self.findings())]
        if self.overall:
            blocks += [Heading(f"{self.metric_title} ({self.test})" if self.test else self.metric_title)]
            blocks += self.score_blocks()
        blocks += [Heading("Settings"), self.settings_block()]
        for direction in ("regressed", "fixed"):
            items = self.changed(direction)
            blocks.append(Heading(f"{direction.capitalize()}: {len(items)}"))
            blocks += [block for item in items[:most] for block in _item_blocks(item, width)]
            if 0 < most < len(items):
                blocks.append(Paragraph(f"and {len(items) - most} more"))
        return [*blocks, Notes(self.notes)]


def _p_text(value: float) -> str:
    return "p < 0.001" if value < 0.001 else f"p = {value:.3f}"


def _score_row(name: Text, change: ScoreChange, p_value: float | None, flagged: bool) -> list[Cell]:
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


def _item_blocks(item: DiffItem, width: int | None) -> Iterator[Block]:
    def cut(text: str) -> str:
        words = " ".join(text.split())
        return f"{words[:width]}..." if width and len(words) > width else words

    gold = [f"Correct:   {cut(' / '.join(item.gold))}"] if any(item.gold) else []
    yield Paragraph(f"{item.id}: {cut(item.prompt)}")
    yield Bullets([*gold, f"Baseline:  {cut(item.baseline)}", f"Candidate: {cut(item.candidate)}"])
