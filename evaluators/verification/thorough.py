"""Put every claim to the witness that can see its kind, weigh the evidence, and repair what is refuted."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from evaluators.claims.grammar import Claim, ClaimVerdict, Grammar
from evaluators.claims.prose import before_the_cut
from evaluators.errors import ArenaError
from evaluators.tokens import probability
from evaluators.verification.calibration import (
    LEANS_TO_NO,
    WITNESSES,
    Calibration,
    Rule,
    Rules,
    calibration_of,
    log_odds,
    topic_of,
)
from evaluators.verification.protocol import (
    Caption,
    CheckedCaption,
    Finding,
    Method,
    Probe,
    Unchecked,
    Verifier,
    Witness,
)
from evaluators.verification.questions import Questioning
from evaluators.verification.repair import repair

_SENTENCE = 100  # characters
_SUREST_EXACT = 1e-12  # a large verifier may tell true from false only in the sixth decimal place
_CUT = ("object", "denial")  # the other kinds are changed only where a witness knows a better value
_OWN = Rule(refuted_from=0.8)  # for a researcher's witness, whose doubt is taken as it is


@dataclass
class Case:
    """One claim, however often it is made, and all that is known about it."""

    mentions: list[Claim]
    topic: str
    sentence: "Case | None" = None  # the statement that first makes it
    parts: list["Case"] = field(default_factory=list)  # of a statement
    probes: list[Probe] = field(default_factory=list)
    rule: Rule | None = None
    reason: Unchecked | None = None

    @property
    def claim(self) -> Claim:
        return self.mentions[0]

    def agreement(self, *styles: str) -> float | None:
        """The highest: one wording or one look that finds a thing is enough."""
        found = (each.agreement for each in self.probes if each.style in styles)
        return max((each for each in found if each is not None), default=None)

    @property
    def better(self) -> str | None:
        return next((each.better for each in self.probes if each.better), None)

    @property
    def rests_on_verifier(self) -> bool:
        """Whether its doubt comes from the verifier's replies alone."""
        return self.agreement("yes_no") is not None and self.agreement("match", "reading", "term") is None

    @property
    def features(self) -> dict[str, float]:
        """What a rule may weigh. Where a second question was not asked, the first stands in."""
        own = self.agreement("match", "reading")
        first = self.agreement("yes_no") if own is None else own
        if first is None:
            return {}
        weakest = max((each.doubt or 0 for each in self.parts), default=0)
        chances = {
            "yes_no": first,
            "short": self.agreement("short"),
            "closer": self.agreement("closer", "yes_no"),
            "sentence": self.sentence.agreement("yes_no") if self.sentence else None,
            "weakest": 1 - weakest if weakest else None,
        }
        known = {name: first if chance is None else chance for name, chance in chances.items()}
        return {
            **{name: log_odds(chance) for name, chance in known.items()},
            **{f"exact_{name}": log_odds(chance, _SUREST_EXACT) for name, chance in known.items()},
            "place": math.log1p(self.claim.focus[0][0] / _SENTENCE),
            "mentions": math.log(len(self.mentions)),
            "intercept": 1,
        }

    @property
    def doubt(self) -> float | None:
        """A diagram's own word settles a term. One that the diagram lacks is in doubt, whatever it shows."""
        if (own := self.agreement("own")) is not None:
            return 1 - own
        written = self.agreement("term")
        if written is not None and written >= LEANS_TO_NO:
            return 1 - written
        doubt = self.rule.doubt(features) if self.rule and (features := self.features) else None
        return doubt if written is None else max(doubt or 0, LEANS_TO_NO)

    @property
    def may_be_refuted(self) -> bool:
        """Only the picture refutes, and only where every look agrees. Nothing is cut for coming late."""
        if any(each.style == "term" for each in self.probes):  # a small model cannot read a diagram
            return False
        if self.rule and not self.rule.cautious:
            return True
        seen = self.agreement("match", "reading", "own", "yes_no", "closer")
        return seen is not None and seen < LEANS_TO_NO and (self.topic in _CUT or self.better is not None)

    @property
    def verdict(self) -> ClaimVerdict:
        if (doubt := self.doubt) is None:
            return "unchecked" if self.reason else "unreadable"
        rule = self.rule or Rule()
        if rule.refuted_from is not None and doubt >= rule.refuted_from and self.may_be_refuted:
            return "refuted"
        return "unsure" if doubt >= rule.unsure_from else "supported"


