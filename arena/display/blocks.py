"""What a report is made of, apart from its file format and its language."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from arena.io.translation import Text

Place = Literal["best", "second"]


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
class Cell:
    text: Text
    detail: Text = ""  # such as an interval; CSV gives it a column of its own, so that numbers stay numbers
    place: Place | None = None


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


@dataclass(frozen=True)
class Figure:
    path: str  # a picture's file; in a report, from the export's folder


@dataclass(frozen=True)
class AnswerColumn:
    heading: Text
    text: str
    notes: Sequence[Text]
    wrong: Sequence[tuple[int, int]] = ()  # the spans that people marked
    reasoning: str = ""
    outcome: Text = ""


@dataclass(frozen=True)
class SideBySide:
    columns: Sequence[AnswerColumn]


Block = Heading | Paragraph | Bullets | Table | Chart | Figure | SideBySide


@dataclass(frozen=True)
class Section:
    """One row of the export."""

    blocks: Sequence[Block]
    subject: str = ""  # as every export's row has; a report is never split by it
