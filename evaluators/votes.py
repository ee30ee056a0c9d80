"""One choice among several answers, as the pairwise results that it implies."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

Winner = Literal["model_a", "model_b", "tie", "both_bad"]
Choice = int | Literal["tie", "both_bad"]  # the best answer's position, or a verdict on all of them


@dataclass(frozen=True, slots=True)
class Pair:
    a: int
    b: int
    winner: Winner


def implied_pairs(choice: Choice, positions: Sequence[int]) -> tuple[Pair, ...]:
    """Picking the best says nothing about the order of the rest, so those pairs are left out."""
    pairs = list(combinations(sorted(positions), 2))
    if isinstance(choice, str):
        return tuple(Pair(a, b, choice) for a, b in pairs)
    return tuple(Pair(a, b, "model_a" if choice == a else "model_b") for a, b in pairs if choice in (a, b))


def choice_of(pair: Pair) -> Choice:
    """The choice between two answers that implies this result."""
    if pair.winner == "model_a":
        return pair.a
    if pair.winner == "model_b":
        return pair.b
    return pair.winner
