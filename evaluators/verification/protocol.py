"""What a verification method is given, and what it gives back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from evaluators.claims.forms import Style
from evaluators.claims.grammar import ClaimKind, ClaimVerdict, Grammar
from evaluators.claims.triggers import THRESHOLD, grammar_for
from evaluators.language import has_japanese
from evaluators.tokens import Token


@dataclass(frozen=True)
class Caption:
    """English or Japanese, plain or in Markdown."""

    text: str
    tokens: Sequence[Token] | None = None  # the writer's probabilities, if it gave any
    cut_off: bool = False  # by a token limit
    prompt: str = ""  # what its writer was asked
    threshold: float = THRESHOLD  # words written with less confidence than this are its triggers

    @property
    def grammar(self) -> Grammar:
        if (grammar := grammar_for(self.text)) is None:
            raise ValueError("Only English and Japanese captions can be checked, and this is neither.")
        return grammar


@dataclass(frozen=True)
class Response:
    text: str
    first_tokens: Sequence[tuple[str, float]] = ()  # the likeliest, each with its probability, if known


@dataclass(frozen=True)
class Verifier:
    """A model that is looking at the caption's picture."""

    # Takes questions and a token limit, and gives a response to each, in order and each on its own.
    ask: Callable[[Sequence[str], int], Sequence[Response]]
    model: str = ""  # its Hub id, by which a calibration is found
    reads_japanese: bool = True  # if not, it would answer a Japanese question all the same, by chance

    def can_read(self, text: str) -> bool:
        return self.reads_japanese or not has_japanese(text)


@dataclass(frozen=True)
class Probe:
    """One question as it was sent, and what came back."""

    style: Style
    prompt: str
    reply: str
    agreement: float | None  # the probability of affirming the claim; None if unreadable


@dataclass(frozen=True)
class Finding:
    """One mention of a claim. A repeat is a finding too, with the same verdict and without the probes."""

    kind: ClaimKind
    start: int
    end: int
    probability: float | None  # the writer's confidence when it wrote this
    question: str
    verdict: ClaimVerdict | None = None  # None if it was not asked about
    probes: tuple[Probe, ...] = ()
    doubt: float | None = None  # from 0 to 1, where the method gives one

    @property
    def doubtful(self) -> bool:
        return self.verdict in ("refuted", "unsure")


@dataclass(frozen=True)
class CheckedCaption:
    findings: Sequence[Finding]
    repaired: str  # the caption itself if nothing was changed
    rewrite_prompt: str | None = None  # set by a method that has the writer try again instead


@dataclass(frozen=True)
class Method:
    name: str
    check: Callable[[Caption, Verifier], CheckedCaption]
    needs_writer: bool = False  # it must give probabilities, be its own verifier, and be there to ask again
