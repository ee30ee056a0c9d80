"""An audit's results, sorted and counted by the summary that each of its items keeps of its check."""

import json
from collections import Counter
from dataclasses import dataclass, fields
from typing import Any, NamedTuple, TypeAlias

import sqlalchemy as sa

from arena.errors import Message
from arena.records.answers import ModelIdentity
from arena.records.audits import AuditItem, CheckSummary
from arena.store.answers.actors_and_models import MODEL_COLUMNS, model_of
from arena.store.schema import audit_items, audit_phrases, models

Query: TypeAlias = "sa.Select[*tuple[Any, ...]]"
ITEM_COLUMNS = tuple(audit_items.c[each.name] for each in fields(AuditItem))
_COPIED = ("outcome", "writer_id", "rewrite", "picture_id", "claims", "doubtful", "refuted")
NO_SUMMARY = dict.fromkeys((*_COPIED, "problem", "warnings", "rank"))
# The gravest caption has the lowest rank. Whatever was refuted comes before any other doubt.
_REFUTED_RANK, _CLAIMLESS_RANK = -2, 1
_items = audit_items.c


class PictureTally(NamedTuple):
    """How many pictures have this many claims by one writer, and this many doubtful ones."""

    writer_id: str
    rewrite: bool
    claims: int
    doubtful: int
    pictures: int
    captions: int
    refuted: int


@dataclass(frozen=True)
class AuditCounts:
    outcomes: Counter[str | None]  # None for captions that have not been tried
    problems: Counter[Message]
    warnings: list[Message]
    tallies: list[PictureTally]
    writers: list[ModelIdentity]


def summary_cells(summary: CheckSummary) -> dict[str, object]:
    rank = _CLAIMLESS_RANK if summary.doubt is None else _REFUTED_RANK * bool(summary.phrases) - summary.doubt
    return {
        **{name: getattr(summary, name) for name in _COPIED},
        "problem": json.dumps(summary.problem.parts()) if summary.problem else None,
        "warnings": json.dumps([each.parts() for each in summary.warnings]) if summary.warnings else None,
        "rank": rank,
    }


def all_items(audit_id: str) -> Query:
    """Worst first, with those that have not been tried."""
    order = sa.func.coalesce(_items.rank, _CLAIMLESS_RANK), _items.position
    return sa.select(*ITEM_COLUMNS).where(_items.audit_id == audit_id).order_by(*order)


def tried_items(audit_id: str, phrase: str | None, refuted: bool) -> Query:
    """Worst first."""
    query = sa.select(*ITEM_COLUMNS).where(
        _items.audit_id == audit_id, _items.rank <= (_REFUTED_RANK if refuted else _CLAIMLESS_RANK)
    )
    if phrase is not None:
        making = sa.select(audit_phrases.c.position).filter_by(audit_id=audit_id, phrase=phrase)
        query = query.where(_items.position.in_(making))
    return query.order_by(_items.rank, _items.position)


def commonest_phrases(audit_id: str, most: int) -> Query:
    phrase, captions = audit_phrases.c.phrase, sa.func.count()
    query = sa.select(phrase, captions).where(audit_phrases.c.audit_id == audit_id)
    return query.group_by(phrase).order_by(captions.desc(), phrase).limit(most)


def count_results(connection: sa.Connection, audit_id: str) -> AuditCounts:
    def counts_by(*columns: sa.Column[Any]) -> list[sa.Row[*tuple[Any, ...]]]:
        query = sa.select(*columns, sa.func.count()).where(_items.audit_id == audit_id).group_by(*columns)
        return [*connection.execute(query.order_by(*columns))]

    problems, warnings = Counter[Message](), list[Message]()
    for problem, warned, count in counts_by(_items.problem, _items.warnings):
        if problem:
            problems[Message.from_parts(json.loads(problem))] += count
        warnings += map(Message.from_parts, json.loads(warned or "[]"))
    tallies = [PictureTally(*row) for row in connection.execute(_tallies(audit_id))]
    writers = sa.select(*MODEL_COLUMNS).where(models.c.id.in_({each.writer_id for each in tallies}))
    return AuditCounts(
        outcomes=Counter({outcome: count for outcome, count in counts_by(_items.outcome)}),
        problems=problems,
        warnings=[*dict.fromkeys(warnings)],
        tallies=tallies,
        writers=[*map(model_of, connection.execute(writers))],
    )


def _tallies(audit_id: str) -> Query:
    """A few hundred rows however many pictures there are. A caption that was not checked has no counts."""
    sums = (sa.func.sum(_items[name]).label(name) for name in ("claims", "doubtful", "refuted"))
    pictures = (
        sa.select(_items.writer_id, _items.rewrite, sa.func.count().label("captions"), *sums)
        .where(_items.audit_id == audit_id, _items.claims.is_not(None))
        .group_by(_items.writer_id, _items.rewrite, _items.picture_id)
        .subquery()
    )
    alike = pictures.c["writer_id", "rewrite", "claims", "doubtful"]
    totals = (sa.cast(sa.func.sum(pictures.c[name]), sa.Integer) for name in ("captions", "refuted"))
    return sa.select(*alike, sa.func.count(), *totals).group_by(*alike)
