"""ConBench's trigger method (Zhang et al., 2024): ask about the least probable word, and caption again."""

from dataclasses import replace

from evaluators.claims import forms
from evaluators.claims.triggers import candidates
from evaluators.verification.protocol import Caption, CheckedCaption, Finding, Method, Probe, Verifier

_REPLY_TOKENS = 32  # the reply is fed back


def check(caption: Caption, verifier: Verifier) -> CheckedCaption:
    found = candidates(caption.text, caption.tokens or (), caption.grammar)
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
    # The model is told its own answer, whatever that was, and asked again.
    prompt = caption.grammar.wording.recount.format(
        question=_quoted(form.prompt), answer=_quoted(response.text), prompt=caption.prompt
    )
    return CheckedCaption(findings, caption.text, prompt)


def _quoted(text: str) -> str:
    """A model's own words go back to it inside quotation marks, which they must not close."""
    return text.translate(str.maketrans('"「」', "'『』"))


METHOD = Method("paper", check, needs_writer=True)
