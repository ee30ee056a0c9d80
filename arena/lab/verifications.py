"""What checking a caption gives back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from arena.io.html import Node, marked
from arena.lab import display
from arena.records.checks import Check, CheckOutcome, Finding, Pass
from arena.store import Store
from arena.workflows.check.checking import CANNOT_CHECK, statement
from evaluators.claims.grammar import ClaimKind
from evaluators.claims.verdicts import ClaimVerdict


@dataclass(frozen=True, kw_only=True)
class Trigger(Finding):
    word: str


@dataclass(frozen=True)
class ClaimResult:
    """One mention of a claim, at `text[start:end]`."""

    start: int
    end: int
    kind: ClaimKind
    doubt: float | None  # from 0 to 1; None if the method gives none, or the reply could not be read
    verdict: ClaimVerdict | None
    phrase: str
    question: str


def claim_results(text: str, findings: Sequence[Finding]) -> list[ClaimResult]:
    return [
        ClaimResult(f.start, f.end, f.kind, f.doubt, f.verdict, text[f.start : f.end], f.question)
        for f in findings
    ]


def doubtful_marked(text: str, claims: Sequence[ClaimResult]) -> Iterator[Node]:
    return marked(text, [(c.start, c.end) for c in claims if c.verdict in ("refuted", "unsure")])


@dataclass(frozen=True)
class PassResult:
    caption: str
    triggers: list[Trigger]
    survivors: tuple[str, ...]  # refuted, and still in the rewrite
    unchecked: tuple[str, ...]  # new in the rewrite


@dataclass(frozen=True)
class VerifyResult:
    """A caption, what was asked about it, and the caption after that."""

    id: str
    caption: str
    claims: list[ClaimResult]
    triggers: list[Trigger]  # the claims that the writer wrote with less confidence than the threshold
    refined: str
    mode: str
    outcome: CheckOutcome
    message: str  # the outcome in plain words
    calibrated: bool  # whether the doubts come from weights that were measured on this verifier
    seconds: float
    passes: list[PassResult]
    picture: Path | None

    @property
    def checked(self) -> bool:
        """False if the check could not be made; `message` says why."""
        return self.outcome not in CANNOT_CHECK

    def _repr_html_(self) -> str:
        cards = [display.card("Caption", doubtful_marked(self.caption, self.claims))]
        cards += [display.card("Refined", [self.refined])] if self.refined != self.caption else []
        asked = {
            c.question: (c.phrase, c.question, c.verdict, c.doubt and f"{c.doubt:.2f}")
            for c in self.claims
            if c.verdict
        }
        return display.shown(
            display.picture(self.picture),
            display.side_by_side(cards),
            display.notes([self.message]),
            display.table(("Claim", "Question", "Verdict", "Doubt"), asked.values()),
        )


def verify_result(store: Store, verification: Check) -> VerifyResult:
    caption = store.answers.get(verification.caption_id)
    texts = store.answers.texts([verification.refined_id, *(p.caption_id for p in verification.passes)])
    passes = [_pass(each, texts[each.caption_id], verification.threshold) for each in verification.passes]
    return VerifyResult(
        id=verification.id,
        caption=caption.reply.text,
        claims=claim_results(caption.reply.text, verification.findings),
        calibrated=verification.calibrated,
        triggers=passes[0].triggers if passes else [],
        refined=texts[verification.refined_id],
        mode=verification.mode,
        outcome=verification.outcome,
        message=str(statement(verification)),
        seconds=verification.seconds,
        passes=passes,
        picture=store.pictures.path_of(caption.picture_id),
    )


def _pass(each: Pass, text: str, threshold: float) -> PassResult:
    """A claim that has a doubt is one trigger however often it is repeated, where it was least sure."""
    probes = {f.question: f.probes for f in each.findings if f.probes}
    under = [f for f in each.findings if f.probability is not None and f.probability < threshold]
    by_claim = {
        f.question if f.verdict else f.start: f for f in sorted(under, key=lambda f: -(f.probability or 0))
    }
    triggers = [
        Trigger(**{**vars(f), "probes": probes[f.question] if f.verdict else ()}, word=text[f.start : f.end])
        for f in sorted(by_claim.values(), key=lambda f: (f.start, f.end))
    ]
    return PassResult(text, triggers, each.survivors, each.unchecked)
