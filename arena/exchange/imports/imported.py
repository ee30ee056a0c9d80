"""What the imports have in common."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from arena.errors import ArenaError, Message, message

MAX_ANSWER_CHARACTERS = 200_000
SEVERAL_PICTURES = message("Rows that were left out, since they have several pictures")
_OWN_COLLECTIONS = ("arena", "refinements")

Stage = Literal["rows", "pictures", "storing"]
# With how many are done, and of how many, which is 0 while rows are read. Raising in it cancels the import.
OnProgress = Callable[[Stage, int, int], None]


def unwatched(stage: Stage, done: int, total: int) -> None:
    pass


@dataclass(frozen=True)
class Imported:
    imported: int
    skipped: int  # already in the store, or empty
    collection: str
    warnings: tuple[Message, ...] = ()


class Losses:
    """What could not be taken as it was, counted by kind, so that the user is told once."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._first: dict[str, tuple[Message, str]] = {}

    def add(self, what: Message, place: str) -> None:
        self._counts[what.template] += 1
        self._first.setdefault(what.template, (what, place))

    def warnings(self) -> tuple[Message, ...]:
        return tuple(
            message("{what}: {count}, first at {place}.", what=what, count=self._counts[kind], place=place)
            for kind, (what, place) in self._first.items()
        )


def collection_name(path: Path, chosen: str | None = None) -> str:
    name = re.sub(r"\.(csv|tsv|txt|jsonl?|xlsx|parquet)$", "", chosen or path.name, flags=re.IGNORECASE)
    return f"{name}-imported" if name in _OWN_COLLECTIONS else name  # those mean "made here"


def within_limit(text: str) -> str:
    if len(text) > MAX_ANSWER_CHARACTERS:
        raise ArenaError(
            "The text is longer than the limit of {limit} characters.", limit=MAX_ANSWER_CHARACTERS
        )
    return text
