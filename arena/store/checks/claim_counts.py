"""How many claims each check judged and refuted: a narrow row, so that the leaderboard reads no findings."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import sqlalchemy as sa

from arena.records.answers import REFINED, Actor
from arena.records.checks import Check
from arena.store.database import among, insert_new
from arena.store.expressions import one_of
from arena.store.schema import answers, ballots, battles, claim_counts, sides, verifications

_WRITERS = sa.select(*answers.c["id", "model_id", "relation"]).where(among(answers.c.id))
_counts, _later, _turns = claim_counts.c, claim_counts.alias().c, battles.alias()
_SAME_CHECK = ("contender_id", "answer_id", "verifier_id", "calibration_id")
_CHECKED_AGAIN = sa.exists().where(
    *(_later[name] == _counts[name] for name in _SAME_CHECK),
    _later.created_at > _counts.created_at,
    _later.claims > 0,
)
_VOTED = sa.exists().where(
    _turns.c.comparison_id == battles.c.comparison_id, ballots.c.battle_id == _turns.c.id
)
# A figure that moved would tell a voter who is in the battle. A run's answers are known by name already.
_AWAITS_A_VOTE = sa.exists().where(
    sides.c.answer_id == _counts.answer_id,
    battles.c.id == sides.c.battle_id,
    battles.c.mode == "blind",
    (battles.c.collection + "").in_(("arena", "refinements")),  # so that the answer's index is the one used
    ~_VOTED,
)


class ClaimTally(NamedTuple):
    contender_id: str  # the writer's model id, with REFINED for repairs and rewrites
    verifier_id: str
    calibration_id: str  # empty for the built-in rules
    answers: int
    claims: int
    refuted: int


def save_counts(connection: sa.Connection, checks: Sequence[Check]) -> None:
    writers = connection.execute(_WRITERS, {"ids": [check.caption_id for check in checks]})
    contenders = {id_: model_id + REFINED * (relation == "refines") for id_, model_id, relation in writers}
    insert_new(connection, claim_counts, [_row(check, contenders[check.caption_id]) for check in checks])


def _row(check: Check, contender_id: str) -> dict[str, object]:
    # The first releases saw few kinds of claim and stored no subject. Theirs would not be the same rate.
    rated = [each for each in check.rated if check.verifier and (each.subject or each.kind == "writing")]
    return {
        "verification_id": check.id,
        "contender_id": contender_id,
        "answer_id": check.caption_id,
        "verifier_id": check.verifier.id if check.verifier else "",
        "calibration_id": check.calibration_id or "",
        "created_at": check.created_at,
        "claims": len(rated),
        "refuted": sum(each.verdict == "refuted" for each in rated),
    }


def uncounted(connection: sa.Connection) -> list[str]:
    """Checks from an earlier release's store, mirror or backup."""
    stored, counted = (
        sa.select(sa.func.count()).select_from(t).scalar_subquery() for t in (verifications, claim_counts)
    )
    if not connection.scalar(sa.select(stored - counted)):
        return []
    return list(connection.scalars(sa.select(verifications.c.id).except_(sa.select(_counts.verification_id))))


def claim_tallies(
    connection: sa.Connection, contender_ids: Collection[str], owner: Actor | None
) -> list[ClaimTally]:
    """Of an answer's checks by one verifier and calibration, the latest counts. `owner` made them."""
    apart = _counts["contender_id", "verifier_id", "calibration_id"]
    query = (
        sa.select(*apart, sa.func.count(), sa.func.sum(_counts.claims), sa.func.sum(_counts.refuted))
        .where(one_of(_counts.contender_id, contender_ids), _counts.claims > 0)
        .where(~_CHECKED_AGAIN, ~_AWAITS_A_VOTE)
        .group_by(*apart)
    )
    if owner:
        own = sa.select(verifications.c.id).where(verifications.c.owner_id == owner.id)
        query = query.where(_counts.verification_id.in_(own))
    return [*map(ClaimTally._make, connection.execute(query))]
