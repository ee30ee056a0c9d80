"""The votes behind one cell of the head-to-head table."""

from dataclasses import dataclass

from arena.records.answers import REFINED, Actor
from arena.records.battles import Battle
from arena.store.votes.tallies import Vote, VoteFilter
from arena.workflows.compare.comparing import load_comparisons
from arena.workflows.context import Arena
from arena.workflows.rank.leaderboard import counts_on_board

_MOST_MEETINGS = 100


@dataclass(frozen=True)
class Meeting:
    comparison_id: str | None  # None for an imported battle that has no answers to open
    title: str
    picture_id: str | None
    outcome: int  # for the first of the two: 1 is a win, 0 a tie and -1 a loss
    blind: bool  # the viewer could still vote blind on it, and would learn here who is in it


def latest_meetings(
    arena: Arena,
    only: VoteFilter,
    judge: str | None,
    pair: tuple[str, str],
    viewer: Actor,
    owner: Actor | None,
) -> list[Meeting]:
    """Newest first. `owner` limits them to that person's battles."""
    store, (first, second) = arena.store, (contender.removesuffix(REFINED) for contender in pair)
    votes = [
        vote
        for vote in reversed(
            store.tallies.votes(only, among=store.tallies.battles_between(first, second, owner))
        )
        if vote.judge == judge
        and {vote.a.contender, vote.b.contender} == set(pair)
        and counts_on_board(vote, only)
    ][:_MOST_MEETINGS]
    battles = store.battles.get_many(vote.battle_id for vote in votes)
    comparisons = load_comparisons(arena, [*{battle.comparison_id for battle in battles.values()}], viewer)
    blind = {comparison.id for comparison in comparisons if comparison.hidden}
    return [_meeting(vote, battles[vote.battle_id], pair[0], blind) for vote in votes]


def _meeting(vote: Vote, battle: Battle, first: str, blind: set[str]) -> Meeting:
    outcome = {"model_a": 1, "model_b": -1}.get(vote.winner, 0) * (1 if vote.a.contender == first else -1)
    if vote.a.answer_id is None:
        return Meeting(None, f"{battle.collection} {battle.external_id}", battle.picture_id, outcome, False)
    return Meeting(
        battle.comparison_id, battle.prompt[:200], battle.picture_id, outcome, battle.comparison_id in blind
    )
