"""The answers and ballots that an export's filters could take, so that no others are read, and their ties."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Literal

import sqlalchemy as sa

from arena.store.expressions import Condition, one_of
from arena.store.schema import (
    actors,
    answers,
    ballots,
    battles,
    entries,
    queue_items,
    sides,
    verifications,
)
from arena.store.search.conditions import index, labelled_by_people, with_labels

Attached = Literal["labels", "corrections"]  # by people; or by people, judges or verifiers
_DERIVED_ID = "_" * 12 + "5" + "_" * 19  # for LIKE: 32 digits, with a version 5 UUID's mark


@dataclass(frozen=True)
class Wanted:
    """None lets everything through."""

    model_ids: Collection[str] | None = None
    run_ids: Collection[str] | None = None
    answer_ids: Collection[str] | None = None
    queue_id: str | None = None
    collection: str | None = None
    language: str | None = None
    since: float | None = None
    until: float | None = None
    attached: Attached | None = None  # of answers
    by_people: bool = False  # of ballots
    blind: bool = False


def answer_ids(connection: sa.Connection, wanted: Wanted) -> list[str]:
    """Oldest first, except that the answers on one picture stay together."""
    which = [*_of_answers(index.answer_id, wanted), *_in_time(index.created_at, wanted)]
    if wanted.model_ids is not None:
        which.append(index.model_id.in_(wanted.model_ids))
    if wanted.language:  # a rewrite's is its caption's, which the caller looks up
        which.append(index.language.in_((wanted.language, "")))
    if wanted.collection:
        collected = sa.select(sides.c.answer_id).join_from(sides, battles)
        which.append(index.answer_id.in_(collected.where(battles.c.collection == wanted.collection)))
    if wanted.queue_id:
        queued = queue_items.c.queue_id == wanted.queue_id
        in_pairs = sa.select(sides.c.answer_id).where(queued, sides.c.battle_id == queue_items.c.battle_id)
        which.append(
            index.answer_id.in_(in_pairs.union_all(sa.select(queue_items.c.answer_id).where(queued)))
        )
    if wanted.attached:
        marked: list[sa.Select[Any]] = [labelled_by_people().listed().subquery().select()]
        if wanted.attached == "corrections":
            rewritten = sa.select(verifications.c.caption_id).where(verifications.c.outcome == "rewritten")
            marked += [rewritten, with_labels("suspected").listed().subquery().select()]
        which.append(index.answer_id.in_(sa.union_all(*marked)))
    query = sa.select(*answers.c["id", "picture_id", "created_at"])
    if which:
        query = query.where(answers.c.id.in_(sa.select(index.answer_id).where(*which)))
    groups: dict[str, list[str]] = {}
    for id_, picture_id, _ in sorted(connection.execute(query).all(), key=lambda row: (row[2], row[0])):
        groups.setdefault(picture_id or id_, []).append(id_)
    return [id_ for group in groups.values() for id_ in group]


def ballot_ids(connection: sa.Connection, wanted: Wanted) -> dict[str, str]:
    """Each one's battle, oldest first. Revised ones are among them, and pairs that a filter leaves out."""
    which = _in_time(ballots.c.created_at, wanted)
    of_sides = _of_answers(sides.c.answer_id, wanted)
    if wanted.model_ids is not None:
        of_sides.append(sides.c.model_id.in_(wanted.model_ids))
    which += [ballots.c.battle_id.in_(sa.select(sides.c.battle_id).where(each)) for each in of_sides]
    of_battles = [battles.c.collection == wanted.collection] if wanted.collection else []
    if wanted.language:
        of_battles.append(
            battles.c.language.in_(("other", "") if wanted.language == "other" else [wanted.language])
        )
    if of_battles:
        which.append(ballots.c.battle_id.in_(sa.select(battles.c.id).where(*of_battles)))
    if wanted.queue_id:
        queued = queue_items.c.queue_id == wanted.queue_id
        by_answer = sa.select(sides.c.battle_id).where(queued, sides.c.answer_id == queue_items.c.answer_id)
        which.append(
            ballots.c.battle_id.in_(by_answer.union_all(sa.select(queue_items.c.battle_id).where(queued)))
        )
    if wanted.by_people:
        which.append(ballots.c.actor_id.in_(sa.select(actors.c.id).where(actors.c.kind == "person")))
    if wanted.blind:
        which += [ballots.c.blind, ~ballots.c.leaked]
    query = (
        sa.select(*ballots.c["id", "battle_id"]).where(*which).order_by(ballots.c.created_at, ballots.c.id)
    )
    return {row[0]: row[1] for row in connection.execute(query)}


