"""The one door through which the page calls Python: checks the call, and turns errors into messages."""

import copy
import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self, TypeVar, get_args

from pydantic import ConfigDict, ValidationError, validate_call
from starlette.requests import Request

from arena.config.accounts import Role
from arena.config.settings import VisitorLimits
from arena.errors import ArenaError, Message, message
from arena.io.text import describe
from arena.store.answers.pictures import Pictures
from arena.ui.access.identity import Gate, Identity
from arena.ui.access.redaction import redacted
from arena.ui.access.showcase import READING_ACTIONS
from arena.ui.access.throttle import Allowance, Throttle
from arena.ui.encoding import encoded
from arena.workflows.benchmark.scoreboard import Scoreboard
from arena.workflows.context import Arena
from arena.workflows.demo import RECORDER, load_recording
from arena.workflows.jobs import Jobs
from arena.workflows.scenes import Scenes
from arena.workflows.uploads import Uploads

_log = logging.getLogger(__name__)
Action = TypeVar("Action", bound=Callable[..., object])


class Services:
    """What lives as long as the server does."""

    def __init__(self, arena: Arena) -> None:
        self.arena = arena
        self.recording = load_recording(arena.home)
        self.showcase = self.recording is not None and not arena.settings.serve_models
        self.gate = Gate(arena)
        self.throttle = Throttle(arena.settings.visitors)
        self.jobs = Jobs(arena)
        self.scenes = Scenes(arena)
        self.scoreboard = Scoreboard(arena.store)
        self.uploads = Uploads(arena.home)

    @cached_property
    def recorded(self) -> Self:
        """What a showcase's visitors are served from, so that no action lists what an admin has added."""
        view = copy.copy(self)
        view.arena = self.arena.only_of(RECORDER)
        view.scoreboard = Scoreboard(view.arena.store)
        return view

    def close(self) -> None:
        self.jobs.close()
        self.uploads.close()


class Caller:
    """The first argument of every action."""

    def __init__(self, services: Services, identity: Identity) -> None:
        self.identity, self.actor, self.role = identity, identity.actor, identity.role
        self.services = services.recorded if services.showcase and not self.admin else services
        self.arena = self.services.arena

    @property
    def admin(self) -> bool:
        return self.role == "admin"

    @property
    def reads_all(self) -> bool:
        """All that `self.arena` lists, which in a showcase is the recording."""
        return self.admin or self.services.showcase

    @property
    def limits(self) -> VisitorLimits | None:
        return self.arena.settings.visitors if self.role == "visitor" else None

    @property
    def usual_max_tokens(self) -> int:
        usual = self.arena.settings.max_tokens
        return min(usual, self.limits.max_tokens) if self.limits else usual

    def run(self, action: Callable[..., object], /, *given: object, **named: object) -> Any:
        """The action's result or error, as far as this caller may read it."""
        if self.admin:
            return action(self, *given, **named)
        try:
            return redacted(action(self, *given, **named))
        except ArenaError as error:
            raise ArenaError.of(redacted(error.message)) from error


@dataclass(frozen=True)
class AccessRule:
    role: Role = "admin"  # the least that may call it
    allowance: Allowance | None = None  # what it counts against, for a visitor


_RULES: dict[Callable[..., object], AccessRule] = {}


def open_to(role: Role, allowance: Allowance | None = None) -> Callable[[Action], Action]:
    """An action without this is for admins alone."""

    def register(action: Action) -> Action:
        _RULES[action] = AccessRule(role, allowance)
        return action

    return register


class Actions:
    def __init__(self, services: Services, actions: Sequence[Callable[..., object]]) -> None:
        self.services = services
        checked = validate_call(config=ConfigDict(arbitrary_types_allowed=True, allow_inf_nan=False))
        self._actions = {
            action.__name__: (checked(action), _RULES.get(action, AccessRule())) for action in actions
        }

    def admit(self, rule: AccessRule, request: Request, token: str | None = None) -> Caller:
        caller, roles = Caller(self.services, self.services.gate.identify(request, token)), get_args(Role)
        if roles.index(caller.role) < roles.index(rule.role):
            if self.services.gate.owner_token:
                raise ArenaError(
                    "This needs more rights. If this arena is yours, open the link that it printed when it "
                    "started, or give the text of owner.key in its data folder as the token."
                )
            raise ArenaError("This needs an account with more rights. Sign in.")
        self.spend(rule, caller, request)
        return caller

    def spend(self, rule: AccessRule, caller: Caller, request: Request) -> None:
        if rule.allowance and (caller.limits or rule.allowance == "sign_ins"):
            self.services.throttle.spend(rule.allowance, caller.actor, request)

    def call(
        self, name: str, arguments: Mapping[str, object], request: Request, token: str | None = None
    ) -> Any:
        if name not in self._actions:
            raise ArenaError("This page is out of date. Reload it.")
        action, rule = self._actions[name]
        if self.services.showcase and name in READING_ACTIONS:
            rule = AccessRule("visitor", "drafts")
        return self.admit(rule, request, token).run(action, **arguments)


def respond(pictures: Pictures, work: Callable[[], object]) -> Any:
    """`{"result": ...}`, or `{"error": ...}` for the page to translate."""
    try:
        return {"result": encoded(work(), pictures)}
    except Exception as error:
        return failure(message_for(error))


def message_for(error: Exception) -> Message:
    if isinstance(error, ArenaError):
        return error.message
    if isinstance(error, ValidationError):
        return message("The request was refused: {cause}.", cause=describe(error))
    _log.error("An action failed", exc_info=error)
    return message("Something went wrong. The server's log has the details.")


def failure(error: Message) -> Any:
    return {"error": error.parts()}
