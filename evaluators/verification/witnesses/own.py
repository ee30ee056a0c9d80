"""A witness that someone wrote as one function, from a claim to the chance that it is false."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from evaluators.claims.grammar import Claim
from evaluators.verification.protocol import Probe


@dataclass(frozen=True)
class OwnWitness:
    name: str
    doubt: Callable[[Claim], object]  # from 0 to 1, or None to leave the claim to the others

    def __call__(self, claim: Claim) -> Probe | None:
        """Where the function fails, a probe without an agreement, whose reply says why."""
        try:
            given = self.doubt(claim)
        except (Exception, SystemExit) as error:  # it is not our code, so it may raise anything
            return self._probe(claim, f"{self.name} raised {type(error).__name__}: {str(error)[:200]}", None)
        if given is None:
            return None
        if (doubt := _chance(given)) is None:
            return self._probe(claim, f"{self.name} gave {given!r:.60}, and not a number from 0 to 1.", None)
        return self._probe(claim, f"{doubt:.0%}", 1 - doubt)

    def _probe(self, claim: Claim, reply: str, agreement: float | None) -> Probe:
        return Probe("own", claim.question, reply, agreement, self.name)


def _chance(given: Any) -> float | None:
    """NumPy's and torch's single numbers will do."""
    try:
        number = None if isinstance(given, str | bytes) else float(given)
    except (TypeError, ValueError, OverflowError, RuntimeError):
        return None
    return number if number is not None and 0 <= number <= 1 else None
