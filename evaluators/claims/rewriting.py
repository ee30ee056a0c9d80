"""The prompts that ask for a caption again."""

from collections.abc import Sequence

from evaluators.claims.grammar import Claim, Grammar


def _quoted(text: str) -> str:
    """A model's own words go back to it inside quotation marks, which they must not close."""
    return text.translate(str.maketrans('"「」', "'『』"))


def recounting_prompt(prompt: str, question: str, answer: str, grammar: Grammar) -> str:
    """The paper's: recount the question and the model's answer, whatever it was, and ask again."""
    return grammar.wording.recount.format(question=_quoted(question), answer=_quoted(answer), prompt=prompt)


def correcting_prompt(prompt: str, caption: str, refuted: Sequence[Claim], grammar: Grammar) -> str:
    """`refuted` are claims of `caption`, with their spans in it."""
    denials = " ".join(dict.fromkeys(claim.denial for claim in refuted))
    return grammar.wording.correct.format(caption=_quoted(caption), denials=denials, prompt=prompt)
