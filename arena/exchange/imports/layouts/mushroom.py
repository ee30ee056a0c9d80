"""Mu-SHROOM's files, our own `spans` export, and a plain table with a list of spans in each row."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from arena.errors import ArenaError
from arena.exchange.exports.rows import columns
from arena.exchange.exports.spans import SpanRow
from arena.exchange.imports.imported import Losses
from arena.exchange.imports.layouts.protocol import UNNAMED, GivenLabels, SpanLayout
from arena.exchange.imports.marks import SCORE_KEYS, listed_spans, mark_of, parsed, spans_in
from evaluators.reading.layouts import Cells


def _labels(cells: Cells, text: str, losses: Losses) -> Iterator[GivenLabels]:
    ours = "model_spans" in cells.row.values
    if _is_plain(cells):
        if cells.raw("spans") not in (None, ""):  # an empty cell does not say that anyone has looked
            annotator = cells.row.name("annotator", "detector", "marker") or UNNAMED
            places = listed_spans(cells.raw("spans"))
            yield _with_signs(GivenLabels(annotator, spans_in(places, text)), places)
        return
    ruling = parsed(cells.row.values.get("ruling")) if ours else None
    for final, people in ((False, _annotators(cells)), (True, _people([ruling], "ruling") if ruling else [])):
        for annotator, places, score in people:
            if score is not None and score not in range(1, 11):
                raise ArenaError("A score is from 1 to 10.")
            marks = tuple(mark_of(place, text) for place in places)
            given = GivenLabels(annotator, marks, score and int(score), final, exported_by_us=ours)
            yield _with_signs(given, places)


def _with_signs(given: GivenLabels, places: list[Any]) -> GivenLabels:
    """What shows that a model marked them."""
    spans = [each if isinstance(each, dict) else {} for each in places]
    return replace(
        given,
        scored=any(span.get(key) is not None for span in spans for key in SCORE_KEYS),
        suggested=all(span.get("origin") in ("judge", "verifier") for span in spans),
    )


def _is_plain(cells: Cells) -> bool:
    """Whether the cell lists spans, and not annotators."""
    if cells.columns.get("spans") in ("annotations", "hard_labels"):
        return False
    cell = cells.raw("spans")
    if cell in (None, ""):
        return True
    if isinstance(parsed(cell), dict):
        return False
    return not any(isinstance(each, dict) and "spans" in each for each in listed_spans(cell))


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
            return [
                (str(each.get("marker") or each["annotator"]), list(each["spans"]), each.get("score"))
                for each in value
            ]
        return [(str(name), list(places), None) for name, places in value.items()]
    except (TypeError, KeyError, AttributeError) as error:
        raise ArenaError(
            "{column} must give each annotator a list of [start, end].", column=column
        ) from error


LAYOUT = SpanLayout(
    name="Mu-SHROOM",
    labels=_labels,
    bookkeeping=(*columns(SpanRow), "annotator"),
)
