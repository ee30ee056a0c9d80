"""Pages of ordinary Gradio components. Each is an app of its own, so that one check covers all of it."""

import asyncio
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import get_args

import gradio as gr
from fastapi import FastAPI
from gradio.routes import App
from gradio.utils import get_upload_folder
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.types import ASGIApp, Receive, Scope, Send

from arena.config.accounts import Role
from arena.errors import ArenaError
from arena.io.atomic import scratch_folder
from arena.ui.access.identity import PAGES_COOKIE
from arena.ui.actions import Actions, failure
from arena.ui.http.gradio_guard import GradioGuard
from evaluators.reading.files import MAX_FILE_BYTES

_ROLES: tuple[Role, ...] = get_args(Role)
# A page's files have no owner by which an erasure could find them, so they are not kept.
_CLEARING = (300, 3600)  # seconds between looks, and a file's age


@dataclass(frozen=True)
class Page:
    """A `gr.Blocks` or `gr.Interface` with a link in the header. `role` is the least that may use it."""

    title: str
    blocks: gr.Blocks
    _: KW_ONLY
    role: Role = "admin"
    title_ja: str | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.title, str) or not self.title.strip():
            raise ValueError("A page needs a title.")
        if not isinstance(self.blocks, gr.Blocks):
            raise TypeError(f"The page '{self.title}' needs a gr.Blocks, not {type(self.blocks).__name__}.")
        if self.role not in _ROLES:
            raise ValueError(f"'{self.role}' is not a role. Choose from: {', '.join(_ROLES)}.")


def _admits(page: Page, role: Role) -> bool:
    return _ROLES.index(role) >= _ROLES.index(page.role)


class AddedPages:
    def __init__(self, pages: Sequence[Page], actions: Actions, theme: gr.Theme) -> None:
        self._pages, self._gate = pages, actions.services.gate
        self._apps = [_PageApp(page, actions, theme) for page in pages]

    def routes(self) -> list[BaseRoute]:
        mounts = (Mount(f"/arena/pages/{number}", app) for number, app in enumerate(self._apps))
        return [Route("/arena/pages/offered", self._offered, methods=["POST"]), *mounts]

    def stop(self) -> None:
        for app in self._apps:
            app.stop()

    def _offered(self, request: Request) -> Response:
        """The caller's pages, and the cookie that opens them: Gradio's own requests carry no token."""
        try:
            identity = self._gate.identify(request)
        except ArenaError as error:
            return JSONResponse(failure(error.message))
        offered = [
            {"number": number, "title": page.title, "title_ja": page.title_ja}
            for number, page in enumerate(self._pages)
            if _admits(page, identity.role)
        ]
        response = JSONResponse({"result": offered})
        if self._pages:
            # Without a path it belongs to this folder, wherever a proxy has put that.
            # A Space's frame keeps only a partitioned cookie, which needs HTTPS.
            https = request.headers.get("origin", "").startswith("https:")
            reach = "SameSite=None; Secure; Partitioned" if https else "SameSite=Strict"
            key = self._gate.token(identity, "pages")
            response.headers["Set-Cookie"] = f"{PAGES_COOKIE}={key}; HttpOnly; {reach}"
        return response


class _PageApp:
    """One page's Gradio app, behind its role. It starts when it is first asked for."""

    def __init__(self, page: Page, actions: Actions, theme: gr.Theme) -> None:
        self._page, self._gate = page, actions.services.gate
        page.blocks.delete_cache = page.blocks.delete_cache or _CLEARING
        self._holder = gr.mount_gradio_app(
            FastAPI(openapi_url=None),
            page.blocks,
            "",
            theme=theme,
            css="body, gradio-app, .gradio-container { background: transparent !important; }",
            footer_links=[],
            max_file_size=MAX_FILE_BYTES,
            show_error=False,
            run_history=False,
            enable_monitoring=False,
            ssr_mode=False,
            mcp_server=False,
        )
        mounted = self._holder.routes[-1]
        assert isinstance(mounted, Mount) and isinstance(mounted.app, App)
        self._app = mounted.app
        self._for_visitors = GradioGuard(self._app, actions, also={"run"})  # for events with queue=False
        self._running: asyncio.Task[None] | None = None
        self._started = asyncio.Event()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            app = await self._app_for(Request(scope))
            await app(scope, receive, send)

    async def _app_for(self, request: Request) -> ASGIApp:
        try:
            role = (await run_in_threadpool(self._gate.identify_on_added_page, request)).role
        except ArenaError as error:
            return PlainTextResponse(str(error), 503)
        if not _admits(self._page, role):
            return PlainTextResponse("This needs an account with more rights. Sign in.", 403)
        self._running = self._running or asyncio.create_task(self._run())
        await self._started.wait()
        return self._for_visitors if role == "visitor" else self._app

    async def _run(self) -> None:
        """A mounted app gets no start and stop from the server, so this task stands in."""
        try:
            # Gradio takes files only from within its cache, which all of the machine's users can read.
            with scratch_folder(Path(get_upload_folder())) as private:
                self._app.uploaded_file_dir = str(private)
                for block in self._page.blocks.blocks.values():
                    block.GRADIO_CACHE = str(private)
                async with self._holder.router.lifespan_context(self._holder):
                    self._started.set()
                    await asyncio.Future()  # until cancelled
        finally:
            self._started.set()  # after a failed start, requests fail rather than hang

    def stop(self) -> None:
        """Ends the page's open streams, for which the server would wait. Any thread may call it."""
        self._page.blocks.close(verbose=False)
        if self._running and not (loop := self._running.get_loop()).is_closed():
            loop.call_soon_threadsafe(self._app.stop_event.set)
            loop.call_soon_threadsafe(self._running.cancel)
