"""Answers, which never change once stored."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from typing import Any, Literal, NamedTuple

import sqlalchemy as sa

from arena.errors import ArenaError
from arena.records.answers import Answer, Decoding, ModelIdentity, Reply, Usage
from arena.store.answers.actors_and_models import (
    ACTOR_COLUMNS,
    MODEL_COLUMNS,
    actor_of,
    model_of,
    save_actors,
    save_models,
)
from arena.store.database import Database, among, in_order, insert_new, inserted_keys, pages
from arena.store.messages import message_cell, stored_message
from arena.store.schema import actors, answer_index, answers, models, sides
from arena.store.search.answer_index import index_row, unindexed
from evaluators.tokens import Token

_SELECT = sa.select(answers, *MODEL_COLUMNS, *ACTOR_COLUMNS).select_from(answers.join(models).join(actors))
_BY_ID = _SELECT.where(among(answers.c.id))


class Said(NamedTuple):
    """As much of an answer as tells whether another says the same."""

    id: str
    picture_id: str | None
    prompt: str
    text: str
    model: str  # its name

    @classmethod
    def of(cls, answer: Answer) -> "Said":
        return cls(answer.id, answer.picture_id, answer.prompt, answer.reply.text, answer.reply.model.name)


class Answers:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, *new: Answer) -> None:
        with self._database.write() as connection:
            save_answers(connection, new)

    def get(self, answer_id: str) -> Answer:
        found = self.get_many([answer_id])
        if not found:
            raise ArenaError("That answer is not in the store.")
        return found[answer_id]

    def get_many(self, ids: Iterable[str]) -> dict[str, Answer]:
        with self._database.read() as connection:
            rows = connection.execute(_BY_ID, {"ids": list(ids)})
            return {row.id: _answer(row) for row in rows}

    def complete_index(self) -> None:
        """Call it before reading the index. It costs two counts when nothing is missing."""
        with self._database.read() as connection:
            missing = unindexed(connection)
        for page in pages(missing):
            with self._database.write() as connection:
                rows = connection.execute(_BY_ID, {"ids": page}).all()
                insert_new(connection, answer_index, [index_row(_answer(row)) for row in rows])

    def original(self, answer: Answer) -> Answer:
        """The answer that a chain of rewrites started from. Its prompt is what the person asked."""
        while answer.relation == "refines" and answer.parent_id:
            answer = self.get(answer.parent_id)
        return answer

    def conversation(self, last: Answer) -> list[Answer]:
        """The turns that led to an answer, ending with it."""
        turns = [last]
        while turns[0].relation == "follows" and turns[0].parent_id:
            turns.insert(0, self.get(turns[0].parent_id))
        return turns

    def exchanges(self, last: Answer) -> list[tuple[str, str]]:
        """Questions and answers as a reader sees them: a rewrite stands under its caption's question."""
        *earlier, asked = self.conversation(self.original(last))
        return [*((answer.prompt, answer.reply.text) for answer in earlier), (asked.prompt, last.reply.text)]

    def texts(self, ids: Iterable[str]) -> dict[str, str]:
        """Of those that are stored, however many are asked for."""
        queries = (sa.select(answers.c.id, answers.c.text).where(answers.c.id.in_(p)) for p in pages(ids))
        with self._database.read() as connection:
            return {row[0]: row[1] for query in queries for row in connection.execute(query)}

    def said(self, column: Literal["id", "picture_id", "text"], values: Iterable[str]) -> list[Said]:
        """Those with one of these values, oldest first for each. Failures and controls are left out."""
        query = (
            sa.select(*answers.c["id", "picture_id", "prompt", "text"], models.c.name)
            .select_from(answers.join(models))
            .where(answers.c.stop_reason != "failed", models.c.control == "")
            .order_by(answers.c.created_at, answers.c.id)
        )
        queries = (query.where(answers.c[column].in_(page)) for page in pages(values))
        with self._database.read() as connection:
            return [Said._make(row) for each in queries for row in connection.execute(each)]

    def unfinished(self, ids: Iterable[str]) -> dict[str, Reply]:
        """Of those that failed or were cut off at the token limit."""
        query = _BY_ID.where(answers.c.stop_reason.in_(("failed", "length")))
        with self._database.read() as connection:
            rows = (row for page in pages(ids) for row in connection.execute(query, {"ids": page}))
            return {row.id: _answer(row).reply for row in rows}

    def count_reasoned(self, ids: Iterable[str]) -> int:
        reasoned = sa.select(sa.func.count()).where(answers.c.reasoning != "")
        with self._database.read() as connection:
            return sum(connection.scalar(reasoned.where(answers.c.id.in_(page))) or 0 for page in pages(ids))

    def with_text(self, ids: Iterable[str]) -> set[str]:
        """Other than what came before a failure."""
        written = sa.select(answers.c.id).where(answers.c.text != "", answers.c.stop_reason != "failed")
        queries = (written.where(answers.c.id.in_(page)) for page in pages(ids))
        with self._database.read() as connection:
            return {id_ for query in queries for id_ in connection.scalars(query)}

    def models_of(self, ids: Iterable[str]) -> dict[str, ModelIdentity]:
        query = sa.select(answers.c.id, *MODEL_COLUMNS).select_from(answers.join(models))
        with self._database.read() as connection:
            rows = (
                row for page in pages(ids) for row in connection.execute(query.where(answers.c.id.in_(page)))
            )
            return {row.id: model_of(row) for row in rows}

    def all(self) -> Iterator[Answer]:
        for rows in in_order(self._database, _SELECT, answers):
            yield from map(_answer, rows)

    def models(self) -> list[ModelIdentity]:
        """Every model that has an answer or a side in a battle, other than by failing."""
        # One that failed to load, or is only asked for, has no revision and would pass for a second model.
        answered = sa.exists().where(answers.c.model_id == models.c.id, answers.c.stop_reason != "failed")
        named = models.c.id.in_(sa.select(sides.c.model_id).where(sides.c.answer_id.is_(None)))
        with self._database.read() as connection:
            rows = connection.execute(sa.select(*MODEL_COLUMNS).where(answered | named))
            return [model_of(row) for row in rows]


