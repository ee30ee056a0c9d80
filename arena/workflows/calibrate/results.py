"""What calibrating gives back: to Python, to `--json` and to the page."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from arena.display.blocks import (
    Bar,
    Block,
    Bullets,
    Cell,
    Chart,
    Heading,
    Notes,
    Paragraph,
    Readable,
    Table,
)
from arena.errors import Message, message
from arena.records.calibrations import OwnCalibration
from arena.records.page_fields import PictureFile, page_field
from arena.workflows.check.results import repair_of
from evaluators.agreement import Estimate
from evaluators.claims.diff import Change
from evaluators.verification.curve import Curve, KindFit, Point

_CHANGES_SHOWN, _BAR = 10, 20


@dataclass(frozen=True)
class ChangedCaption:
    """A labelled caption that the check treats otherwise than it did."""

    caption: str
    true: bool
    before: str  # its repair until then; the caption itself if it had none
    after: str
    flagged: bool  # something in it is refuted, and it cannot be mended
    picture: PictureFile | None

    @page_field
    def changes(self) -> list[Change] | None:
        return repair_of(self.before, self.after)


@dataclass(frozen=True)
class CalibrationResult(Readable):
    """`kept` and `removed` are cross-validated by picture, and have 95% intervals."""

    id: str
    name: str  # of the labels
    verifier: str
    keep: float  # the share of true claims that was asked for
    cut_off: float | None  # the doubt from which a claim is refuted; None if none is
    kept: Estimate  # of true claims
    removed: Estimate  # of false claims
    built_in: Point  # without this calibration, on the same claims
    curve: Sequence[Point]
    kinds: Sequence[KindFit]
    true_captions: int
    false_captions: int
    created_at: float
    changed: list[ChangedCaption] = field(default_factory=list)  # against what was in use before
    notes: list[Message] = field(default_factory=list)

    def blocks(self) -> list[Block]:
        points = [(self._name(each), each) for each in self.curve]
        rows = [
            [Cell(name), _share(each.kept), _share(each.removed), Cell(_bar(each.removed))]
            for name, each in [("built-in", self.built_in), *points]
        ]
        bars = [(name, [_chart_bar(each.kept), _chart_bar(each.removed)]) for name, each in points]
        blocks: list[Block] = [
            Heading(f"Calibration {self.id[:8]} of {self.verifier}, from {self.name}"),
            Paragraph(
                f"It removes {_text(self.removed)} of false claims and keeps {_text(self.kept)} of true "
                f"ones, cross-validated by picture on {self.true_captions} true and {self.false_captions} "
                "false captions. Later checks with this verifier use it, and --keep moves it."
            ),
            Table(("Cut-off", "True claims kept", "False claims removed", ""), rows),
            Chart("The curve, by cut-off", ("True claims kept", "False claims removed"), bars),
            Heading(f"Labelled captions that change: {len(self.changed)}", 3),
        ]
        for each in self.changed[:_CHANGES_SHOWN]:
            after = f"After: {each.after}" + " (flagged whole)" * each.flagged
            before = [f"Before: {each.before}"] * (each.before != each.caption)
            blocks += [
                Paragraph(f"{'True' if each.true else 'False'}: {each.caption}"),
                Bullets([*before, after]),
            ]
        return [*blocks, Notes(self.notes)]

    def _name(self, point: Point) -> str:
        chosen = "→ " * (point.cut_off == self.cut_off)
        return chosen + ("none" if point.cut_off is None else f"{point.cut_off:.3f}")


@dataclass(frozen=True)
class CalibrationList(Readable):
    calibrations: list[CalibrationResult]

    def blocks(self) -> list[Block]:
        if not self.calibrations:
            return [Paragraph("No verifier has a calibration from your labels.")]
        rows = [
            [Cell(each.id[:8]), Cell(each.verifier), Cell(each.name), _share(each.kept), _share(each.removed)]
            for each in self.calibrations
        ]
        headings = ("Id", "Verifier", "Labels", "True claims kept", "False claims removed")
        return [Table(headings, rows, figures=False)]


def calibration_result(
    calibration: OwnCalibration, changed: Sequence[ChangedCaption] = (), notes: Sequence[Message] = ()
) -> CalibrationResult:
    curve = calibration.curve
    point = curve.point(calibration.keep)
    return CalibrationResult(
        id=calibration.id,
        name=calibration.name,
        verifier=calibration.verifier.label,
        keep=calibration.keep,
        cut_off=point.cut_off,
        kept=point.kept,
        removed=point.removed,
        built_in=curve.built_in,
        curve=curve.points,
        kinds=curve.kinds,
        true_captions=curve.true_captions,
        false_captions=curve.false_captions,
        created_at=calibration.created_at,
        changed=[*changed],
        notes=[*notes, *_about_kinds(curve), *_about_point(point)],
    )


def _about_kinds(curve: Curve) -> list[Message]:
    def names(kinds: Sequence[KindFit]) -> str:
        return ", ".join(f"{each.topic} ({each.language})" for each in kinds)

    kinds, notes = [each for each in curve.kinds if each.topic != "statement"], []
    if few := [each for each in kinds if each.rule == "built_in"]:
        notes.append(
            message(
                "The labels say too little of these kinds, which keep their built-in rule: {kinds}. "
                "It refutes {lost} of their {true} true claims, which the curve leaves out.",
                kinds=names(few),
                lost=sum(each.built_in_lost for each in few),
                true=sum(each.true for each in few),
            )
        )
    if blind := [each for each in kinds if each.rule == "marks"]:
        notes.append(
            message(
                "The built-in rule refutes too many true claims of these, so they are only marked: {kinds}.",
                kinds=names(blind),
            )
        )
    return notes


def _about_point(point: Point) -> list[Message]:
    if point.cut_off is not None:
        return []
    return [message("No cut-off removes false claims while keeping that share of true ones.")]


def _interval(share: Estimate) -> str:
    return "" if share.lower is None else f"({share.lower:.1%} to {share.upper:.1%})"


def _share(share: Estimate) -> Cell:
    return Cell("–" if share.value is None else f"{share.value:.1%}", _interval(share))


def _text(share: Estimate) -> str:
    return f"{_share(share).text} {_interval(share)}".strip()


def _bar(share: Estimate) -> str:
    """A terminal draws no chart."""
    return ("#" * round(_BAR * (share.value or 0))).ljust(_BAR, ".")


def _chart_bar(share: Estimate) -> Bar:
    return Bar(share.value or 0, f"{share.value or 0:.1%}")
