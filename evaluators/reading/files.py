"""Finding files by the names that a table gives, although it may have been written on another machine."""

import os
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from evaluators.errors import ArenaError, cannot_read

MAX_FILE_BYTES = 100_000_000  # of a picture
PICTURE_SUFFIXES = frozenset(
    (".jpg", ".jpeg", ".png", ".webp", ".avif", ".heic", ".gif", ".tif", ".tiff", ".bmp", ".pdf")
)
TABLE_SUFFIXES = frozenset((".csv", ".tsv", ".txt", ".xlsx", ".jsonl", ".json"))
_ABSOLUTE = re.compile(r"[A-Za-z]:|[\\/~]")  # on any system
_boundary: ContextVar[Path | None] = ContextVar("boundary", default=None)


@dataclass(frozen=True)
class PictureSource:
    """A picture that is read only when asked for, so that a set of any size fits in memory."""

    name: str  # the same for the same picture, and fit to show in a message
    read: Callable[[], bytes]  # a picture file or a PDF
    page: int = 1
    key: str = ""  # the same for the same picture, where `name` is not
    file_name: str = ""  # where a table gives one with the picture's bytes


@contextmanager
def only_within(folder: Path) -> Iterator[None]:
    """Inside, no `Folder` finds a file elsewhere, since a table that was sent in may name any path."""
    token = _boundary.set(folder.resolve())
    try:
        yield
    finally:
        _boundary.reset(token)


class Folder:
    """Takes backslashes, another machine's leading folders, any case, and kana as macOS decomposes them.

    Nothing outside a confined folder is ever found, since the names may come from a stranger's rows.
    A user's own table is not confined: it may point anywhere.
    """

    def __init__(self, root: Path, *, confined: bool = True) -> None:
        self.root = root.resolve()
        self._confined = confined
        self._listings: dict[Path, dict[str, list[Path]]] = {}
        # A snapshot in the Hub's cache is made of links into a sibling folder.
        stores = [up.parent / "blobs" for up in self.root.parents if up.name == "snapshots"]
        self._allowed = (self.root, *stores)

    def find(self, name: str, *subfolders: str) -> Path | None:
        """Looks in each subfolder, then in the folder. None unless exactly one file is meant."""
        found = self._matches(name, subfolders)
        return found[0] if len(found) == 1 else None

    def locate(self, name: str) -> Path:
        """As `find`, but it tries every subfolder as a last resort, and says why it fails."""
        if not (name := name.strip('"')):
            raise ArenaError("The picture is not named.")
        found = self._matches(name, ()) or self._in_any_subfolder(name)
        if len(found) > 1:
            raise ArenaError("{name} could be {one} or {other}.", name=name, one=found[0], other=found[1])
        if not found:
            raise ArenaError("The picture {name} is not in {folder}.", name=name, folder=self.root)
        return found[0]

    def picture(self, path: Path) -> PictureSource:
        return PictureSource(
            f"{self.root.name}/{path.relative_to(self.root).as_posix()}", partial(read, path)
        )

    def _matches(self, name: str, subfolders: Sequence[str]) -> list[Path]:
        exact = self.root / name
        if not subfolders and (exact.is_relative_to(self.root) or not self._confined) and self._has(exact):
            return [exact]
        for parts in _readings(name):
            for below in (*([subfolder] for subfolder in subfolders), []):
                if found := self._walk([self.root], [*below, *parts]):
                    return found
        return []

    def _in_any_subfolder(self, name: str) -> list[Path]:
        bare = [parts for parts in _readings(name) if len(parts) == 1]
        return self._walk(self._subfolders, bare[-1]) if bare else []

    @cached_property
    def _subfolders(self) -> list[Path]:
        return [path for paths in self._listing(self.root).values() for path in paths if path.is_dir()]

    def _walk(self, paths: list[Path], parts: list[str]) -> list[Path]:
        for part in parts:
            paths = [entry for path in paths for entry in self._entries(path, part)]
        return [path for path in paths if self._has(path)]

    def _has(self, path: Path) -> bool:
        if not os.path.isfile(path):  # unlike Path.is_file, it takes a name that is too long
            return False
        if (boundary := _boundary.get()) and not path.resolve().is_relative_to(boundary):
            return False
        if not self._confined:
            return True
        named_inside = Path(os.path.normpath(path)).is_relative_to(self.root)
        return named_inside and any(map(path.resolve().is_relative_to, self._allowed))

    def _entries(self, folder: Path, name: str) -> list[Path]:
        """Where names differ only in case or composition, the closest spelling wins."""
        if name == "..":
            return [folder / name]
        alike = self._listing(folder).get(_spelling(name).casefold(), [])
        same_case = [entry for entry in alike if _spelling(entry.name) == _spelling(name)]
        return [entry for entry in same_case if entry.name == name] or same_case or alike

    def _listing(self, folder: Path) -> dict[str, list[Path]]:
        if folder not in self._listings:
            listing = self._listings[folder] = {}
            try:
                for entry in sorted(folder.iterdir()):
                    listing.setdefault(_spelling(entry.name).casefold(), []).append(entry)
            except OSError:
                pass  # not a folder, or not ours to read: nothing is found in it
        return self._listings[folder]


def _readings(name: str) -> Iterator[list[str]]:
    """The paths that a name could mean, the most literal first."""
    name = name.strip()
    # Windows puts quotation marks around a copied path, and in Japanese shows a backslash as a yen sign.
    for written in dict.fromkeys((name, name.strip('"'), name.strip('"').replace("¥", "/"))):
        parts = [part for part in re.split(r"[\\/]", written) if part not in ("", ".")]
        # Only a path from another machine may lose its start: cats/1.jpg is not dogs/1.jpg.
        for start in range(len(parts) if _ABSOLUTE.match(written) else 1):
            yield parts[start:]


def _spelling(name: str) -> str:
    return unicodedata.normalize("NFC", name)


def existing(path: Path) -> Path:
    if not path.exists():
        raise ArenaError("{path} does not exist.", path=path)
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
        raise cannot_read(path, error) from error


def picture_source(path: Path, name: str) -> PictureSource:
    def read() -> bytes:
        check_file_size(path.stat().st_size)
        return path.read_bytes()

    return PictureSource(name, read, key=str(path))


def check_file_size(size: int) -> None:
    check_size(size, MAX_FILE_BYTES)


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise ArenaError("The file is larger than the limit of {limit} MB.", limit=limit // 10**6)
