"""The one door through which the page calls Python: checks the call, and turns errors into messages."""

import logging
from collections.abc import Callable, Sequence
from typing import Any
from urllib.parse import unquote

from pydantic import ConfigDict, TypeAdapter, ValidationError, validate_call
from pydantic_core import to_jsonable_python
from starlette.requests import Request

from arena.errors import ArenaError, Message, message
from arena.textfiles import describe
from arena.workflows.asking import person
from arena.workflows.context import Arena
from arena.workflows.jobs import Jobs
from arena.workflows.scenes import Scenes
from arena.workflows.scoreboard import Scoreboard

_log = logging.getLogger(__name__)
_ARGUMENTS = TypeAdapter(dict[str, Any])


class Services:
    """What lives as long as the server does."""

    def __init__(self, arena: Arena) -> None:
        self.arena = arena
        self.jobs = Jobs(arena)
        self.scenes = Scenes(arena)
        self.scoreboard = Scoreboard(arena.store)

    def close(self) -> None:
        self.jobs.close()


class Caller:
    """The first argument of every action."""

    def __init__(self, services: Services, name: str, *, local: bool) -> None:
        self.services, self.arena = services, services.arena
        self.actor = person(name)
        self.local = local


class Actions:
    def __init__(self, services: Services, actions: Sequence[Callable[..., object]]) -> None:
        self._services = services
        checked = validate_call(config=ConfigDict(arbitrary_types_allowed=True, allow_inf_nan=False))
        self._actions = {action.__name__: checked(action) for action in actions}

    def handle(self, action: str, body: bytes, request: Request) -> object:
        if action not in self._actions:
            raise ArenaError("This page is out of date. Reload it.")
        host = request.client.host if request.client else ""
        local = host in ("127.0.0.1", "::1") and "x-forwarded-for" not in request.headers
        caller = Caller(self._services, unquote(request.headers.get("x-arena-name", "")), local=local)
        return self._actions[action](caller, **_ARGUMENTS.validate_json(body))


def respond(work: Callable[[], object]) -> Any:
    """`{"result": ...}`, or `{"error": ...}` for the page to translate."""
    try:
        return to_jsonable_python({"result": work()})
    except ArenaError as error:
        return failure(error.message)
    except ValidationError as error:
        return failure(message("The request was refused: {cause}.", cause=describe(error)))
    except Exception:
        _log.exception("An action failed")
        return failure(message("Something went wrong. The server's log has the details."))


def failure(error: Message) -> Any:
    return to_jsonable_python({"error": error})
