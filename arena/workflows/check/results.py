"""What checking a caption gives back: to Python, to `--json` and to the page."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from arena.display.blocks import (
    AnswerColumn,
    Block,
    Bullets,
    Cell,
    Notes,
    Paragraph,
    PictureBlock,
    Readable,
    SideBySide,
    Table,
)
from arena.errors import Message, message
from arena.io.translation import joined
from arena.records.answers import Answer
from arena.records.checks import Check, CheckOutcome, Pass, with_first_mentions
from arena.records.page_fields import PAGE_ONLY, PictureFile, page_field
from arena.store import Store
from arena.workflows.check.checking import CANNOT_CHECK, statement
from arena.workflows.check.evidence import (
    ABOUT_AUROC,
    evidence_of,
    is_of_every_kind,
    kind_text,
    measured_text,
    reason_text,
)
from evaluators.claims.diff import Change, word_diff
from evaluators.tokens import score_words
from evaluators.verification import METHODS, Finding

UNCALIBRATED = message(
    "This verifier is uncalibrated: its doubts have not been measured against labelled pictures."
)
_GRAVEST_FIRST = ("refuted", "unsure", "unreadable", "unchecked", None, "supported")


@dataclass(frozen=True, kw_only=True)
class ClaimResult(Finding):
    """A finding with the words that it is about, and what it says in plain words."""

    phrase: str
    repeat: bool  # an earlier mention is the same claim, and has the evidence
    evidence: list[Message]  # a sentence for each probe
    why_unchecked: Message | None

    @page_field
    def title(self) -> str:
        return f"{self.phrase} → {self.correction}" if self.correction else self.phrase

    @page_field
    def kind_text(self) -> Message:
        return kind_text(self)

    @page_field
    def measured(self) -> Message | None:
        return measured_text(self)


@dataclass(frozen=True)
class ClaimCounts:
    """A claim counts once, however often it is made."""

    supported: int
    refuted: int
    corrected: int  # of those that were refuted
    unsure: int
    unchecked: int  # with those that got an unreadable reply

    @page_field
    def text(self) -> Message:
        return message(
            "Claims: {supported} supported, {refuted} refuted ({corrected} corrected), {unsure} unsure, "
            "{unchecked} not checked.",
            **vars(self),
        )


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
    counts: ClaimCounts
    triggers: list[Trigger]
    refined: str
    mode: str
    outcome: CheckOutcome
    message: Message  # the outcome in plain words
    calibrated: bool  # whether the doubts come from weights that were measured on this verifier
    calibration: str | None  # the id of the user's own calibration, if one was used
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
        return self.outcome not in (*CANNOT_CHECK, "unchecked")

    @page_field
    def changes(self) -> list[Change] | None:
        return repair_of(self.caption, self.refined)

    @page_field
    def uncalibrated(self) -> bool:
        """It gave doubts, from weights that nobody has measured."""
        return not self.calibrated and any(claim.doubt is not None for claim in self.claims)

    @page_field
    def about_auroc(self) -> Message | None:
        return ABOUT_AUROC if any(claim.auroc is not None for claim in self.claims) else None

    @page_field
    def warnings(self) -> list[Message]:
        return missing_witnesses(self.claims)

    @page_field
    def by_triggers(self) -> bool:
        """As the paper's method goes, and as thorough mode did in checks that the first release stored."""
        if any(claim.doubt is not None or is_of_every_kind(claim) for claim in self.claims):
            return False
        return (
            (self.mode in METHODS and METHODS[self.mode].needs_writer)
            or self.outcome == "no_triggers"
            or any(claim.verdict != "unreadable" and claim.probability is not None for claim in self.claims)
            or any(probe.style != "yes_no" for claim in self.claims for probe in claim.probes)
        )

    def blocks(self) -> list[Block]:
        blocks: list[Block] = [PictureBlock(str(self.picture))] if self.picture else []
        if self.caption:
            heading = caption_heading("Caption", flagged=self.outcome == "flagged")
            blocks += [marked_caption(heading, self.caption, self.claims)]
        blocks += [_questions(self.claims)] if self.by_triggers else self._evidence()
        for number, later in enumerate(self.passes[1:], 2):
            blocks += [
                marked_caption(f"Round {number}", later.caption, later.claims),
                _questions(later.claims),
            ]
        for each in [each for each in self.passes if each.rewrite is not None][-1:]:
            warnings = {"Refuted, but still there": each.survivors, "New and unchecked": each.unchecked}
            blocks += [Paragraph(f"{what}: {', '.join(words)}") for what, words in warnings.items() if words]
        if self.outcome == "rewritten":
            blocks += [Paragraph(f"Refined: {self.refined}")]
        if self.calibration:
            blocks += [Paragraph(f"Calibration: {self.calibration[:8]}", small=True)]
        return [*blocks, Paragraph(self.message), Notes([UNCALIBRATED] * self.uncalibrated + self.warnings)]

    def _evidence(self) -> list[Block]:
        blocks: list[Block] = []
        claims = (claim for claim in self.claims if not claim.repeat)
        for claim in sorted(claims, key=lambda c: (_GRAVEST_FIRST.index(c.verdict), -(c.doubt or 0))):
            facts = joined(" · ", [verdict_line(claim), claim.kind_text, claim.measured or ""])
            blocks += [Paragraph(facts), Bullets([*filter(None, [claim.why_unchecked]), *claim.evidence])]
        if self.about_auroc:
            blocks += [Paragraph(self.about_auroc, small=True)]
        return [*blocks, Paragraph(self.counts.text)] if blocks else []


