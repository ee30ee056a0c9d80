"""One file's votes, spans or answers, as they were brought in together."""

from dataclasses import dataclass
from typing import Literal

from arena.records.answers import Actor

ImportKind = Literal["answers", "votes", "spans"]
ARRIVING = Actor("", "import")  # has an import's pictures until all of it is stored


@dataclass(frozen=True)
class Import:
    id: str
    kind: ImportKind
    name: str  # its collection's, or else its file's without the extension
    file_name: str  # empty if the release that imported it did not keep that
    created_at: float
    size: int = 0  # how many answers, votes or labels it has
    sets: tuple[str, ...] = ()  # that its runs answer
    models: tuple[str, ...] = ()  # of its runs

    @property
    def owner(self) -> Actor:
        """Never a person, who may have the same name."""
        return Actor(self.name, "import")

    @property
    def names(self) -> list[str]:
        """What finds it. An import of answers reports the name of its set, so that is among them."""
        return [*filter(None, (self.id, self.name, self.file_name, *self.sets))]
