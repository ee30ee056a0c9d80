"""What a verification method is given, and what it gives back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from evaluators.claims.grammar import Claim, ClaimKind, ClaimVerdict, Grammar
from evaluators.claims.triggers import THRESHOLD, grammar_for
from evaluators.language import has_japanese
from evaluators.tokens import Token
from evaluators.verification.calibration import Rules

Edges = tuple[float, float, float, float]  # left, top, right, bottom, in fractions of the picture
ProbeStyle = Literal[
    "yes_no",
    "choice",
    "short",
    "rival",  # the same question with another value
    "closer",  # the same question on a part of the picture
    "match",  # an image-text model's score
    "reading",  # what OCR read
    "term",  # whether a diagram has the word
    "own",  # what a researcher's own witness gave
]
Unchecked = Literal[
    "kind",  # no witness can tell such claims apart
    "language",  # the verifier cannot read it, and the dictionary cannot help
    "unavailable",  # its witness could not be had; a probe's reply says why
    "nothing_seen",  # its witness had nothing to go by
    "person",  # people are not identified
]


@dataclass(frozen=True)
class Caption:
    """English or Japanese, plain or in Markdown."""

    text: str
    tokens: Sequence[Token] | None = None  # the writer's probabilities, if it gave any
    cut_off: bool = False  # by a token limit
    prompt: str = ""  # what its writer was asked
    threshold: float = THRESHOLD  # words written with less confidence than this are its triggers
    triggers: int = 1  # how many of them the paper's method asks about
    earlier: Sequence["Probe"] = ()  # what was asked in the rounds that led to this caption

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
class Probe:
    """One piece of evidence: what a witness was asked, and what came back."""

    style: ProbeStyle
    prompt: str
    reply: str
    agreement: float | None  # how far it affirms the claim, from 0 to 1; None if it does not tell
    witness: str = "verifier"
    better: str | None = None  # a value that it clearly prefers to the claim's, as `Claim.value` has them
    box: Edges | None = None  # the part of the picture that it is about


class Witness(Protocol):
    """Something beside the verifier that is looking at the caption's picture."""

    @property
    def name(self) -> str: ...

    def sees(self, claim: Claim, grammar: Grammar) -> bool:
        """Whether this is its kind of claim. It loads nothing."""

    def evidence(self, claims: Sequence[Claim], grammar: Grammar) -> Sequence[Probe | None]:
        """For each claim that it sees; None where it has nothing to say. ArenaError if it cannot be had."""


@dataclass(frozen=True)
class Verifier:
    """A model that is looking at the caption's picture."""

    # Takes questions and a token limit, and gives a response to each, in order and each on its own.
    ask: Callable[[Sequence[str], int], Sequence[Response]]
    model: str = ""  # its Hub id, by which a calibration is found
    reads_japanese: bool = True  # if not, it would answer a Japanese question all the same, by chance
    # Takes things with a question on each, and asks it on the part of the picture where the thing may be.
    look_closer: Callable[[Sequence[tuple[str, str]]], Sequence[tuple[Edges, Response]]] | None = None
    witnesses: Sequence[Witness] = ()
    # A researcher's. They are heard first, and a claim that one of them speaks to goes no further.
    own_witnesses: Sequence[Callable[[Claim], Probe | None]] = ()
    own_rules: Rules = field(default_factory=dict)  # from a user's labels; they change nothing that is asked

    def can_read(self, text: str) -> bool:
        return self.reads_japanese or not has_japanese(text)


@dataclass(frozen=True)
class Finding:
    """One mention of a claim. A repeat is a finding too, with the same verdict and without the probes."""

    kind: ClaimKind
    start: int
    end: int
    probability: float | None  # the writer's confidence when it wrote this
    question: str
    verdict: ClaimVerdict | None = None  # None where the paper's method did not ask
    probes: tuple[Probe, ...] = ()
    doubt: float | None = None  # from 0 to 1, where the method gives one
    subject: str = ""  # what it is said of
    correction: str | None = None  # of a refuted claim: the right words, where a witness knows them
    reason: Unchecked | None = None  # why it is unchecked
    auroc: float | None = None  # how well doubts of this kind told true from false, where that was measured

    @property
    def doubtful(self) -> bool:
        return self.verdict in ("refuted", "unsure")


@dataclass(frozen=True)
class CheckedCaption:
    findings: Sequence[Finding]
    repaired: str  # the caption itself if nothing was changed
    rewrite_prompt: str | None = None  # set by a method that has the writer try again instead
    flagged: bool = False  # something in it was refuted and could not be mended, so it is left as it is


@dataclass(frozen=True)
class Method:
    name: str
    check: Callable[[Caption, Verifier], CheckedCaption]
    needs_writer: bool = False  # it must give probabilities, be its own verifier, and be there to ask again
