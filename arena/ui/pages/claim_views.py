"""A caption's claims as the page shows them: marked in the text, and listed with their evidence."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from arena.records.checks import Finding, Probe
from evaluators.claims.verdicts import ClaimVerdict

_MILDEST_FIRST = (None, "supported", "unreadable", "unsure", "refuted")


@dataclass(frozen=True)
class ClaimPiece:
    text: str
    verdict: ClaimVerdict | None  # None between the claims
    doubt: float | None


@dataclass(frozen=True)
class ClaimView:
    phrase: str
    question: str
    verdict: ClaimVerdict | None
    doubt: float | None
    probes: Sequence[Probe]
    confidence: float | None  # the writer's
    trigger: bool


def _gravity(finding: Finding) -> tuple[int, float]:
    return _MILDEST_FIRST.index(finding.verdict), finding.doubt or 0


def claim_pieces(text: str, findings: Sequence[Finding]) -> list[ClaimPiece]:
    """They spell the text. Where claims overlap, the graver shows."""

    def gravest(span: tuple[int, int]) -> Finding | None:
        return max((f for f in findings if f.start <= span[0] < f.end), key=_gravity, default=None)

    edges = sorted({0, len(text)}.union(*((f.start, f.end) for f in findings)))
    pieces = []
    for finding, spans in groupby(pairwise(edges), gravest):
        part = "".join(text[start:end] for start, end in spans)
        pieces.append(
            ClaimPiece(part, finding.verdict, finding.doubt) if finding else ClaimPiece(part, None, None)
        )
    return pieces


def claim_views(text: str, findings: Sequence[Finding], threshold: float) -> list[ClaimView]:
    """Each claim once, the gravest first."""
    return [
        ClaimView(
            phrase=text[each.start : each.end],
            question=each.question,
            verdict=each.verdict,
            doubt=each.doubt,
            probes=each.probes,
            confidence=each.probability,
            trigger=each.probability is not None and each.probability < threshold,
        )
        for each in sorted(findings, key=_gravity, reverse=True)
        if each.probes
    ]
