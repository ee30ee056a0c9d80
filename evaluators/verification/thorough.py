"""Ask one plain question about every claim, weigh the evidence, and cut out what is refuted."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

from evaluators.claims import forms
from evaluators.claims.grammar import Claim, Grammar
from evaluators.claims.prose import before_the_cut
from evaluators.tokens import Token, probability
from evaluators.verification.calibration import LEANS_TO_NO, Evidence, Rule, calibration_of
from evaluators.verification.protocol import Caption, CheckedCaption, Finding, Method, Probe, Verifier
from evaluators.verification.repair import repaired

_WORDS_TOKENS = 16  # for a verifier whose first token does not tell


def check(caption: Caption, verifier: Verifier) -> CheckedCaption:
    mentions, rules = claims_of(caption), calibration_of(verifier.model).kinds
    repeats: dict[str, list[Claim]] = {}
    for claim in mentions:
        repeats.setdefault(claim.key, []).append(claim)
    readable = [first for first, *_ in repeats.values() if verifier.can_read(first.question)]
    probes = question(readable, verifier, caption.grammar)
    findings = [_finding(c, repeats[c.key], probes.get(c.key, ()), caption, rules[c.kind]) for c in mentions]
    refuted = {c.key for c, found in zip(mentions, findings, strict=True) if found.verdict == "refuted"}
    return CheckedCaption(findings, repaired(caption.text, refuted, caption.grammar))


def claims_of(caption: Caption) -> list[Claim]:
    """Every mention, in reading order."""
    end = before_the_cut(caption.text) if caption.cut_off else len(caption.text)
    return sorted((c for c in caption.grammar.claims(caption.text) if c.span[1] <= end), key=lambda c: c.span)


def question(claims: Sequence[Claim], verifier: Verifier, grammar: Grammar) -> dict[str, tuple[Probe, ...]]:
    """By key. A thing that is denied is asked again under its whole name, since a hot dog is no dog."""
    first = _ask({claim.key: claim.question for claim in claims}, verifier, grammar)
    denied = (c for c in claims if (yes := first[c.key].agreement) is not None and yes < LEANS_TO_NO)
    second = _ask({c.key: c.full_question for c in denied if c.full_question}, verifier, grammar)
    return {key: (each, second[key]) if key in second else (each,) for key, each in first.items()}


def _ask(questions: Mapping[str, str], verifier: Verifier, grammar: Grammar) -> dict[str, Probe]:
    def probes(keys: Sequence[str], max_tokens: int) -> dict[str, Probe]:
        asked = [forms.yes_no(grammar.wording.yes_or_no.format(question=questions[key])) for key in keys]
        found = {}
        responses = verifier.ask([form.prompt for form in asked], max_tokens) if asked else ()
        for key, form, response in zip(keys, asked, responses, strict=True):
            yes, said = forms.agreement(form, response.first_tokens), forms.stance(form, response.text)
            agreement = float(said) if yes is None and said is not None else yes
            found[key] = Probe(form.style, form.prompt, response.text, agreement)
        return found

    found = probes(list(questions), 1)
    return found | probes([key for key, each in found.items() if each.agreement is None], _WORDS_TOKENS)


def evidence_on(
    repeats: Sequence[Claim], probes: Sequence[Probe], tokens: Sequence[Token] | None
) -> Evidence | None:
    """The writer's probability is the first mention's: a repeat is easy to predict, true or not."""
    if not (readable := [each.agreement for each in probes if each.agreement is not None]):
        return None
    start = repeats[0].focus[0][0]
    opening = next((token for token in tokens or () if token.start <= start < token.end), None)
    return Evidence(max(readable), start, len(repeats), math.exp(opening.logprob) if opening else None)


def _finding(
    claim: Claim, repeats: Sequence[Claim], probes: tuple[Probe, ...], caption: Caption, rule: Rule
) -> Finding:
    scores = (probability(caption.tokens or (), *span) for span in claim.focus)
    least = min((score for score in scores if score is not None), default=None)
    found = Finding(
        claim.kind, *claim.span, least, claim.question, probes=probes if claim is repeats[0] else ()
    )
    if not probes:
        return found
    if (evidence := evidence_on(repeats, probes, caption.tokens)) is None:
        return replace(found, verdict="unreadable")
    return replace(found, verdict=rule.verdict(evidence), doubt=rule.doubt(evidence))


METHOD = Method("thorough", check)