def check(caption: Caption, verifier: Verifier) -> CheckedCaption:
    cases = gather(caption, verifier, calibration_of(verifier.model))
    return decide(caption, cases, verifier.own_rules)


def decide(caption: Caption, cases: Mapping[str, Case], own_rules: Rules) -> CheckedCaption:
    """The verdicts and the repair, from the evidence alone. `cases` stay as they are."""
    cases = _under(cases, own_rules.get(caption.grammar.language, {}))
    verdicts = {key: case.verdict for key, case in cases.items()}
    refuted = {key: cases[key].better for key, verdict in verdicts.items() if verdict == "refuted"}
    supported = {key for key, verdict in verdicts.items() if verdict == "supported"}
    mended = repair(caption.text, refuted, supported, caption.grammar)
    findings = [
        finding
        for key, case in cases.items()
        for finding in _findings(case, caption, mended.corrections.get(key))
    ]
    findings.sort(key=lambda each: (each.start, each.end))
    return CheckedCaption(findings, mended.text, flagged=mended.flagged)


def gather(caption: Caption, verifier: Verifier, calibration: Calibration) -> dict[str, Case]:
    """The evidence on each claim, by its key."""
    grammar, cases = caption.grammar, _cases(caption)
    for case in cases.values():
        if case.claim.value == "person" and case.claim.kind == "name":
            for each in filter(None, (case, case.sentence)):
                each.reason = "person"
    left = [case for case in cases.values() if not case.reason and not _settled_by_own(case, verifier)]
    for witness in verifier.witnesses:
        _hear(witness, [c for c in left if not c.reason and witness.sees(c.claim, grammar)], grammar)
    asked = {}
    for key, case in cases.items():
        if case.reason or case.rule or (case.agreement("term") or 0) >= LEANS_TO_NO:
            continue
        case.rule = calibration.rule(case.topic, grammar.language)
        names_a_place = case.claim.kind == "denial" and case.claim.value == "name"
        if case.rule is None or (names_a_place and calibration.measured_at):
            case.reason = "kind"
        else:
            asked[key] = case
    _question(verifier, asked, grammar, measured=bool(calibration.measured_at))
    return cases


def recall(caption: Caption, findings: Sequence[Finding], model: str) -> dict[str, Case] | None:
    """What `gather` gave, from a check's findings. None if those are of other claims than the caption's."""
    cases, language = _cases(caption), caption.grammar.language
    found = {(each.kind, each.start, each.end, each.question): each for each in reversed(findings)}
    if len(findings) != sum(len(case.mentions) for case in cases.values()):
        return None
    for case in cases.values():
        finding = found.get((case.claim.kind, *case.claim.span, case.claim.question))
        if finding is None:
            return None
        case.probes, case.reason = [*finding.probes], finding.reason
        asked = any(each.witness == "verifier" for each in case.probes)
        case.rule = calibration_of(model if asked else WITNESSES).rule(case.topic, language)
        if case.agreement("own") is not None:
            case.rule = _OWN
    return cases


def _under(cases: Mapping[str, Case], rules: Mapping[str, Rule]) -> Mapping[str, Case]:
    """Copies, with these rules in place of the built-in ones."""
    if not rules:
        return cases
    copies = {
        key: replace(case, rule=rules.get(case.topic, case.rule) if case.rests_on_verifier else case.rule)
        for key, case in cases.items()
    }
    for case in copies.values():
        case.parts = [copies[each.claim.key] for each in case.parts]
    return copies


