"""The stored records of benchmark runs."""

import time
import unicodedata
from dataclasses import dataclass, field

from arena.errors import Message
from arena.records.answers import Actor, Decoding, ModelIdentity
from arena.records.ids import derived_id
from evaluators.benchmarks.protocol import Item, Score
from evaluators.benchmarks.unanswered import NO_ANSWER


@dataclass(frozen=True, slots=True)
class StoredItem:
    id: str  # from its contents, so an edited question is another item
    item: Item
    picture_id: str | None

    @classmethod
    def of(cls, item: Item, picture_id: str | None) -> "StoredItem":
        asked = (item.id, item.prompt, item.category, item.kind, item.case, item.gold, item.options)
        for_the_judge = (item.question, item.context, item.reference)
        return cls(derived_id("item", *asked, *for_the_judge, picture_id), item, picture_id)


@dataclass(frozen=True)
class Exclusion:
    """How many of a set's items were left out for one reason."""

    reason: Message
    count: int


@dataclass(frozen=True)
class Selection:
    """The items of a run. Only runs with the same `id` are put side by side."""

    id: str
    name: str
    benchmark: str  # whose rules score it
    origin: str
    items: int
    starter: bool = False  # ours, and not comparable with published scores
    limit: int | None = None
    seed: int = 0
    excluded: tuple[Exclusion, ...] = ()
    warnings: tuple[Message, ...] = ()

    @property
    def title(self) -> str:
        return self.name + (" (starter set)" if self.starter else "")


@dataclass(frozen=True)
class Run:
    id: str
    selection: Selection
    model: ModelIdentity  # as it was asked for; its answers also know the revision and method
    decoding: Decoding | None  # None for answers made elsewhere
    owner: Actor
    refine: str | None = None  # the name of a `Refinement`
    attempt: str = ""  # runs that share this share their answers
    versions: dict[str, str] = field(default_factory=dict)
    created_at: float = field(default_factory=time.time)
    # What people have added since. None of it enters an id.
    name: str = ""
    note: str = ""
    archived: bool = False

    @property
    def short_id(self) -> str:
        return self.id[:8]


def name_key(name: str) -> str:
    """Names that differ only in case, width or spacing are the same name."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


@dataclass(frozen=True, slots=True)
class Entry:
    """One item of one run."""

    position: int
    stored: StoredItem
    answer_id: str | None = None
    failed: bool = False
    refined_id: str | None = None  # a caption after self-verification
    score: Score = field(default_factory=Score)

    @property
    def answered(self) -> bool:
        return self.answer_id is not None and not self.failed

    @property
    def only_reasoned(self) -> bool:
        """The model had its turn and came to no answer, so the item is settled, and wrong."""
        return self.score.extracted == NO_ANSWER


@dataclass(frozen=True)
class Coverage:
    """How far a run has come. It changes whenever the run's figures could."""

    answered: int = 0
    failed: int = 0
    refined: int = 0
    readable: int = 0
    points: float = 0
    model: ModelIdentity | None = None  # what really answered


@dataclass(frozen=True)
class Grading:
    """How much of one run one judge has graded."""

    run_id: str
    judge: str
    graded: int
    latest: float


@dataclass(frozen=True)
class Problem:
    """An error or a warning that some of a run's answers share."""

    first: Message
    answers: int
