"""Putting new texts into a row or a text file, and leaving everything around them as it was."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

from arena.exchange.training.protocol import Changes, SetFile
from evaluators.reading.charsets import rewritten
from evaluators.reading.files import read
from evaluators.reading.json_files import members, skip_space, unwrapped
from evaluators.reading.rows import Keys, written_list

_HALF_A_PAIR = re.compile("[\ud800-\udfff]")
_REST_OF_LINE = re.compile(r"[ \t]*(?:\r\n?|\n)?")


def with_text(value: Any, keys: Keys, text: str) -> Any:
    """A string on the way is a list that was written out, as JSON or by Python."""
    if not keys:  # a list that was read as one text is one of tags
        return [tag.strip() for tag in text.split(",") if tag.strip()] if isinstance(value, list) else text
    if isinstance(value, str):
        try:
            return json_with(value, {keys: text}, value.isascii())
        except ValueError:
            return repr(with_text(written_list(value), keys, text))
    changed = value.copy()
    changed[keys[0]] = with_text(value[keys[0]], keys[1:], text)
    return changed


def json_with(written: str, texts: Mapping[Keys, str], ascii_only: bool) -> str:
    """Only the strings are written again, so numbers, spacing and the order of keys stay."""
    for keys, text in texts.items():
        start = skip_space(written, 0)
        while keys and written[start] in "[{":
            _, value, start, end = {each.key: each for each in members(written, start)}[keys[0]]
            keys = keys[1:]
        new = json.dumps(with_text(value, keys, text), ensure_ascii=ascii_only)
        new = _HALF_A_PAIR.sub(lambda half: json.dumps(half[0])[1:-1], new)
        written = written[:start] + new + written[end:]
    return written


def edited_json(text: str, changes: Changes) -> Iterator[str]:
    """The rows are objects, in an array or one after another."""
    held, done, ascii_only = "", 0, text.isascii()  # what is held back may end in a comma too many
    for row in changes.rows():
        if before := text[done : row.start]:
            yield held
            held = before
        done = row.end
        if row in changes.texts:
            yield held
            held = json_with(text[row.start : row.end], changes.texts[row], ascii_only)
        elif text.startswith(",", after := skip_space(text, row.end)):
            done = skip_space(text, after + 1)
        elif text.startswith("]", after):
            held = held.rstrip().removesuffix(",")
        elif rest := _REST_OF_LINE.match(text, row.end):
            done = rest.end()
    yield from (held, text[done:])


def cells_with(texts: Mapping[Keys, str], cells: Mapping[Any, str]) -> Iterable[tuple[int, str]]:
    """The new text of each cell that changes, by its position, the last first."""
    changed = dict[int, str]()
    for (position, *inside), text in texts.items():
        changed[int(position)] = with_text(changed.get(int(position), cells[position]), (*inside,), text)
    return sorted(changed.items(), reverse=True)


def write_text(file: SetFile, out: Path, edit: Callable[[str], Iterable[str]]) -> None:
    """`edit` gets the text that the rows were read from, and gives it in pieces, to spare memory."""

    def edit_table(text: str) -> Iterable[str]:
        before, table, after = text.partition(unwrapped(text))
        return chain([before], edit(table), [after])

    out.write_bytes(rewritten(read(file.path), file.path, file.encoding, edit_table))