def in_runs(connection: sa.Connection, run_ids: Collection[str]) -> set[str]:
    """The ids of their answers and rewrites."""
    return set(filter(None, connection.scalars(_held_by(run_ids))))


def runs_holding(connection: sa.Connection, answer_ids: Collection[str]) -> dict[str, list[str]]:
    """The ids of the runs that share each of these answers."""
    query = sa.select(*entries.c["answer_id", "run_id"]).where(one_of(entries.c.answer_id, answer_ids))
    return _grouped(connection, query)


def twins(connection: sa.Connection, answer_ids: Collection[str]) -> dict[str, list[str]]:
    """For each answer, itself and all others that give the same text to the same question and picture."""
    twin = answers.alias()
    query = sa.select(answers.c.id, twin.c.id).where(
        one_of(answers.c.id, answer_ids),
        twin.c.id != answers.c.id,
        *(twin.c[name] == answers.c[name] for name in ("picture_id", "prompt", "text")),
        # Two repairs with one text are alike whatever they repair. A follow-up depends on its earlier turns.
        _turn_before(twin) == _turn_before(answers),
    )
    others = _grouped(connection, query)
    return {id_: [id_, *others.get(id_, ())] for id_ in answer_ids}


def _turn_before(table: sa.FromClause) -> sa.ColumnElement[str]:
    return sa.case((table.c.relation == "follows", table.c.parent_id), else_="")


def voted_battles(connection: sa.Connection, answer_ids: Collection[str]) -> set[str]:
    """The ids of those in which any of these answers stands, and on which a person has voted."""
    voted = sa.exists().where(
        ballots.c.battle_id == sides.c.battle_id, ballots.c.actor_id == actors.c.id, actors.c.kind == "person"
    )
    query = sa.select(sides.c.battle_id).where(one_of(sides.c.answer_id, answer_ids), voted)
    return set(connection.scalars(query))


def voting_judges(connection: sa.Connection) -> list[str]:
    voted = sa.exists().where(ballots.c.actor_id == actors.c.id)
    return sorted(connection.scalars(sa.select(actors.c.name).where(actors.c.kind == "model", voted)))


def named_after_voters(connection: sa.Connection) -> set[str]:
    """The ids of the battles that an import numbered itself, and of their answers.

    A row without an id gets a hash of its cells, the voter's name among them, and the rest follow from it.
    """
    numbered = sa.select(battles.c.id).where(battles.c.external_id.like(sa.literal(_DERIVED_ID, sa.Text)))
    last = sa.select(sides.c.answer_id).where(sides.c.battle_id.in_(numbered))
    turns = sa.select(*answers.c["id", "parent_id"]).where(answers.c.id.in_(last)).cte(recursive=True)
    earlier = sa.select(*answers.c["id", "parent_id"]).where(answers.c.id == turns.c.parent_id)
    return {*connection.scalars(numbered), *connection.scalars(sa.select(turns.union(earlier).c.id))}


def _grouped(connection: sa.Connection, pairs: sa.Select[Any, Any]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for key, value in sorted({(row[0], row[1]) for row in connection.execute(pairs)}):
        found.setdefault(key, []).append(value)
    return found


def _held_by(run_ids: Collection[str]) -> sa.CompoundSelect[Any]:
    links = (entries.c.answer_id, entries.c.refined_id)
    return sa.union_all(*(sa.select(link).where(entries.c.run_id.in_(run_ids)) for link in links))


def _of_answers(answer_id: sa.ColumnElement[Any], wanted: Wanted) -> list[Condition]:
    which = [] if wanted.answer_ids is None else [one_of(answer_id, wanted.answer_ids)]
    return which if wanted.run_ids is None else [*which, answer_id.in_(_held_by(wanted.run_ids))]


def _in_time(time: sa.ColumnElement[Any], wanted: Wanted) -> list[Condition]:
    since = [] if wanted.since is None else [time >= wanted.since]
    return since if wanted.until is None else [*since, time < wanted.until]
