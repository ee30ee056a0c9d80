"""Writing a file so that it appears whole or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from arena.errors import ArenaError
from arena.records import new_id


def write_durably(path: Path, data: bytes) -> None:
    partial = path.with_name(f".{new_id()}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise cannot_write(path.parent, error) from error
    # The new name must survive a power cut too. Windows and some network drives cannot sync a folder.
    with suppress(OSError):
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


@contextmanager
def scratch_folder(inside: Path) -> Iterator[Path]:
    """A place to build files on the disk where they will end up. It clears away those of killed processes."""
    inside.mkdir(parents=True, exist_ok=True)
    for stale in inside.glob(".partial-*/.lock"):
        with suppress(OSError):  # a timeout is one: that folder is in use
            with FileLock(stale, timeout=0):
                pass
            shutil.rmtree(stale.parent)
    with (
        tempfile.TemporaryDirectory(prefix=".partial-", dir=inside) as folder,
        FileLock(Path(folder, ".lock")),
    ):
        yield Path(folder)


def cannot_write(folder: Path, error: OSError) -> ArenaError:
    return ArenaError(
        "Cannot write to {folder}: {cause}. Check its free space and permissions.",
        folder=folder,
        cause=error.strerror,
    )
