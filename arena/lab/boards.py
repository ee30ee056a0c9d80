"""Finding the collection and the board that a person names."""

from collections.abc import Sequence

from arena.errors import ArenaError
from arena.store import Store
from arena.workflows.judge.names import judge_named, judges_meant
from arena.workflows.rank.results import BoardResult


def collection_named(store: Store, name: str) -> str:
    """A set's battles may be asked for by the set's own name."""
    known = store.battles.collections()
    for collection in (name, f"set-{name}"):
        if collection in known:
            return collection
    raise ArenaError("There is no such set. Use one of: {known}.", known=", ".join(known) or "none yet")


def board_of(judge: str, found: Sequence[BoardResult]) -> BoardResult:
    judges = [board.judge for board in found if board.judge]
    if found[0].filtered and not judges_meant(judge, judges):
        raise ArenaError("No votes by a judge called '{given}' match these filters.", given=judge)
    name = judge_named(judge, judges)
    return next(board for board in found if board.judge == name)
