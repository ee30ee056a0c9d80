"""A judge's replies, and the judgments read from them."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

import sqlalchemy as sa
from pydantic import TypeAdapter

from arena.records.answers import Actor, Answer, Reply, Usage
from arena.records.battles import Ballot
from arena.records.judgments import JudgeCall, Judgment, Status, Target
from arena.store.answers.actors_and_models import (
    ACTOR_COLUMNS,
    MODEL_COLUMNS,
    model_of,
    save_actors,
    save_models,
)
from arena.store.answers.answers import save_answers
from arena.store.bulk import plain
from arena.store.database import Database, in_order, insert_new, pages
from arena.store.judging.subjects import Subjects
from arena.store.messages import message_cell, stored_message
from arena.store.schema import actors, entries, judge_calls, judgments, models
from arena.store.votes.ballots import save_ballots
from evaluators.judging.prompts import JudgmentKind
from evaluators.judging.replies import Verdict

_VERDICT = TypeAdapter(Verdict)
_FIELDS = ("id", "task_id", "kind", "prompt_version", "repeat", "status", "created_at")
_later = judgments.alias()
_superseded = sa.exists().where(
    _later.c.task_id == judgments.c.task_id,
    _later.c.id != judgments.c.id,
    # A grade stands over everything, any reply over none, and otherwise the latest.
    sa.tuple_(_later.c.status == "graded", _later.c.status != "failed", _later.c.created_at)
    > sa.tuple_(judgments.c.status == "graded", judgments.c.status != "failed", judgments.c.created_at),
)
_STANDS = (judgments.c.status == "graded") | ~_superseded
_STANDING = sa.select(judgments, *ACTOR_COLUMNS).select_from(judgments.join(actors)).where(_STANDS)
_OF_RUNS = judgments.join(entries, entries.c.answer_id == judgments.c.answer_id)
_CALL = (
    sa.select(judge_calls, *MODEL_COLUMNS)
    .select_from(judge_calls.join(models))
    .where(judge_calls.c.id == sa.bindparam("call_id"))
)


@dataclass
class Settled:
    """The tasks on which a judge has replied."""

    graded: set[str] = field(default_factory=set)
    ungraded: Counter[str] = field(default_factory=Counter)  # how often each has ended so
    subjects: set[tuple[str, str]] = field(default_factory=set)  # the kind and the first answer of each


class JudgmentOutcome(NamedTuple):
    """A judgment, as far as a judge's conduct is measured on it."""

    judge: str
    kind: JudgmentKind
    target: tuple[str | None, ...]
    status: Status
    verdict: Verdict | None


