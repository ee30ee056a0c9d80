"""An admin's erasure of a picture or a person, from the store, its files and its mirror."""

from collections.abc import Sequence

from arena.accounts import remove_account
from arena.errors import ArenaError
from arena.records import Actor, Picture
from arena.workflows.context import Arena


def erase_picture(arena: Arena, picture_id: str) -> int:
    """Returns how many records went."""
    found = [picture for picture in arena.store.pictures.all() if picture.id == picture_id]
    return _scrubbed(arena, arena.store.erasure.picture(picture_id), found)


def erase_person(arena: Arena, name: str) -> int:
    """Their account goes too."""
    pictures = {picture.id: picture for picture in arena.store.pictures.all()}
    erased, own = arena.store.erasure.person(Actor(name))
    erased += remove_account(arena.home, name)
    return _scrubbed(arena, erased, [pictures[id_] for id_ in own if id_ in pictures])


def _scrubbed(arena: Arena, erased: int, pictures: Sequence[Picture]) -> int:
    arena.store.scrub(pictures)  # even if nothing was found, since an earlier try may have died before this
    if not erased:
        raise ArenaError("There is no such picture or person in the store.")
    return erased
