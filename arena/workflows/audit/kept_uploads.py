"""An uploaded set that is being audited. Its files stay, since the cleaned set is written from them."""

import secrets
import shutil
import threading
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path

from arena.io.atomic import cannot_write, write_durably
from arena.records.answers import Actor
from arena.records.audits import Audit
from arena.store import Store
from arena.workflows.uploads import KEPT_SECONDS

KEPT = "audited-uploads"
_CONTENTS = "contents.ids"  # an upload's own folder has no dot in its name


def new_folder(home: Path) -> Path:
    return home.resolve() / KEPT / secrets.token_hex(16)


def folder_of(home: Path, audit: Audit) -> Path | None:
    """None unless its source was uploaded."""
    for folder in audit.source.path.parents if audit.source else ():
        if folder.parent.name == KEPT:
            return home.resolve() / KEPT / folder.name
    return None


@contextmanager
def moved(upload: Path, place: Path, store: Store, home: Path) -> Iterator[None]:
    """The files go back if no audit came of them, so that another column can be tried without an upload."""
    try:
        place.parent.mkdir(parents=True)
        upload.rename(place)
    except OSError as error:
        raise cannot_write(place.parent, error) from error
    try:
        yield
    finally:
        if place.parent not in _in_use(store, home):
            with suppress(OSError):  # an erasure may have taken them
                place.rename(upload)
                place.parent.rmdir()
        remove_unused(store, home, idle_seconds=KEPT_SECONDS)  # another process may be reading a new one


def remove_unused(store: Store, home: Path, idle_seconds: float = 0) -> None:
    """Those whose audit is gone, or has been started again from other files."""
    for folder in {*(home.resolve() / KEPT).glob("[0-9a-f]" * 32)} - _in_use(store, home):
        with suppress(FileNotFoundError):
            if time.time() - folder.stat().st_mtime >= idle_seconds:
                shutil.rmtree(folder)


def note_contents(place: Path, sender: Actor, picture_ids: Iterable[str], stop: threading.Event) -> None:
    """For erasure, since the store knows only of the pictures that were checked."""
    ids = {sender.id, *takewhile(lambda _: not stop.is_set(), picture_ids)}
    if place.exists() and not stop.is_set():
        write_durably(place.parent / _CONTENTS, " ".join(ids).encode())


def remove_erased(store: Store, home: Path, whose: object, picture_ids: Collection[str]) -> None:
    """Those that this person sent, or that hold one of these pictures, or that may."""
    erased = {*picture_ids, *([whose.id] if isinstance(whose, Actor) else [])}
    for folder in _in_use(store, home) if erased else ():
        contents = folder / _CONTENTS
        if folder.exists() and (not contents.exists() or erased & {*contents.read_text().split()}):
            try:
                shutil.rmtree(folder)
            except OSError as error:
                raise cannot_write(folder, error) from error


def _in_use(store: Store, home: Path) -> set[Path]:
    return {folder for audit in store.audits.all() if (folder := folder_of(home, audit))}
