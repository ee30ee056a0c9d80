"""Following a run, and what it gives back."""

from pathlib import Path

from arena.exchange.exports.official_files import write_official_files
from arena.store import Store
from arena.workflows.audit.estimates import duration_text
from arena.workflows.benchmark.answering import RunProgress
from arena.workflows.benchmark.run_result import RunReport
from arena.workflows.benchmark.running import RunJob
from arena.workflows.benchmark.scoreboard import Scoreboard


def run_report(store: Store, job: RunJob, official: Path | None) -> RunReport:
    results = Scoreboard(store).run_results(job.runs)
    return RunReport(
        [run.ended_by(job.errors[run.id]) if run.id in job.errors else run for run in results],
        [write_official_files(store, run, official) for run in job.runs] if official else [],
    )


def progress_of(progress: RunProgress) -> str:
    count = f"{progress.done} of {progress.total}"
    if progress.model is None:
        return f"Reading the set: {count}" if progress.total else "Reading the set"
    left = "" if progress.seconds_left is None else f", about {duration_text(progress.seconds_left)} left"
    return f"{progress.model}: {count}{left}" + (f" ({progress.stage.stage})" if progress.stage else "")
