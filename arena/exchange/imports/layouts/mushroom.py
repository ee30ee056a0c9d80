"""Mu-SHROOM's files, and our own `spans` export."""

from collections.abc import Iterator
from typing import Any

from arena.errors import ArenaError
from arena.exchange.exports.rows import columns
from arena.exchange.exports.spans import SpanRow
from arena.exchange.imports.boxes import with_box
from arena.exchange.imports.imported import Losses
from arena.exchange.imports.layouts.protocol import UNNAMED, GivenLabels, SpanLayout
from arena.exchange.imports.marks import mark_at, parsed
from arena.records.annotations import Mark
from evaluators.reading.layouts import Cells


def _labels(cells: Cells, text: str, losses: Losses) -> Iterator[GivenLabels]:
    ours = "model_spans" in cells.row.values
    ruling = parsed(cells.row.values.get("ruling")) if ours else None
    for final, people in ((False, _annotators(cells)), (True, _people([ruling], "ruling") if ruling else [])):
        for annotator, places, score in people:
            if score is not None and score not in range(1, 11):
                raise ArenaError("A score is from 1 to 10.")
            marks = tuple(_mark(place, text) for place in places)
            yield GivenLabels(annotator, marks, score and int(score), final, exported_by_us=ours)


def _annotators(cells: Cells) -> list[tuple[str, list[Any], Any]]:
    """A file without each annotator's spans gives its agreed ones, as one annotator's."""
    column, values = cells.columns.get("spans", "annotations"), cells.row.values
    column = "hard_labels" if values.get(column) in (None, "", {}) and "hard_labels" in values else column
    value = parsed(values.get(column))
    return _people({UNNAMED: value} if column == "hard_labels" else value, column)


def _people(value: Any, column: str) -> list[tuple[str, list[Any], Any]]:
    """Each one's name, spans and score."""
    try:
        if isinstance(value, list):
            return [(str(each["annotator"]), list(each["spans"]), each.get("score")) for each in value]
        return [(str(name), list(places), None) for name, places in value.items()]
    except (TypeError, KeyError, AttributeError) as error:
        raise ArenaError(
            "{column} must give each annotator a list of [start, end].", column=column
        ) from error


def _mark(place: Any, text: str) -> Mark:
    if not isinstance(place, dict):
        return mark_at(place, text)
    bounds = [place.get("start"), place.get("end")]
    return with_box(mark_at(bounds, text, *map(place.get, ("label", "correction", "note"))), place)


LAYOUT = SpanLayout(
    name="Mu-SHROOM",
    labels=_labels,
    bookkeeping=columns(SpanRow),
)
