"""The stored records of an audit: one verifier's check of a whole set of captions."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from arena.errors import Message
from arena.records.answers import Actor, ModelIdentity


@dataclass(frozen=True)
class AuditSource:
    """The file or folder that an audit was last started from, and how it was read."""

    path: Path
    columns: Mapping[str, str] = field(default_factory=dict)
    encoding: str | None = None
    limit: int | None = None  # only where it may have left captions unread
    left_out: Mapping[Message, int] = field(default_factory=dict)  # captions that cannot be checked, by cause
    captioned: bool = False  # a folder whose captions were written afresh


@dataclass(frozen=True)
class Audit:
    id: str  # from its verifier and captions, so that the same audit resumes
    name: str
    verifier: ModelIdentity  # as it was asked for
    owner: Actor
    created_at: float = field(default_factory=time.time)
    archived: bool = False
    source: AuditSource | None = field(default=None, hash=False)


@dataclass(frozen=True)
class AuditItem:
    position: int
    item_id: str  # the table's own, or the run item's
    answer_id: str
    verification_id: str | None = None  # the latest try
    place: int | None = None  # among all the source's captions
    source_row: str | None = None  # the same for people: "chat.json, row 7"


@dataclass(frozen=True)
class CheckSummary:
    """What an audit's results are sorted, counted and filtered by, worked out from a check."""

    outcome: str  # the check's, or "unanswered" where the caption is a model's failure
    writer_id: str
    rewrite: bool
    picture_id: str | None
    problem: Message | None  # why it could not be checked
    warnings: Sequence[Message]
    doubt: float | None  # that of its gravest claim; None without claims
    phrases: Sequence[str]  # those that were refuted
    # Of the claims that count towards its writer's rate. None if it could not be checked.
    claims: int | None = None
    doubtful: int | None = None
    refuted: int | None = None
