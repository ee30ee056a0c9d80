"""Files that an admin sends from the page. They wait outside the store until they are imported."""

import secrets
import shutil
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from arena.errors import ArenaError
from arena.io.archives import check_room, inner_path, unpack
from arena.io.atomic import cannot_write
from evaluators.reading.files import PICTURE_SUFFIXES, TABLE_SUFFIXES

UPLOADS = "uploads"
KEPT_SECONDS = 3600  # after it was last used


class Upload:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._sizes: dict[Path, int] = {}
        self._total = 0
        self._lock = threading.Lock()

    def write(self, name: str, offset: int, data: bytes) -> None:
        """One piece of a file. A file's pieces come in order."""
        if (path := inner_path(name)) is None:
            return
        with self._lock:
            if offset != self._sizes.get(path, 0):
                raise ArenaError("There are two files called {path}.", path=path.as_posix())
            check_room(len(self._sizes) + (path not in self._sizes), self._total + len(data))
            self._sizes[path], self._total = offset + len(data), self._total + len(data)
        try:
            (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
            with (self.folder / path).open("ab") as file:
                file.write(data)
        except OSError as error:
            raise cannot_write(path.parent, error) from error

    def unpack(self, on_file: Callable[[int, int], None]) -> None:
        """Each zip file that was sent by itself, and not as part of a folder."""
        for archive in sorted(path for path in self.folder.iterdir() if path.suffix.lower() == ".zip"):
            others = [path.stat().st_size for path in self._files() if path != archive]
            unpack(archive, self.folder, files=len(others), size=sum(others), on_file=on_file)
            archive.unlink()

    @property
    def root(self) -> Path:
        """Below any folders that only wrap another."""
        root = self.folder
        while len(inside := list(root.iterdir())) == 1 and inside[0].is_dir():
            root = inside[0]
        return root

    def tables(self) -> list[str]:
        """The likeliest first: those at the top, and a .txt or .json after the others."""
        paths = (p.relative_to(self.folder) for p in self._files())
        found = [path for path in paths if path.suffix.lower() in {*TABLE_SUFFIXES, ".parquet"}]
        found.sort(key=lambda p: (p.suffix.lower() == ".txt", len(p.parts), p.suffix.lower() == ".json", p))
        return [path.as_posix() for path in found]

    def pictures(self) -> int:
        return sum(path.suffix.lower() in PICTURE_SUFFIXES for path in self._files())

    def path(self, table: str) -> Path:
        """A table's, or without one that of the whole folder."""
        if not table:
            return self.root
        if (inside := inner_path(table)) is None or not (self.folder / inside).is_file():
            raise ArenaError("{path} does not exist.", path=table)
        return self.folder / inside

    def _files(self) -> list[Path]:
        return [path for path in self.folder.rglob("*") if path.is_file()]


class Uploads:
    def __init__(self, home: Path) -> None:
        self._folder = home.resolve() / UPLOADS
        self._waiting: dict[str, Upload] = {}
        self._clear_expired()

    def begin(self) -> str:
        self._clear_expired()
        token = secrets.token_hex(16)
        try:
            (self._folder / token).mkdir(parents=True)
        except OSError as error:
            raise cannot_write(self._folder, error) from error
        self._waiting[token] = Upload(self._folder / token)
        return token

    def get(self, token: str) -> Upload:
        if (upload := self._waiting.get(token)) is None or not upload.folder.is_dir():
            raise ArenaError("Those files are gone from the server. Choose them again.")
        upload.folder.touch()
        return upload

    def discard(self, token: str) -> None:
        if upload := self._waiting.pop(token, None):
            shutil.rmtree(upload.folder, ignore_errors=True)

    def close(self) -> None:
        for token in list(self._waiting):
            self.discard(token)

    def _clear_expired(self) -> None:
        for folder in self._folder.glob("[0-9a-f]" * 32):
            with suppress(OSError):
                if time.time() - folder.stat().st_mtime > KEPT_SECONDS:
                    shutil.rmtree(folder)


def remove_uploads(home: Path) -> None:
    """They may hold a copy of what has been erased."""
    for folder in (home / UPLOADS).glob("[0-9a-f]" * 32):
        shutil.rmtree(folder, ignore_errors=True)
