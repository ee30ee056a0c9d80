"""Finding answers: searched, filtered and sorted in SQL.

Neither database can guess how many answers a filter lets through, and the wrong guess costs a second in a
large store. So each set is sampled first. A small one gives the few candidates to test. If all are large,
the sort's index is walked, and soon yields a page.
"""

import unicodedata
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

import sqlalchemy as sa

from arena.records.answers import Actor
from arena.records.browsing import AnswerOrder, AnswerPlaces, Facets
from arena.store.answers.answers import Answers
from arena.store.database import Database
from arena.store.expressions import Condition, one_of
from arena.store.schema import answer_index, audit_items, entries, verifications
from arena.store.search import facets, for_export, groups
from arena.store.search.conditions import (
    AnswerQuery,
    AnswerSet,
    awaiting_vote,
    excluded,
    index,
    indexed,
    own_checks,
    required,
)

SMALL_SET, SMALL_OVERLAP = 6000, 400
_DESCENDING = ("newest", "longest", "doubt_high", "score_high")
_IDS = sa.select(index.answer_id)


class Finder:
    def __init__(self, database: Database, answers: Answers) -> None:
        self._database, self._answers = database, answers

    def ids(
        self, query: AnswerQuery, order: AnswerOrder, offset: int = 0, limit: int | None = None
    ) -> list[str]:
        """Those that lack what is sorted by come last, the newest first."""
        found: list[str] = []
        with self._indexed() as connection:
            sets = _narrowed(connection, [*required(query)])
            barred = [~each.has() for each in excluded(query)]
            for within, ordered in _parts(query, order):
                part = ordered.where(*_overlap(connection, [*sets, *within], barred))
                room = None if limit is None else limit - len(found)
                found += connection.scalars(part.offset(offset).limit(room))
                if len(found) == limit:
                    break
                offset = 0 if found or not offset else max(0, offset - _count(connection, part))
        return found

    def count(self, query: AnswerQuery) -> int:
        with self._indexed() as connection:
            sets = _narrowed(connection, [*required(query)])
            small = any(isinstance(each, _Few) for each in sets)
            passing = [each.has() if small else each.has_of_all() for each in sets]
            return _count(connection, _IDS.where(*passing, *(~each.has() for each in excluded(query))))

    def answers_to(self, name: str) -> list[str]:
        """To the items and audited captions that have this id, or a picture of this name, in any folder."""
        named = _is_named(entries.c.own_id, name) | _is_named(entries.c.file_name, name)
        query = sa.union(
            sa.select(entries.c.answer_id).where(named),
            sa.select(audit_items.c.answer_id).where(_is_named(audit_items.c.item_id, name)),
        )
        with self._database.read() as connection:
            return [*filter(None, connection.scalars(query))]

    def places(self, answer_ids: Collection[str], viewer: Actor, owner: Actor | None) -> AnswerPlaces:
        with self._indexed() as connection:
            return groups.of_answers(connection, answer_ids, viewer, owner)

    def facets(self, query: AnswerQuery) -> Facets:
        with self._indexed() as connection:
            return facets.within(connection, query)

    def answers_to_export(self, wanted: for_export.Wanted) -> list[str]:
        with self._indexed() as connection:
            return for_export.answer_ids(connection, wanted)

    def ballots_to_export(self, wanted: for_export.Wanted) -> dict[str, str]:
        with self._database.read() as connection:
            return for_export.ballot_ids(connection, wanted)

    def in_runs(self, run_ids: Collection[str]) -> set[str]:
        with self._database.read() as connection:
            return for_export.in_runs(connection, run_ids)

    def runs_holding(self, answer_ids: Collection[str]) -> dict[str, list[str]]:
        with self._database.read() as connection:
            return for_export.runs_holding(connection, answer_ids)

    def twins(self, answer_ids: Collection[str]) -> dict[str, list[str]]:
        with self._database.read() as connection:
            return for_export.twins(connection, answer_ids)

    def voted_battles(self, answer_ids: Collection[str]) -> set[str]:
        with self._database.read() as connection:
            return for_export.voted_battles(connection, answer_ids)

    def voting_judges(self) -> list[str]:
        with self._database.read() as connection:
            return for_export.voting_judges(connection)

    def named_after_voters(self) -> set[str]:
        with self._database.read() as connection:
            return for_export.named_after_voters(connection)

    @contextmanager
    def _indexed(self) -> Iterator[sa.Connection]:
        self._answers.complete_index()
        with self._database.read() as connection:
            if not self._database.is_sqlite:  # compiling one of these queries takes longer than running it
                connection.exec_driver_sql("SET LOCAL jit = off")
            yield connection


