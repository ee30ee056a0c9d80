"""What an audit is given to check, and what it hands back to the set that the captions came from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from arena.errors import Message
from arena.records.answers import Answer


@dataclass(frozen=True)
class CaptionSource:
    """A training set: a table, a shard, a folder, or a zip file of those."""

    path: Path
    columns: Mapping[str, str] = field(default_factory=dict)  # by role; `caption` is `response`
    encoding: str | None = None
    limited: bool = False  # only its first captions are wanted, so reading it must be cheap


@dataclass(frozen=True)
class LeftOut:
    """Captions that cannot be checked, for one cause."""

    cause: Message
    count: int
    first: Message  # where, and what was wrong there


@dataclass(frozen=True)
class Captions:
    """What to audit: each caption's item id and answer id."""

    name: str
    items: Sequence[tuple[str, str]]
    made: Sequence[Answer] = ()  # those that are not stored yet
    # The rest is known only of a `CaptionSource`.
    places: Sequence[int] = ()  # of each item among all the source's captions, from 0
    rows: Sequence[str] = ()  # the same for people: "chat.json, row 7"
    left_out: Sequence[LeftOut] = ()


@dataclass(frozen=True)
class Edit:
    before: str  # the stored answer's text, by which a source that has changed since is noticed
    after: str | None  # None drops the caption


@dataclass(frozen=True)
class Written:
    path: Path
    captions: int  # that the source has, with rows that lack one
    changed: int
    dropped: int  # captions, with those that had to go with a dropped one, such as a conversation's others
