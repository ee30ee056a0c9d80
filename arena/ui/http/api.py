"""The HTTP API for programs: the Python API, with the rights and limits that the page gives the caller."""

import base64
import binascii
import functools
import inspect
from collections.abc import Callable
from typing import Any

import gradio as gr
from gradio.events import api
from pydantic import ConfigDict, validate_call
from starlette.requests import Request

from arena.errors import ArenaError
from arena.lab import AnswerResult, BoardResult, ComparisonResult, Lab
from arena.lab.arguments import prompts_listed
from arena.ui.access.host import CallerHost
from arena.ui.access.throttle import Allowance
from arena.ui.actions import AccessRule, Actions, Caller, message_for
from arena.ui.http.uploads import UPLOADING, check_upload_size

Json = dict[str, Any]
_RATING_KEYS = (
    "model",
    "rating",
    "lower",
    "upper",
    "rank",
    "votes",
    "group",
    "caveat",
    "system",
    "position",
    "worst_rank",
)


class Api:
    def __init__(self, actions: Actions) -> None:
        self._actions = actions

    def _admit(self, request: gr.Request, token: str, allowance: Allowance | None = None) -> Caller:
        if token and not self._actions.services.gate.accepts(token):
            raise ArenaError("That token is wrong or has expired. Sign in again.")
        return self._actions.admit(AccessRule("visitor", allowance), _http(request), token)

    def sign_in(self, request: gr.Request, name: str = "", password: str = "") -> Json:
        """Get a token for the other calls. With no name it is a new guest's. The owner's is in owner.key."""
        gate, caller = self._actions.services.gate, self._admit(request, "", "sign_ins" if name else None)
        identity = gate.sign_in(name[:200], password) if name else caller.identity
        return {"token": gate.token(identity), "name": identity.actor.name, "role": identity.role}

    def ask(
        self,
        request: gr.Request,
        prompt: str,
        picture: str = "",
        models: list[str] | None = None,
        comparison_id: str = "",
        max_tokens: int | None = None,
        token: str = "",
        system: str | list[str | None] | None = None,
    ) -> Json:
        """Ask a blind pair, or the named models, about a Base64 picture; or follow up a comparison."""
        if comparison_id and (picture or models or max_tokens is not None or system is not None):
            raise ArenaError(
                "A follow-up keeps its comparison's picture, models and settings. Leave them out."
            )
        caller = self._admit(request, token, "questions")
        if comparison_id:
            return _comparison(_call(caller, Lab.follow_up, comparison_id, prompt))
        if models and not 2 <= max(len(models), len(prompts_listed(system))) <= 4:
            raise ArenaError("Name two to four models.")
        if picture:
            self._actions.spend(UPLOADING, caller, _http(request))
        data = _decoded(caller, picture) if picture else None
        max_tokens = caller.usual_max_tokens if max_tokens is None else max_tokens
        return _comparison(
            _call(
                caller, Lab.ask, data, prompt, models, blind=not models, system=system, max_tokens=max_tokens
            )
        )

    def vote(
        self, request: gr.Request, battle_id: str, choice: str, reason: str = "", token: str = ""
    ) -> Json:
        """Vote A, B, C, D, tie or both_bad. Voting again changes nothing."""
        return _comparison(_call(self._admit(request, token, "votes"), Lab.vote, battle_id, choice, reason))

    def comparison(self, request: gr.Request, comparison_id: str, token: str = "") -> Json:
        """A stored comparison. A blind one names its models once you have voted."""
        return _comparison(_call(self._admit(request, token), Lab.comparison, comparison_id))

    def leaderboard(self, request: gr.Request, token: str = "") -> Json:
        """People's ratings, and each judge's."""
        people, *judges = map(_board, _call(self._admit(request, token, "reports"), Lab.boards))
        return {"ratings": people["ratings"], "notes": people["notes"], "judges": judges}

    def register(self) -> None:
        """Call this inside the Blocks."""
        for endpoint in (self.sign_in, self.ask, self.vote, self.comparison, self.leaderboard):
            api(_explaining(endpoint), api_name=endpoint.__name__, concurrency_limit=8)


def _http(request: gr.Request) -> Request:
    assert request.request
    return request.request


def _explaining(endpoint: Callable[..., Json]) -> Callable[..., Json]:
    # Gradio checks no types.
    checked = validate_call(config=ConfigDict(arbitrary_types_allowed=True))(endpoint)
    names = inspect.signature(endpoint).parameters

    @functools.wraps(endpoint)
    def explained(*arguments: object) -> Json:
        try:
            return checked(
                **{name: each for name, each in zip(names, arguments, strict=False) if each is not None}
            )
        except Exception as error:
            raise gr.Error(str(message_for(error)), print_exception=False) from error

    return explained


def _call(caller: Caller, method: Callable[..., object], *given: object, **named: object) -> Any:
    try:
        return caller.run(lambda _: method(Lab(CallerHost(caller)), *given, **named))
    except ArenaError as error:
        if caller.admin or not caller.services.gate.owner_token:
            raise
        raise ArenaError(
            "{cause} You called as a visitor. If this arena is yours, give the text of owner.key in its data "
            "folder as the token.",
            cause=error.message,
        ) from error


def _decoded(caller: Caller, picture: str) -> bytes:
    """Only ever bytes, since the Python API would take text for a path on the server."""
    check_upload_size(caller, len(picture) * 3 // 4)
    try:
        return base64.b64decode("".join(picture.rpartition(",")[2].split()), validate=True)
    except (binascii.Error, ValueError) as error:
        raise ArenaError("Give the picture's bytes in Base64, not a path or an address.") from error


def _comparison(result: ComparisonResult) -> Json:
    return {"comparison_id": result.comparison, **_turn(result), "earlier": [*map(_turn, result.earlier)]}


def _turn(turn: ComparisonResult) -> Json:
    answers = [*map(_answer, turn.answers)]
    return {"battle_id": turn.battle_id, "prompt": turn.prompt, "answers": answers, "vote": turn.vote}


def _answer(answer: AnswerResult) -> Json:
    return {
        "side": answer.side,
        "text": answer.text,
        "reasoning": answer.reasoning,
        "stop_reason": answer.stop_reason,
        "model": answer.label,
        "system": answer.system,
        "error": answer.error,
    }


def _board(board: BoardResult) -> Json:
    ratings = [{key: getattr(each, key) for key in _RATING_KEYS} for each in board.ratings]
    return {"judge": board.judge, "notes": board.notes, "ratings": ratings}