class _Few(AnswerSet):
    def __init__(self, ids: Collection[str | None]) -> None:
        super().__init__(_IDS.where(one_of(index.answer_id, [*filter(None, ids)])))


def _is_named(path: sa.Column[str], name: str) -> Condition:
    """Whether the path ends in this name. Windows writes backslashes, and macOS splits accents off."""
    forms = sorted({unicodedata.normalize(form, name.replace("\\", "/")) for form in ("NFC", "NFD")})
    whole = sa.func.replace("/" + path, "\\", "/", type_=path.type)
    return sa.or_(*(whole.iendswith(f"/{form}", autoescape=True) for form in forms))


def _count(connection: sa.Connection, query: sa.Select[Any]) -> int:
    return connection.scalar(sa.select(sa.func.count()).select_from(query.order_by(None).subquery())) or 0


def _narrowed(connection: sa.Connection, sets: list[AnswerSet]) -> list[AnswerSet]:
    """The first small one is replaced by its ids."""
    for small in sets:
        if len(ids := connection.scalars(small.listed().limit(SMALL_SET)).all()) < SMALL_SET:
            return [_Few(ids), *(each for each in sets if each is not small)]
    return sets


def _overlap(connection: sa.Connection, sets: list[AnswerSet], barred: list[Condition]) -> list[Condition]:
    """Large sets may have little in common, which a pass in stored order finds sooner than the sort's."""
    every = [*(each.has() for each in sets), *barred]
    if len(sets) > 1 and not any(isinstance(each, _Few) for each in sets):
        ids = connection.scalars(_IDS.where(*every).limit(SMALL_OVERLAP)).all()
        if len(ids) < SMALL_OVERLAP:
            return [_Few(ids).has()]
    return every


def _parts(query: AnswerQuery, order: AnswerOrder) -> list[tuple[list[AnswerSet], sa.Select[Any]]]:
    """Which answers each part takes, and its order. An index cannot put nulls last in both directions."""

    def by(ids: sa.Select[Any], *keys: sa.ColumnElement[Any]) -> sa.Select[Any]:
        return ids.order_by(*(key.desc() if order in _DESCENDING else key for key in keys))

    rest, entry = _IDS.order_by(index.created_at.desc(), index.answer_id.desc()), entries.alias()
    if order in ("longest", "shortest"):
        return [([], by(_IDS, index.length, index.answer_id))]
    if order in ("doubt_high", "doubt_low"):
        # A blind answer's doubt, or its having one, would give its model away.
        known = indexed(index.doubt.is_not(None), ~awaiting_vote(query.viewer).has())
        return [([known], by(_IDS, index.doubt, index.answer_id)), ([], rest.where(~known.has()))]
    if order in ("score_high", "score_low"):
        other = entries.alias()
        scored = AnswerSet(sa.select(other.c.answer_id).where(*_scored(other, query)))
        earlier = (other.c.answer_id == entry.c.answer_id, other.c.run_id < entry.c.run_id)
        once = ~sa.exists().where(*earlier, *_scored(other, query))  # runs share answers
        first = _IDS.where(entry.c.answer_id == index.answer_id, *_scored(entry, query), once)
        return [([scored], by(first, entry.c.score, entry.c.answer_id)), ([], rest.where(~scored.has()))]
    if order == "position" and query.filter.run:
        in_run = _IDS.where(entry.c.answer_id == index.answer_id, entry.c.run_id.in_(query.run_ids or ()))
        return [([], by(in_run, entry.c.position))]
    if query.filter.kind == "check":  # an old answer may have been checked today
        checks = own_checks(query.owner).where(verifications.c.caption_id == index.answer_id)
        latest = checks.with_only_columns(sa.func.max(verifications.c.created_at)).correlate(answer_index)
        return [([], by(_IDS, latest.scalar_subquery(), index.answer_id))]
    return [([], by(_IDS, index.created_at, index.answer_id))]


def _scored(entry: sa.FromClause, query: AnswerQuery) -> list[Condition]:
    within = [] if query.run_ids is None else [entry.c.run_id.in_(query.run_ids)]
    return [entry.c.score.is_not(None), *within]
