"""ConBench's trigger method (Zhang et al., 2024): ask about the least probable word, and caption again.

Its authors also propose asking about several words, and repeating: `Caption.triggers` and `Caption.earlier`.
"""

from collections.abc import Sequence
from dataclasses import replace

from evaluators.claims import forms
from evaluators.claims.triggers import Candidate, candidates
from evaluators.verification.protocol import Caption, CheckedCaption, Finding, Method, Probe, Verifier

_REPLY_TOKENS = 32  # the reply is fed back


def check(caption: Caption, verifier: Verifier) -> CheckedCaption:
    found = candidates(caption.text, caption.tokens or (), caption.grammar)
    findings = [Finding(c.claim.kind, *c.claim.span, c.probability, c.claim.question) for c in found]
    chosen = _least_probable(found, caption)
    if not chosen:
        return CheckedCaption(findings, caption.text)
    questions = [forms.yes_no(each.claim.question) for each in chosen]
    responses = verifier.ask([form.prompt for form in questions], _REPLY_TOKENS)
    probes = [*caption.earlier]
    for trigger, form, response in zip(chosen, questions, responses, strict=True):
        probe = Probe(form.style, form.prompt, response.text, forms.agreement(form, response.first_tokens))
        said, place = forms.stance(form, response.text), found.index(trigger)
        findings[place] = replace(
            findings[place],
            verdict="unreadable" if said is None else "supported" if said else "refuted",
            probes=(probe,),
        )
        probes.append(probe)
    return CheckedCaption(findings, caption.text, _rewrite_prompt(caption, probes))


def _least_probable(found: Sequence[Candidate], caption: Caption) -> list[Candidate]:
    """No word twice, in this round or over several: the same question would get the same answer."""
    asked = {probe.prompt.lower() for probe in caption.earlier}
    chosen = []
    for each in sorted(found, key=lambda each: each.probability):
        prompt = forms.yes_no(each.claim.question).prompt.lower()
        if each.probability < caption.threshold and prompt not in asked:
            asked.add(prompt)
            chosen.append(each)
    return chosen[: caption.triggers]


def _rewrite_prompt(caption: Caption, probes: Sequence[Probe]) -> str:
    """The model is told its own answers, whatever they were. Without earlier rounds' it would undo them."""
    wording = caption.grammar.wording
    told = (wording.recount.format(question=_quoted(p.prompt), answer=_quoted(p.reply)) for p in probes)
    return "".join(told) + wording.try_again.format(prompt=caption.prompt)


def _quoted(text: str) -> str:
    """A model's own words go back to it inside quotation marks, which they must not close."""
    return text.translate(str.maketrans('"「」', "'『』"))


METHOD = Method("paper", check, needs_writer=True)
