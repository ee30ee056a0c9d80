"""Finding and reading the files of a set, however their names were saved."""

import json
import re
import unicodedata
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from evaluators.benchmarks.protocol import BenchmarkError, PictureSource
from evaluators.decoding import decode


class Folder:
    """A set's folder. Names come from the set's own rows, so nothing outside it is ever found."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self._listings: dict[Path, dict[str, list[Path]]] = {}
        # A snapshot in the Hub's cache is made of links into a sibling folder.
        stores = [up.parent / "blobs" for up in self.root.parents if up.name == "snapshots"]
        self._allowed = (self.root, *stores)

    def find(self, name: str, *subfolders: str) -> Path | None:
        """Looks in each subfolder, then in the folder. An absolute path is tried by its longest tail."""
        name = name.strip().replace("\\", "/")
        parts = [part for part in name.split("/") if part not in ("", ".")]
        if ".." in parts:
            return None
        for start in range(len(parts) if re.match(r"/|[A-Za-z]:/", name) else 1):
            for below in (*([subfolder] for subfolder in subfolders), []):
                if found := self._walk([*below, *parts[start:]]):
                    return found
        return None

    def picture(self, path: Path) -> PictureSource:
        return PictureSource(
            f"{self.root.name}/{path.relative_to(self.root).as_posix()}", partial(read, path)
        )

    def _walk(self, parts: list[str]) -> Path | None:
        path = self.root
        for part in parts:
            alike = self._listing(path).get(_spelling(part).casefold(), [])
            # Where names differ only in case or composition, the closest spelling wins.
            for matches in (
                [entry for entry in alike if entry.name == part],
                [entry for entry in alike if _spelling(entry.name) == _spelling(part)],
                alike,
            ):
                if len(matches) == 1:
                    path = matches[0]
                    break
            else:
                return None
        return path if path.is_file() and any(map(path.resolve().is_relative_to, self._allowed)) else None

    def _listing(self, folder: Path) -> dict[str, list[Path]]:
        if folder not in self._listings:
            listing = self._listings[folder] = {}
            try:
                for entry in folder.iterdir():
                    listing.setdefault(_spelling(entry.name).casefold(), []).append(entry)
            except OSError:
                pass  # not a folder, or not ours to read: nothing is found in it
        return self._listings[folder]


def _spelling(name: str) -> str:
    return unicodedata.normalize("NFC", name)


def existing(path: Path) -> Path:
    if not path.exists():
        raise BenchmarkError(f"{path} does not exist.")
    return path.absolute()


def search(path: Path, pattern: str, depth: int) -> list[Path]:
    """The file itself, or a folder's matching files down to a depth, without hidden ones such as `._x`."""
    if path.is_file():
        return [path] if path.match(pattern) else []
    return sorted(
        found
        for level in range(depth + 1)
        for found in path.glob("*/" * level + pattern)
        if found.is_file() and not any(part.startswith(".") for part in found.relative_to(path).parts)
    )


def read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise BenchmarkError(f"{path} cannot be read: {error.strerror}.") from error


def json_objects(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """The objects of JSON Lines or of one JSON array, each with its line or position, counted from 1."""
    if (content := decode(read(path))) is None:
        raise BenchmarkError(f"{path} is not text in UTF-8, UTF-16 or Shift_JIS.")
    if content.lstrip().startswith("["):
        values: Iterator[tuple[int, Any]] = enumerate(_parse(content, str(path)), 1)
    else:
        lines = enumerate(re.split(r"\r\n?|\n", content), 1)  # splitlines would also cut inside strings
        values = ((number, _parse(line, f"{path}, row {number}")) for number, line in lines if line.strip())
    for number, value in values:
        if not isinstance(value, dict):
            raise BenchmarkError(f"{path}, row {number} is not a JSON object.")
        yield number, value


def _parse(content: str, place: str) -> Any:
    try:
        return json.loads(content, strict=False)
    except (ValueError, RecursionError) as error:
        raise BenchmarkError(f"{place} is not valid JSON: {error}.") from error
