"""Running an export, so that it appears whole or not at all."""

import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

from arena.errors import ArenaError
from arena.exchange.answers import answer_rows
from arena.exchange.battles import battle_rows
from arena.exchange.jsonl import write_jsonl
from arena.exchange.rows import Source
from arena.store import Store

KINDS: dict[str, Callable[[Source], Iterable[object]]] = {"answers": answer_rows, "battles": battle_rows}
FORMATS = {"jsonl": write_jsonl}


def export(store: Store, kind: str, folder: Path, format: str = "jsonl", *, overwrite: bool = False) -> int:
    """Write `kind` into `folder`, and return the number of rows. Other files there are left alone."""
    if kind not in KINDS:
        raise ArenaError("Unknown export '{given}'. Use one of: {known}.", given=kind, known=", ".join(KINDS))
    if format not in FORMATS:
        raise ArenaError(
            "Unknown format '{given}'. Use one of: {known}.", given=format, known=", ".join(FORMATS)
        )
    table = folder / f"{kind}.{format}"
    if table.exists() and not overwrite:
        raise ArenaError("{path} already exists. Choose another folder, or add --overwrite.", path=table)
    source = Source(store)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".partial-", dir=folder) as scratch:
            count = FORMATS[format](Path(scratch), kind, KINDS[kind](source), source)
            # The table moves last, so it never points at a picture that is not there yet.
            files = [path for path in Path(scratch).rglob("*") if path.is_file()]
            for path in sorted(files, key=lambda path: path.name == table.name):
                target = folder / path.relative_to(scratch)
                target.parent.mkdir(exist_ok=True)
                path.replace(target)
    except OSError as error:
        raise ArenaError(
            "The export failed at {path}: {cause}.", path=error.filename or folder, cause=error.strerror
        ) from error
    return count
