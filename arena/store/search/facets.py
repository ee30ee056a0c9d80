"""What there is to filter by, so that the page offers only filters that would find something."""

from collections import Counter, defaultdict
from dataclasses import replace
from typing import get_args

import sqlalchemy as sa

from arena.records.browsing import (
    AnswerFilter,
    AnswerKind,
    AnswerOutcome,
    Facets,
    LabelState,
    ScoreOutcome,
    VoteOutcome,
)
from arena.store.answers.actors_and_models import MODEL_COLUMNS, model_of
from arena.store.expressions import Condition
from arena.store.schema import entries, items, models
from arena.store.search.conditions import (
    STOP_REASONS,
    AnswerQuery,
    AnswerSet,
    awaiting_vote,
    excluded,
    index,
    item_conditions,
    of_kind,
    required,
    scored_as,
    with_labels,
    with_outcome,
)

_MOST_VALUES = 200  # of one column
_OF_OTHERS: tuple[AnswerOutcome, ...] = (*get_args(VoteOutcome), "contradicts")
_LABELLED: tuple[LabelState, ...] = ("marked", "clean", "suspected")


def within(connection: sa.Connection, query: AnswerQuery) -> Facets:
    """Among the answers that a query finds. The kinds are those of all that its owner has."""
    here, hidden = [*required(query)], awaiting_vote(query.viewer)

    def any_in(one: AnswerSet, others: list[AnswerSet], *more: Condition) -> bool:
        if connection.scalar(one.listed().limit(1)) is None:
            return False
        # One person's own answers are few, so they are the ones to walk.
        first, *rest = [*others, one] if query.owner else [one, *others]
        found = sa.select(index.answer_id).where(first.has_of_all(), *(each.has() for each in rest), *more)
        return not (others or more) or connection.scalar(found.limit(1)) is not None

    shown = sa.select(index.model_id, index.stop_reason, sa.func.count(index.doubt).label("doubted"))
    shown = shown.where(*(each.has_of_all() for each in here), ~hidden.has())
    groups = connection.execute(shown.group_by(index.model_id, index.stop_reason)).all()
    answered = models.c.id.in_({group.model_id for group in groups})
    ended = {group.stop_reason for group in groups}
    outcomes: list[AnswerOutcome] = []
    of_items = [*item_conditions(query)]
    if query.filter.kind in (None, "run", "import") and not query.owner:
        for outcome in get_args(ScoreOutcome):
            asked = replace(query, filter=replace(query.filter, outcome=outcome))
            scored = AnswerSet(sa.select(entries.c.answer_id).where(*of_items, scored_as(outcome)))
            other = [of_kind(kind, None)] if (kind := query.filter.kind) else []
            refused = [~each.has() for each in excluded(asked) if "refused" in ended]
            outcomes += [outcome] if any_in(scored, other, *refused) else []
    has_scores = bool(outcomes)
    for outcome in _OF_OTHERS:
        outcomes += [outcome] if any_in(with_outcome(outcome, query.viewer), here) else []
    outcomes += [outcome for outcome, reason in STOP_REASONS.items() if reason in ended]
    labels = [] if query.owner else [s for s in _LABELLED if any_in(with_labels(s), here, ~hidden.has())]
    owned = [*required(AnswerQuery(AnswerFilter(), query.viewer, query.owner))]
    kinds: list[AnswerKind] = [k for k in get_args(AnswerKind) if any_in(of_kind(k, query.owner), owned)]
    in_a_set = query.run_ids is not None
    return Facets(
        kinds=kinds,
        models=[model_of(row) for row in connection.execute(sa.select(*MODEL_COLUMNS).where(answered))],
        categories=_categories(connection, of_items) if in_a_set else [],
        columns=_columns(connection, of_items) if in_a_set else {},
        outcomes=outcomes,
        labels=[*labels, "unlabelled"] if {"marked", "clean"} & set(labels) else labels,
        scored=has_scores,
        doubted=any(group.doubted for group in groups),
    )


def _categories(connection: sa.Connection, of_items: list[Condition]) -> list[str]:
    used = items.c.id.in_(sa.select(entries.c.item_id).where(*of_items))
    return sorted(filter(None, connection.scalars(sa.select(items.c.category).where(used).distinct())))


def _columns(connection: sa.Connection, of_items: list[Condition]) -> dict[str, list[str]]:
    kept = sa.select(entries.c.other_columns).where(*of_items, entries.c.other_columns.is_not(None))
    values = defaultdict[str, Counter[str]](Counter)
    for pairs in connection.scalars(kept):
        for name, value in pairs:
            values[name][value] += 1
    return {name: [value for value, _ in uses.most_common(_MOST_VALUES)] for name, uses in values.items()}
