"""The files of a mirror. A mounted bucket may lack locks and atomic renaming, so neither is used.

Instead each file is written once under its final name, and shows by itself whether it is whole.
"""

import hashlib
import io
import os
import re
import shutil
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from more_itertools import chunked

from arena.errors import ArenaError
from arena.io.atomic import sync_folder
from arena.store.access.privacy import close_to_others
from arena.store.database import JournalPosition

# Later releases keep the first two fields, the time and the schema revision, so that this one can refuse.
_NAME = re.compile(r"(\d{20})-(\w+)-(?:([0-9a-f]{8})-(\d+)-(\d+)-([0-9a-f]{16})\.(?:json|db)$)?")
_READERS = 16  # a bucket is slow for each file, not for each byte


@dataclass(frozen=True)
class MirrorFile:
    """One transaction, or a snapshot of the whole database."""

    path: Path
    revision: str
    position: JournalPosition
    size: int
    digest: str

    @property
    def is_snapshot(self) -> bool:
        return self.path.suffix == ".db"

    def has_its_size(self) -> bool:
        return self.path.stat().st_size == self.size

    def is_whole(self) -> bool:
        with self.path.open("rb") as file:
            return _digest(file) == self.digest

    def read(self) -> bytes | None:
        """None unless it is whole."""
        return data if _digest(io.BytesIO(data := self.path.read_bytes())) == self.digest else None


class MirrorFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._records, self.sign_outs = path / "records", path / "signed-out"
        self._latest = 0  # names must sort in the order of writing, even if a clock is behind

    def close_to_others(self) -> None:
        """Only our own folders, since the mirror's may hold other things."""
        for folder in (self._records, self.path / "pictures"):
            close_to_others(folder)

    def list(self) -> list[MirrorFile]:
        """Oldest first."""
        files = []
        for name in sorted(os.listdir(self._records)) if self._records.exists() else ():
            if named := _NAME.match(name):
                stamp, revision, store, count, size, digest = named.groups("0")
                self._latest = max(self._latest, int(stamp))
                position = JournalPosition(int(store, 16), int(count))
                files.append(MirrorFile(self._records / name, revision, position, int(size), digest))
        return files

    def read_all(self, files: Sequence[MirrorFile]) -> Iterator[tuple[MirrorFile, bytes | None]]:
        with ThreadPoolExecutor(_READERS) as readers:
            for some in chunked(files, 256):
                yield from zip(some, readers.map(MirrorFile.read, some), strict=True)

    def add_changes(self, revision: str, position: JournalPosition, data: bytes) -> MirrorFile:
        return self._add(revision, position, io.BytesIO(data), "json")

    def add_snapshot(self, revision: str, position: JournalPosition, path: Path) -> MirrorFile:
        with path.open("rb") as content:
            return self._add(revision, position, content, "db")

    def _add(self, revision: str, position: JournalPosition, content: BinaryIO, suffix: str) -> MirrorFile:
        self._latest = stamp = max(time.time_ns(), self._latest + 1)
        digest, size = _digest(content), content.tell()
        name = f"{stamp:020}-{revision}-{position.store:08x}-{position.transactions}-{size}-{digest}.{suffix}"
        content.seek(0)
        self._write(self._records / name, content)
        return MirrorFile(self._records / name, revision, position, size, digest)

    def picture_path(self, file_name: str) -> Path:
        return self.path / "pictures" / file_name[:2] / file_name

    def keep_picture(self, source: Path) -> None:
        path = self.picture_path(source.name)
        if not path.exists() or path.stat().st_size != source.stat().st_size:
            with source.open("rb") as content:
                self._write(path, content)

    def picture(self, file_name: str) -> bytes | None:
        data = _read_if_there(path := self.picture_path(file_name))
        return data if hashlib.sha256(data).hexdigest() == path.stem else None

    def secret_names(self) -> set[str]:
        return {path.stem for path in self.path.glob("keys/*.key")}

    def secret(self, name: str) -> bytes | None:
        data = _read_if_there(self.path / "keys" / f"{name}.key")
        return data[:-1] if data.endswith(b"\n") else None

    def keep_secret(self, name: str, secret: bytes) -> None:
        if self.secret(name) != secret:
            self._write(self.path / "keys" / f"{name}.key", io.BytesIO(secret + b"\n"))

    def keep_sign_out(self, sign_in_id: str) -> None:
        self._write(self.sign_outs / sign_in_id, io.BytesIO())

    def _write(self, path: Path, content: BinaryIO) -> None:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with open(path, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                shutil.copyfileobj(content, file)
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            with suppress(OSError):
                path.unlink()
            raise ArenaError(
                "Cannot write to the mirror at {folder}: {cause}. Check that it is mounted and has room.",
                folder=self.path,
                cause=error.strerror,
            ) from error
        sync_folder(path.parent)


def _digest(content: BinaryIO) -> str:
    digest = hashlib.sha256()
    while block := content.read(1 << 20):
        digest.update(block)
    return digest.hexdigest()[:16]


def _read_if_there(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return b""
