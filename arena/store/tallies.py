"""Votes and speeds in bulk, for the leaderboard."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import sqlalchemy as sa

from arena.records import ModelIdentity
from arena.store.database import Database
from arena.store.parties import MODEL_COLUMNS, model_of
from arena.store.schema import actors, answers, ballots, battles, models, sides, votes
from evaluators.votes import Winner


@dataclass(frozen=True)
class VoteFilter:
    blind_only: bool = True  # and without a leaked name
    language: str | None = None
    collection: str | None = None
    since: float | None = None
    until: float | None = None


class Vote(NamedTuple):
    judge: str | None  # None for a person
    battle_id: str
    winner: Winner
    fair: bool  # blind, and without a leaked name
    model_a: str
    refined_a: bool | None
    length_a: int | None
    model_b: str
    refined_b: bool | None
    length_b: int | None


@dataclass(frozen=True)
class Speed:
    answers: int
    first_token_seconds: float
    tokens_per_second: float


class Tallies:
    def __init__(self, database: Database) -> None:
        self._database = database

    def votes(self, only: VoteFilter) -> Iterator[Vote]:
        """Standing votes, newest first. Those that are not fair come too, to be counted."""
        later = ballots.alias()
        source, columns = (
            votes.join(ballots).join(battles).join(actors, actors.c.id == ballots.c.actor_id),
            list[Any](),
        )
        for position in (votes.c.a, votes.c.b):
            side, answer = sides.alias(), answers.alias()
            source = source.join(side, (side.c.battle_id == battles.c.id) & (side.c.position == position))
            source = source.outerjoin(answer, answer.c.id == side.c.answer_id)
            columns += [side.c.model_id, answer.c.relation == "refines", sa.func.length(answer.c.text)]
        judge = sa.case((actors.c.kind == "model", actors.c.name))
        query = (
            sa.select(judge, battles.c.id, votes.c.winner, ballots.c.blind & ~ballots.c.leaked, *columns)
            .select_from(source)
            .where(~sa.exists().where(later.c.revises == ballots.c.id), *_conditions(only))
            .order_by(ballots.c.created_at.desc())
        )
        with self._database.read() as connection:
            yield from map(Vote._make, connection.execute(query))

    def collections(self) -> list[str]:
        with self._database.read() as connection:
            return list(connection.scalars(sa.select(battles.c.collection).distinct().order_by("collection")))

    def models(self) -> dict[str, ModelIdentity]:
        with self._database.read() as connection:
            return {
                row.id: model_of(row) for row in connection.execute(sa.select(models.c.id, *MODEL_COLUMNS))
            }

    def speeds(self) -> dict[str, Speed]:
        """By model id, from comparisons. A benchmark's answers are batched, and would look slow."""
        made, total = answers.c, sa.func.sum
        writing = total(made.seconds - made.first_token_seconds)
        query = (
            sa.select(made.model_id, sa.func.count(), sa.func.avg(made.first_token_seconds))
            .add_columns(total(made.output_tokens - 1), writing)
            .select_from(battles.join(sides).join(answers, made.id == sides.c.answer_id))
            .where(
                battles.c.collection == "arena",
                made.output_tokens > 1,
                made.seconds > made.first_token_seconds,
            )
            .group_by(made.model_id)
        )
        with self._database.read() as connection:
            rows: Any = connection.execute(query).all()
        return {id_: Speed(count, first, tokens / seconds) for id_, count, first, tokens, seconds in rows}


def _conditions(only: VoteFilter) -> Iterator[sa.ColumnElement[bool]]:
    if only.language:
        yield battles.c.language == only.language
    if only.collection:
        yield battles.c.collection == only.collection
    if only.since is not None:
        yield ballots.c.created_at >= only.since
    if only.until is not None:
        yield ballots.c.created_at < only.until
