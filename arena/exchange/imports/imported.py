"""What the imports have in common."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Literal

from arena.display.blocks import Block, Notes, Paragraph, Readable
from arena.errors import Message, message

SEVERAL_PICTURES = message("Rows that were left out, since they have several pictures")
_OWN_COLLECTIONS = ("arena", "refinements")

ImportStage = Literal["rows", "pictures", "storing"]
# With how many are done, and of how many, which is 0 while rows are read. Raising in it cancels the import.
OnProgress = Callable[[ImportStage, int, int], None]


def unwatched(stage: ImportStage, done: int, total: int) -> None:
    pass


@dataclass(frozen=True)
class Imported(Readable):
    counted: ClassVar[str] = "votes"  # by `imported` and `skipped`

    imported: int
    skipped: int  # already in the store, or empty
    collection: str
    warnings: tuple[Message, ...] = ()

    def blocks(self) -> list[Block]:
        return [
            Paragraph(
                f"Imported {self.imported} {self.counted} into '{self.collection}'; skipped {self.skipped}."
            ),
            Notes([f"Warning: {warning}" for warning in self.warnings]),
        ]


@dataclass(frozen=True)
class ImportedAnswers(Imported):
    """`collection` is the set's name. `imported` counts failed answers too."""

    counted = "answers"

    runs: tuple[str, ...] = ()
    models: tuple[str, ...] = ()


@dataclass(frozen=True)
class ImportedSpans(Imported):
    counted = "spans"

    answers: int = 0
    zero_length: int = 0
    # These count one annotator's labels on one answer, which may be that it has no spans.
    labels: int = 0  # new ones
    revised: int = 0
    left_out: int = 0

    def blocks(self) -> list[Block]:
        labels = f"Labels: {self.labels} new, {self.revised} revised, {self.left_out} left out."
        return [*super().blocks(), Paragraph(labels)]


@dataclass(frozen=True)
class ImportedDetections(Imported):
    counted = "spans"

    answers: int = 0
    judge: str = ""

    def blocks(self) -> list[Block]:
        told = f"They are {self.judge}'s, on {self.answers} answers. See `vlm-arena detectors`."
        return [*super().blocks(), Paragraph(told)]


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
