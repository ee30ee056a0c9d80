"""What the browser is told about a verification or a consistency probe."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from arena.errors import ArenaError, Message
from arena.records.answers import Actor, Answer, ModelIdentity
from arena.records.checks import Check, CheckOutcome, ConsistencyProbe, Finding, Pass
from arena.ui.pages.claim_views import ClaimPiece, ClaimView, claim_pieces, claim_views
from arena.ui.pages.compare_views import ComparisonView, comparison_view
from arena.workflows.check.checking import statement
from arena.workflows.check.consistency import readings_of
from arena.workflows.check.jobs import battle_id_of
from arena.workflows.compare.comparing import load_comparisons
from arena.workflows.context import Arena
from evaluators.claims.consistency import conflicts
from evaluators.claims.diff import Change, word_diff
from evaluators.tokens import score_words
from evaluators.verification import METHODS


@dataclass(frozen=True)
class MarkedPiece:
    text: str
    probability: float | None
    claim_probability: float | None  # the page marks it as a trigger under the slider's threshold


@dataclass(frozen=True)
class FindingView:
    phrase: str
    finding: Finding


@dataclass(frozen=True)
class RewriteView:
    prompt: str
    changes: list[Change]
    survivors: Sequence[str]
    unchecked: Sequence[str]


@dataclass(frozen=True)
class PassView:
    pieces: list[MarkedPiece]
    findings: list[FindingView]
    rewrite: RewriteView | None
    cut_off: bool


@dataclass(frozen=True)
class DoubtsView:
    pieces: list[ClaimPiece]
    claims: list[ClaimView]
    repair: list[Change] | None
    cut_off: bool
    uncalibrated: bool


@dataclass(frozen=True)
class TraceView:
    outcome: CheckOutcome
    statement: Message
    verifier: str | None
    seconds: float
    passes: list[PassView]  # where triggers decided what was asked
    doubts: DoubtsView | None  # where every claim was
    refined_id: str


@dataclass(frozen=True)
class VerificationView:
    caption_id: str
    prompt: str
    mode: str
    threshold: float
    has_writer: bool
    vote: ComparisonView | None  # before against after
    trace: TraceView | None  # withheld until a blind vote is cast


@dataclass(frozen=True)
class StanceView:
    form: str
    prompt: str
    text: str
    error: Message | None
    affirms: bool | None


@dataclass(frozen=True)
class ProbeView:
    fact: str
    understood_as: str
    stances: list[StanceView]
    contradictions: list[tuple[str, str]]


def verification_view(arena: Arena, verification: Check, viewer: Actor) -> VerificationView:
    vote = next(map(comparison_view, load_comparisons(arena, [battle_id_of(verification)], viewer)), None)
    caption = arena.store.answers.get(verification.caption_id)
    by_triggers = _went_by_triggers(verification)
    passes = verification.passes or (Pass(caption.id, ()),)
    trace = TraceView(
        outcome=verification.outcome,
        statement=statement(verification),
        verifier=verification.verifier.label if verification.verifier else None,
        seconds=verification.seconds,
        passes=[_pass_view(arena, each) for each in passes] if by_triggers else [],
        doubts=None if by_triggers else _doubts_view(arena, verification, caption),
        refined_id=verification.refined_id,
    )
    return VerificationView(
        caption_id=caption.id,
        prompt=arena.store.answers.original(caption).prompt,
        mode=verification.mode,
        threshold=verification.threshold,
        has_writer=has_writer(arena, caption.reply.model),
        vote=vote,
        trace=None if vote and vote.hidden else trace,
    )


def has_writer(arena: Arena, model: ModelIdentity) -> bool:
    """Whether an answer's model can be asked. That of a pasted or imported one mostly cannot."""
    try:
        arena.catalog.spec_of(model)
    except ArenaError:
        return False
    return True


def _went_by_triggers(check: Check) -> bool:
    """As the paper's method does, and as thorough mode did in checks that the first release stored."""
    if any(each.doubt is not None for each in check.findings):
        return False
    return (
        (check.mode in METHODS and METHODS[check.mode].needs_writer)
        or check.outcome == "no_triggers"
        or any(each.verdict != "unreadable" for each in check.findings)
        or any(probe.style != "yes_no" for each in check.findings for probe in each.probes)
    )


def _doubts_view(arena: Arena, check: Check, caption: Answer) -> DoubtsView:
    text, repaired = caption.reply.text, arena.store.answers.get(check.refined_id).reply.text
    return DoubtsView(
        pieces=claim_pieces(text, check.findings),
        claims=claim_views(text, check.findings, check.threshold),
        repair=None if repaired == text else word_diff(text, repaired),
        cut_off=caption.reply.stop_reason == "length",
        uncalibrated=not check.calibrated and any(each.doubt is not None for each in check.findings),
    )


def _pass_view(arena: Arena, each: Pass) -> PassView:
    caption = arena.store.answers.get(each.caption_id)
    text, rewrite = caption.reply.text, None
    if each.rewrite_id:
        after = arena.store.answers.get(each.rewrite_id)
        rewrite = RewriteView(after.prompt, word_diff(text, after.reply.text), each.survivors, each.unchecked)
    findings = [FindingView(text[finding.start : finding.end], finding) for finding in each.findings]
    return PassView(
        marked_pieces(caption, each.findings), findings, rewrite, caption.reply.stop_reason == "length"
    )


def marked_pieces(caption: Answer, findings: Sequence[Finding]) -> list[MarkedPiece]:
    text = caption.reply.text
    words = score_words(text, caption.reply.tokens or ())
    edges = {0, len(text)}.union(*((w.start, w.end) for w in words), *((f.start, f.end) for f in findings))
    return [
        MarkedPiece(
            text[start:end],
            next((word.probability for word in words if word.start <= start < word.end), None),
            min(
                (f.probability for f in findings if f.start <= start < f.end and f.probability is not None),
                default=None,
            ),
        )
        for start, end in pairwise(sorted(edges))
    ]


def probe_view(probe: ConsistencyProbe, answers: dict[str, Answer]) -> ProbeView:
    stances, readings = [], readings_of(probe, answers)
    for each in probe.stances:
        answer = answers[each.answer_id]
        reply = answer.reply
        stances.append(
            StanceView(each.form, answer.prompt, reply.text, reply.error, readings[each.form].affirms)
        )
    return ProbeView(probe.fact, probe.understood_as, stances, conflicts(readings))
