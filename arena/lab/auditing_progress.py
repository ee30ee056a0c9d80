"""Running a job that checks many captions, and telling how far it has come."""

import time

from arena.lab.host import Host, is_watched
from arena.workflows.audit.auditing import AuditJob
from arena.workflows.calibrate.calibrating import CalibrationJob

_LOG_SECONDS = 10


def finish_checking(host: Host, job: AuditJob | CalibrationJob) -> None:
    """Tells its notices as they come and, where no line can be redrawn, its progress every few seconds."""
    told, step, due = 0, "", 0.0

    def update() -> str:
        nonlocal told, step, due
        for notice in job.notices[told:]:
            host.tell(notice)
            told += 1
        progress = job.progress
        if not is_watched() and (progress.step != step or time.monotonic() >= due):
            step, due = progress.step, time.monotonic() + _LOG_SECONDS
            host.tell(str(progress))
        return str(progress)

    host.finish(job, update)
    if job.progress.total:
        due = 0.0
        update()
