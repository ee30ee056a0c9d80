"""JSON objects: one a line, in an array, or in an array under one key, as in COCO's captions."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from arena.exchange.training.edits import edited_json, write_text
from arena.exchange.training.layouts import coco
from arena.exchange.training.protocol import Caption, Changes, SetFile, SetLayout
from arena.exchange.training.table_captions import table_captions
from evaluators.reading.charsets import read_text
from evaluators.reading.json_files import Member, members, placed_objects, skip_space, unwrapped
from evaluators.reading.tables import object_rows

_MAX_BYTES = 2_000_000_000  # the text is held whole; LLaVA 1.5's file has half of this
_WRAPPERS = ("annotations", "data")


def _read(file: SetFile) -> Iterator[Caption]:
    text = unwrapped(read_text(file.path, _MAX_BYTES, file.encoding))
    parts = _parts(text)
    if (wrapped := _wrapped(parts)) is None:
        return table_captions(file, object_rows(file.path, placed_objects(text, file.path.name)))
    rows = object_rows(
        file.path, (each._replace(key=int(each.key) + 1) for each in members(text, wrapped.start))
    )
    return table_captions(file, coco.with_pictures(rows, parts))


def _parts(text: str) -> dict[str | int, Member]:
    """If the whole text is one object. A fault is reported when the rows are read."""
    with suppress(ValueError, RecursionError):
        if text.startswith("{", start := skip_space(text, 0)):
            parts = {each.key: each for each in members(text, start)}
            closing = skip_space(text, max((each.end for each in parts.values()), default=start + 1))
            return parts if skip_space(text, closing + 1) == len(text) else {}
    return {}


def _wrapped(parts: dict[str | int, Member]) -> Member | None:
    """An object with a caption of its own is a row, whatever else it holds."""
    if any(key in parts for key in ("caption", "text", "response", "conversations", "messages")):
        return None
    lists = (parts[key] for key in _WRAPPERS if key in parts and isinstance(parts[key].value, list))
    return next((each for each in lists if all(isinstance(row, dict) for row in each.value)), None)


def _write(file: SetFile, changes: Changes, out: Path) -> None:
    def edit(text: str) -> Iterator[str]:
        unused = coco.pictures_left_bare(text, _parts(text), changes.dropped) if changes.dropped else set()
        return edited_json(text, Changes(changes.texts, changes.dropped | unused))

    write_text(file, out, edit)


LAYOUT = SetLayout("JSON", (".json", ".jsonl", ".ndjson"), _read, _write)
