"""Which verifier checks when nobody has named one."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from arena.errors import ArenaError
from arena.models import download
from arena.models.catalog import ModelSpec
from arena.records.answers import Detail
from arena.workflows.context import Arena
from evaluators.verification.calibration import Rules, calibration_of

_CHANCE = 0.5


@dataclass(frozen=True)
class VerifierAtHand:
    spec: ModelSpec
    detail: Detail | None = None  # at which it was measured
    auroc: float | None = None  # on objects, the kind that every measurement has most of


def verifiers_at_hand(arena: Arena) -> list[VerifierAtHand]:
    """The best measured first, and then the rest of the lineup from the largest down."""
    lineup = sorted(arena.catalog.lineup(), key=lambda spec: spec.entry.parameters or 0)[::-1]
    found = [
        *_calibrated_here(arena),
        *_measured_by_us(arena, lineup),
        *(VerifierAtHand(spec, auroc=_built_in_auroc(spec)) for spec in lineup),
    ]
    return sorted(found, key=lambda each: -(each.auroc or 0))


def as_measured(spec: ModelSpec) -> tuple[ModelSpec, Detail | None]:
    """At the precision and detail of its measurement, which on a GPU are not the default."""
    quantization, _, detail = calibration_of(spec.entry.id).measured_at.partition("@")
    if spec.entry.hosted or not quantization:
        return spec, None
    return replace(spec, quantization=quantization), _detail(detail)


def is_downloaded(spec: ModelSpec) -> bool:
    return download.find_weights(spec.entry) is not None


def _calibrated_here(arena: Arena) -> Iterator[VerifierAtHand]:
    for each in arena.store.calibrations.in_use():
        with suppress(ArenaError):  # no longer set up
            spec = arena.catalog.spec_of(each.verifier)
            auroc = _auroc(each.rules) or _built_in_auroc(spec) or _CHANCE
            yield VerifierAtHand(spec, _detail(each.verifier.detail), auroc)


def _measured_by_us(arena: Arena, lineup: list[ModelSpec]) -> Iterator[VerifierAtHand]:
    in_lineup = {spec.entry.id for spec in lineup}
    for name, entry in arena.catalog.entries.items():
        if not entry.hosted and calibration_of(entry.id).measured_at:
            spec, detail = as_measured(arena.catalog.resolve(name))
            if entry.id in in_lineup or is_downloaded(spec):
                yield VerifierAtHand(spec, detail, _built_in_auroc(spec))


def _built_in_auroc(spec: ModelSpec) -> float | None:
    return None if spec.entry.hosted else _auroc(calibration_of(spec.entry.id).rules)


def _auroc(rules: Rules) -> float | None:
    measured = (own["object"].auroc for own in rules.values() if "object" in own)
    return max(filter(None, measured), default=None)


def _detail(name: str) -> Detail:
    return "high" if name == "high" else "low"
