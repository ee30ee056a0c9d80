"""ConBench's trigger method (Zhang et al., 2024): ask about the least probable word, and caption again."""

from dataclasses import replace

from evaluators.claims import forms
from evaluators.claims.rewriting import recounting_prompt
from evaluators.claims.triggers import candidates
from evaluators.verification.protocol import Caption, CheckedCaption, Finding, Method, Probe, Verifier

_REPLY_TOKENS = 32  # the reply is fed back


def check(caption: Caption, verifier: Verifier) -> CheckedCaption:
    found = candidates(caption.text, caption.tokens or (), caption.grammar, "paper")
    findings = [Finding(c.claim.kind, *c.claim.span, c.probability, c.claim.question) for c in found]
    least = min(found, key=lambda each: each.probability, default=None)
    if least is None or least.probability >= caption.threshold:
        return CheckedCaption(findings, caption.text)
    form, place = forms.yes_no(least.claim.question), found.index(least)
    (response,) = verifier.ask([form.prompt], _REPLY_TOKENS)
    said = forms.stance(form, response.text)
    findings[place] = replace(
        findings[place],
        verdict="unreadable" if said is None else "supported" if said else "refuted",
        probes=(Probe(form.style, form.prompt, response.text, forms.agreement(form, response.first_tokens)),),
    )
    prompt = recounting_prompt(caption.prompt, form.prompt, response.text, caption.grammar)
    return CheckedCaption(findings, caption.text, prompt)


METHOD = Method("paper", check, needs_writer=True)
