"""An admin's erasure of a picture, a person or an import, from the store, its files and its mirror."""

import threading
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Literal

from arena.config.accounts import SUCCESSOR, account_name, load_accounts, remove_account
from arena.display.blocks import Block, Bullets, Paragraph, Readable
from arena.errors import ArenaError, Message, message
from arena.io.atomic import cannot_write, clear_abandoned, write_durably
from arena.records.answers import Actor, Picture
from arena.records.ids import derived_id
from arena.records.imports import Import
from arena.records.page_fields import PAGE_ONLY
from arena.store.erasure.counts import Counts
from arena.store.erasure.erasure import ErasureTarget
from arena.workflows.audit import kept_uploads
from arena.workflows.check.jobs import CheckJob
from arena.workflows.compare.rounds import Round
from arena.workflows.context import Arena
from arena.workflows.jobs import Job, Jobs, leases_of
from arena.workflows.look.lookups import Lookup
from arena.workflows.look.retesting import Retesting
from arena.workflows.scenes import Scenes
from arena.workflows.uploads import remove_uploads

DOWNLOADS = "downloads"  # the folder of exports that wait to be fetched
_UNFINISHED = "erasing"  # a file that is there from an erasure's first step to its last
_SHORTEST_ID = 8

What = Literal["picture", "person", "import"]


@dataclass(frozen=True)
class ErasureResult(Readable):
    """What went, or what would go."""

    erased: int | None  # records, of any kind; None in a preview
    counts: Counts
    account: bool
    # The name or id that erases this and nothing else, whatever is imported meanwhile.
    which: str = field(metadata=PAGE_ONLY)
    lines: list[Message] = field(repr=False, metadata=PAGE_ONLY)  # `account` and `counts` in words

    def blocks(self) -> list[Block]:
        if self.erased is None:
            return [Paragraph("Nothing is erased yet. This would go:"), Bullets(self.lines)]
        return [Paragraph(f"Erased {self.erased} records.")]


def preview(arena: Arena, what: What, which: str) -> ErasureResult:
    """What `erase` would take."""
    if (target := _find(arena, what, which)) is None:
        traces = message("The traces that an interrupted erasure left")
        return ErasureResult(None, Counts(), False, which, [traces])
    counts, account = arena.store.erasure.preview(target), _has_account(arena.home, target.whose)
    lines = _in_words(counts, account)
    if what == "picture" and Scenes(arena).shows(which):
        lines.append(message("It is a scene's picture, which comes back from the scene's own file."))
    if isinstance(imported := target.whose, Import):
        which = imported.id
        if shared := arena.store.erasure.shared(imported):
            lines.append(
                message("Records that stay, since another import has them too: {count}", count=shared)
            )
    return ErasureResult(None, counts, account, which, lines or [message("Only its name")])


def erase(arena: Arena, what: What, which: str, jobs: Jobs | None = None) -> ErasureResult:
    """`jobs` are a server's, which would store what they hold afterwards."""
    if (target := _find(arena, what, which)) is None:
        finish_interrupted(arena)
        return ErasureResult(0, Counts(), False, which, [])
    person = target.whose if isinstance(target.whose, Actor) else None
    names = [which, *target.whose.names] if isinstance(target.whose, Import) else [which]
    write_durably(arena.home / _UNFINISHED, " ".join(derived_id(what, name) for name in names).encode())
    had_account = _has_account(arena.home, person)
    if person and had_account:  # first, so that they add nothing meanwhile
        remove_account(arena.home, person.name)
    if jobs:
        jobs.forget(lambda job: _involves(job, person, target.picture_ids))
    # Another process may be answering their questions.
    with arena.store.leases.wait_for(leases_of(person) if person else [], threading.Event()):
        erased, counts = _erase(arena, _target_of(arena, person) if person else target)
    return ErasureResult(had_account + erased, counts, had_account, which, _in_words(counts, had_account))


def _erase(arena: Arena, target: ErasureTarget) -> tuple[int, Counts]:
    """Files go before the records, without which a second try could not find them, and again after."""
    pictures = _pictures(arena, target.picture_ids)
    for picture in pictures:
        arena.store.pictures.remove_file(picture)
    _remove_waiting_files(arena.home)
    kept_uploads.remove_erased(arena.store, arena.home, target.whose, target.picture_ids)
    erased = arena.store.erasure.erase(target)
    _finish(arena, pictures)
    return erased


def finish_interrupted(arena: Arena) -> None:
    """Clear the traces of what an erasure had deleted before it was killed."""
    if (arena.home / _UNFINISHED).exists():
        _finish(arena, [])


def _finish(arena: Arena, pictures: Sequence[Picture]) -> None:
    _remove_waiting_files(arena.home)
    kept_uploads.remove_unused(arena.store, arena.home)
    arena.store.scrub(pictures)
    (arena.home / _UNFINISHED).unlink(missing_ok=True)


