"""What a run of one model on one set came to, and how that reads."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from arena.display.blocks import (
    Block,
    Bullets,
    Cell,
    Heading,
    Notes,
    Paragraph,
    Readable,
    Table,
    system_lines,
)
from arena.errors import Message, message
from arena.records.answers import Control, Decoding, ModelIdentity
from arena.records.page_fields import PAGE_ONLY, page_field
from arena.records.runs import Selection
from arena.store import Store
from arena.workflows.benchmark.metrics import Metrics, figure_lines, figures_of, metrics, unread_warning
from arena.workflows.benchmark.results import ItemResults, is_waiting
from arena.workflows.benchmark.run_settings import Setting, settings_of, verbatim
from arena.workflows.benchmark.units import estimate_text, score_text
from evaluators.agreement import Estimate
from evaluators.benchmarks.protocol import Figure
from evaluators.benchmarks.statistics import headline

_STARTER = "a starter set of ours, not comparable with published scores"
_UNPAIRED = "a control, and no run with the pictures has the same items and settings to set it against"
_CONTROLS = {"none": "no picture", "swapped": "swapped pictures"}


@dataclass(frozen=True)
class RunSet:
    """The items of a run. Only runs with the same `id` are put side by side."""

    id: str
    name: str
    benchmark: str
    origin: str
    items: int
    starter: bool
    limit: int | None
    seed: int
    excluded: dict[Message, int]  # items, by reason
    warnings: list[Message]

    @classmethod
    def of(cls, stored: Selection) -> Self:
        excluded = {each.reason: each.count for each in stored.excluded}
        return cls(**{**vars(stored), "excluded": excluded, "warnings": [*stored.warnings]})

    @page_field
    def notes(self) -> list[Message]:
        left_out = (
            message("{count} items left out: {reason}", count=count, reason=reason)
            for reason, count in self.excluded.items()
        )
        return [*self.warnings, *left_out]


@dataclass(frozen=True)
class Gain:
    """The headline with the picture and without, on the cases that both runs have a score for."""

    cases: int
    with_picture: float
    without_picture: float
    difference: Estimate  # with its paired 95% interval
    p_value: float | None


@dataclass(frozen=True)
class PictureEffect(Readable):
    control: Control
    run_id: str
    control_run_id: str
    overall: Gain | None  # None until both have scores, which may take a judge
    by_category: dict[str, Gain]
    right_without: list[str]  # the ids of the items that the control got right

    def blocks(self) -> list[Block]:
        adds = f"against {_CONTROLS[self.control]}, the picture adds"
        if (overall := self.overall) is None:
            return [Bullets([f"{adds} an unknown amount, until both runs have scores"])]
        lines = [
            f"{adds} {estimate_text(overall.difference, difference=True)}: "
            f"{score_text(overall.with_picture)} with it, {score_text(overall.without_picture)} without, "
            f"on {overall.cases} cases",
            f"{len(self.right_without)} items were right without it",
        ]
        rows = [
            [
                Cell(name),
                Cell(str(gain.cases)),
                Cell(score_text(gain.with_picture)),
                Cell(score_text(gain.without_picture)),
                Cell(estimate_text(gain.difference, difference=True)),
            ]
            for name, gain in self.by_category.items()
        ]
        return [Bullets(lines), Table(("Category", "Cases", "With it", "Without", "It adds"), rows)]


@dataclass(frozen=True)
class RunResult(Readable):
    """One model on one set. The model is what really answered or, until something has, what was asked for."""

    id: str
    name: str  # yours, if you gave it one
    note: str
    archived: bool
    label: str  # as in frames, such as smolvlm-500m:int8@low
    model: str
    metrics: Metrics
    items: int
    answered: int
    failed: int
    error: Message | None  # what ended the run early
    problems: list[Message]  # its answers' errors and warnings, each with a count, and many being unreadable
    headline: Estimate  # from 0 to 1, with its 95% interval
    complete: bool  # the headline covers every item, so it can be averaged or ranked
    judge: str | None
    graded: int
    ungraded: int
    unjudged: int
    source: Message  # this and the next may be a server's path, which a message withholds from visitors
    revision: Message
    quantization: str
    method: str
    detail: str
    system: str  # the system prompt
    set: RunSet
    decoding: Decoding | None  # None for answers made elsewhere
    refine: str | None
    versions: dict[str, str]
    control: Control | None  # what it was shown in place of each item's picture
    picture_effects: list[PictureEffect]  # against each control that it has; a control's, against its run
    figures: list[Figure] = field(repr=False)  # the metrics, each with its unit and what it covers
    created_at: float = field(repr=False, metadata=PAGE_ONLY)
    identity: ModelIdentity = field(repr=False, metadata=PAGE_ONLY)
    settings: list[Setting] = field(repr=False, metadata=PAGE_ONLY)
    finished: bool = field(repr=False, metadata=PAGE_ONLY)  # resuming it would generate nothing
    judged_headline: bool = field(repr=False, metadata=PAGE_ONLY)  # it comes from a judge's marks
    shortfall: Message | None = field(repr=False, metadata=PAGE_ONLY)  # such as "6 of 24 answered"
    warning: Message | None = field(repr=False, metadata=PAGE_ONLY)  # that many replies were unreadable

    @property
    def short_id(self) -> str:
        return self.id[:8]

    def ended_by(self, error: Message) -> Self:
        """The items that it never came to count as failed, and the error is told only once."""
        others = [problem for problem in self.problems if problem.values.get("cause") != error]
        return replace(self, error=error, failed=self.items - self.answered, problems=others)

    def blocks(self) -> list[Block]:
        return RunReport([self]).blocks()


@dataclass(frozen=True)
class RunReport(Readable):
    runs: list[RunResult]
    written: list[Path] = field(default_factory=list, metadata=PAGE_ONLY)  # the folders of `official`

    @property
    def notes(self) -> list[str]:
        """What to know about the sets and the answers before trusting the figures."""
        notes: list[str] = []
        for each in {run.set.id: run.set for run in self.runs}.values():
            notes += [f"{each.name}: {note}" for note in each.notes]
            if each.starter:
                notes.append(f"{each.name}: {_STARTER}")
        notes += [f"{run.label}, {problem}" for run in self.runs for problem in run.problems]
        notes += [f"{run.label}: {_UNPAIRED}" for run in self.runs if run.control and not run.picture_effects]
        return notes

    def blocks(self) -> list[Block]:
        blocks: list[Block] = [] if self.runs else [Paragraph("There are no runs to list.")]
        for run in self.runs:
            counts = f"{run.answered} of {run.items} answered, {run.failed} failed"
            blocks.append(Heading(f"{run.label} on {run.set.name} (run {run.short_id}): {counts}"))
            blocks.append(Bullets([*_how_it_was_run(run), *_what_it_scored(run)]))
            blocks += [block for effect in run.picture_effects for block in effect.blocks()]
        errors = [f"Error: {run.error}" for run in self.runs if run.error]
        return [*blocks, Notes([*self.notes, *errors, *(f"Wrote {folder}" for folder in self.written)])]


def _how_it_was_run(run: RunResult) -> Iterator[str]:
    if run.name or run.archived:
        yield ", ".join(filter(None, (run.name and f"name: {run.name}", "archived" * run.archived)))
    if run.note:
        yield f"note: {' '.join(run.note.split())}"
    if run.decoding:
        yield f"up to {run.decoding.max_tokens} tokens" + (f", refined by {run.refine}" if run.refine else "")
    yield from system_lines(run.system)


def _what_it_scored(run: RunResult) -> Iterator[str]:
    yield from figure_lines(run.figures)
    if run.headline.value is not None and not run.complete:
        yield "incomplete: these figures cover only part of the items"
    if run.judge:
        yield f"judged by {run.judge}: {run.graded} graded, {run.ungraded} ungraded"
    if run.unjudged:
        yield f"{run.unjudged} judgments are waiting: vlm-arena judge --run {run.short_id}, or lab.judge"


def run_result(store: Store, loaded: ItemResults) -> RunResult:
    """From the run's own items. `Scoreboard` adds the picture effects, which take other runs."""
    run, coverage = loaded.run, store.runs.coverage(loaded.run.id)
    model, figures, warning = coverage.model or run.model, figures_of(loaded), unread_warning(loaded)
    score = headline(loaded.benchmark.terms([*loaded.results.values()]), loaded.pictures)
    graded = sum(verdict is not None for verdict in loaded.verdicts.values())
    judged_headline = bool(loaded.wanted) and bool(figures) and figures[0].unit == "ratio"
    shortfall = _shortfall(loaded, graded if judged_headline else loaded.wanted)
    problems = [
        message("{count} of the answers: {cause}", count=each.answers, cause=each.first)
        for each in store.runs.problems(run.id)
    ]
    if warning:
        problems.append(message("scoring: {warning}", warning=warning))
    return RunResult(
        id=run.id,
        name=run.name,
        note=run.note,
        archived=run.archived,
        label=model.label,
        model=model.name,
        metrics=metrics(figures),
        items=run.selection.items,
        answered=coverage.answered,
        failed=coverage.failed,
        error=None,
        problems=problems,
        headline=score,
        complete=shortfall is None and score.value is not None,
        judge=loaded.judge,
        graded=graded,
        ungraded=len(loaded.verdicts) - graded,
        unjudged=loaded.wanted - len(loaded.verdicts),
        source=verbatim(model.source),
        revision=verbatim(model.revision),
        quantization=model.quantization,
        method=model.method,
        detail=model.detail,
        system=model.system,
        set=RunSet.of(run.selection),
        decoding=run.decoding,
        refine=run.refine,
        versions=run.versions,
        control=run.model.control or None,
        picture_effects=[],
        figures=figures,
        created_at=run.created_at,
        identity=model,
        settings=settings_of(run, model),
        finished=not any(is_waiting(run, entry) for entry in loaded.entries),
        judged_headline=judged_headline,
        shortfall=shortfall,
        warning=warning,
    )


def _shortfall(loaded: ItemResults, graded: int) -> Message | None:
    """What the headline does not cover."""
    if len(loaded.results) < len(loaded.entries):
        return message("{done} of {total} answered", done=len(loaded.results), total=len(loaded.entries))
    if graded < loaded.wanted:
        return message("{done} of {total} judged", done=graded, total=loaded.wanted)
    return None
