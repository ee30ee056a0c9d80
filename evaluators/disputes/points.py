"""What lining up several answers gives."""

import re
from dataclasses import dataclass
from typing import Literal

from evaluators.claims.grammar import ClaimKind

_BREAK = re.compile(r"[.!?](?!\S)|[。！？\n]")

# Why a version is favoured, or none is
Grounds = Literal[
    "claims",  # the witnesses' doubts of the rival claims
    "sentences",  # the verifier's replies on two like sentences
    "close",  # the evidence is much the same for both
    "both_doubted",
    "unchecked",  # a rival has no evidence
]


@dataclass(frozen=True)
class Mention:
    answer: int  # its place among the answers
    start: int
    end: int
    version: int = 0  # in a dispute, those who say the same have the same number


@dataclass(frozen=True)
class Point:
    """One thing that is said, with one mention from each answer that speaks of it."""

    kind: ClaimKind
    subject: str  # what to look for in the picture, in English where that is known
    mentions: tuple[Mention, ...]
    like_sentences: bool = False  # the rivals stand in sentences that are otherwise much the same
    favoured: int | None = None  # a version
    grounds: Grounds | None = None

    @property
    def is_dispute(self) -> bool:
        return len({each.version for each in self.mentions}) > 1

    def wording(self, mention: Mention, text: str) -> str:
        """Its own words, or for a denial its sentence, since both sides name the same thing."""
        if self.kind != "denial":
            return text[mention.start : mention.end]
        before, after = _BREAK.split(text[: mention.start])[-1], _BREAK.split(text[mention.end :])[0]
        return (before + text[mention.start : mention.end] + after).strip()