class Judgments:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.subjects = Subjects(database)

    def add_call(self, call: JudgeCall) -> None:
        reply, usage = call.reply, call.reply.usage
        row = {
            "id": call.id,
            "model_id": reply.model.id,
            "text": reply.text,
            "stop_reason": reply.stop_reason,
            "prompt_tokens": usage.prompt_tokens,
            "output_tokens": usage.output_tokens,
            "seconds": usage.seconds,
        }
        with self._database.write() as connection:
            save_models(connection, [reply.model])
            insert_new(connection, judge_calls, [row])

    def call(self, call_id: str) -> JudgeCall | None:
        with self._database.read() as connection:
            row = connection.execute(_CALL, {"call_id": call_id}).first()
        if row is None:
            return None
        usage = Usage(row.prompt_tokens, row.output_tokens, seconds=row.seconds)
        return JudgeCall(row.id, Reply(model_of(row), row.text, row.stop_reason, usage=usage))

    def cached_calls(self, call_ids: Iterable[str]) -> set[str]:
        queries = (sa.select(judge_calls.c.id).where(judge_calls.c.id.in_(page)) for page in pages(call_ids))
        with self._database.read() as connection:
            return {id_ for query in queries for id_ in connection.scalars(query)}

    def add(self, judgment: Judgment, ballot: Ballot | None) -> None:
        """A pairwise verdict comes with the ballot that makes it a vote."""
        with self._database.write() as connection:
            save_actors(connection, [judgment.judge])
            insert_new(connection, judgments, [_row(judgment)])
            save_ballots(connection, [ballot] if ballot else [])

    def add_imported(self, answers: Sequence[Answer], new: Sequence[Judgment]) -> None:
        """A detector's file, in one transaction."""
        with self._database.write() as connection:
            save_answers(connection, answers)
            save_actors(connection, (each.judge for each in new))
            insert_new(connection, judgments, [*map(_row, new)])

    def judges_by_prompt(self, version: str | None = None) -> list[str]:
        """The names of those that have judged with this version of a prompt, or with any."""
        judged = sa.select(judgments.c.actor_id)
        judged = judged.where(judgments.c.prompt_version == version) if version else judged
        with self._database.read() as connection:
            return list(connection.scalars(sa.select(actors.c.name).where(actors.c.id.in_(judged))))

    def settled(self) -> Settled:
        found, columns = Settled(), plain(*judgments.c["task_id", "status", "kind", "answer_id"])
        with self._database.read() as connection:
            rows: Any = connection.execute(sa.select(*columns).where(judgments.c.status != "failed")).all()
        for task_id, status, kind, answer_id in rows:
            found.subjects.add((kind, answer_id))
            if status == "graded":
                found.graded.add(task_id)
            else:
                found.ungraded[task_id] += 1
        return found

    def of_answers(self, answer_ids: Iterable[str]) -> list[Judgment]:
        query = _STANDING.where(judgments.c.answer_id.in_(list(answer_ids))).order_by(judgments.c.created_at)
        with self._database.read() as connection:
            return _judgments(connection.execute(query).all(), _Filing(connection))

    def of_run(self, run_id: str, kind: JudgmentKind, judge: str) -> dict[Target, Verdict | None]:
        """One judge's first verdict on a run's answers; None where it is ungraded."""
        query = (
            sa.select(actors.c.name, *judgments.c["status", "answer_id", "other_answer_id", "verdict"])
            .select_from(_OF_RUNS.join(actors))
            .where(entries.c.run_id == run_id, judgments.c.kind == kind, judgments.c.repeat == 0)
            .where((judgments.c.actor_id == Actor(judge, "model").id) | (judgments.c.status == "failed"))
            .order_by(judgments.c.status == "graded")
        )
        with self._database.read() as connection:
            filing = _Filing(connection)
            return {
                Target(a, b): _VERDICT.validate_python(verdict) if verdict else None
                for name, status, a, b, verdict in connection.execute(query).all()
                if filing.judge_of(name, status) == judge
            }

    def judges_of_runs(self, kind: JudgmentKind) -> list[str]:
        """Those that have graded any run's answers, the latest first."""
        query = (
            sa.select(actors.c.name)
            .select_from(_OF_RUNS.join(actors))
            .where(judgments.c.kind == kind, judgments.c.status == "graded")
            .group_by(actors.c.name)
            .order_by(sa.func.max(judgments.c.created_at).desc())
        )
        with self._database.read() as connection:
            return list(connection.scalars(query))

    def count(self) -> int:
        with self._database.read() as connection:
            return connection.scalar(sa.select(sa.func.count()).select_from(judgments)) or 0

    def all(self) -> Iterator[Judgment]:
        """Every judgment, less the ungraded ones that a later job has asked again."""
        for rows in in_order(self._database, _STANDING, judgments):
            with self._database.read() as connection:
                found = _judgments(rows, _Filing(connection))
            yield from found

    def outcomes(self) -> list[JudgmentOutcome]:
        """Of the same judgments as `all`, in a fraction of the time."""
        columns = plain(*judgments.c["kind", "status", "answer_id", "other_answer_id", "battle_id"])
        query = sa.select(actors.c.name, sa.cast(judgments.c.verdict, sa.Text), *columns)
        with self._database.read() as connection:
            filing = _Filing(connection)
            rows: Any = connection.execute(query.select_from(judgments.join(actors)).where(_STANDS)).all()
            return [
                JudgmentOutcome(
                    filing.judge_of(name, status), kind, (a, b, battle), status, verdict and _verdict(verdict)
                )
                for name, verdict, kind, status, a, b, battle in rows
            ]


def _row(judgment: Judgment) -> dict[str, object]:
    return {
        **{name: getattr(judgment, name) for name in _FIELDS},
        **asdict(judgment.target),
        "actor_id": judgment.judge.id,
        "verdict": asdict(judgment.verdict) if judgment.verdict else None,
        "error": message_cell(judgment.error),
        "call_ids": judgment.call_ids,
    }


def _verdict(text: str) -> Verdict:
    try:
        return _VERDICT.validate_json(text)
    except ValueError:  # pydantic's parser refuses a lone surrogate, which a quoted answer may hold
        return _VERDICT.validate_python(json.loads(text))


class _Filing:
    """Under whom a judgment counts.

    A judge is named `model (revision, prompt)`, and a call without a reply tells no revision. So a failure,
    stored under `model (prompt)`, counts under the revision that last answered.
    """

    def __init__(self, connection: sa.Connection) -> None:
        self._connection = connection
        self._answering: dict[str, str] = {}

    def judge_of(self, name: str, status: Status) -> str:
        if status != "failed":
            return name
        if name not in self._answering:
            self._answering[name] = self._last_to_answer(name)
        return self._answering[name]

    def _last_to_answer(self, name: str) -> str:
        model, _, prompt = name.rpartition(" (")
        judges = self._connection.scalars(sa.select(actors.c.name).where(actors.c.kind == "model"))
        named = [each for each in judges if each.startswith(f"{model} (") and each.endswith(f", {prompt}")]
        ids = {Actor(each, "model").id: each for each in (name, *named)}
        answered = sa.select(judgments.c.actor_id).where(
            judgments.c.actor_id.in_(ids), judgments.c.status != "failed"
        )
        latest = answered.order_by(judgments.c.created_at.desc()).limit(1)
        return ids.get(self._connection.scalar(latest) or "", name) if named else name


def _judgments(rows: Sequence[sa.Row[Any]], filing: _Filing) -> list[Judgment]:
    return [_judgment(row, Actor(filing.judge_of(row.actor_name, row.status), "model")) for row in rows]


def _judgment(row: sa.Row[Any], judge: Actor) -> Judgment:
    return Judgment(
        **{name: getattr(row, name) for name in _FIELDS},
        judge=judge,
        target=Target(row.answer_id, row.other_answer_id, row.battle_id),
        verdict=_VERDICT.validate_python(row.verdict) if row.verdict else None,
        call_ids=tuple(row.call_ids),
        error=stored_message(row.error),
    )
