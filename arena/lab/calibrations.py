"""The calls of `Lab` that fit a verifier to the user's labels."""

from functools import partial
from pathlib import Path
from typing import Annotated

from pydantic import Field

from arena.errors import ArenaError, message
from arena.exchange.imports.labelled import read_labels
from arena.lab.arguments import checked
from arena.lab.auditing_progress import finish_checking
from arena.lab.host import Host
from arena.records.answers import Detail
from arena.records.calibrations import OwnCalibration
from arena.workflows.calibrate.calibrating import CalibrationJob, CalibrationPlan
from arena.workflows.calibrate.in_use import calibration_in_use
from arena.workflows.calibrate.moving import move
from arena.workflows.calibrate.results import CalibrationList, CalibrationResult, calibration_result
from evaluators.verification.curve import KEEP

_SHORTEST_ID = 6


class CalibrationCalls:
    _host: Host

    @checked
    def calibrate(
        self,
        labels: str | Path | None = None,
        *,
        verifier: str,
        keep: Annotated[float, Field(gt=0, le=100)] | None = None,
        detail: Detail | None = None,
        columns: dict[str, str] | None = None,
        encoding: str | None = None,
    ) -> CalibrationResult:
        """Fit a verifier to a queue's labels, or to a table of `picture`, `caption` and `true` or `spans`.

        Later checks use the point that removes most false claims while keeping `keep` of the true ones: a
        share or a percentage, 0.97 by default. Without labels it shows or moves the one in use, with no call.
        """
        host, store = self._host, self._host.arena.store
        share = keep / 100 if keep and keep > 1 else keep
        if labels is None:
            calibration = self._calibration_of(verifier, detail)
            return move(store, calibration, share, host.actor) if share else calibration_result(calibration)
        read = partial(read_labels, store, labels, host.actor, columns, encoding)
        plan = CalibrationPlan(read, host.model(verifier), host.actor, detail, share or KEEP)
        job = CalibrationJob("calibration", plan)
        finish_checking(host, job)
        if job.result is None:
            raise ArenaError.of(job.error or message("Stopped"))
        return job.result

    def calibrations(self) -> CalibrationList:
        """Those in use, the latest first."""
        return CalibrationList([*map(calibration_result, self._host.arena.store.calibrations.in_use())])

    @checked
    def remove_calibration(self, calibration: str, *, detail: Detail | None = None) -> CalibrationList:
        """By its id or its verifier, which goes back to the built-in rules. Returns those that are left."""
        stored = self._host.arena.store.calibrations
        named = (
            each
            for each in stored.in_use()
            if calibration == each.verifier.label
            or (len(calibration) >= _SHORTEST_ID and each.id.startswith(calibration))
        )
        stored.remove((next(named, None) or self._calibration_of(calibration, detail)).verifier)
        return self.calibrations()

    def _calibration_of(self, verifier: str, detail: Detail | None) -> OwnCalibration:
        arena, spec = self._host.arena, self._host.model(verifier)
        identity = spec.identity(detail or arena.catalog.detail_for(spec))
        if (calibration := calibration_in_use(arena.store, identity)) is None:
            raise ArenaError("{verifier} has no calibration from your labels.", verifier=identity.label)
        return calibration
