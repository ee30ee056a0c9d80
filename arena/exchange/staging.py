"""Writing into a folder so that each file appears whole or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from arena.errors import ArenaError, first_line

_PREFIX = ".vlm-arena-partial-"


@contextmanager
def scratch_in(folder: Path) -> Iterator[Path]:
    """An empty folder on the same disk. Its lock dies with the process, so a later one can clear it."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        clear_abandoned(folder)
        with (
            tempfile.TemporaryDirectory(prefix=_PREFIX, dir=folder) as scratch,
            FileLock(Path(scratch, "lock")),
        ):
            (files := Path(scratch, "files")).mkdir()
            yield files
    except OSError as error:
        cause = error.strerror or first_line(error)
        raise ArenaError(
            "The export failed at {path}: {cause}.", path=error.filename or folder, cause=cause
        ) from error


def clear_abandoned(folder: Path) -> None:
    for files in folder.glob(f"{_PREFIX}*/files"):  # made only once the lock is held
        with suppress(OSError):  # which a lock's timeout is too
            with FileLock(files.with_name("lock"), timeout=0):
                pass
            shutil.rmtree(files.parent)


def publish(scratch: Path, folder: Path, names: Sequence[str]) -> None:
    """In the order given, so that a table never points at a picture that is not there yet."""
    for name in names:
        with (scratch / name).open("rb+") as file:
            os.fsync(file.fileno())
        (folder / name).parent.mkdir(exist_ok=True)
    for name in names:
        (scratch / name).replace(folder / name)
