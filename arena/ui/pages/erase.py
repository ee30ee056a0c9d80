"""An admin's actions for finding and erasing people, imports and pictures."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from arena.records.imports import Import
from arena.store.access.visibility import Person, UploadedPicture
from arena.ui.actions import Caller
from arena.workflows import erasing
from arena.workflows.erasing import ErasureResult, What

_SHOWN = 24


@dataclass(frozen=True)
class Erasable:
    people: list[Person]
    uploads: list[UploadedPicture]
    imports: list[Import]


def erasable(caller: Caller, search: Annotated[str, Field(max_length=200)]) -> Erasable:
    erasing.finish_interrupted(caller.arena)  # what it deleted is not listed, so it cannot be pressed again
    store, search = caller.arena.store, search.strip()
    imports = [
        each
        for each in store.imports.all()
        if any(search.casefold() in name.casefold() for name in each.names)
    ]
    people, uploads = store.visibility.people(search, _SHOWN), store.visibility.uploads(search, _SHOWN)
    return Erasable(people, uploads, imports[:_SHOWN])


def preview_erasure(caller: Caller, what: What, which: str) -> ErasureResult:
    return erasing.preview(caller.arena, what, which)


def erase(caller: Caller, what: What, which: str) -> ErasureResult:
    return erasing.erase(caller.arena, what, which, caller.services.jobs)


ACTIONS = (erasable, preview_erasure, erase)