def _cases(caption: Caption) -> dict[str, Case]:
    grammar, cases = caption.grammar, dict[str, Case]()
    end = before_the_cut(caption.text) if caption.cut_off else len(caption.text)
    claims = (claim for claim in grammar.claims(caption.text) if claim.span[1] <= end)
    sentence, sentence_end = None, 0
    for claim in sorted(claims, key=lambda claim: (claim.span[0], claim.kind != "statement")):
        case = cases.setdefault(claim.key, Case([], topic_of(claim, grammar)))
        case.mentions.append(claim)
        if claim.kind == "statement":
            sentence, sentence_end = case, claim.span[1]
        elif sentence and claim.focus[0][0] < sentence_end and len(case.mentions) == 1:
            case.sentence = sentence
            sentence.parts.append(case)
    return cases


def _settled_by_own(case: Case, verifier: Verifier) -> bool:
    probe = next(filter(None, (witness(case.claim) for witness in verifier.own_witnesses)), None)
    if probe:
        case.probes, case.rule = [probe], _OWN
        case.reason = "unavailable" if probe.agreement is None else None
    return probe is not None


def _hear(witness: Witness, cases: Sequence[Case], grammar: Grammar) -> None:
    """A thing goes on to the verifier whatever a witness says of it. The other kinds end here."""
    try:
        found = witness.evidence([case.claim for case in cases], grammar) if cases else []
        failure = None
    except ArenaError as error:
        found, failure = [None] * len(cases), error
    for case, probe in zip(cases, found, strict=True):
        case.probes += [probe] if probe else []
        if case.topic == "object":
            continue
        case.rule = calibration_of(WITNESSES).rule(case.topic, grammar.language)
        if failure:
            case.probes.append(Probe("match", case.claim.question, str(failure), None, witness.name))
        if probe is None or probe.agreement is None:
            case.reason = "unavailable" if failure else "nothing_seen"


def _question(verifier: Verifier, cases: dict[str, Case], grammar: Grammar, *, measured: bool) -> None:
    """In the caption's language, or else in English through the dictionary."""
    worded: dict[str, Claim | None] = {key: case.claim for key, case in cases.items()}
    if not verifier.reads_japanese and grammar.language == "ja":
        from evaluators.claims import english  # slow to import

        worded, grammar = {key: grammar.in_english(c.claim) for key, c in cases.items()}, english.GRAMMAR
    readable = {key: claim for key, claim in worded.items() if claim and verifier.can_read(claim.question)}
    for key in cases.keys() - readable.keys():
        cases[key].reason = "language"
    for key, probes in Questioning(verifier, grammar, measured=measured).evidence(readable).items():
        cases[key].probes += probes


def _findings(case: Case, caption: Caption, correction: str | None) -> list[Finding]:
    verdict, claim = case.verdict, case.claim
    found = Finding(
        claim.kind,
        *claim.span,
        probability=None,
        question=claim.question,
        verdict=verdict,
        doubt=case.doubt,
        subject="" if claim.kind == "statement" else claim.subject,
        correction=correction,
        reason=case.reason if verdict == "unchecked" else None,
        auroc=case.rule.auroc if case.rule and case.features and case.agreement("term") is None else None,
    )
    return [
        replace(
            found,
            start=each.span[0],
            end=each.span[1],
            probability=_confidence(each, caption),
            probes=tuple(case.probes) if each is claim else (),
        )
        for each in case.mentions
    ]


def _confidence(claim: Claim, caption: Caption) -> float | None:
    """The writer's, in the claim's least probable word. A whole sentence has none."""
    spans = () if claim.kind == "statement" else claim.focus
    scores = (probability(caption.tokens or (), *span) for span in spans)
    return min((score for score in scores if score is not None), default=None)


METHOD = Method("thorough", check)
