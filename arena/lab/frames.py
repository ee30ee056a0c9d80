"""The store as pandas frames."""

import json
import warnings
from collections.abc import Sequence
from dataclasses import asdict, fields
from typing import TYPE_CHECKING, Any

from arena.exchange.exports import exporting
from arena.exchange.exports.filters import Filters, Scope
from arena.exchange.exports.jsonl import to_json
from arena.exchange.exports.pseudonyms import naming
from arena.exchange.exports.rows import ExportSource
from arena.lab.boards import BoardResult
from arena.records.answers import distinct_labels
from arena.store import Store
from arena.workflows.benchmark.results import Summary, summaries_of

if TYPE_CHECKING:
    from pandas import DataFrame

_OF_RUNS = ("models", "runs", "since", "until")
_RUN_COLUMNS = (
    *("run_id", "benchmark", "model", "items", "answered", "failed", "benchmark_score", "lower", "upper"),
    *("judge", "graded", "ungraded", "unjudged", "refine", "decoding", "created_at"),
    *("system", "control", "name", "note", "archived", "complete"),
)
_BOARD_COLUMNS = (
    "rank",
    "model",
    "rating",
    "lower",
    "upper",
    "votes",
    "group",
    "note",
    "system",
    "position",
    "worst_rank",
)


def _frame(rows: Sequence[object], names: Sequence[str]) -> "DataFrame":
    import pandas  # a third of a second, which commands need not pay

    return pandas.DataFrame(rows, columns=list(names))


def records_frame(records: Sequence[Any], kind: type[Any]) -> "DataFrame":
    return _frame([*map(asdict, records)], [column.name for column in fields(kind)])


def export_frame(store: Store, name: str, filters: Filters, *, names: bool) -> "DataFrame":
    """What the JSON Lines export would hold, but with each picture's place in the store."""
    kind, source = exporting.kind_of(name, filters), ExportSource(store, filters, naming(store, names=names))
    rows = [json.loads(to_json(row)) for row in kind.rows(source)]
    for warning in source.warnings():  # a frame has no place for what was left out
        warnings.warn(str(warning), stacklevel=4)
    stored = {path: str(store.pictures.path(picture)) for path, picture in source.pictures.items()}
    for row in rows:
        row["image"] = stored.get(row.get("image"))
        for image in row.get("images", ()):
            image["path"] = stored[image["path"]]
    return _frame(rows, [column.name for column in fields(kind.record)])


def runs_frame(store: Store, filters: Filters, judge: str | None) -> "DataFrame":
    filters.allow_only(_OF_RUNS, "runs")
    scope, labels = Scope(store, filters), distinct_labels(store.answers.models())
    runs = [*map(store.runs.get, filters.runs)] or store.runs.all()
    rows = []
    for summary in summaries_of(store, runs, judge):
        model = summary.model
        if scope.takes_run(model, summary.run.created_at):
            rows.append(_run_row(summary, labels.get(model.id, model.label)))
    return _frame(rows, [*dict.fromkeys([*_RUN_COLUMNS, *(name for row in rows for name in row)])])


def _run_row(summary: Summary, label: str) -> dict[str, object]:
    run, coverage, headline = summary.run, summary.coverage, summary.headline
    return {
        **{figure.name: figure.value for figure in summary.figures if not figure.section},
        "run_id": run.id,
        "benchmark": run.selection.title,
        "model": label,
        "items": run.selection.items,
        "answered": coverage.answered,
        "failed": coverage.failed,
        "benchmark_score": headline.value,
        "lower": headline.lower,
        "upper": headline.upper,
        **{name: getattr(summary, name) for name in ("judge", "graded", "ungraded", "unjudged")},
        "refine": run.refine,
        "decoding": asdict(run.decoding) if run.decoding else None,
        "created_at": run.created_at,
        "system": run.model.system,
        "control": run.model.control,
        **{name: getattr(run, name) for name in ("name", "note", "archived")},
        "complete": summary.complete,
    }


def board_frame(board: BoardResult) -> "DataFrame":
    for note in board.notes:  # a frame has no place for what is true of the whole board
        warnings.warn(note, stacklevel=4)
    return _frame([vars(rating) for rating in board.ratings], _BOARD_COLUMNS)
