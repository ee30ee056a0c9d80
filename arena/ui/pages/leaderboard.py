"""The Leaderboard page's actions."""

from dataclasses import dataclass

from arena.store.votes.tallies import VoteFilter
from arena.ui.access.permissions import only_of
from arena.ui.actions import Caller, open_to
from arena.workflows.rank.leaderboard import boards
from arena.workflows.rank.meetings import Meeting, latest_meetings
from arena.workflows.rank.profiles import Profile, profiles
from arena.workflows.rank.results import BoardResult


@dataclass(frozen=True)
class Leaderboard:
    boards: list[BoardResult]
    profiles: dict[str, Profile] | None  # once for all the boards, and of unrated models too
    collections: list[str]


@open_to("visitor", "reports")
def leaderboard(
    caller: Caller, only: VoteFilter, control_length: bool, with_profiles: bool = True
) -> Leaderboard:
    """No filter changes the profiles, so a page that has them need not ask again."""
    store = caller.arena.store
    beside = profiles(caller.arena, caller.services.scoreboard) if with_profiles else None
    return Leaderboard(
        boards(store, only, control_length=control_length), beside, store.battles.collections()
    )


@open_to("visitor", "reports")
def meetings(
    caller: Caller, only: VoteFilter, judge: str | None, first: str, second: str, reveal: bool = False
) -> list[Meeting | None]:
    """None for each that is still blind to an admin, until they `reveal` it. Others get only the rest."""
    found = latest_meetings(caller.arena, only, judge, (first, second), caller.actor, only_of(caller))
    if not caller.admin:
        return [each for each in found if not each.blind]
    return [None if each.blind and not reveal else each for each in found]


ACTIONS = (leaderboard, meetings)
