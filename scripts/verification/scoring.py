"""Counts what one method did to the true and false claims of one caption."""

from collections.abc import Sequence
from dataclasses import dataclass

from evaluators.verification import Finding
from scripts.verification.checker import Claim, check
from scripts.verification.trials import Attempt
from scripts.verification.truth import Thing

_FINDING_KINDS = {"object": "object", "colour": "attribute", "count": "count"}


@dataclass(frozen=True)
class Tally:
    """Of the true claims, or of the false ones."""

    original: int
    refuted: int
    doubted: int  # refuted or unsure
    kept: int  # of the original ones
    final: int  # those kept and those added


@dataclass(frozen=True)
class Score:
    true: Tally
    false: Tally
    rewritten: bool
    seconds: float


def score(caption: str, attempt: Attempt, things: Sequence[Thing]) -> Score:
    before, after = check(caption, things), check(attempt.final_caption, things)
    refuted = _flagged(before, [f for f in attempt.findings if f.verdict == "refuted"])
    doubted = _flagged(before, [f for f in attempt.findings if f.verdict in ("refuted", "unsure")])
    keys = {claim.key for claim in before}
    kept = [claim for claim in after if claim.key in keys]
    true, false = (
        Tally(*(sum(c.true == side for c in claims) for claims in (before, refuted, doubted, kept, after)))
        for side in (True, False)
    )
    return Score(true, false, attempt.final_caption != caption, attempt.seconds)


def _flagged(claims: Sequence[Claim], findings: Sequence[Finding]) -> list[Claim]:
    """A flag on an object is also one on its colour and its count."""
    direct = [claim for claim in claims if any(_is_about(finding, claim) for finding in findings)]
    objects = {claim.subject for claim in direct if claim.kind == "object"}
    return [claim for claim in claims if claim in direct or claim.subject in objects]


def _is_about(finding: Finding, claim: Claim) -> bool:
    if finding.kind not in ("word", _FINDING_KINDS[claim.kind]):
        return False
    if finding.kind == "attribute":  # the finding on "large" in "large red star" spans "red" too
        return any(start == finding.start or end == finding.end for start, end in claim.spans)
    return any(start < finding.end and finding.start < end for start, end in claim.spans)
