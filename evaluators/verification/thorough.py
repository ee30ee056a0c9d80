"""Ask one plain question about every claim, weigh the evidence, and cut out what is refuted."""

import math
from collections.abc import Mapping, Sequence

from evaluators.claims import forms
from evaluators.claims.grammar import Claim, Grammar
from evaluators.claims.prose import before_the_cut
from evaluators.tokens import Token, probability
from evaluators.verification.calibration import LEANS_TO_NO, Evidence, Rule, calibration_of
from evaluators.verification.protocol import Caption, CheckedCaption, CheckedClaim, Exchange, Method, Verifier
from evaluators.verification.repair import repaired

_WORDS_TOKENS = 16  # for a verifier whose first token does not tell


def check(caption: Caption, verifier: Verifier) -> CheckedCaption:
    mentions, rules = claims_of(caption), calibration_of(verifier.model).kinds
    repeats: dict[str, list[Claim]] = {}
    for claim in mentions:
        repeats.setdefault(claim.key, []).append(claim)
    readable = [first for first, *_ in repeats.values() if verifier.can_read(first.question)]
    exchanges = question(readable, verifier, caption.grammar)
    checked = [
        _weighed(claim, repeats[claim.key], exchanges[claim.key], caption, rules[claim.kind])
        if claim.key in exchanges
        else CheckedClaim(claim)
        for claim in mentions
    ]
    refuted = {each.claim.key for each in checked if each.verdict == "refuted"}
    return CheckedCaption(checked, repaired(caption.text, refuted, caption.grammar))


def claims_of(caption: Caption) -> list[Claim]:
    """Every mention, in reading order."""
    end = before_the_cut(caption.text) if caption.cut_off else len(caption.text)
    return sorted((c for c in caption.grammar.claims(caption.text) if c.span[1] <= end), key=lambda c: c.span)


def question(
    claims: Sequence[Claim], verifier: Verifier, grammar: Grammar
) -> dict[str, tuple[Exchange, ...]]:
    """By key. A thing that is denied is asked again under its whole name, since a hot dog is no dog."""
    first = _ask({claim.key: claim.question for claim in claims}, verifier, grammar)
    denied = (c for c in claims if (yes := first[c.key].yes) is not None and yes < LEANS_TO_NO)
    second = _ask({c.key: c.full_question for c in denied if c.full_question}, verifier, grammar)
    return {key: (each, second[key]) if key in second else (each,) for key, each in first.items()}


def _ask(questions: Mapping[str, str], verifier: Verifier, grammar: Grammar) -> dict[str, Exchange]:
    def exchanges(keys: Sequence[str], max_tokens: int) -> dict[str, Exchange]:
        asked = [forms.yes_no(grammar.wording.yes_or_no.format(question=questions[key])) for key in keys]
        found = {}
        responses = verifier.ask([form.prompt for form in asked], max_tokens) if asked else ()
        for key, form, response in zip(keys, asked, responses, strict=True):
            yes, said = forms.agreement(form, response.first_tokens), forms.stance(form, response.text)
            found[key] = Exchange(
                form.prompt, response.text, float(said) if yes is None and said is not None else yes
            )
        return found

    found = exchanges(list(questions), 1)
    return found | exchanges([key for key, each in found.items() if each.yes is None], _WORDS_TOKENS)


def evidence_on(
    repeats: Sequence[Claim], exchanges: Sequence[Exchange], tokens: Sequence[Token] | None
) -> Evidence | None:
    """The writer's probability is the first mention's: a repeat is easy to predict, true or not."""
    if not (readable := [each.yes for each in exchanges if each.yes is not None]):
        return None
    start = repeats[0].focus[0][0]
    opening = next((token for token in tokens or () if token.start <= start < token.end), None)
    return Evidence(max(readable), start, len(repeats), math.exp(opening.logprob) if opening else None)


def _weighed(
    claim: Claim, repeats: Sequence[Claim], exchanges: tuple[Exchange, ...], caption: Caption, rule: Rule
) -> CheckedClaim:
    scores = (probability(caption.tokens or (), *span) for span in claim.focus)
    confidence = min((score for score in scores if score is not None), default=None)
    if (evidence := evidence_on(repeats, exchanges, caption.tokens)) is None:
        return CheckedClaim(claim, confidence, None, "unreadable", exchanges)
    return CheckedClaim(claim, confidence, rule.doubt(evidence), rule.verdict(evidence), exchanges)


METHOD = Method("thorough", check)
