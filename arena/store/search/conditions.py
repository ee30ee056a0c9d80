"""An `AnswerFilter` in SQL: the sets that an answer must be in, and what it must not be.

JSON is searched as text, since PostgreSQL's operators refuse a document with a NUL in it.
"""

import json
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, get_args

import sqlalchemy as sa

from arena.io.folding import search_terms
from arena.records.answers import Actor
from arena.records.browsing import AnswerFilter, AnswerKind, AnswerOutcome, ScoreOutcome, VoteOutcome
from arena.store.expressions import Condition, holds, one_of, place_of
from arena.store.labels.lent import borrowing
from arena.store.revisions import label_stands, unrevised
from arena.store.schema import (
    annotations,
    answer_index,
    answers,
    audit_items,
    audits,
    ballots,
    battles,
    entries,
    items,
    judgments,
    runs,
    sides,
    stances,
    stars,
    verifications,
)
from evaluators.benchmarks import BENCHMARKS

index = answer_index.c
STOP_REASONS: dict[AnswerOutcome, str] = {"failed": "failed", "refused": "refused", "cut_off": "length"}
_GUESSES = [each.guess for each in BENCHMARKS.values() if each.guess]


@dataclass(frozen=True)
class AnswerQuery:
    """A filter as one person asks it, with what has been looked up for it outside SQL."""

    filter: AnswerFilter
    viewer: Actor
    owner: Actor | None = None  # only theirs
    run_ids: Collection[str] | None = None  # those of the filter's set or run
    positions: Collection[int] | None = None  # the run's items that have the outcome, where SQL cannot tell
    also_found: Collection[str] = ()  # answers that the search finds by a note, or by their item's name
    # The queues in which the filter's span type is stored under each key
    span_keys: Mapping[str, Collection[str]] = field(default_factory=dict)
    revealed: bool = False  # leave out what awaits the viewer's blind vote


class AnswerSet:
    """The answers that any of these queries lists."""

    def __init__(self, *queries: sa.Select[Any]) -> None:
        self._queries = queries

    def listed(self) -> sa.CompoundSelect[Any]:
        return sa.union_all(*self._queries)

    def has(self) -> Condition:
        """Whether a row of the index is among them, looked up for each row."""
        return sa.or_(*map(_lists, self._queries))

    def has_of_all(self) -> Condition:
        """The same, but quicker where every row is tested."""
        first = self._queries[0]
        return (
            self.has() if first.selected_columns[0] is index.answer_id else index.answer_id.in_(self.listed())
        )


def _lists(query: sa.Select[Any]) -> Condition:
    column = query.selected_columns[0]
    if column is index.answer_id:
        return sa.true() if query.whereclause is None else query.whereclause
    return query.where(column == index.answer_id).correlate(answer_index).exists()


def indexed(*which: Condition) -> AnswerSet:
    return AnswerSet(sa.select(index.answer_id).where(*which))


def required(query: AnswerQuery) -> Iterator[AnswerSet]:
    """Those that are quick to list come first."""
    asked, viewer = query.filter, query.viewer
    if asked.starred:
        yield starred_by(viewer)
    if query.owner:
        yield AnswerSet(sa.select(answers.c.id).where(answers.c.owner_id == query.owner.id))
    if asked.kind:
        yield of_kind(asked.kind, query.owner)
    if asked.labels and asked.labels != "unlabelled":
        yield with_labels(asked.labels)
    if asked.span_type:
        queue = annotations.c.queue_id + ""  # keeps SQLite off this index, when it has an answer to look up
        typed = (queue.in_(ids) & _has_span(key) for key, ids in query.span_keys.items())
        yield _with_borrowers(_labelled(sa.or_(sa.false(), *typed)))
    if of_items := [*item_conditions(query)]:
        yield AnswerSet(sa.select(entries.c.answer_id).where(*of_items))
    if asked.outcome and asked.outcome not in get_args(ScoreOutcome) and query.positions is None:
        yield with_outcome(asked.outcome, viewer)
    if asked.model:
        yield indexed(index.model_id == asked.model)
    if terms := search_terms(asked.search):
        found = sa.and_(*(holds(index.folded, term) for term in terms))
        yield indexed(found | one_of(index.answer_id, query.also_found) if query.also_found else found)


