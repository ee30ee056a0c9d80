"""Label Studio's JSON-MIN and CSV exports: a row for each annotation, with the task's data beside it."""

from collections.abc import Iterator

from arena.errors import ArenaError
from arena.exchange.imports.imported import Losses
from arena.exchange.imports.layouts.label_studio import local_name, person
from arena.exchange.imports.layouts.protocol import GivenLabels, SpanLayout
from arena.exchange.imports.marks import parsed, quoted_marks
from arena.exchange.imports.times import seconds_since_1970
from evaluators.reading.layouts import Cells, with_values
from evaluators.reading.rows import Row


def _flat(row: Row) -> Row:
    return with_values(row, {name: local_name(value) for name, value in row.values.items()})


def _labels(cells: Cells, text: str, losses: Losses) -> Iterator[GivenLabels]:
    row = cells.row
    if not row.name("annotation_id"):
        return
    spans = parsed(cells.raw("spans") or [])
    if not isinstance(spans, list) or not all(isinstance(span, dict) for span in spans):
        raise ArenaError("It is not a task as Label Studio exports one.")
    marks = tuple(mark for span in spans for mark in quoted_marks(span, text, row.place, losses))
    time = row.name("updated_at", "created_at")
    annotator = row.values.get("annotator")
    name = person(annotator if isinstance(annotator, dict) else row.name("annotator"))
    yield GivenLabels(name, marks, time=seconds_since_1970(time) if time else None)


LAYOUT = SpanLayout(
    name="Label Studio",
    marks=("annotator", "annotation_id"),
    columns={"spans": ("label", "labels")},
    flatten=lambda path: _flat,
    labels=_labels,
    pictures_beside=False,
    bookkeeping=("annotator", "annotation_id", "answer_id", "created_at", "updated_at", "lead_time"),
)
