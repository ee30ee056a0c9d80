"""What the kinds of export have in common."""

from collections import Counter
from dataclasses import dataclass, fields
from functools import cache, cached_property
from typing import Any, NewType, Protocol, TypeVar

from arena.errors import Message, message
from arena.exchange.exports.filters import Filters, Scope
from arena.exchange.exports.local_paths import LocalPaths
from arena.exchange.exports.pseudonyms import Naming
from arena.records.answers import REFINED, Actor, Answer, Credit, ModelIdentity, Picture, distinct_labels
from arena.records.regions import Box
from arena.store import Store

PicturePath = NewType("PicturePath", str)  # relative to the export's folder; Parquet embeds the file
_Id = TypeVar("_Id", bound=str | None)


class ExportRow(Protocol):
    @property
    def subject(self) -> str:
        """The picture's path, or without one the question. A split keeps a subject on one side."""


@dataclass(frozen=True)
class ImageRef:
    path: PicturePath
    sha256: str
    author: str
    licence: str


@dataclass(frozen=True)
class ImageChange:
    """How the row's picture was made from another."""

    source_sha256: str
    kind: str
    box: Box


class ExportSource:
    """The store as one export sees it. It notes the pictures, models and labellers that rows refer to."""

    def __init__(self, store: Store, filters: Filters, name_of: Naming) -> None:
        self.store, self.scope, self.name_of = store, Scope(store, filters), name_of
        self.paths = LocalPaths(store)
        self.pictures: dict[PicturePath, Picture] = {}
        self.models: Counter[str] = Counter()
        self.systems: set[str] = set()
        self.benchmarks: Counter[str] = Counter()
        self.labellers: Counter[tuple[Actor, str]] = Counter()
        self._losses: dict[str, tuple[Message, int]] = {}
        self.span_types: set[str] = set()
        self._paths: dict[str, PicturePath] = {}
        self._origins = store.changes.origins()
        self._labels = distinct_labels(store.answers.models())

    def label(self, model: ModelIdentity, rewrites: int = 0) -> str:
        """A model with self-verification is a contender of its own, and another for each further rewrite."""
        label = self.paths.hidden(self._labels.get(model.id, model.label)) + REFINED * rewrites
        self.models[label] += 1
        self.systems.update([model.system] if model.system else [])
        return label

    def rewrites(self, answer: Answer | None) -> int:
        count = 0
        while answer and answer.relation == "refines" and answer.parent_id:
            answer, count = self.store.answers.get(answer.parent_id), count + 1
        return count

    def author(self, answer: Answer) -> str:
        return self.label(answer.reply.model, self.rewrites(answer))

    def labeller(self, actor: Actor, what: str) -> str:
        self.labellers[actor, what] += 1
        return self.paths.hidden(self.name_of(actor))

    @cached_property
    def _named_after_voters(self) -> set[str]:
        return self.store.finder.named_after_voters()

    def id(self, stored: _Id) -> _Id | str:
        """An answer's or a battle's, as it leaves."""
        return self.name_of.keyed(stored) if stored and stored in self._named_after_voters else stored

    def lost(self, what: Message, count: int = 1) -> None:
        """Note that something was left out or cut, so that the user is told."""
        self._losses[str(what)] = what, count + self._losses.get(str(what), (what, 0))[1]

    def warnings(self) -> list[Message]:
        return [message("{what}: {count}.", what=what, count=n) for what, n in self._losses.values()]

    def image(self, picture_id: str | None) -> PicturePath | None:
        if picture_id is None:
            return None
        if picture_id not in self._paths:
            picture = self.store.pictures.get(picture_id)
            self._paths[picture_id] = path = _path_of(picture)
            self.pictures[path] = picture
        return self._paths[picture_id]

    def credit(self, picture_id: str | None) -> dict[str, Any]:
        """The columns by which every kind of row carries its picture's terms and origin."""
        path = self.image(picture_id)
        credit = self.pictures[path].credit if path else Credit()
        given = {"image_author": credit.author, "image_licence": credit.licence, "image_url": credit.url}
        made = self._origins.get(picture_id or "")
        change = ImageChange(made.source_id, made.kind, made.box) if made else None
        return {**(given if path else dict.fromkeys(given)), "image_change": change}

    def unchanged(self, subject: str) -> str:
        """A changed picture's first source, with which it must share a side of a split."""
        picture = self.pictures.get(PicturePath(subject))
        while picture and (made := self._origins.get(picture.id)):
            picture = self.store.pictures.get(made.source_id)
        return _path_of(picture) if picture else subject


def _path_of(picture: Picture) -> PicturePath:
    return PicturePath(f"pictures/{picture.file_name}")


@cache
def columns(record: type[Any]) -> tuple[str, ...]:
    return tuple(field.name for field in fields(record))


def cells(record: object) -> dict[str, Any]:
    """One level deep, since `asdict` would spend most of an export's time on copying tokens."""
    kind: type = type(record)
    return {name: getattr(record, name) for name in columns(kind)}