def _questions(claims: Sequence[ClaimResult]) -> Table:
    asked = {claim.question: claim for claim in claims if claim.verdict}
    rows = [[Cell(c.phrase), Cell(c.verdict or ""), Cell(c.question)] for c in asked.values()]
    return Table(("Claim", "Verdict", "Question"), rows, figures=False)


def verdict_line(claim: ClaimResult) -> str:
    verdict = "not checked" if claim.verdict in (None, "unchecked") else claim.verdict
    doubt = "" if claim.doubt is None else f", doubt {claim.doubt:.2f}"
    return f"{' '.join(claim.title.split())}: {verdict}{doubt}"


def caption_heading(name: str, *, flagged: bool) -> str:
    return f"{name} (flagged whole)" if flagged else name


def marked_caption(heading: str, text: str, claims: Sequence[Finding], notes: Sequence[str] = ()) -> Block:
    """A sentence's mark would hide those of its words."""
    doubtful = [(c.start, c.end) for c in claims if c.doubtful and c.kind != "statement"]
    return SideBySide([AnswerColumn(heading, text, notes, doubtful, raw=True)])


def repair_of(text: str, refined: str) -> list[Change] | None:
    return None if refined == text else word_diff(text, refined)


def claim_results(text: str, findings: Sequence[Finding]) -> list[ClaimResult]:
    return [
        ClaimResult(
            **vars(each),
            phrase=text[each.start : each.end],
            repeat=first is not each,
            evidence=evidence_of(each),
            why_unchecked=reason_text(first),
        )
        for each, first in with_first_mentions(findings)
    ]


def claim_counts(claims: Sequence[ClaimResult], *, repaired: bool) -> ClaimCounts:
    distinct = [claim for claim in claims if not claim.repeat]
    verdicts = Counter(claim.verdict for claim in distinct)
    return ClaimCounts(
        supported=verdicts["supported"],
        refuted=verdicts["refuted"],
        corrected=sum(bool(claim.correction) for claim in distinct) if repaired else 0,
        unsure=verdicts["unsure"],
        unchecked=verdicts["unchecked"] + verdicts["unreadable"] + verdicts[None],
    )


def missing_witnesses(claims: Iterable[ClaimResult]) -> list[Message]:
    """Each cause once."""
    causes = (claim.why_unchecked for claim in claims if claim.reason == "unavailable")
    return list(dict.fromkeys(filter(None, causes)))


def check_result(store: Store, check: Check) -> VerifyResult:
    caption = store.answers.get(check.caption_id)
    passes = [_pass_result(store, each, check.threshold) for each in check.passes]
    claims = claim_results(caption.reply.text, check.findings)
    return VerifyResult(
        id=check.id,
        caption=caption.reply.text,
        claims=claims,
        counts=claim_counts(claims, repaired=check.repaired),
        triggers=passes[0].triggers if passes else [],
        refined=store.answers.get(check.refined_id).reply.text,
        mode=check.mode,
        outcome=check.outcome,
        message=statement(check),
        calibrated=check.calibrated,
        calibration=check.calibration_id,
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
