"""Each model's refuted claims per hundred checked, to stand beside its rating."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from arena.records.answers import distinct_labels
from arena.store import Store


@dataclass(frozen=True)
class RefutedClaims:
    """Model-made, by one verifier with one calibration. Two are never pooled."""

    verifier: str
    calibration: str | None  # the id of the user's own, if one was used
    per_hundred: float
    refuted: int
    checked: int  # claims
    answers: int

    @property
    def by(self) -> str:
        return f"{self.verifier}, calibration {self.calibration[:8]}" if self.calibration else self.verifier


def refuted_claims(store: Store, contender_ids: Collection[str]) -> dict[str, list[RefutedClaims]]:
    """By contender id."""
    store.checks.complete_counts()
    tallies = store.tallies.claims(contender_ids)
    if not tallies:
        return {}
    models = store.tallies.models()
    labels = distinct_labels(models[each.verifier_id] for each in tallies)
    tallies.sort(key=lambda each: (labels[each.verifier_id], each.calibration_id))
    found = defaultdict[str, list[RefutedClaims]](list)
    for each in tallies:
        found[each.contender_id].append(
            RefutedClaims(
                verifier=labels[each.verifier_id],
                calibration=each.calibration_id or None,
                per_hundred=100 * each.refuted / each.claims,
                refuted=each.refuted,
                checked=each.claims,
                answers=each.answers,
            )
        )
    return found
