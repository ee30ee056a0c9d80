"""Which version of a dispute the evidence favours. How many answers give a version counts for nothing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import TypeVar

from evaluators.claims.grammar import ClaimKind
from evaluators.disputes.points import Grounds, Mention, Point
from evaluators.verification import Finding
from evaluators.verification.calibration import log_odds

F = TypeVar("F", bound=Finding)
# The lead that a version needs, in log-odds. A small verifier is poor at where one thing is by another.
_CLEAR, _CLEAR_OF_A_RELATION = 1.0, 2.0


@dataclass(frozen=True)
class _Evidence:
    """For one version, in log-odds that it is true. None where there is none."""

    claim: float | None
    sentence: float | None
    refuted: bool


def weigh(point: Point, findings: Mapping[int, Sequence[Finding]]) -> Point:
    """`findings` are from each answer's own check, so nothing more is asked."""
    if not point.is_dispute:
        return point
    evidence = {each.version: _evidence(point, each.version, findings) for each in point.mentions}
    claims = {version: each.claim for version, each in evidence.items() if each.claim is not None}
    sentences = {version: each.sentence for version, each in evidence.items() if each.sentence is not None}
    # Only what every version has can be compared.
    scores: dict[Grounds, dict[int, float]] = {}
    if len(claims) == len(evidence):
        scores["claims"] = claims
    if len(sentences) == len(evidence) and point.like_sentences:
        scores["sentences"] = sentences
    if not scores:
        return replace(point, grounds="unchecked")
    total = {version: sum(each[version] for each in scores.values()) for version in evidence}
    best, second, *_ = sorted(total, key=lambda version: -total[version])
    if evidence[best].refuted:
        return replace(point, grounds="both_doubted" if evidence[second].refuted else "close")
    clear = _CLEAR_OF_A_RELATION if point.kind == "position" and "claims" not in scores else _CLEAR
    if total[best] - total[second] < clear:
        return replace(point, grounds="close")
    grounds = max(scores, key=lambda each: scores[each][best] - scores[each][second])
    return replace(point, favoured=best, grounds=grounds)


def claim_at(kind: ClaimKind, mention: Mention, findings: Sequence[F]) -> F | None:
    """The finding on the mention's own words. A denial's rival is a thing or a name."""
    kinds = ("denial", "object", "name") if kind == "denial" else (kind,)
    found = [f for f in findings if f.kind in kinds and f.kind != "statement" and _holds(f, mention)]
    exact = [each for each in found if (each.start, each.end) == (mention.start, mention.end)]
    return (
        _with_probes(min(exact or found, key=lambda each: each.end - each.start), findings) if found else None
    )


def sentence_at(mention: Mention, findings: Sequence[F]) -> F | None:
    found = next((each for each in findings if each.kind == "statement" and _holds(each, mention)), None)
    return found and _with_probes(found, findings)


def _holds(finding: Finding, mention: Mention) -> bool:
    return finding.start <= mention.start and mention.end <= finding.end


def _with_probes(finding: F, findings: Sequence[F]) -> F:
    """A repeat has none, and its first mention has."""
    said = finding.kind, finding.subject, finding.doubt
    firsts = (each for each in findings if each.probes and (each.kind, each.subject, each.doubt) == said)
    return finding if finding.probes else next(firsts, finding)


def _evidence(point: Point, version: int, findings: Mapping[int, Sequence[Finding]]) -> _Evidence:
    """A mean, since a sum would count heads."""
    own = [(each, findings[each.answer]) for each in point.mentions if each.version == version]
    claims = [claim for mention, found in own if (claim := claim_at(point.kind, mention, found))]
    sentences = [sentence for mention, found in own if (sentence := sentence_at(mention, found))]
    beliefs = [log_odds(1 - each.doubt) for each in claims if each.doubt is not None]
    probes = (probe for each in sentences for probe in each.probes if probe.style == "yes_no")
    yeses = [log_odds(probe.agreement) for probe in probes if probe.agreement is not None]
    return _Evidence(
        claim=fmean(beliefs) if beliefs else None,
        sentence=fmean(yeses) if yeses else None,
        refuted=bool(claims) and all(each.verdict == "refuted" for each in claims),
    )
