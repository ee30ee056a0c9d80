"""What every benchmark does: load items, score one response, and sum up the results."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Protocol

from evaluators.errors import Message
from evaluators.reading.files import PictureSource

# What a judge holds an answer against: the item's reference, or the model's own caption of the same case
JudgedBy = Literal["heron", "consistency"]


@dataclass(frozen=True, slots=True)
class OtherColumn:
    name: str
    value: str


@dataclass(frozen=True, slots=True)
class Item:
    id: str  # unique within its set
    prompt: str  # as it is sent
    category: str = ""
    kind: str = ""  # the question type, which chooses the scoring rule
    case: str = ""  # items that share one are sampled together, and resampled together for intervals
    gold: tuple[str, ...] = ()  # any of these is right
    options: tuple[str, ...] = ()
    # For the judge; never sent to the model
    question: str = ""  # the prompt without any instruction that we add
    context: str = ""
    reference: str = ""
    # From the user's own file, to show and export; they change no answer and no score
    file_name: str = ""  # the picture's, as it was written
    other_columns: tuple[OtherColumn, ...] = ()


@dataclass(frozen=True)
class Example:
    item: Item
    picture: PictureSource | None = None


@dataclass(frozen=True)
class Loaded:
    examples: Sequence[Example]
    origin: str  # the Hub id and revision, or the path
    terms: str = ""  # the pictures' licence or owner, which exports carry
    excluded: Counter[Message] = field(default_factory=Counter)  # by reason
    warnings: tuple[Message, ...] = ()
    numbered: bool = False  # its file may have had no ids, so that the items go by their rows


@dataclass(frozen=True, slots=True)
class Score:
    extracted: str | None = None  # None where nothing could be read
    value: float | None = None  # 0 to 1; None where no rule applies, as for a caption


@dataclass(frozen=True, slots=True)
class Result:
    """One answered item. A failed answer is no result."""

    item: Item
    score: Score
    # From one judge; None until it has graded this
    marks: tuple[float, float] | None = None  # the reference's and the answer's
    consistent: bool | None = None  # with the model's own caption
    consistent_refined: bool | None = None  # with that caption after self-verification


@dataclass(frozen=True, slots=True)
class Term:
    """A headline is the plain mean, over groups, of each group's summed numerators over its denominators."""

    case: str
    numerator: float
    denominator: float = 1
    group: str = ""


@dataclass(frozen=True)
class Figure:
    name: str
    value: float | None  # None if it needs a judge that has not run
    count: int  # the items or cases that it covers
    section: str = ""  # empty for an overall figure; else the breakdown that it belongs to
    unit: Literal["share", "percent", "ratio", "count"] = "share"


# From items and their responses to the files that the authors' scorer reads, by name
OfficialLayout = Callable[[Iterable[tuple[Item, str]]], dict[str, str]]


class Loader(Protocol):
    def __call__(self, path: Path | None, encoding: str | None = None) -> Loaded:
        """From a local path, whose text files are in `encoding`, or without one from the Hub."""


@dataclass(frozen=True)
class Benchmark:
    name: str
    title: str
    load: Loader
    score: Callable[[Item, str], Score]
    figures: Callable[[Sequence[Result]], list[Figure]]  # the headline first
    terms: Callable[[Sequence[Result]], list[Term]]  # of the headline, on a scale of 0 to 1
    item_of: Callable[[Mapping[str, Any]], Item] | None = None  # from a row with the set's own gold columns
    contradictions: Callable[[Sequence[Result]], set[str]] = lambda _: set()  # ids of items, without a judge
    closed_kinds: tuple[str, ...] = ()  # kinds of item with a fixed set of answers, yet no `options`
    judged_by: JudgedBy = "heron"
    caption_kind: str | None = None  # the kind of item that is its case's caption
    refined_figure: Figure | None = None  # what self-verifying the captions adds, as it is before judging
    official_files: OfficialLayout | None = None
    guess: str | None = None  # what is `extracted` where the published rule demands a guess
    licence: str = ""  # of its questions and gold answers, where it states one; an export's card gives it

    def could_not_read(self, score: Score) -> bool:
        return score.value is not None and score.extracted in (None, self.guess)

    @property
    def can_refine(self) -> bool:
        return self.caption_kind is not None and self.refined_figure is not None
