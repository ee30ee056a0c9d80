"""From a file's offsets to marks, whose offsets count code points."""

import ast
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from arena.errors import ArenaError, message
from arena.exchange.imports.boxes import with_box
from arena.exchange.imports.imported import Losses
from arena.io.text import encodable
from arena.records.annotations import Mark

_UNCHECKED = message("Spans near an emoji that do not quote their text, and were taken to count code points")
SCORE_KEYS = ("score", "prob", "probability", "confidence", "doubt")  # of a detector's span
_BEYOND_16_BITS = re.compile("[\U00010000-\U0010ffff]")


def parsed(cell: Any) -> Any:
    """JSON in a spreadsheet's cell. Anything else comes back as it is."""
    with suppress(ValueError, RecursionError):
        return json.loads(cell) if isinstance(cell, str) else cell
    return cell


def listed_spans(cell: Any) -> list[Any]:
    """A cell's list, which in a spreadsheet is JSON, or Python's way of writing it, as pandas does."""
    spans = parsed(cell)
    if isinstance(spans, str):
        with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            spans = ast.literal_eval(spans.strip())
    if not isinstance(spans, list):
        raise ArenaError("The spans must be a list, each with start and end, and [] where there are none.")
    return spans


def spans_in(cell: Any, text: str) -> tuple[Mark, ...]:
    """Each is [start, end], or has `start`, `end` and perhaps `label`. Any `text` must be at that place."""
    return tuple(mark_of(_placed(span, text), text) for span in listed_spans(cell))


def _placed(span: Any, text: str) -> Any:
    if not (isinstance(span, dict) and isinstance(span.get("text"), str)):
        return span
    start, end = _located([span.get("start"), span.get("end")], span["text"], text)
    return {**span, "start": start, "end": end}


def mark_of(span: Any, text: str) -> Mark:
    if isinstance(span, dict):
        bounds, label = [span.get("start"), span.get("end")], span.get("label") or span.get("type")
        return with_box(mark_at(bounds, text, label, span.get("correction"), span.get("note")), span)
    match span:
        case [start, end, str() as label]:
            return mark_at([start, end], text, label)
    return mark_at(span, text)


def mark_at(
    bounds: object, text: str, label: object = None, correction: object = None, note: object = None
) -> Mark:
    match bounds:
        case [int() | float() as start, int() | float() as end] if (
            0 <= start <= end <= len(text) and start % 1 == end % 1 == 0
        ):
            start, end, correction = int(start), int(end), None if correction is None else str(correction)
            return Mark(
                start, end, text[start:end], str(label or ""), correction, str(note or ""), "imported"
            )
    raise ArenaError(
        "{span} is not a span within the answer's {length} characters.",
        span=str(bounds)[:60],
        length=len(text),
    )


def quoted_marks(span: Mapping[str, Any], text: str, place: str, losses: Losses) -> list[Mark]:
    """A span of Label Studio's, once for each of its labels. Its quote says how its offsets were counted."""
    bounds, quote = [span.get("start"), span.get("end")], span.get("text")
    if isinstance(quote, str):
        bounds = _located(bounds, quote, text)
    labels = span.get("labels") or [""]
    marks = [mark_at(bounds, text, "" if label == "untyped" else label) for label in labels]
    if quote is None and _BEYOND_16_BITS.search(text, 0, marks[0].end):
        losses.add(_UNCHECKED, place)
    return marks


def _located(bounds: list[Any], quote: str, text: str) -> list[Any]:
    for start, end in _readings(bounds, text):
        if _plain(text[start:end]) == _plain(quote):
            return [start, end]
    raise ArenaError("The span '{text}' is not at that place in the answer.", text=quote[:60])


def _readings(bounds: list[Any], text: str) -> Iterator[tuple[int, int]]:
    """As code points; then as older releases counted, in UTF-16 units, and with a CRLF as one."""
    if not all(isinstance(each, int | float) and each % 1 == 0 for each in bounds):
        return
    if bounds[1] <= len(text):
        yield int(bounds[0]), int(bounds[1])
    for astral, crlf in ((2, 2), (1, 1), (2, 1)):
        offsets, counted = {0: 0}, 0
        for unit in re.finditer(r"\r\n|.", text, re.DOTALL):
            counted += crlf if unit[0] == "\r\n" else astral if unit[0] > "\uffff" else 1
            offsets[counted] = unit.end()
        if bounds[0] in offsets and bounds[1] in offsets:
            yield offsets[bounds[0]], offsets[bounds[1]]


def _plain(quote: str) -> str:
    """Label Studio writes a quote's line breaks as a backslash and an n."""
    return re.sub(r"(\\n|[\r\n])+", "\n", encodable(quote).replace("\xa0", " "))
