"""Imported labels also hold for an answer that has none, and says the same about the same picture.

An import joins the answers that are here. This is for those that come after it, and for a second alike.
"""

from typing import Any

import sqlalchemy as sa

from arena.records.answers import NO_QUESTION
from arena.store.expressions import Condition
from arena.store.revisions import label_stands
from arena.store.schema import actors, annotations, answers, models, queues


def lender_of(answer: sa.FromClause) -> sa.ScalarSelect[str]:
    """The id of the answer whose imported labels it takes, or NULL.

    Only the oldest lends, since the same person's labels may have been imported for several.
    """
    lender, lent, own, model = answers.alias(), annotations.alias(), annotations.alias(), models.alias()
    has_own = sa.exists().where(own.c.answer_id == answer.c.id, label_stands(own)).correlate(answer)
    is_control = sa.exists().where(model.c.id == answer.c.model_id, model.c.control != "").correlate(answer)
    queue_id = lent.c.queue_id + ""  # keeps SQLite off this index, when it has an answer to look up
    imported = (lent.c.answer_id == lender.c.id, queue_id.in_(_imported_queues()), label_stands(lent))
    one_question = sa.or_(
        sa.func.trim(lender.c.prompt) == sa.func.trim(answer.c.prompt),
        lender.c.prompt.in_(NO_QUESTION),
        answer.c.prompt.in_(NO_QUESTION),
    )
    found = sa.select(lender.c.id).where(
        _say_the_same(lender, answer),
        one_question,
        sa.exists().where(*imported),
        answer.c.stop_reason != "failed",
        ~has_own,
        ~is_control,
    )
    return found.order_by(lender.c.created_at, lender.c.id).limit(1).correlate(answer).scalar_subquery()


def borrowing(labelled: sa.Select[Any]) -> sa.Select[Any]:
    """The ids of the answers that take any of these labels. `labelled` selects the labels' `answer_id`."""
    answer_id, lender, answer = labelled.selected_columns[0], answers.alias(), answers.alias()
    return labelled.with_only_columns(answer.c.id).where(
        answer_id.table.c.queue_id.in_(_imported_queues()),
        lender.c.id == answer_id,
        _say_the_same(lender, answer),
        answer.c.id != lender.c.id,
        lender_of(answer) == lender.c.id,
    )


def _imported_queues() -> sa.Select[Any]:
    queue, owner = queues.alias(), actors.alias()
    return sa.select(queue.c.id).where(owner.c.id == queue.c.owner_id, owner.c.kind == "import")


def _say_the_same(one: sa.FromClause, other: sa.FromClause) -> Condition:
    return (one.c.picture_id == other.c.picture_id) & (one.c.text == other.c.text)
