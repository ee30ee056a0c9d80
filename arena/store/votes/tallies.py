"""Votes, labels and speeds in bulk, for the leaderboard and the trust report."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import sqlalchemy as sa

from arena.records.answers import REFINED, Actor, ModelIdentity
from arena.store.answers.actors_and_models import MODEL_COLUMNS, model_of
from arena.store.bulk import plain
from arena.store.checks.claim_counts import ClaimTally, claim_tallies
from arena.store.database import Database
from arena.store.expressions import one_of
from arena.store.revisions import label_stands, unrevised
from arena.store.schema import actors, annotations, answers, ballots, battles, models, queues, sides, votes
from arena.store.votes.battles import IS_OPENED_ITEM
from evaluators.votes import Winner

_TIMED_BATTLES = 20_000
_VOTES = (
    sa.select(*plain(ballots.c.actor_id, ballots.c.battle_id, votes.c.winner))
    .add_columns(ballots.c.blind & ~ballots.c.leaked, votes.c.a, votes.c.b)
    .select_from(ballots.join(votes))
    .where(unrevised(ballots))
    .order_by(ballots.c.created_at, ballots.c.id, votes.c.a, votes.c.b)
)
_JUDGES = sa.select(actors.c.id, actors.c.name).where(actors.c.kind == "model")
_REFINED_ANSWERS = sa.select(answers.c.id).where(answers.c.parent_id > "", answers.c.relation == "refines")
_OPENED_ANSWERS = sa.select(sides.c.answer_id).where(
    sides.c.battle_id.in_(sa.select(battles.c.id).where(IS_OPENED_ITEM)), sides.c.answer_id.is_not(None)
)
_LABELS = (
    sa.select(*plain(annotations.c.answer_id, answers.c.model_id, *annotations.c["actor_id", "queue_id"]))
    .add_columns(annotations.c.final, sa.cast(annotations.c.work, sa.Text))
    .select_from(annotations.join(answers))
    .where(label_stands())
    .order_by(annotations.c.created_at, annotations.c.id)
)


@dataclass(frozen=True)
class VoteFilter:
    blind_only: bool = True  # and without a leaked name
    language: str | None = None
    collection: str | None = None
    since: float | None = None
    until: float | None = None

    @property
    def narrows(self) -> bool:
        return bool(self.language or self.collection) or (self.since, self.until) != (None, None)


class Entrant(NamedTuple):
    """One side of a battle."""

    position: int
    contender: str  # the model's id, with REFINED after self-verification
    answer_id: str | None
    length: int | None  # None without an answer, or where lengths were not asked for


class Vote(NamedTuple):
    judge: str | None  # None for a person
    voter_id: str
    battle_id: str
    winner: Winner
    fair: bool  # blind, and without a leaked name
    a: Entrant
    b: Entrant
    cluster: str  # the id of the battle's picture or, without one, its own


class LabelledSpan(NamedTuple):
    start: int
    end: int
    label: str


class Labelling(NamedTuple):
    """One person's standing labels on one answer."""

    answer_id: str
    model_id: str
    actor_id: str
    final: bool
    marks: list[LabelledSpan]
    queue_id: str


@dataclass(frozen=True)
class Speed:
    answers: int
    first_token_seconds: float
    tokens_per_second: float


