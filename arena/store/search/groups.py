"""The comparisons, probes and checks that answers stand in."""

from collections.abc import Collection

import sqlalchemy as sa

from arena.records.answers import Actor
from arena.records.browsing import AnswerPlaces, CheckLink
from arena.store.expressions import one_of
from arena.store.schema import battles, sides, stances, verifications
from arena.store.search.conditions import awaiting_vote, index, own_checks


def of_answers(
    connection: sa.Connection, ids: Collection[str], viewer: Actor, owner: Actor | None
) -> AnswerPlaces:
    """With `owner`, only that person's checks."""
    compared = sa.select(sides.c.answer_id, *battles.c["comparison_id", "collection"]).join_from(
        sides, battles
    )
    probed = sa.select(*stances.c["answer_id", "probe_id"]).where(one_of(stances.c.answer_id, ids))
    checked = own_checks(owner).add_columns(*verifications.c["id", "mode", "created_at"])
    checked = checked.where(one_of(verifications.c.caption_id, ids))
    hidden = sa.select(index.answer_id).where(one_of(index.answer_id, ids), awaiting_vote(viewer).has())
    checks: dict[str, list[CheckLink]] = {}
    for caption_id, *link in connection.execute(checked.order_by(verifications.c.created_at.desc())):
        checks.setdefault(caption_id, []).append(CheckLink(*link))
    return AnswerPlaces(
        comparisons={
            row.answer_id: row.comparison_id
            for row in connection.execute(compared.where(one_of(sides.c.answer_id, ids)))
            if row.collection == "arena"
        },
        probes={row.answer_id: row.probe_id for row in connection.execute(probed)},
        checks=checks,
        hidden=set(connection.scalars(hidden)),
    )