def save_answers(connection: sa.Connection, new: Sequence[Answer]) -> int:
    save_actors(connection, (answer.owner for answer in new))
    save_models(connection, (answer.reply.model for answer in new))
    added = {key[0] for key in inserted_keys(connection, answers, [_row(answer) for answer in new])}
    insert_new(connection, answer_index, [index_row(answer) for answer in new if answer.id in added])
    return len(added)


def _row(answer: Answer) -> dict[str, object]:
    reply = answer.reply
    return {
        "id": answer.id,
        "model_id": reply.model.id,
        "picture_id": answer.picture_id,
        "owner_id": answer.owner.id,
        "parent_id": answer.parent_id,
        "relation": answer.relation,
        "prompt": answer.prompt,
        "text": reply.text,
        "reasoning": reply.reasoning,
        "stop_reason": reply.stop_reason,
        "error": message_cell(reply.error),
        "warning": message_cell(reply.warning),
        "decoding": asdict(answer.decoding) if answer.decoding else None,
        "tokens": None if reply.tokens is None else [_packed(token) for token in reply.tokens],
        "created_at": answer.created_at,
        **asdict(reply.usage),
    }


def _packed(token: Token) -> list[object]:
    # JSON has no number for the logarithm of zero, and PostgreSQL insists.
    return [token.start, token.end, token.logprob if math.isfinite(token.logprob) else str(token.logprob)]


def _answer(row: sa.Row[Any]) -> Answer:
    reply = Reply(
        model=model_of(row),
        text=row.text,
        stop_reason=row.stop_reason,
        tokens=None if row.tokens is None else tuple(Token(a, b, float(p)) for a, b, p in row.tokens),
        usage=Usage(row.prompt_tokens, row.output_tokens, row.first_token_seconds, row.seconds, row.runtime),
        error=stored_message(row.error),
        reasoning=row.reasoning,
        warning=stored_message(row.warning),
    )
    return Answer(
        id=row.id,
        prompt=row.prompt,
        picture_id=row.picture_id,
        reply=reply,
        decoding=Decoding(**row.decoding) if row.decoding else None,
        owner=actor_of(row),
        parent_id=row.parent_id,
        relation=row.relation,
        created_at=row.created_at,
    )
