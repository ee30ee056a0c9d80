"""The Leaderboard page's actions."""

from dataclasses import dataclass
from itertools import islice

from arena.store.tallies import VoteFilter
from arena.ui.actions import Caller, open_to
from arena.ui.permissions import owns
from arena.workflows.leaderboard import Board, boards, contenders, counts_on_board
from arena.workflows.profiles import Profile, profiles

_MOST_MEETINGS = 100


@dataclass(frozen=True)
class Leaderboard:
    boards: list[Board]
    profiles: dict[str, Profile]
    collections: list[str]


@dataclass(frozen=True)
class Meeting:
    comparison_id: str | None  # None for an imported battle that has no answers to open
    title: str
    picture_id: str | None
    outcome: int  # for the first of the two: 1 is a win, 0 a tie and -1 a loss


@open_to("visitor", "reports")
def leaderboard(caller: Caller, only: VoteFilter, control_length: bool) -> Leaderboard:
    store = caller.arena.store
    found = boards(store, only, control_length=control_length)
    return Leaderboard(found, profiles(caller.arena, caller.services.scoreboard), store.tallies.collections())


@open_to("visitor", "reports")
def meetings(caller: Caller, only: VoteFilter, judge: str | None, first: str, second: str) -> list[Meeting]:
    """The latest votes behind one cell of the head-to-head table."""
    store = caller.arena.store
    between = [
        vote
        for vote in store.tallies.votes(only)
        if vote.judge == judge and set(contenders(vote)) == {first, second} and counts_on_board(vote, only)
    ]
    found = []
    for vote in islice(between, _MOST_MEETINGS * (1 if caller.admin else 10)):
        battle = store.battles.get(vote.battle_id)
        outcome = {"model_a": 1, "model_b": -1}.get(vote.winner, 0) * (
            1 if contenders(vote)[0] == first else -1
        )
        if not owns(caller, battle.owner):
            continue
        opens = vote.length_a is not None
        title = battle.prompt[:200] if opens else f"{battle.collection} {battle.external_id}"
        found.append(Meeting(battle.comparison_id if opens else None, title, battle.picture_id, outcome))
    return found[:_MOST_MEETINGS]


ACTIONS = (leaderboard, meetings)
