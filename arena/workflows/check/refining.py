"""Asking about several triggers, and checking a caption again once it is rewritten."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from arena.errors import ArenaError
from arena.records.answers import Answer
from arena.records.checks import Pass
from evaluators.claims.triggers import grammar_for, word_claims
from evaluators.verification import METHODS, Probe


@dataclass(frozen=True)
class Refinement:
    """How a run's captions are checked. The defaults are the paper's."""

    mode: str = "paper"
    triggers: int = 1
    rounds: int = 1

    @property
    def name(self) -> str:
        """Such as "paper triggers=3". It is stored and enters the run's id, so a default is left out."""
        counts = {"triggers": self.triggers, "rounds": self.rounds}
        return " ".join([self.mode, *(f"{key}={count}" for key, count in counts.items() if count != 1)])

    @classmethod
    def named(cls, name: str) -> Self:
        mode, *counts = name.split(" ")
        return cls(mode, **{key: int(count) for key, count in (each.split("=") for each in counts)})


def check_triggers(mode: str, triggers: int) -> None:
    if triggers != 1 and not METHODS[mode].needs_writer:
        raise ArenaError("Only paper mode has a number of triggers. Thorough mode asks about every claim.")


def asked_in(passes: Sequence[Pass]) -> list[Probe]:
    return [probe for each in passes for finding in each.findings for probe in finding.probes]


def with_rewrite(passes: Sequence[Pass], rewrite: Answer, *, by_writer: bool) -> tuple[Pass, ...]:
    """The last pass gains its rewrite, with the refuted words that are still there, and the new ones."""
    text = rewrite.reply.text
    grammar = grammar_for(text) if by_writer else None  # a cut adds nothing
    words = {c.question.lower(): text[slice(*c.span)] for c in word_claims(text, grammar)} if grammar else {}
    verdicts = {f.question.lower(): f.verdict for each in passes for f in each.findings if f.verdict}
    known = {*verdicts, *(finding.question.lower() for finding in passes[0].findings)}
    last = replace(
        passes[-1],
        rewrite_id=rewrite.id,
        survivors=tuple(word for question, word in words.items() if verdicts.get(question) == "refuted"),
        unchecked=tuple(word for question, word in words.items() if question not in known),
    )
    return (*passes[:-1], last)