class Tallies:
    def __init__(self, database: Database) -> None:
        self._database = database

    def votes(
        self, only: VoteFilter, *, lengths: bool = False, among: Collection[str] | None = None
    ) -> list[Vote]:
        """Standing votes, oldest first, on all battles or on those `among` these.

        Those that are not `fair` are included, so that a board can count them.
        """
        chosen = [] if among is None else [one_of(ballots.c.battle_id, among)]
        # Sides are joined here and not in SQL, which would look each up again for every vote on it.
        with self._database.read_at_one_moment() as connection:
            rows: Any = connection.execute(_VOTES.where(*_conditions(only), *chosen)).all()
            entrants = _entrants(connection, lengths, among) if rows else {}
            clusters = _clusters(connection, battles, among) if rows else {}
            judges = {id_: name for id_, name in connection.execute(_JUDGES)}
            opened = set(connection.scalars(_OPENED_ANSWERS))
        found = [
            Vote(
                judges.get(voter),
                voter,
                battle,
                winner,
                fair,
                entrants[battle, a],
                entrants[battle, b],
                clusters[battle],
            )
            for voter, battle, winner, fair, a, b in rows
        ]
        return _each_pair_once(found, opened) if opened else found

    def battles_between(self, first_model: str, second_model: str, owner: Actor | None) -> set[str]:
        """The ids of those in which both stand. `owner` limits them to that person's."""
        other = sides.alias()
        query = (
            sa.select(sides.c.battle_id)
            .join(other, (other.c.battle_id == sides.c.battle_id) & (other.c.position != sides.c.position))
            .where(sides.c.model_id == first_model, other.c.model_id == second_model)
        )
        if owner:
            query = query.where(
                sides.c.battle_id.in_(sa.select(battles.c.id).where(battles.c.owner_id == owner.id))
            )
        with self._database.read() as connection:
            return set(connection.scalars(query))

    def labels(self) -> Iterator[Labelling]:
        """Oldest first, with each type under today's name in the queue that last labelled its answer."""
        with self._database.read_at_one_moment() as connection:
            renamed = connection.execute(sa.select(queues.c.id, queues.c.renamed))
            names = {queue_id: dict(pairs or ()) for queue_id, pairs in renamed}
            rows: Any = connection.execute(_LABELS).all()
        last = {answer_id: queue_id for answer_id, _, _, queue_id, _, _ in rows}
        for answer_id, model_id, actor_id, queue_id, final, work in rows:
            spans = _spans(work, names[last[answer_id]])
            yield Labelling(answer_id, model_id, actor_id, final, spans, queue_id)

    def claims(self, contender_ids: Collection[str], owner: Actor | None = None) -> list[ClaimTally]:
        with self._database.read() as connection:
            return claim_tallies(connection, contender_ids, owner)

    def clusters(self, answer_ids: Collection[str]) -> dict[str, str]:
        """What an interval takes as independent: the id of each answer's picture or, without one, its own."""
        with self._database.read() as connection:
            return _clusters(connection, answers, answer_ids)

    def refined_answers(self) -> set[str]:
        """The ids of all repairs and rewrites."""
        with self._database.read() as connection:
            return set(connection.scalars(_REFINED_ANSWERS))

    def models(self) -> dict[str, ModelIdentity]:
        """By id, with those that only failed, judged or were asked for."""
        with self._database.read() as connection:
            return {
                row.id: model_of(row) for row in connection.execute(sa.select(models.c.id, *MODEL_COLUMNS))
            }

    def speeds(self) -> dict[str, Speed]:
        """By model id, from the latest comparisons. A benchmark's are batched, and would look slow."""
        made, total = answers.c, sa.func.sum
        compared = sa.select(battles.c.id).where(battles.c.collection == "arena")
        latest = compared.order_by(battles.c.created_at.desc()).limit(_TIMED_BATTLES).subquery()
        writing = total(made.seconds - made.first_token_seconds)
        query = (
            sa.select(made.model_id, sa.func.count(), sa.func.avg(made.first_token_seconds))
            .add_columns(total(made.output_tokens - 1), writing)
            .select_from(
                latest.join(sides, sides.c.battle_id == latest.c.id).join(
                    answers, made.id == sides.c.answer_id
                )
            )
            .where(made.output_tokens > 1, made.seconds > made.first_token_seconds)
            .group_by(made.model_id)
        )
        with self._database.read() as connection:
            rows: Any = connection.execute(query).all()
        return {id_: Speed(count, first, tokens / seconds) for id_, count, first, tokens, seconds in rows}


def _conditions(only: VoteFilter) -> Iterator[sa.ColumnElement[bool]]:
    for column, wanted in ((battles.c.language, only.language), (battles.c.collection, only.collection)):
        if wanted:
            yield sa.exists().where(battles.c.id == ballots.c.battle_id, column == wanted)
    if only.since is not None:
        yield ballots.c.created_at >= only.since
    if only.until is not None:
        yield ballots.c.created_at < only.until


def _clusters(connection: sa.Connection, table: sa.Table, among: Collection[str] | None) -> dict[str, str]:
    """Of answers or battles, by id."""
    chosen = [] if among is None else [one_of(table.c.id, among)]
    rows: Any = connection.execute(sa.select(*plain(table.c.id, table.c.picture_id)).where(*chosen)).all()
    return {id_: picture_id or id_ for id_, picture_id in rows}


def _entrants(
    connection: sa.Connection, lengths: bool, among: Collection[str] | None
) -> dict[tuple[str, int], Entrant]:
    """By battle and position."""
    chosen = [] if among is None else [one_of(sides.c.battle_id, among)]
    refined = set(connection.scalars(_REFINED_ANSWERS))
    measured = sa.select(*plain(answers.c.id), sa.func.length(answers.c.text))
    if chosen:
        measured = measured.where(answers.c.id.in_(sa.select(sides.c.answer_id).where(*chosen)))
    sizes: Any = connection.execute(measured).all() if lengths else ()
    length = dict[str, int](sizes)
    query = sa.select(sides.c.position, *plain(*sides.c["battle_id", "model_id", "answer_id"])).where(*chosen)
    rows: Any = connection.execute(query).all()
    return {
        (battle, position): Entrant(
            position, model + REFINED * (answer in refined), answer, length.get(answer)
        )
        for position, battle, model, answer in rows
    }


def _each_pair_once(found: Sequence[Vote], answer_ids: Collection[str]) -> list[Vote]:
    """Of a voter's votes on the same two of these answers, the blind one, or else the latest."""
    kept: dict[object, Vote] = {}
    for number, vote in enumerate(found):
        may_repeat = vote.a.answer_id in answer_ids and vote.b.answer_id in answer_ids
        key = (vote.voter_id, frozenset((vote.a.answer_id, vote.b.answer_id))) if may_repeat else number
        if key not in kept or vote.fair >= kept[key].fair:
            kept[key] = vote
    return list(kept.values())


def _spans(work: str, names: Mapping[str, str]) -> list[LabelledSpan]:
    marks = json.loads(work)["marks"]
    return [
        LabelledSpan(mark["start"], mark["end"], names.get(mark["label"], mark["label"])) for mark in marks
    ]