def excluded(query: AnswerQuery) -> Iterator[AnswerSet]:
    asked = query.filter
    # A rewrite is listed with its caption, unless it is asked for by something of its own.
    if not (asked.search.strip() or asked.kind or asked.starred or asked.labels or asked.span_type):
        yield indexed(index.source == "rewrite")
    elif asked.search.strip() or asked.model:  # it has its caption's model, and what a check found
        yield _rewrites_awaiting_vote(query.viewer)
    if asked.labels == "unlabelled":
        yield labelled_by_people()
    # Each of these would tell apart the answers of a blind comparison, or say what others think of them.
    if query.revealed or asked.model or asked.labels or asked.span_type:
        yield awaiting_vote(query.viewer)
    elif asked.search.strip():  # a word that only one has would tell a caption from its rewrite
        yield awaiting_vote(query.viewer, ("refinements",))
    if asked.outcome in get_args(ScoreOutcome):  # it keeps the rule's score, but is an outcome of its own
        yield indexed(index.stop_reason == "refused")


def starred_by(viewer: Actor) -> AnswerSet:
    return AnswerSet(sa.select(stars.c.answer_id).where(stars.c.actor_id == viewer.id, stars.c.starred))


def item_conditions(query: AnswerQuery) -> Iterator[Condition]:
    """On the runs' entries. An answer can be in several runs, and must pass them all in one."""
    asked = query.filter
    if query.run_ids is not None:
        yield entries.c.run_id.in_(query.run_ids)
    if asked.category is not None:
        yield entries.c.item_id.in_(sa.select(items.c.id).where(items.c.category == asked.category))
    for name, value in asked.columns:
        yield holds(entries.c.other_columns, json.dumps([name, value]))
    if query.positions is not None:
        yield one_of(entries.c.position, query.positions)
    elif asked.outcome in get_args(ScoreOutcome):
        yield scored_as(asked.outcome)


def scored_as(outcome: str | None) -> Condition:
    unread = entries.c.extracted.is_(None) | entries.c.extracted.in_(_GUESSES)
    score = entries.c.score + 0  # keeps SQLite off the index, which is slower than the table for a range
    if outcome == "unreadable":
        return score.is_not(None) & unread
    return (score >= 0.5 if outcome == "correct" else score < 0.5) & ~unread


def of_kind(kind: AnswerKind, owner: Actor | None) -> AnswerSet:
    match kind:
        case "comparison":
            return AnswerSet(_sides(battles.c.collection == "arena"))
        case "run":
            made_here = sa.select(runs.c.id).where(runs.c.decoding.is_not(None))
            return AnswerSet(sa.select(entries.c.answer_id).where(entries.c.run_id.in_(made_here)))
        case "import":
            return indexed(index.source == "given")
        case "check":
            return AnswerSet(own_checks(owner))
        case "probe":
            return AnswerSet(sa.select(stances.c.answer_id))


def own_checks(owner: Actor | None) -> sa.Select[Any]:
    """Without those that an audit made, which would crowd out all others. One that it reused stays."""
    made_for_audit = sa.exists().where(
        audit_items.c.verification_id == verifications.c.id,
        audit_items.c.audit_id == audits.c.id,
        audits.c.created_at <= verifications.c.created_at,
    )
    checks = sa.select(verifications.c.caption_id).where(~made_for_audit)
    return checks.where(verifications.c.owner_id == owner.id) if owner else checks


def with_outcome(outcome: AnswerOutcome, viewer: Actor) -> AnswerSet:
    if outcome in STOP_REASONS:
        return indexed(index.stop_reason == STOP_REASONS[outcome])
    if outcome in get_args(VoteOutcome):
        return AnswerSet(_voted(outcome, viewer))
    if outcome == "contradicts":
        other = stances.alias()
        split = sa.select(other.c.probe_id).group_by(other.c.probe_id)
        split = split.having(sa.func.count(other.c.affirms.distinct()) > 1)
        return AnswerSet(sa.select(stances.c.answer_id).where(stances.c.probe_id.in_(split)))
    return indexed(sa.false())  # it takes a run to compare with


def _sides(*which: Condition) -> sa.Select[Any]:
    # One look-up for each side. As a join, both databases may walk all the battles for each.
    battle = sa.select(battles.c.turn).where(battles.c.id == sides.c.battle_id, *which).correlate(sides)
    return sa.select(sides.c.answer_id).where(battle.scalar_subquery().is_not(None))


