"""The ways to ask about one claim, and how to read the reply to each."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from evaluators.claims.grammar import NUMBER_SPELLINGS, Claim, Grammar

Style = Literal["yes_no", "choice", "short"]
_YES, _NO = ("yes", "はい"), ("no", "いいえ")
_LETTERS = "abcd"
_LEAST_MASS = 0.5  # with less than this on the expected replies, the model is answering something else


@dataclass(frozen=True)
class Form:
    style: Style
    prompt: str
    agree: tuple[str, ...]  # the replies that affirm the claim
    disagree: tuple[str, ...]


def yes_no(prompt: str) -> Form:
    return Form("yes_no", prompt, _YES, _NO)


def yes_no_form(claim: Claim, grammar: Grammar) -> Form:
    return yes_no(grammar.wording.yes_or_no.format(question=claim.question))


def rivals(claim: Claim, grammar: Grammar) -> Mapping[str, tuple[str, ...]]:
    """The spellings of every value that the claim could have had; empty unless they can be listed."""
    values = NUMBER_SPELLINGS if claim.kind == "count" else grammar.colours
    return values if claim.value in values else {}


def choice_form(question: str, options: Sequence[str], right: int, grammar: Grammar) -> Form:
    letters = _LETTERS[: len(options)]
    prompt = grammar.wording.choice.format(
        question=question,
        options="\n".join(f"{letter}. {text}" for letter, text in zip(letters.upper(), options, strict=True)),
        letters=", ".join(letters[:-1].upper()),
        last=letters[-1].upper(),
    )
    return Form("choice", prompt, (letters[right],), tuple(letters.replace(letters[right], "")))


def either_or_forms(claim: Claim, grammar: Grammar) -> tuple[Form, Form]:
    """The claim against its denial, in both orders, since models favour a position."""
    question = grammar.wording.which_is_true
    return (
        choice_form(question, (claim.statement, claim.denial), 0, grammar),
        choice_form(question, (claim.denial, claim.statement), 1, grammar),
    )


def short_form(claim: Claim, grammar: Grammar) -> Form:
    prompt = grammar.wording.short_answer.format(question=claim.open_question)
    if claim.kind == "statement":
        return Form("short", prompt, ("true", "正しい"), ("false", "not true", "誤り", "正しく"))
    if claim.kind == "object":
        some = tuple(form for number, forms in NUMBER_SPELLINGS.items() if number != "0" for form in forms)
        return Form("short", prompt, some, (*NUMBER_SPELLINGS["0"], "none", "no", "ません", "なし"))
    values = rivals(claim, grammar)
    others = tuple(form for value, forms in values.items() if value != claim.value for form in forms)
    return Form("short", prompt, values.get(claim.value, (claim.value,)), others)


def _fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()


def agreement(form: Form, first_tokens: Iterable[tuple[str, float]]) -> float | None:
    """The probability that a reply affirms the claim, over all spellings; None if it would be unreadable."""
    mass = {True: 0.0, False: 0.0}
    for token, probability in first_tokens:
        if (side := _affirms(token, form.agree, form.disagree)) is not None:
            mass[side] += probability
    total = mass[True] + mass[False]
    return mass[True] / total if total >= _LEAST_MASS else None


@lru_cache(maxsize=4096)  # a verifier's likeliest tokens are much the same for every question
def _affirms(token: str, agree: tuple[str, ...], disagree: tuple[str, ...]) -> bool | None:
    """None if it begins both replies, or neither."""
    token = re.sub(r"\W", "", _fold(token))
    affirms, denies = _begins(token, agree), _begins(token, disagree)
    return None if affirms == denies else affirms


def _begins(token: str, spellings: Sequence[str]) -> bool:
    # は may be all that the first token holds of はい, but "n" is no sign of "no".
    return token in spellings or (not token.isascii() and any(s.startswith(token) for s in spellings))


def stance(form: Form, reply: str) -> bool | None:
    """Whether a written reply affirms the claim, going by the first expected answer in it."""
    found = expected_reply(form, reply)
    return found in form.agree if found else None


def expected_reply(form: Form, reply: str) -> str | None:
    spellings = sorted((*form.agree, *form.disagree), key=len, reverse=True)
    if form.style == "choice":  # "A dog is…" has not chosen A
        found = re.search(
            rf"(?:^\W*|(?:answer|is|答え|正解|は)\W*)([{''.join(spellings)}])(?![a-z]| [a-z])", _fold(reply)
        )
    else:
        found = re.search(rf"(?<![a-z0-9])({'|'.join(map(re.escape, spellings))})(?![a-z0-9])", _fold(reply))
    return found[1] if found else None
