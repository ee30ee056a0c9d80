"""How often a visitor may act. Addresses are counted in memory for a minute, and never stored."""

from typing import Literal

from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter
from starlette.requests import Request

from arena.errors import ArenaError
from arena.records import Actor
from arena.settings import VisitorLimits

Rate = Literal["questions", "uploads", "votes", "drafts", "reports", "sign_ins"]
# A guest can always come back as another, and can claim another address; the wider limits catch that.
_PEOPLE_AT_AN_ADDRESS, _PEOPLE_IN_ALL = 5, 100


class Rates:
    def __init__(self, limits: VisitorLimits) -> None:
        self._limiter = MovingWindowRateLimiter(MemoryStorage())
        self._per_minute: dict[Rate, int] = {
            "questions": limits.questions_per_minute,
            "uploads": limits.uploads_per_minute,
            "votes": limits.votes_per_minute,
            "drafts": 300,
            "reports": 30,
            "sign_ins": 5,
        }

    def spend(self, rate: Rate, actor: Actor, request: Request) -> None:
        if not (most := self._per_minute[rate]):
            raise ArenaError("This needs an account with more rights. Sign in.")
        address = request.headers.get("x-forwarded-for") or (request.client.host if request.client else "")
        for people, key in ((1, actor.id), (_PEOPLE_AT_AN_ADDRESS, address[-200:]), (_PEOPLE_IN_ALL, "")):
            if not self._limiter.hit(RateLimitItemPerMinute(most * people), rate, key):
                raise ArenaError("That was too many requests. Try again in a minute.")
