"""Label Studio's JSON export: tasks, each with its `data` and `annotations`."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from arena.errors import ArenaError, message
from arena.exchange.exports.label_studio import LOCAL_FILES, TaskData
from arena.exchange.exports.rows import columns
from arena.exchange.imports.boxes import tied_rectangles, with_rectangle
from arena.exchange.imports.imported import Losses
from arena.exchange.imports.layouts.protocol import GivenLabels, SpanLayout
from arena.exchange.imports.marks import quoted_marks
from arena.exchange.imports.times import seconds_since_1970
from arena.records.annotations import Mark
from evaluators.reading.layouts import Cells, with_values
from evaluators.reading.rows import Row, fold

_PREDICTIONS = message("Tasks whose predictions were left out")
_OTHER_RESULTS = message("Results that were left out, not being spans of the answer")
_OWN_FIELDS = ("annotator", "score", "correction", "delete", "note")  # of the config that we export


def local_name(address: object) -> object:
    return address.removeprefix(LOCAL_FILES) if isinstance(address, str) else address


def person(given: Any) -> str:
    """A number, or in some exports the whole account."""
    return str((given.get("email") or given.get("id") if isinstance(given, dict) else given) or "anonymous")


def _flat(row: Row) -> Row:
    if not isinstance(data := row.values.get("data"), dict):
        raise row.error(message("It is not a task as Label Studio exports one."))
    own = {name: row.values[name] for name in ("id", "annotations", "predictions") if name in row.values}
    values = {
        fold(name): local_name(value) if "?d=" in str(value)[:30] else value for name, value in data.items()
    }
    return with_values(row, {**values, **own}, without=row.values)


def _labels(cells: Cells, text: str, losses: Losses) -> list[GivenLabels]:
    if cells.row.values.get("predictions"):
        losses.add(_PREDICTIONS, cells.place)
    try:
        submitted = [each for each in cells.raw("spans") or () if not each.get("was_cancelled")]
        return [_annotation(each, cells, text, losses) for each in submitted]
    except (TypeError, KeyError, AttributeError, IndexError) as error:
        raise ArenaError("It is not a task as Label Studio exports one.") from error


def _annotation(given: dict[str, Any], cells: Cells, text: str, losses: Losses) -> GivenLabels:
    spans, others, said = [], [], dict[tuple[Any, Any], Any]()  # by field, and by span if it has one
    for result in given["result"]:
        if result.get("type") == "labels" and _is_on_the_answer(result, cells):
            spans.append(result)
        elif (name := result.get("from_name")) in _OWN_FIELDS:
            said[name, result.get("id") if "start" in result["value"] else None] = result["value"]
        else:
            others.append(result)
    for relation, id_, rectangle in [*tied_rectangles(others)]:
        if ("box", id_) not in said and any(span.get("id") == id_ for span in spans):
            said["box", id_] = rectangle
            others = [each for each in others if each not in (relation, rectangle)]
    for _ in others:
        losses.add(_OTHER_RESULTS, cells.place)
    score = said.get(("score", None), {}).get("number")
    if score is not None and score not in range(1, 11):
        raise ArenaError("A score is from 1 to 10.")
    time = given.get("updated_at") or given.get("created_at")
    return GivenLabels(
        annotator=_typed(said.get(("annotator", None))) or person(given.get("completed_by")),
        marks=tuple(mark for span in spans for mark in _marks(span, said, text, cells.place, losses)),
        score=score and int(score),
        final=bool(given.get("ground_truth")),
        time=seconds_since_1970(str(time)) if time else None,
        exported_by_us=any(result.get("id") == "by" for result in given["result"]),
    )


def _is_on_the_answer(result: dict[str, Any], cells: Cells) -> bool:
    """A project may let people mark the question too. `to_name` is usually the key in `data`."""
    target = fold(str(result.get("to_name")))
    if target == cells.columns["response"] or target not in cells.row.values:
        return True
    if target == cells.columns.get("question"):
        return False
    raise ArenaError(
        "Its spans are in {column}. If that is the answer, add --column response={column}.", column=target
    )


def _marks(
    span: dict[str, Any], said: dict[tuple[Any, Any], Any], text: str, place: str, losses: Losses
) -> Iterator[Mark]:
    correction, note = (_typed(said.get((name, span.get("id")))) for name in ("correction", "note"))
    deleted = said.get(("delete", span.get("id")), {}).get("choices")
    rectangle = said.get(("box", span.get("id")))
    for mark in quoted_marks(span["value"], text, place, losses):
        boxed = with_rectangle(mark, rectangle) if rectangle else mark
        yield replace(boxed, correction=correction or ("" if deleted else None), note=note)


def _typed(value: dict[str, Any] | None) -> str:
    lines = (value or {}).get("text") or ()
    return lines if isinstance(lines, str) else "\n".join(lines)


LAYOUT = SpanLayout(
    name="Label Studio",
    marks=("data", "annotations"),
    flatten=lambda path: _flat,
    labels=_labels,
    pictures_beside=False,
    bookkeeping=(*columns(TaskData), "predictions"),
)
