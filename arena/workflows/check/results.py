"""What checking a caption gives back: to Python, to `--json` and to the page."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from arena.display.blocks import (
    AnswerColumn,
    Block,
    Cell,
    Notes,
    Paragraph,
    PictureBlock,
    Readable,
    SideBySide,
    Table,
)
from arena.errors import Message, message
from arena.records.answers import Answer
from arena.records.checks import Check, CheckOutcome, Pass
from arena.records.page_fields import PAGE_ONLY, PictureFile, page_field
from arena.store import Store
from arena.workflows.check.checking import CANNOT_CHECK, statement
from evaluators.claims.diff import Change, word_diff
from evaluators.tokens import score_words
from evaluators.verification import METHODS, Finding

UNCALIBRATED = message(
    "This verifier is uncalibrated: its doubts have not been measured against labelled pictures."
)


@dataclass(frozen=True, kw_only=True)
class ClaimResult(Finding):
    """A finding with the words that it is about."""

    phrase: str


@dataclass(frozen=True, kw_only=True)
class Trigger(Finding):
    """A finding that the writer wrote with less confidence than the threshold."""

    word: str


@dataclass(frozen=True)
class ShadedPiece:
    text: str
    probability: float | None  # of its word
    claim_probability: float | None  # the page marks it as a trigger under the slider's threshold


@dataclass(frozen=True)
class PassResult:
    caption: str
    triggers: list[Trigger]
    survivors: tuple[str, ...]  # refuted, and still in the rewrite
    unchecked: tuple[str, ...]  # new in the rewrite
    claims: list[ClaimResult] = field(repr=False, metadata=PAGE_ONLY)
    pieces: list[ShadedPiece] = field(repr=False, metadata=PAGE_ONLY)
    cut_off: bool = field(repr=False, metadata=PAGE_ONLY)
    rewrite: str | None = field(repr=False, metadata=PAGE_ONLY)
    rewrite_prompt: str | None = field(repr=False, metadata=PAGE_ONLY)

    @page_field
    def changes(self) -> list[Change] | None:
        return None if self.rewrite is None else word_diff(self.caption, self.rewrite)


@dataclass(frozen=True)
class VerifyResult(Readable):
    """A caption, what was asked about it, and the caption after that."""

    id: str
    caption: str
    claims: list[ClaimResult]
    triggers: list[Trigger]
    refined: str
    mode: str
    outcome: CheckOutcome
    message: Message  # the outcome in plain words
    calibrated: bool  # whether the doubts come from weights that were measured on this verifier
    seconds: float
    passes: list[PassResult]
    picture: PictureFile | None
    verifier: str | None = field(repr=False, metadata=PAGE_ONLY)
    refined_id: str = field(repr=False, metadata=PAGE_ONLY)
    cut_off: bool = field(repr=False, metadata=PAGE_ONLY)
    shaded: list[ShadedPiece] = field(repr=False, metadata=PAGE_ONLY)  # for a check that made no pass

    @property
    def checked(self) -> bool:
        """False if the check could not be made; `message` says why."""
        return self.outcome not in CANNOT_CHECK

    @page_field
    def changes(self) -> list[Change] | None:
        return repair_of(self.caption, self.refined)

    @page_field
    def uncalibrated(self) -> bool:
        """It gave doubts, from weights that nobody has measured."""
        return not self.calibrated and any(claim.doubt is not None for claim in self.claims)

    @page_field
    def by_triggers(self) -> bool:
        """As the paper's method goes, and as thorough mode did in checks that the first release stored."""
        if any(claim.doubt is not None for claim in self.claims):
            return False
        return (
            (self.mode in METHODS and METHODS[self.mode].needs_writer)
            or self.outcome == "no_triggers"
            or any(claim.verdict != "unreadable" and claim.probability is not None for claim in self.claims)
            or any(probe.style != "yes_no" for claim in self.claims for probe in claim.probes)
        )

    def blocks(self) -> list[Block]:
        asked = {claim.question: claim for claim in self.claims if claim.verdict}
        rows = [
            [Cell(c.phrase), Cell(c.verdict or ""), Cell(doubt_text(c.doubt)), Cell(c.question)]
            for c in sorted(asked.values(), key=lambda claim: -(claim.doubt or 0))
        ]
        blocks: list[Block] = [PictureBlock(str(self.picture))] if self.picture else []
        if self.caption:
            blocks += [marked_caption("Caption", self.caption, self.claims)]
        blocks += [Table(("Claim", "Verdict", "Doubt", "Question"), rows, figures=False)]
        for each in self.passes:
            warnings = {"Refuted, but still there": each.survivors, "New and unchecked": each.unchecked}
            blocks += [Paragraph(f"{what}: {', '.join(words)}") for what, words in warnings.items() if words]
        if self.outcome == "rewritten":
            blocks += [Paragraph(f"Refined: {self.refined}")]
        return [*blocks, Paragraph(self.message), Notes([UNCALIBRATED] * self.uncalibrated)]


