"""The arena as a `gr.Blocks` that brings its routes and access checks to whichever server runs it."""

import atexit
import functools
import inspect
import json
import os
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import ExitStack, asynccontextmanager, closing
from typing import Any, NoReturn

import gradio as gr
from gradio.routes import App
from gradio.utils import get_theme
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.types import ASGIApp

from arena.models.device import on_zerogpu
from arena.models.zerogpu import report_to_zerogpu
from arena.ui.access.identity import hub_login_offered
from arena.ui.actions import Actions, Services
from arena.ui.added_pages import AddedPages, Page
from arena.ui.http.api import Api
from arena.ui.http.front import Front
from arena.ui.http.routes import STATIC, routes
from arena.ui.pages import (
    added_models,
    audits,
    benchmarks,
    calibrations,
    check,
    compare,
    data,
    demo,
    detectors,
    disputes,
    erase,
    history,
    importing,
    judge,
    label,
    lead,
    leaderboard,
    look,
    rates,
    report,
    retests,
    session,
    start,
)
from arena.ui.patience import wait_for_slow_servers
from arena.ui.theme import is_gradio_default, own_theme
from arena.ui.welcome import welcome
from arena.workflows.context import Arena

_PAGES = (
    *(session, start, demo, added_models, compare, check, audits, look, retests, benchmarks),
    *(label, lead, rates, leaderboard, data, report, importing, erase, judge, history),
    *(calibrations, detectors, disputes),
)
ALL_ACTIONS = [action for page in _PAGES for action in page.ACTIONS]
# The page draws itself from modules of its own; every text goes in as text, never as a template.
_START = """
const root = window.gradio_config.root.replace(/\\/$/, "");
import(`${root}/arena/static/start.js`).then((page) => page.start(element, STYLESHEETS));
"""
_LAUNCH_DEFAULTS: dict[str, Any] = {"footer_links": [], "run_history": False, "enable_monitoring": False}
_ALWAYS: dict[str, Any] = {
    "num_workers": 0,  # Gradio's static workers would take uploads on ports of their own, past our checks
    "_frontend": False,  # or it fetches its own page, and gives up if that takes 3 seconds
}


