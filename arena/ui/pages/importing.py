"""The actions for bringing in a set, answers, votes or spans, on the Data page."""

import io
from dataclasses import dataclass

from arena.errors import ArenaError, Message, explain
from arena.exchange.imports.imported import Imported, ImportedAnswers
from arena.exchange.imports.own_set import SetFindings, SetPreview
from arena.exchange.imports.preview import Preview, PreviewRow
from arena.exchange.imports.uploaded import ImportPlan, ImportProgress, UploadJob, preview_upload
from arena.io.archives import check_room
from arena.io.pictures import data_address, normalise, thumbnail
from arena.records.runs import Selection
from arena.ui.actions import Caller
from arena.workflows.benchmark.own_sets import choice_columns
from evaluators.benchmarks.heron import QUESTIONS as HERON_QUESTIONS
from evaluators.reading.columns import ColumnRole, Columns
from evaluators.reading.rows import Row, fold

_THUMBNAIL = (240, 180)
_MOST_TABLES = 200


@dataclass(frozen=True)
class UploadStatus:
    progress: ImportProgress
    ended: bool
    error: Message | None
    outcome: Selection | Imported | ImportedAnswers | None  # a `Selection` for a set


@dataclass(frozen=True)
class UploadContents:
    tables: list[str]
    pictures: int
    whole: bool  # as a set, it is likelier to be the folder than any one table


@dataclass(frozen=True)
class RowView:
    cells: dict[str, str]
    picture: str | None  # a data address, since the picture is not stored
    problem: Message | None


@dataclass(frozen=True)
class PreviewView:
    layout: str
    columns: list[str]
    roles: dict[str, str]
    required: list[str]
    choices: list[str]  # the columns that could hold one choice each
    by_letter: bool  # whether they do
    rows: list[RowView]
    name: str
    model: str
    needs_model: bool
    problem: Message | None
    findings: SetFindings | None


def begin_upload(caller: Caller, files: int, size: int) -> str:
    """Returns its token. What is too large is refused before any of it is sent."""
    check_room(files, size)
    return caller.services.uploads.begin()


def discard_upload(caller: Caller, token: str) -> None:
    caller.services.jobs.forget(lambda job: job.key == token and not job.ended)
    caller.services.uploads.discard(token)


def _start(caller: Caller, token: str, plan: ImportPlan | None) -> None:
    if caller.services.jobs.under_way(token):
        raise ArenaError("These files are being imported. Wait, or cancel it.")
    caller.services.jobs.start(UploadJob(token, caller.actor, caller.services.uploads.get(token), plan))


def unpack_upload(caller: Caller, token: str) -> None:
    _start(caller, token, None)


def start_import(caller: Caller, token: str, plan: ImportPlan) -> None:
    _start(caller, token, plan)


def import_under_way(caller: Caller) -> str | None:
    """Its token, for a page that was reloaded meanwhile."""
    own = (job for job in caller.services.jobs.live(UploadJob) if job.owner == caller.actor)
    return next((job.key for job in own if job.progress.stage != "unpacking"), None)


def upload_status(caller: Caller, token: str) -> UploadStatus:
    if (job := caller.services.jobs.find(token, UploadJob)) is None:
        raise ArenaError("Those files are gone from the server. Choose them again.")
    ended = job.ended  # read first, so that what follows is final if it has
    return UploadStatus(job.progress, ended, job.error, job.outcome)


def upload_contents(caller: Caller, token: str) -> UploadContents:
    upload = caller.services.uploads.get(token)
    tables, pictures = upload.tables(), upload.pictures()
    if not (tables or pictures):
        if (job := caller.services.jobs.find(token, UploadJob)) and job.error:
            raise ArenaError.of(job.error)
        if packed := next(upload.folder.rglob("*.[zZ][iI][pP]"), None):
            raise ArenaError(
                "{name} is not unpacked inside a folder or a zip file. Send it by itself.", name=packed.name
            )
        raise ArenaError("There is no table and no picture among these files.")
    whole = (upload.root / HERON_QUESTIONS).is_file() or all(name.lower().endswith(".txt") for name in tables)
    return UploadContents(tables[:_MOST_TABLES], pictures, whole and pictures > 0)


def import_preview(caller: Caller, token: str, plan: ImportPlan) -> PreviewView:
    found = preview_upload(caller.arena, caller.services.uploads.get(token), plan)
    return PreviewView(
        layout=found.layout,
        columns=found.columns,
        roles=found.roles,
        required=found.required,
        choices=_choice_columns(found),
        by_letter=not (found.roles.get("choices") or "choices" in plan.columns),
        rows=[*map(_row_view, found.rows)],
        name=found.name,
        model=found.model,
        needs_model=found.needs_model,
        problem=found.problem,
        findings=found.findings if isinstance(found, SetPreview) else None,
    )


def _choice_columns(found: Preview) -> list[str]:
    free = {fold(name): name for name in found.columns if name not in found.roles.values()}
    names = choice_columns(Row("", dict.fromkeys(free)), Columns([ColumnRole("choices")]))
    return [free[name] for name in names] if "choices" in found.roles else []


def _row_view(row: PreviewRow) -> RowView:
    if row.picture is None:
        return RowView(row.cells, None, row.problem)
    try:
        data = normalise(row.picture.read(), row.picture.page).data
    except (ArenaError, OSError) as error:
        return RowView(row.cells, None, row.problem or explain(error))
    return RowView(row.cells, data_address(thumbnail(io.BytesIO(data), _THUMBNAIL)), row.problem)


def kept_sets(caller: Caller) -> list[Selection]:
    return caller.arena.store.sets.all()


def remove_set(caller: Caller, id: str) -> None:
    caller.arena.store.sets.remove(id)


ACTIONS = (
    *(begin_upload, unpack_upload, upload_status, upload_contents, discard_upload),
    *(import_preview, start_import, import_under_way, kept_sets, remove_set),
)