def doubt_text(doubt: float | None) -> str:
    return "" if doubt is None else f"{doubt:.2f}"


def marked_caption(heading: str, text: str, claims: Sequence[Finding], notes: Sequence[str] = ()) -> Block:
    doubtful = [(claim.start, claim.end) for claim in claims if claim.doubtful]
    return SideBySide([AnswerColumn(heading, text, notes, doubtful, raw=True)])


def repair_of(text: str, refined: str) -> list[Change] | None:
    return None if refined == text else word_diff(text, refined)


def claim_results(text: str, findings: Sequence[Finding]) -> list[ClaimResult]:
    return [ClaimResult(**vars(each), phrase=text[each.start : each.end]) for each in findings]


def check_result(store: Store, check: Check) -> VerifyResult:
    caption = store.answers.get(check.caption_id)
    passes = [_pass_result(store, each, check.threshold) for each in check.passes]
    return VerifyResult(
        id=check.id,
        caption=caption.reply.text,
        claims=claim_results(caption.reply.text, check.findings),
        triggers=passes[0].triggers if passes else [],
        refined=store.answers.get(check.refined_id).reply.text,
        mode=check.mode,
        outcome=check.outcome,
        message=statement(check),
        calibrated=check.calibrated,
        seconds=check.seconds,
        passes=passes,
        picture=store.pictures.path_of(caption.picture_id),
        verifier=check.verifier.label if check.verifier else None,
        refined_id=check.refined_id,
        cut_off=caption.reply.stop_reason == "length",
        shaded=[] if passes else shaded_pieces(caption, ()),
    )


def _pass_result(store: Store, each: Pass, threshold: float) -> PassResult:
    caption = store.answers.get(each.caption_id)
    rewrite = store.answers.get(each.rewrite_id) if each.rewrite_id else None
    return PassResult(
        caption=caption.reply.text,
        triggers=_triggers(caption.reply.text, each.findings, threshold),
        survivors=each.survivors,
        unchecked=each.unchecked,
        claims=claim_results(caption.reply.text, each.findings),
        pieces=shaded_pieces(caption, each.findings),
        cut_off=caption.reply.stop_reason == "length",
        rewrite=rewrite.reply.text if rewrite else None,
        rewrite_prompt=rewrite.prompt if rewrite else None,
    )


def _triggers(text: str, findings: Sequence[Finding], threshold: float) -> list[Trigger]:
    """A claim that was asked about is one trigger however often it is repeated, where it was least sure."""
    probes = {each.question: each.probes for each in findings if each.probes}
    under = [each for each in findings if each.probability is not None and each.probability < threshold]
    least_sure: dict[object, Finding] = {}
    for each in sorted(under, key=lambda each: -(each.probability or 0)):
        if each.verdict:
            least_sure[each.question] = replace(each, probes=probes.get(each.question, ()))
        else:
            least_sure[each.start] = each
    in_order = sorted(least_sure.values(), key=lambda each: (each.start, each.end))
    return [Trigger(**vars(each), word=text[each.start : each.end]) for each in in_order]


def shaded_pieces(caption: Answer, findings: Sequence[Finding]) -> list[ShadedPiece]:
    """They spell the caption."""
    text = caption.reply.text
    words = score_words(text, caption.reply.tokens or ())
    edges = {0, len(text)}.union(*((w.start, w.end) for w in words), *((f.start, f.end) for f in findings))
    return [
        ShadedPiece(
            text[start:end],
            next((word.probability for word in words if word.start <= start < word.end), None),
            min(
                (f.probability for f in findings if f.start <= start < f.end and f.probability is not None),
                default=None,
            ),
        )
        for start, end in pairwise(sorted(edges))
    ]
