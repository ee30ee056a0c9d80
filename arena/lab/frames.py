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
from arena.records.answers import distinct_labels
from arena.records.page_fields import PAGE_ONLY
from arena.store import Store
from arena.workflows.benchmark.run_result import RunResult
from arena.workflows.benchmark.scoreboard import Scoreboard
from arena.workflows.rank.results import BoardResult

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
    "refuted_per_hundred",
    "claims_checked",
    "checked_by",
)


def _frame(rows: Sequence[object], names: Sequence[str]) -> "DataFrame":
    import pandas  # a third of a second, which commands need not pay

    return pandas.DataFrame(rows, columns=list(names))


def records_frame(records: Sequence[Any], kind: type[Any]) -> "DataFrame":
    names = [column.name for column in fields(kind) if column.metadata != PAGE_ONLY]
    return _frame([*map(vars, records)], names)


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
    rows = [
        _run_row(result, run.selection.title, labels.get(result.identity.id, result.label))
        for run, result in zip(runs, Scoreboard(store).run_results(runs, judge), strict=True)
        if scope.takes_run(result.identity, result.created_at)
    ]
    return _frame(rows, [*dict.fromkeys([*_RUN_COLUMNS, *(name for row in rows for name in row)])])


def _run_row(run: RunResult, benchmark: str, label: str) -> dict[str, object]:
    """The record's own fields, but for those that a frame names or flattens as the exports do."""
    return {
        **{figure.name: figure.value for figure in run.figures if not figure.section},
        **{name: value for name, value in vars(run).items() if name in _RUN_COLUMNS},
        "run_id": run.id,
        "benchmark": benchmark,
        "model": label,
        "benchmark_score": run.headline.value,
        "lower": run.headline.lower,
        "upper": run.headline.upper,
        "decoding": asdict(run.decoding) if run.decoding else None,
        "control": run.control or "",
    }


def board_frame(board: BoardResult) -> "DataFrame":
    for note in board.notes:  # a frame has no place for what is true of the whole board
        warnings.warn(note, stacklevel=4)
    rows = [dict(vars(rating)) for rating in board.ratings]
    for verifier in board.verifiers[:1]:  # one for the whole column, so that its figures can be compared
        for row, rating in zip(rows, board.ratings, strict=True):
            if own := rating.refuted_by(verifier):
                row.update(refuted_per_hundred=own.per_hundred, claims_checked=own.checked, checked_by=own.by)
    return _frame(rows, _BOARD_COLUMNS)
