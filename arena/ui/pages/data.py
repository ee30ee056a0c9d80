"""The Data page's actions."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from arena.errors import ArenaError, Message
from arena.exchange.exports import exporting
from arena.exchange.exports.dpo import DpoRow
from arena.exchange.exports.exporting import KINDS, Split
from arena.exchange.exports.filters import Filters, FoundAnswers
from arena.exchange.exports.jsonl import to_json
from arena.exchange.exports.label_studio import StudioTask
from arena.exchange.exports.pseudonyms import naming
from arena.exchange.exports.results import ExportResult
from arena.exchange.exports.rows import ExportRow, ExportSource, PicturePath, cells
from arena.exchange.exports.sft import SftRow
from arena.io.text import encodable
from arena.records.answers import distinct_labels
from arena.ui.actions import Caller
from arena.ui.http.downloads import DownloadJob
from arena.ui.pages.history import Filter, browsing, found_ids
from arena.ui.pages.report import check_reportable
from arena.workflows.label.editing import told_apart

_SHOWN, _COUNTED = 6, 400  # counting further would take as long as exporting
_CELL, _SAMPLE = 200, 20_000  # characters
_PREVIEWED = {
    "answers": ("model", "prompt", "text", "benchmark_score", "human_score"),
    "battles": ("model_a", "model_b", "winner", "judge", "judge_kind", "blind"),
    "spans": ("model", "prompt", "response", "hard_labels"),
    "dpo": ("prompt", "chosen", "rejected", "origin", "model_made"),
    "sft": ("prompt", "completion", "origin", "model_made", "corrected_by"),
    "label-studio": ("prompt", "response", "annotations", "predictions"),
}


@dataclass(frozen=True)
class ExportOffer:
    filters: tuple[str, ...]
    formats: list[str]


@dataclass(frozen=True)
class ExportChoices:
    kinds: dict[str, ExportOffer]
    models: list[str]
    runs: list[tuple[str, str]]  # id and name, as in `queues`
    queues: list[tuple[str, str]]
    collections: list[str]
    judges: list[str]  # those that have voted


@dataclass(frozen=True)
class ExportPreviewRow:
    picture_id: str | None
    cells: list[str]


@dataclass(frozen=True)
class ExportPreview:
    columns: tuple[str, ...]
    rows: list[ExportPreviewRow]
    count: int
    more: bool
    sample: str  # the first row in full
    warnings: list[Message]  # what was left out, once all the rows are counted


@dataclass(frozen=True)
class ExportProgress:
    """Without the result's paths, which are gone once the download is packed."""

    rows: int
    ended: bool
    ready: bool
    error: Message | None
    warnings: list[Message]


def export_choices(caller: Caller) -> ExportChoices:
    store = caller.arena.store
    return ExportChoices(
        kinds={
            name: ExportOffer(
                kind.filters, list(dict.fromkeys(each.suffix for each in kind.formats.values()))
            )
            for name, kind in KINDS.items()
        },
        models=sorted(distinct_labels(store.answers.models()).values()),
        runs=[
            (run.id, f"{run.selection.name}, {run.model.label}, {run.name or run.id[:6]}")
            for run in store.runs.all()
            if not run.archived
        ],
        queues=[(queue.id, queue.name) for queue in told_apart(store.queues.all())],
        collections=store.battles.collections(),
        judges=store.finder.voting_judges(),
    )


def _narrowed(caller: Caller, filters: Filters, found: Filter | None) -> Filters:
    if not found:
        return filters
    run_ids = tuple(run.id for run in browsing(caller).runs(found) or ())
    answers = FoundAnswers(frozenset(found_ids(caller, found)), run_ids, named=bool(found.run or found.model))
    return replace(filters, answers=answers)


def export_preview(
    caller: Caller, kind: str, filters: Filters, names: bool, found: Filter | None = None
) -> ExportPreview:
    filters = _narrowed(caller, filters, found)
    if kind not in _PREVIEWED:
        raise ArenaError("This page is out of date. Reload it.")
    source = ExportSource(caller.arena.store, filters, naming(caller.arena.store, names=names))
    rows = exporting.kind_of(kind, filters).rows(source)
    shown = list(islice(rows, _SHOWN))
    count = len(shown) + sum(1 for _ in islice(rows, _COUNTED - _SHOWN))
    more = next(rows, None) is not None
    return ExportPreview(
        columns=_PREVIEWED[kind],
        rows=[_previewed(source, row, _PREVIEWED[kind]) for row in shown],
        count=count,
        more=more,
        sample=_short(to_json(shown[0], indent=2), _SAMPLE) if shown else "",
        warnings=[] if more else source.warnings(),
    )


def _previewed(source: ExportSource, row: ExportRow, columns: tuple[str, ...]) -> ExportPreviewRow:
    values = cells(row)
    if isinstance(row, StudioTask):
        values = {**cells(row.data), "annotations": len(row.annotations), "predictions": len(row.predictions)}
    elif isinstance(row, DpoRow):
        values |= {name: str(values[name][-1]) for name in ("prompt", "chosen", "rejected")}
    elif isinstance(row, SftRow):
        values |= {name: str(values[name][-1]) for name in ("prompt", "completion")}
    picture = source.pictures.get(PicturePath(row.subject))
    texts = [v if isinstance(v, str) else "" if v is None else to_json(v) for v in map(values.get, columns)]
    return ExportPreviewRow(picture.id if picture else None, [_short(text, _CELL) for text in texts])


def _short(text: str, limit: int) -> str:
    return encodable(text if len(text) <= limit else f"{text[:limit]}…")


def start_export(
    caller: Caller,
    kind: str,
    format: str,
    filters: Filters,
    names: bool,
    split: Split | None,
    found: Filter | None = None,
) -> str:
    """Returns the job's key, which is the download's token too."""
    arena, filters = caller.arena, _narrowed(caller, filters, found)
    exporting.kind_of(kind, filters)
    if kind == "report":
        check_reportable(caller, filters)
    name_of = naming(arena.store, names=names)

    def write(folder: Path, on_row: Callable[[], None]) -> ExportResult:
        return exporting.export(
            arena.store, kind, folder, format, filters=filters, split=split, name_of=name_of, on_row=on_row
        )

    caller.services.jobs.start(job := DownloadJob(f"vlm-arena-{kind}", write))
    return job.key


def export_progress(caller: Caller, token: str) -> ExportProgress:
    if (job := caller.services.jobs.find(token, DownloadJob)) is None:
        raise ArenaError("That export is gone. Start it again.")
    ended, done = job.ended, job.exported
    return ExportProgress(job.rows, ended, done is not None, job.error, done.warnings if done else [])


ACTIONS = (export_choices, export_preview, start_export, export_progress)
