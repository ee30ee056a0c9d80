"""What a layout of training sets provides."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from arena.errors import Message
from arena.records.answers import Reply
from evaluators.reading.files import PictureSource
from evaluators.reading.rows import Keys, Origin

FindPicture = Callable[[], PictureSource]  # raises if it is missing


@dataclass(frozen=True)
class SetFile:
    """One file of a set, or the folder that holds a file for each caption."""

    path: Path
    columns: Mapping[str, str]  # those that the user chose, by role
    encoding: str | None
    limited: bool = False  # only its first captions are wanted


@dataclass(frozen=True, kw_only=True)
class Caption:
    """Also stands for a row that should have one and has none, so that it is counted."""

    row: Message  # for people
    origin: Origin
    keys: Keys = ()
    column: str = ""
    columns: Collection[str] = ()  # the row's, among which the user may choose another
    written: str = ""  # as the file has it, with any reasoning or line end
    reply: Reply | None = None
    id: str = ""
    prompt: str = ""
    pictures: Sequence[FindPicture] = ()
    problem: Message | None = None  # why it cannot be read


@dataclass
class Changes:
    """To one file. No row is in both."""

    texts: dict[Origin, dict[Keys, str]] = field(default_factory=dict)
    dropped: set[Origin] = field(default_factory=set)

    def rows(self) -> list[Origin]:
        return sorted((*self.texts, *self.dropped), key=lambda origin: origin.start)


@dataclass(frozen=True)
class SetLayout:
    name: str
    suffixes: tuple[str, ...]
    read: Callable[[SetFile], Iterator[Caption]]  # the same captions in the same order every time
    write: Callable[[SetFile, Changes, Path], None]
