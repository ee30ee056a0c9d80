"""Detectors side by side on people's labels, and how that reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from arena.display.blocks import Block, Cell, Heading, Notes, Paragraph, Readable, Table
from arena.errors import Message, message
from arena.workflows.benchmark.units import interval_text, score_text
from arena.workflows.detectors.detections import FREE, Case, Detector, Source
from evaluators import detection
from evaluators.agreement import Estimate
from evaluators.detection import ANSWER, CHARACTER, Differences, Figures, Measured

_FIGURES = ("Precision", "Recall", "AUROC", "IoU")
_NOTHING = "\N{EN DASH}"
_UNEVEN = message(
    "The detectors cover different answers, so compare two of them by their difference, "
    "which is on the answers that both cover."
)


@dataclass(frozen=True)
class DetectorResult:
    name: str
    source: Source
    answers: int  # of the labelled ones, those that it covers
    # On all of those; None where it is not known
    calls: int | None
    tokens: int | None
    seconds: float | None
    figures: list[Figures]  # by kind


@dataclass(frozen=True)
class DetectorDifference:
    detectors: tuple[str, str]  # the first less the second
    answers: int  # that both cover
    figures: list[Differences]  # by kind


@dataclass(frozen=True)
class DetectorsResult(Readable):
    answers: int  # that people have labelled
    pictures: int
    hallucinated: int
    baseline_iou: float | None  # what marking nothing would score
    detectors: list[DetectorResult]
    differences: list[DetectorDifference]
    warnings: list[Message]

    def blocks(self) -> list[Block]:
        labelled = f"{self.answers} labelled answers on {self.pictures} pictures"
        blocks: list[Block] = [Heading(f"{labelled}, {self.hallucinated} with a hallucination")]
        if not self.detectors:
            advice = "Add --verifier, --paper, --judge or --witness, or use `import spans --judge NAME`."
            return [*blocks, Paragraph(f"No detector has marked them yet. {advice}"), Notes(self.warnings)]
        blocks += [
            self._figures(),
            Paragraph(f"Marking nothing scores an IoU of {self.baseline_iou:.3f} on characters.", small=True),
            Heading("Coverage and cost"),
            Table(
                ("Detector", "Source", "Answers", "Calls", "Tokens", "Seconds"), [*map(_cost, self.detectors)]
            ),
        ]
        if self.differences:
            blocks += [Heading("Differences, on the answers that both cover"), self._differences()]
        return [*blocks, Notes(self.warnings)]

    def _figures(self) -> Table:
        """A kind that people never marked, or that a detector never checked, is left to `--json`."""
        every = [(each.name, own) for each in self.detectors for own in each.figures]
        kinds = dict.fromkeys(own.kind for _, own in every if own.false or own.kind in (ANSWER, CHARACTER))
        rows = [
            [
                Cell(kind),
                Cell(name),
                Cell(f"{own.checked} of {own.count}"),
                Cell(str(own.false)),
                *_cells(own),
            ]
            for kind in kinds
            for name, own in every
            if own.kind == kind and own.checked
        ]
        return Table(("Kind", "Detector", "Checked", "False", *_FIGURES), rows)

    def _differences(self) -> Table:
        rows = [
            [Cell(" minus ".join(each.detectors)), Cell(own.kind), Cell(str(each.answers)), *_cells(own)]
            for each in self.differences
            for own in each.figures
            if own.kind in (ANSWER, CHARACTER)
        ]
        return Table(("Detectors", "Kind", "Answers", *_FIGURES), rows)


def _cells(figures: Figures | Differences) -> list[Cell]:
    signed = isinstance(figures, Differences)

    def share(each: Estimate) -> Cell:
        return Cell(score_text(each.value, difference=signed), interval_text(each, difference=signed))

    def coefficient(each: Estimate) -> Cell:
        form = "+.3f" if signed else ".3f"
        interval = "" if each.lower is None else f"[{each.lower:{form}}, {each.upper:{form}}]"
        return Cell(_NOTHING if each.value is None else f"{each.value:{form}}", interval)

    return [
        share(figures.precision),
        share(figures.recall),
        coefficient(figures.auroc),
        coefficient(figures.iou),
    ]


def _cost(each: DetectorResult) -> list[Cell]:
    amounts = ((each.answers, ","), (each.calls, ","), (each.tokens, ","), (each.seconds, ",.1f"))
    numbers = (Cell(_NOTHING if amount is None else f"{amount:{form}}") for amount, form in amounts)
    return [Cell(each.name), Cell(each.source), *numbers]


def detectors_result(
    cases: Sequence[Case], detectors: Sequence[Detector], warnings: Sequence[Message] = ()
) -> DetectorsResult:
    notes = [message("{name}: {note}", name=each.name, note=each.note) for each in detectors if each.note]
    detectors = [each for each in detectors if each.found]
    measured = [
        {
            place: detection.measure(cases[place].truth, found)
            for place, (found, _) in sorted(each.found.items())
        }
        for each in detectors
    ]
    differences = []
    for (one, ours), (other, theirs) in combinations(zip(detectors, measured, strict=True), 2):
        if shared := sorted(ours.keys() & theirs.keys()):
            found = detection.differences(
                [ours[place] for place in shared], [theirs[place] for place in shared]
            )
            differences.append(DetectorDifference((one.name, other.name), len(shared), found))
    uneven = any(each.keys() != measured[0].keys() for each in measured)
    labelled = [case.labelled for case in cases]
    return DetectorsResult(
        answers=len(cases),
        pictures=len({each.answer.picture_id for each in labelled} - {None}),
        hallucinated=sum(bool(each.false) for each in labelled),
        baseline_iou=sum(not each.spans for each in labelled) / len(cases) if cases else None,
        detectors=[_detector(each, [*own.values()]) for each, own in zip(detectors, measured, strict=True)],
        differences=differences,
        warnings=[*warnings, *notes, *([_UNEVEN] if uneven else [])],
    )


def _detector(detector: Detector, measured: Sequence[Measured]) -> DetectorResult:
    cost = sum((cost for _, cost in detector.found.values()), FREE)
    spent = cost.calls, cost.tokens, cost.seconds
    return DetectorResult(detector.name, detector.source, len(measured), *spent, detection.figures(measured))
