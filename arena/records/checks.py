"""The stored records of a caption's check and of a consistency probe."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from arena.errors import Message
from arena.records.answers import Actor, ModelIdentity
from arena.records.ids import new_id
from evaluators.claims.forms import Style
from evaluators.verification.protocol import Finding

CheckOutcome = Literal[
    "rewritten",
    "flagged",
    "nothing_refuted",
    "unconfirmed",
    "nothing_confirmed",
    "unchecked",
    "no_claims",
    "no_triggers",
    "unreadable",
    "empty_caption",
    "no_probabilities",
    "verifier_without_probabilities",
    "other_language",
    "verifier_lacks_japanese",
    "stopped",
    "failed",
]


@dataclass(frozen=True)
class Pass:
    caption_id: str
    findings: tuple[Finding, ...]
    rewrite_id: str | None = None
    # Phrases of the rewrite
    survivors: tuple[str, ...] = ()  # refuted, and still there
    unchecked: tuple[str, ...] = ()  # new, and not asked about in any pass
    tokens: int | None = None  # that the verifier read and wrote; None where that is not known


@dataclass(frozen=True)
class Check:
    caption_id: str
    refined_id: str  # the final caption; the same as `caption_id` if there was no rewrite
    mode: str  # the method's name
    threshold: float
    rounds: int  # the most that were allowed
    verifier: ModelIdentity | None  # None if none was chosen and nothing was asked
    outcome: CheckOutcome
    passes: tuple[Pass, ...]
    seconds: float
    owner: Actor
    error: Message | None = None
    id: str = field(default_factory=new_id)
    created_at: float = field(default_factory=time.time)
    calibrated: bool = False  # the doubts come from weights that were measured on this verifier
    calibration_id: str | None = None  # the user's own, if one was in use

    @property
    def repaired(self) -> bool:
        """Whether its doubts led to cuts, rather than to a model writing again."""
        return self.outcome == "rewritten" and any(each.doubt is not None for each in self.findings)

    @property
    def findings(self) -> tuple[Finding, ...]:
        """Those in the caption as it was given."""
        return self.passes[0].findings if self.passes else ()

    @property
    def rated(self) -> list[Finding]:
        """The claims that a rate counts: each once, and no whole sentence, which repeats those in it."""
        distinct = (each for each, first in with_first_mentions(self.findings) if each is first)
        return [each for each in distinct if each.doubt is not None and each.kind != "statement"]


def with_first_mentions(findings: Iterable[Finding]) -> Iterator[tuple[Finding, Finding]]:
    """Each with the first mention of the same claim, which may be itself."""
    seen = dict[object, Finding]()
    for each in findings:
        first = seen.setdefault((each.kind, each.subject, each.question, each.verdict), each)
        if each.doubt is not None:  # an earlier release worded a repeat by itself: "a boat", "any boats"
            with_this_doubt = seen.setdefault((each.kind, each.doubt), each)
            first = each if each.probes else with_this_doubt
        yield each, first


@dataclass(frozen=True)
class Stance:
    form: Style | Literal["caption"]
    answer_id: str
    affirms: bool | None  # None if the answer does not say


@dataclass(frozen=True)
class ConsistencyProbe:
    """One model's answers on one fact."""

    fact: str  # as the person stated it
    understood_as: str
    stances: tuple[Stance, ...]
    owner: Actor
    id: str = field(default_factory=new_id)
    created_at: float = field(default_factory=time.time)
