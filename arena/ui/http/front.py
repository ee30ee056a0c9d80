"""Sends each request to the arena's own routes, or through the guard to Gradio's."""

from typing import Protocol, cast

from gradio.routes import App
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from arena.ui.actions import Actions
from arena.ui.http.gradio_guard import GradioGuard, path_within


class Served(Protocol):
    actions: Actions

    def own_routes(self) -> ASGIApp: ...

    def release(self) -> None: ...


class Front:
    def __init__(self, app: ASGIApp, gradio: App) -> None:
        self._app, self._gradio = app, gradio
        self._serve(self._current())

    def _current(self) -> Served:
        return cast(Served, self._gradio.get_blocks())

    def _serve(self, served: Served) -> None:
        self._served, self._own = served, served.own_routes()
        reloading = {"dev"} if self._gradio.get_blocks().dev_mode else set()
        self._guarded = GradioGuard(self._app, served.actions, also=reloading)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        if (current := self._current()) is not self._served:  # `gradio app.py` has reloaded the script
            self._served.release()
            self._serve(current)
        app: ASGIApp = self._guarded
        if scope["type"] == "http" and path_within(scope).startswith("/arena/"):
            # Gradio's `auth=` covers only its own routes.
            admitted = await self._gradio.is_authenticated(Request(scope))
            app = self._own if admitted else JSONResponse({"detail": "Not authenticated"}, 401)
        await app(scope, receive, send)
