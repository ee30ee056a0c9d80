"""The stored records of labelling: queues, who has which item, and the labels themselves."""

import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, get_args

from arena.records.answers import Actor
from arena.records.ids import derived_id, new_id
from arena.records.regions import Box
from evaluators.judging.replies import SpanType

QueueKind = Literal["spans", "pairs"]
Order = Literal["random", "suspect"]
BatchSource = Literal["runs", "comparisons", "chosen", "imported"]  # "chosen" by a filter or an audit
Origin = Literal["drawn", "judge", "verifier", "annotator", "consensus", "imported"]
BoxOrigin = Literal["drawn", "attention", "imported"]  # "attention" is a model's box, accepted as it was
LABELS: tuple[str, ...] = get_args(SpanType)
# People's rulings on single claims. They say nothing of the rest of an answer, so no queue reuses them.
DISPUTES_QUEUE_ID = derived_id("queue", "disputes")


@dataclass(frozen=True)
class Queue:
    name: str
    kind: QueueKind
    owner: Actor
    guidelines: str = ""
    labels: tuple[str, ...] = LABELS
    per_item: int = 1  # annotators
    order: Order = "random"
    hints: bool = True  # suggestions and token confidence
    public: bool = False  # visitors may work on it too
    id: str = field(default_factory=new_id)
    created_at: float = field(default_factory=time.time)
    reuses: bool = True  # what people said about an item elsewhere counts here too
    archived: bool = False
    # A type is known by its first name, its key, in every queue that has it. These are (key, name here).
    renamed: tuple[tuple[str, str], ...] = ()

    @property
    def type_names(self) -> dict[str, str]:
        """By key."""
        return names_by_key(self.labels, self.renamed)

    @property
    def type_keys(self) -> dict[str, str]:
        """By name."""
        return {name: key for key, name in self.type_names.items()}

    def counted(self, annotations: Sequence["Annotation"]) -> list["Annotation"]:
        """Those of an answer's labels that count here. Its own come last, and so outrank the others."""
        reused = (
            each for each in annotations if self.reuses and each.queue_id not in (self.id, DISPUTES_QUEUE_ID)
        )
        own = (each for each in annotations if each.queue_id == self.id)
        return named_alike([*reused, *own], self.type_names)


def names_by_key(labels: Iterable[str], renamed: Iterable[Sequence[str]]) -> dict[str, str]:
    keys = {name: key for key, name in renamed}
    return {keys.get(name, name): name for name in labels}


@dataclass(frozen=True)
class Batch:
    """Items that joined a queue together. They are in its order among themselves, after all earlier ones."""

    start: int  # the first one's position
    size: int
    drawn_from: int  # how many there were to choose from
    source: BatchSource
    run_ids: tuple[str, ...] = ()
    created_at: float = field(default_factory=time.time)


@dataclass(frozen=True)
class Mark:
    """Offsets count code points, and `text` is what they enclose."""

    start: int
    end: int
    text: str
    label: str  # empty where an imported file gave none
    correction: str | None = None  # "" deletes the text
    note: str = ""
    origin: Origin = "drawn"
    origin_id: str | None = None  # the judgment, verification or annotation that it was accepted from
    box: Box | None = None  # the part of the picture that it is about
    box_origin: BoxOrigin | None = None


def retyped(marks: Iterable[Mark], names: Mapping[str, str]) -> tuple[Mark, ...]:
    changed = {old: new for old, new in names.items() if old != new}
    return tuple(replace(m, label=changed[m.label]) if m.label in changed else m for m in marks)


@dataclass(frozen=True)
class Work:
    """What is in the editor."""

    marks: tuple[Mark, ...] = ()
    score: int | None = None
    rejected: tuple[Mark, ...] = ()  # suggestions

    def retyped(self, names: Mapping[str, str]) -> "Work":
        return Work(retyped(self.marks, names), self.score, retyped(self.rejected, names)) if names else self


@dataclass(frozen=True)
class Annotation:
    """One person's labels on one answer. Having no marks says that there is no hallucination."""

    id: str
    queue_id: str
    answer_id: str
    actor: Actor
    work: Work
    final: bool = False  # a lead's ruling, which stands beside the originals
    revises: str | None = None
    created_at: float = field(default_factory=time.time)
    withdrawn: bool = False  # it takes back the ruling that it revises, and says nothing itself
    # The names that `work` gives its types, by key. A type that is not among them goes by its key.
    type_names: Mapping[str, str] = field(default_factory=dict, compare=False)

    def named(self, type_names: Mapping[str, str]) -> "Annotation":
        """The same labels, with their types under other names."""
        if type_names == self.type_names:
            return self
        keys = {name: key for key, name in self.type_names.items()}
        return replace(self, work=self.work.retyped(keys).retyped(type_names), type_names=type_names)


def named_alike(annotations: Sequence[Annotation], preferred: Mapping[str, str]) -> list[Annotation]:
    """With one name for each type, so that they can be compared: the preferred, or else the last one's."""
    names = {key: name for each in annotations for key, name in each.type_names.items()} | dict(preferred)
    return [each.named(names) for each in annotations]


@dataclass(frozen=True)
class Assignment:
    """A person's part in one item of a queue."""

    queue_id: str
    position: int
    actor: Actor
    state: Literal["held", "done", "skipped"]
    at: float  # when it was last touched while held, and then when it first ended
    seconds: float = 0
    reason: str = ""  # for skipping
    draft: Work | None = None
    reserved: bool = False  # a lead gave it to this person, so the hold does not lapse


@dataclass(frozen=True)
class Effort:
    name: str
    done: int
    skipped: int
    seconds: float
