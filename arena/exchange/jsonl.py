"""JSON Lines, with the pictures in a folder beside it."""

import json
import shutil
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from arena.exchange.rows import Source, picture_path

# Many readers split lines at the first three, and UTF-8 cannot hold half a surrogate pair.
_ESCAPED = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029, *range(0xD800, 0xE000))}


def write_jsonl(folder: Path, kind: str, rows: Iterable[Any], source: Source) -> int:
    count = 0
    with (folder / f"{kind}.jsonl").open("w", encoding="utf-8", newline="\n") as file:
        for row in rows:
            file.write(json.dumps(asdict(row), ensure_ascii=False).translate(_ESCAPED) + "\n")
            count += 1
    for picture in source.pictures.values():
        target = folder / picture_path(picture)
        target.parent.mkdir(exist_ok=True)
        shutil.copyfile(source.store.pictures.path(picture), target)
    return count
