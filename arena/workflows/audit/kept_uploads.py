"""An uploaded set that is being audited. Its files stay, since the cleaned set is written from them."""

import secrets
import shutil
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from arena.io.atomic import cannot_write
from arena.records.answers import Actor
from arena.records.audits import Audit
from arena.store import Store
from arena.store.database import pages
from arena.workflows.uploads import KEPT_SECONDS

KEPT = "audited-uploads"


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
    for folder in {*(home.resolve() / KEPT).glob("[0-9a-f]" * 32)} - _in_use(store, home).keys():
        with suppress(FileNotFoundError):
            if time.time() - folder.stat().st_mtime >= idle_seconds:
                shutil.rmtree(folder)


def remove_erased(store: Store, home: Path, whose: object, picture_ids: Collection[str]) -> None:
    """Those that this person sent, or that hold a copy of one of these pictures."""
    pictures = {*picture_ids}
    for folder, audits in _in_use(store, home).items():
        owned = isinstance(whose, Actor) and any(audit.owner == whose for audit in audits)
        if folder.exists() and (owned or any(_shows(store, audit, pictures) for audit in audits)):
            try:
                shutil.rmtree(folder)
            except OSError as error:
                raise cannot_write(folder, error) from error


def _in_use(store: Store, home: Path) -> dict[Path, list[Audit]]:
    found: dict[Path, list[Audit]] = {}
    for audit in store.audits.all():
        if audit.can_be_written and (folder := folder_of(home, audit)):
            found.setdefault(folder, []).append(audit)
    return found


def _shows(store: Store, audit: Audit, picture_ids: Collection[str]) -> bool:
    answer_ids = (item.answer_id for item in store.audits.items(audit.id)) if picture_ids else ()
    answers = (answer for page in pages(answer_ids) for answer in store.answers.get_many(page).values())
    return any(answer.picture_id in picture_ids for answer in answers)
