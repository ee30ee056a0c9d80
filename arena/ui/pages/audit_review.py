"""The actions for reviewing an audit's repairs, and for downloading the cleaned set."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from arena.errors import ArenaError
from arena.exchange.cleaning.decisions import decisions
from arena.exchange.cleaning.output import source_of, write_cleaned
from arena.exchange.exports.results import ExportResult
from arena.records.audits import Audit, AuditItem
from arena.ui.actions import Caller
from arena.ui.http.downloads import DownloadJob
from arena.workflows.audit import deciding, kept_uploads
from arena.workflows.audit.deciding import Verdict
from evaluators.reading.files import only_within


@dataclass(frozen=True)
class CaptionReview:
    answer_id: str
    own: Verdict | None  # the caller's
    # What the cleaned set gets, which other people's labels or a ruling may also have decided
    text: str
    flagged: bool
    by_people: bool


@dataclass(frozen=True)
class RepairReviews:
    reviewed: int  # of the whole audit, by the caller
    captions: list[CaptionReview]


def reviews_of(caller: Caller, audit: Audit, items: list[AuditItem]) -> RepairReviews:
    store = caller.arena.store
    own = deciding.verdicts_of(store, audit, [item.answer_id for item in items], caller.actor)
    captions = [
        CaptionReview(each.caption.id, own.get(each.caption.id), each.text, each.flagged, each.by == "people")
        for each in decisions(store, items)
    ]
    return RepairReviews(deciding.reviewed_by(store, audit, caller.actor), captions)


def decide_repair(caller: Caller, id: str, check_id: str, keep: bool) -> RepairReviews:
    audit = caller.arena.store.audits.get(id)
    answer_id = deciding.decide(caller.arena.store, audit, check_id, caller.actor, keep=keep)
    return reviews_of(caller, audit, [AuditItem(0, "", answer_id, check_id)])


def download_cleaned(caller: Caller, id: str, drop_flagged: bool) -> str:
    """Returns the job's key, which is the download's token too."""
    arena, audit = caller.arena, caller.arena.store.audits.get(id)
    if not (source := source_of(audit).path).exists():
        raise ArenaError(
            "{name} is gone from the server. Audit the same files again: no check is repeated.",
            name=source.name,
        )
    upload = kept_uploads.folder_of(arena.home, audit)

    def write(folder: Path, on_row: Callable[[], None]) -> ExportResult:
        folder.mkdir()
        with only_within(upload) if upload else nullcontext():
            cleaned = write_cleaned(arena.store, audit, folder / source.name, drop_flagged=drop_flagged)
        return ExportResult(cleaned.changed, folder, [cleaned.path], {}, [cleaned.text], None)

    caller.services.jobs.start(job := DownloadJob(f"{source.name.partition('.')[0]}-cleaned", write))
    return job.key