def _find(arena: Arena, what: What, which: str) -> ErasureTarget | None:
    """None if its records are gone, but its erasure was interrupted."""
    store = arena.store
    store.catch_up()
    imports = store.imports.all()  # for a person too, who may share a name with an earlier release's import
    if what == "picture":
        if _pictures(arena, [which]):
            return ErasureTarget(
                None, store.changes.with_changed([which])
            )  # a changed one still shows its source
    elif whose := _person(arena, which) if what == "person" else _import(imports, which):
        return _target_of(arena, whose)
    if _was_interrupted(arena.home, what, which):
        return None
    finish_interrupted(arena)
    if what == "person" and any(which in each.names for each in imports):
        raise ArenaError("{name} is an import, not a person. `vlm-arena erase import` erases it.", name=which)
    raise ArenaError("There is no such picture, person or import in the store.")


def _target_of(arena: Arena, whose: Actor | Import) -> ErasureTarget:
    scenes = Scenes(arena)
    own = [id_ for id_ in arena.store.erasure.pictures_of(whose) if not scenes.shows(id_)]
    return ErasureTarget(whose, arena.store.changes.with_changed(own))


def _was_interrupted(home: Path, what: What, which: str) -> bool:
    path = home / _UNFINISHED
    return path.exists() and derived_id(what, which) in path.read_text().split()


def _person(arena: Arena, name: str) -> Actor | None:
    # An imported name is stored as it was written; any other, as an account's is.
    erasure = arena.store.erasure
    person = Actor(name) if erasure.knows(Actor(name)) else Actor(account_name(name))
    if person.name == SUCCESSOR:
        raise ArenaError("{name} is not a person. It holds what erased people made for everyone.", name=name)
    if [name for name, each in load_accounts(arena.home).items() if each.role == "admin"] == [person.name]:
        raise ArenaError("{name} is the only admin. Make someone else an admin first.", name=person.name)
    return person if erasure.knows(person) or _has_account(arena.home, person) else None


def _has_account(home: Path, whose: Actor | Import | None) -> bool:
    return isinstance(whose, Actor) and whose.name in load_accounts(home)


def _import(imports: Sequence[Import], which: str) -> Import | None:
    found = [each for each in imports if each.id == which]
    found = found or [each for each in imports if _is_called(each, which)]
    if len(found) > 1:
        raise ArenaError(
            "{count} imports are called {name}. Erase one by its id: {imports}.",
            count=len(found),
            name=which,
            imports="; ".join(map(_described, found)),
        )
    return found[0] if found else None


def _is_called(imported: Import, which: str) -> bool:
    if len(which) >= _SHORTEST_ID and imported.id.startswith(which):
        return True
    return which in imported.names or (not imported.file_name and Path(which).stem == imported.name)


def _described(imported: Import) -> str:
    about = [
        imported.file_name or imported.name,
        f"{imported.kind} × {imported.size}",
        *imported.models,
        f"{datetime.fromtimestamp(imported.created_at):%Y-%m-%d %H:%M}",
    ]
    return f"{imported.id} ({', '.join(about)})"


def _in_words(counts: Counts, account: bool) -> list[Message]:
    lines = (
        message("Pictures: {count}", count=counts.pictures),
        message("Answers: {count}", count=counts.answers),
        message("Runs: {count}", count=counts.runs),
        message("Queues: {count}", count=counts.queues),
        message("Votes: {count}", count=counts.votes),
        message("Labels: {count}", count=counts.labels),
        message("Rulings: {count}", count=counts.rulings),
        message("Checks: {count}", count=counts.checks),
        message("Calibrations in use: {count}", count=counts.calibrations),
        message("Judgments: {count}", count=counts.judgments),
        message("Stars and notes: {count}", count=counts.stars),
        message("Other people's votes, labels and rulings among these: {count}", count=counts.by_others),
    )
    counted = [line for line in lines if line.values["count"] != "0"]
    return [message("Their account"), *counted] if account else counted


def _involves(job: Job, person: Actor | None, picture_ids: Collection[str]) -> bool:
    if isinstance(job, Round | CheckJob | Lookup | Retesting):
        picture_id = job.question.picture_id if isinstance(job, Round) else job.picture_id
        return job.owner == person or picture_id in picture_ids
    return job.copies_the_store


def _pictures(arena: Arena, picture_ids: Sequence[str]) -> list[Picture]:
    """Those that are stored."""
    pictures = []
    for id_ in picture_ids:
        with suppress(ArenaError):
            pictures.append(arena.store.pictures.get(id_))
    return pictures


def _remove_waiting_files(home: Path) -> None:
    remove_uploads(home)
    clear_abandoned(folder := home / DOWNLOADS)
    try:
        for path in filter(Path.is_file, folder.glob("*")):
            path.unlink(missing_ok=True)
    except OSError as error:
        raise cannot_write(folder, error) from error