def _unvoted(viewer: Actor) -> list[Condition]:
    """Of battles: no turn of the comparison has this person's vote, and one has two answers to vote on."""
    turn, side, answer = battles.alias(), sides.alias(), answer_index.alias()
    same = turn.c.comparison_id == battles.c.comparison_id
    voted = sa.select(turn.c.comparison_id).join(ballots, ballots.c.battle_id == turn.c.id)
    voted = voted.where(ballots.c.actor_id == viewer.id)
    ended = answer.c.stop_reason
    contends = (ended != "failed") & ((ended != "stopped") | (answer.c.length > 0))
    count = sa.select(sa.func.count()).select_from(side.join(answer, answer.c.answer_id == side.c.answer_id))
    two = count.where(side.c.battle_id == turn.c.id, contends).scalar_subquery() > 1
    return [battles.c.comparison_id.not_in(voted), sa.exists().where(same, two)]


def awaiting_vote(viewer: Actor, collections: Collection[str] = ("arena", "refinements")) -> AnswerSet:
    """The answers for which `awaits_vote` holds."""
    blind = (battles.c.collection.in_(collections), battles.c.mode == "blind")
    return AnswerSet(_sides(*blind, *_unvoted(viewer)))


def _rewrites_awaiting_vote(viewer: Actor) -> AnswerSet:
    """Those of every round, since a rewrite can be rewritten."""
    rewrite, later = answers.alias(), answers.alias()
    blind = _sides(battles.c.collection == "arena", battles.c.mode == "blind", *_unvoted(viewer))
    of_one = blind.where(sides.c.answer_id == rewrite.c.parent_id).correlate(rewrite).exists()
    first = sa.select(rewrite.c.id).where(rewrite.c.parent_id > "", rewrite.c.relation == "refines", of_one)
    found = first.cte(recursive=True)
    found = found.union_all(
        sa.select(later.c.id).where(later.c.parent_id == found.c.id, later.c.relation == "refines")
    )
    return indexed(index.source == "rewrite", index.answer_id.in_(sa.select(found.c.id)))


def _voted(outcome: str, viewer: Actor) -> sa.Select[Any]:
    if outcome == "unvoted":
        return _sides(battles.c.collection == "arena", *_unvoted(viewer))
    choice = ballots.c.choice
    standing = (ballots.c.actor_id == viewer.id, unrevised(ballots))
    tied, won = choice.in_(("tie", "both_bad")), choice == sa.cast(sides.c.position, sa.Text)
    went = {"tied": tied, "won": won, "lost": ~tied & ~won}[outcome]
    voted = sa.exists().where(ballots.c.battle_id == sides.c.battle_id, *standing, went)
    return _sides(battles.c.collection == "arena").where(voted)


def with_labels(state: str) -> AnswerSet:
    if state == "suspected":
        spans = (judgments.c.kind == "spans", holds(judgments.c.verdict, '"spans": [{'))
        refuted = holds(verifications.c.passes, '"verdict": "refuted"')
        return AnswerSet(
            sa.select(judgments.c.answer_id).where(*spans),
            sa.select(verifications.c.caption_id).where(refuted),
        )
    marked = _labelled(~holds(annotations.c.work, '"marks": []'))
    if state == "marked":
        return _with_borrowers(marked)
    read = annotations.alias()
    by_anyone = marked.where(annotations.c.answer_id == read.c.answer_id).exists()
    return _with_borrowers(sa.select(read.c.answer_id).where(label_stands(read), ~by_anyone))


def labelled_by_people() -> AnswerSet:
    return _with_borrowers(sa.select(annotations.c.answer_id).where(label_stands()))


def _with_borrowers(labelled: sa.Select[Any]) -> AnswerSet:
    # Listed once, from the imports. A look-up for each row would read all the answers on its picture.
    borrowers = sa.select(index.answer_id).where(index.answer_id.in_(borrowing(labelled)))
    return AnswerSet(labelled, borrowers)


def _labelled(which: Condition) -> sa.Select[Any]:
    """By labels that stand. A lead's ruling speaks for everyone."""
    other = annotations.alias()
    ruled = sa.exists().where(
        other.c.answer_id == annotations.c.answer_id, other.c.final, label_stands(other)
    )
    return sa.select(annotations.c.answer_id).where(which, label_stands(), annotations.c.final | ~ruled)


def _has_span(label: str) -> Condition:
    """The suggestions that were rejected come after the marks."""
    place = place_of(annotations.c.work, f'"label": {json.dumps(label)}')
    return (place > 0) & (place < place_of(annotations.c.work, '"rejected": ['))
