"""Stands before the routes with which Gradio would fetch addresses, keep files or read any amount."""

from collections.abc import Collection

from pydantic import TypeAdapter, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from arena.config.settings import VisitorLimits
from arena.errors import ArenaError
from arena.ui.actions import AccessRule, Actions
from arena.ui.http.routes import read_body
from arena.ui.http.uploads import upload_limit
from evaluators.reading.files import check_size

_NEEDED = frozenset(
    ("info", "openapi.json", "app_id", "startup-events", "queue", "call", "heartbeat", "cancel", "reset")
)
_USUAL_PICTURE_BYTES = VisitorLimits().upload_mb * 10**6
_ROOM_FOR_TEXT = 100_000
_Plain = str | int | float | bool | None
# Gradio would take an object among the arguments for a file, and fetch it.
_CALL = TypeAdapter(dict[str, _Plain | list[_Plain | list[_Plain]]])


def path_within(scope: Scope) -> str:
    """The path that the routes see. Only whole segments come off: "/gradio" is no part of "/gradio_api"."""
    path: str = scope["path"]
    root = scope.get("root_path", "")
    return path.removeprefix(root) if path.startswith(f"{root}/") else path


class GradioGuard:
    def __init__(self, app: ASGIApp, actions: Actions, also: Collection[str] = ()) -> None:
        """`also` names further routes under /gradio_api/ to leave open."""
        self._app, self._actions, self._open = app, actions, _NEEDED.union(also)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = path_within(scope)
        app = self._app
        if path.startswith("/gradio_api/") and path.split("/")[2] not in self._open:
            app = JSONResponse({"detail": "Not Found"}, 404)
        elif scope.get("method") == "POST":
            try:
                receive = _replaying(await self._checked_body(Request(scope, receive)), receive)
            except ArenaError as error:
                app = JSONResponse({"detail": str(error)}, 413)
            except ValidationError:
                app = JSONResponse({"detail": "Send a JSON object of text, numbers and lists."}, 422)
        await app(scope, receive, send)

    async def _checked_body(self, request: Request) -> bytes:
        limit = await run_in_threadpool(self._picture_limit, request)
        body = await read_body(request, lambda size: check_size((size - _ROOM_FOR_TEXT) * 3 // 4, limit))
        if path_within(request.scope).rstrip("/") != "/login":  # the form of Gradio's `auth=`
            await run_in_threadpool(_CALL.validate_json, body or b"{}")
        return body

    def _picture_limit(self, request: Request) -> int:
        """A token in the body has not been read yet, so this leaves room for an account's usual picture."""
        try:
            return max(
                upload_limit(self._actions.admit(AccessRule("visitor"), request)), _USUAL_PICTURE_BYTES
            )
        except ArenaError:  # the call itself will say why
            return _USUAL_PICTURE_BYTES


def _replaying(body: bytes, receive: Receive) -> Receive:
    waiting: list[Message] = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return waiting.pop() if waiting else await receive()

    return replay
