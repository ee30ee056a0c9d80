"""Another point on a calibration's curve, and the captions that change with it. No model is called."""

import time
from collections.abc import Mapping
from dataclasses import replace

from arena.records.answers import Actor, Answer
from arena.records.calibrations import OwnCalibration
from arena.records.ids import new_id
from arena.store import Store
from arena.workflows.calibrate.again import evidence_in
from arena.workflows.calibrate.results import CalibrationResult, ChangedCaption, calibration_result
from evaluators.verification import Caption, thorough
from evaluators.verification.calibration import Rules
from evaluators.verification.thorough import Case


def preview(store: Store, calibration: OwnCalibration, keep: float) -> CalibrationResult:
    moved = _moved(calibration, keep)
    return calibration_result(moved, _changed_by_moving(store, calibration, moved))


def move(store: Store, calibration: OwnCalibration, keep: float, owner: Actor) -> CalibrationResult:
    moved = _moved(calibration, keep)
    if moved.rules != calibration.rules:
        moved = replace(moved, id=new_id(), owner=owner, created_at=time.time())
    store.calibrations.use(moved, store.calibrations.items(calibration.id))
    return calibration_result(moved, _changed_by_moving(store, calibration, moved))


def change_in(
    store: Store,
    answer: Answer,
    evidence: tuple[Caption, Mapping[str, Case]],
    rules: tuple[Rules, Rules],
    *,
    true: bool,
) -> ChangedCaption | None:
    """From the first of the rules to the second."""
    before, after = (thorough.decide(*evidence, each) for each in rules)
    if (before.repaired, before.flagged) == (after.repaired, after.flagged):
        return None
    picture = store.pictures.path_of(answer.picture_id)
    texts = (before.repaired.strip(), after.repaired.strip())
    return ChangedCaption(evidence[0].text.strip(), true, *texts, after.flagged, picture)


def _moved(calibration: OwnCalibration, keep: float) -> OwnCalibration:
    curve = calibration.curve
    return replace(calibration, keep=keep, rules=curve.rules_at(curve.point(keep)))


def _changed_by_moving(store: Store, before: OwnCalibration, after: OwnCalibration) -> list[ChangedCaption]:
    low, high = sorted(each.curve.point(each.keep).cut_off or 1 for each in (before, after))
    items = [i for i in store.calibrations.items(before.id) if any(low <= doubt < high for doubt in i.doubts)]
    checks, changed = store.checks.get_many(item.verification_id for item in items), []
    for item in items:
        check = checks[item.verification_id]
        answer = store.answers.get(check.caption_id)
        if evidence := evidence_in(check, answer):
            changed.append(change_in(store, answer, evidence, (before.rules, after.rules), true=item.is_true))
    return true_first(changed)


def true_first(changed: list[ChangedCaption | None]) -> list[ChangedCaption]:
    """They are fewer, and are what a cut-off costs."""
    return sorted(filter(None, changed), key=lambda each: (not each.true, each.caption))
