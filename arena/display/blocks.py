"""What a result is made of when people read it, apart from the format and the language."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from arena.io.translation import Text

Medal = Literal["best", "second"]


@dataclass(frozen=True)
class Heading:
    text: Text
    level: int = 2


@dataclass(frozen=True)
class Paragraph:
    text: Text
    small: bool = False


@dataclass(frozen=True)
class Bullets:
    lines: Sequence[Text]
    small: bool = False


@dataclass(frozen=True)
class Notes:
    """What a reader must know beside the result. Commands print them to standard error."""

    lines: Sequence[Text]


@dataclass(frozen=True)
class Cell:
    text: Text
    detail: Text = ""  # such as an interval; CSV gives it a column of its own, so that numbers stay numbers
    place: Medal | None = None


@dataclass(frozen=True)
class Table:
    """The first cell of a row is its heading."""

    headings: Sequence[Text]
    rows: Sequence[Sequence[Cell]]
    figures: bool = True  # False for a table of words, which are set flush left


@dataclass(frozen=True)
class Bar:
    length: float  # where 1 is a perfect score
    text: str


@dataclass(frozen=True)
class Chart:
    """Each category has a bar for each series, or None where that has no score."""

    title: Text
    series: Sequence[Text]
    categories: Sequence[tuple[Text, Sequence[Bar | None]]]
    scatter: bool = False  # its two series are the axes, and each category is a point


@dataclass(frozen=True)
class PictureBlock:
    path: str  # a picture's file; in a report, from the export's folder


@dataclass(frozen=True)
class AnswerColumn:
    heading: Text
    text: str
    notes: Sequence[Text]
    wrong: Sequence[tuple[int, int]] = ()  # the spans to mark
    reasoning: str = ""
    outcome: Text = ""
    raw: bool = False  # exactly as it was written, and not as Markdown


@dataclass(frozen=True)
class SideBySide:
    columns: Sequence[AnswerColumn]


Block = Heading | Paragraph | Bullets | Notes | Table | Chart | PictureBlock | SideBySide


class Readable(ABC):
    """A result that says once how it reads. Commands print its blocks, and notebooks show them."""

    @abstractmethod
    def blocks(self) -> Sequence[Block]: ...

    def _repr_html_(self) -> str:
        from arena.display.notebook import notebook_html  # which imports this file

        return notebook_html(self.blocks())


@dataclass(frozen=True)
class Section:
    """One row of the export."""

    blocks: Sequence[Block]
    subject: str = ""  # as every export's row has; a report is never split by it


def system_lines(system: str | None) -> list[str]:
    """The start of a system prompt, if there is one, to say what the tag in a name stands for."""
    words = " ".join((system or "").split())
    return [f"system: {words[:80]}{'…' * (len(words) > 80)}"] if words else []