class ArenaBlocks(gr.Blocks):
    theme: Any  # Gradio declares these two as None
    favicon_path: Any
    built = False  # Gradio makes throwaway apps while a Blocks is being put together

    def __init__(self, arena: Arena, pages: Sequence[Page] = (), theme: gr.Theme | str | None = None) -> None:
        if not all(isinstance(page, Page) for page in pages):
            raise TypeError("Give each added page as arena.ui.Page(title, blocks).")
        super().__init__(title="VLM Arena", analytics_enabled=False, fill_width=True)
        self.arena, self._added = arena, tuple(pages)
        self.theme = self._own_theme = own_theme() if theme is None else get_theme(theme)
        self._serving: AddedPages | None = None
        self.resources = ExitStack()
        self._welcome: Callable[[], None] | None = None
        services = self.resources.enter_context(closing(Services(arena)))
        self.actions = Actions(services, ALL_ACTIONS)
        with self:
            script = _START.replace("STYLESHEETS", json.dumps(_stylesheets()))
            gr.HTML(html_template="", js_on_load=script, apply_default_css=False)
            if hub_login_offered():
                # Its presence makes Gradio serve the login; the page has its own link.
                gr.LoginButton(visible=False)
            Api(self.actions).register()
        self.queue(max_size=200)
        self.built = True

    def launch(self, *given: Any, **named: Any) -> tuple[App, str, str]:
        """Takes `gr.Blocks.launch`'s arguments. Unless `quiet`, it prints and opens the owner's link."""
        chosen = inspect.signature(super().launch).bind(*given, **named).arguments
        printed = not chosen.get("quiet", False)
        opened = chosen.pop("inbrowser", printed)  # Gradio would open the address without its secret
        self._welcome = functools.partial(self.welcome, printed=printed, opened=opened)
        launched = super().launch(**{"theme": self._own_theme, **_LAUNCH_DEFAULTS, **chosen, **_ALWAYS})
        self._welcome_once()
        return launched

    def welcome(self, *, printed: bool, opened: bool) -> None:
        """Never with the share link, which people pass on."""
        welcome(
            str(self.local_url), self.actions.services.gate, self.arena.home, printed=printed, opened=opened
        )

    def _welcome_once(self) -> None:
        """Gradio's `launch` ends either by blocking or by returning."""
        pending, self._welcome = self._welcome, None
        if pending:
            pending()

    def close(self, verbose: bool = True) -> None:
        """Stop the server. The arena stays open, so it can be launched again."""
        self._stop_added_pages()
        super().close(verbose)

    def block_thread(self) -> None:
        """Python would wait for the running jobs before it exits, so Ctrl-C has to end them here."""
        self._welcome_once()
        super().block_thread()
        if self.is_running:  # interrupted, rather than closed from another thread
            self.close(verbose=False)
            self.release()

    def release(self) -> None:
        """End the jobs, and close the arena if `build` opened it."""
        self._stop_added_pages()
        self.resources.close()

    def render(self) -> NoReturn:
        raise TypeError("The arena cannot go inside another gr.Blocks. Add yours to it as an arena.ui.Page.")

    def own_routes(self) -> ASGIApp:
        """Everything under /arena/, for one server."""
        self._serving = AddedPages(self._added, self.actions, self.theme)
        return Starlette(routes=[*routes(self.arena, self.actions), *self._serving.routes()])

    def _stop_added_pages(self) -> None:
        if self._serving:
            self._serving.stop()

    def _resolve_ssr_mode(self, *_: Any, **__: Any) -> bool:
        """Gradio's Node server would stand in front, and does not pass our routes on."""
        return False

    def before_serving(self, *, mounted: bool) -> None:
        self.max_file_size = 1  # pictures come in by our own route
        self.favicon_path = self.favicon_path or STATIC / "icon.svg"
        if mounted:
            self.enable_monitoring, self.run_history = bool(self.enable_monitoring), False
            self.footer_links = []
            if is_gradio_default(self.theme):  # which is what mounting puts in place of no theme
                self.theme = self._own_theme
                self._set_html_css_theme_variables()  # type: ignore[no-untyped-call]

    def attach_to(self, app: App, *, mounted: bool) -> None:
        app.user_middleware.append(Middleware(Front, app))  # innermost, so it sees the hub's login
        if mounted:
            gradio_lifespan = app.router.lifespan_context

            @asynccontextmanager
            async def lifespan(app: App) -> AsyncIterator[None]:
                try:
                    async with gradio_lifespan(app):
                        yield
                finally:
                    self.release()

            app.router.lifespan_context = lifespan


def build(*, pages: Sequence[Page] = (), theme: gr.Theme | str | None = None) -> ArenaBlocks:
    """Open the data folder, and return the arena as a `gr.Blocks` to launch or to mount."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    if on_zerogpu():
        report_to_zerogpu()
    with ExitStack() as opened:
        blocks = ArenaBlocks(opened.enter_context(Arena()), pages, theme)
        opened.push(blocks.resources)  # the jobs end before the store closes
        blocks.resources = opened.pop_all()
    atexit.register(blocks.resources.close)
    return blocks


def _stylesheets() -> list[str]:
    paths = sorted(STATIC.rglob("*.css"), key=lambda path: path.name)
    return [path.relative_to(STATIC).as_posix() for path in paths]


def _join_every_server() -> None:
    """`gr.mount_gradio_app` lets a Blocks add no routes. But it and `launch` both call `App.create_app`,
    so that is wrapped. Any other Blocks passes through untouched."""
    create_app = App.create_app

    @functools.wraps(create_app)
    def create(blocks: gr.Blocks, *given: Any, **named: Any) -> App:
        if not (isinstance(blocks, ArenaBlocks) and blocks.built):
            return create_app(blocks, *given, **named)
        arguments = inspect.signature(create_app).bind(blocks, *given, **named).arguments
        mounted = arguments.get("parent_app") is not None
        blocks.before_serving(mounted=mounted)
        blocks.attach_to(app := create_app(blocks, *given, **named), mounted=mounted)
        return app

    App.create_app = staticmethod(create)  # type: ignore[method-assign]


_join_every_server()
wait_for_slow_servers()
