"""Which calibration a verifier has."""

from dataclasses import replace

from arena.models.catalog import WITNESSES
from arena.models.folders import LOCAL
from arena.records.answers import ModelIdentity
from arena.records.calibrations import OwnCalibration, OwnRules
from arena.store import Store


def calibrated_as(verifier: ModelIdentity) -> ModelIdentity:
    """The same before it has answered and after. Witnesses and a system prompt change none of its replies."""
    return replace(
        verifier,
        name=verifier.name.replace(WITNESSES, ""),
        revision=verifier.revision if verifier.revision.startswith(LOCAL) else "",
        method="",
        system="",
    )


def own_rules(store: Store, verifier: ModelIdentity) -> OwnRules | None:
    return store.calibrations.rules_of(calibrated_as(verifier))


def calibration_in_use(store: Store, verifier: ModelIdentity) -> OwnCalibration | None:
    wanted = calibrated_as(verifier)
    return next((each for each in store.calibrations.in_use() if each.verifier == wanted), None)
