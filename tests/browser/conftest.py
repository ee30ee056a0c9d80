"""A real Chromium, pointed at the real app."""

import os
import shutil

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from arena.ui.server import serving
from arena.workflows.look.lookups import Looker

expect.set_options(timeout=30_000)

# The shell comes first: a whole Chromium also builds its toolbar for every test, which takes over a second.
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
OWNER_KEY = "0123456789abcdef" * 4
_REMEMBERED = f"""try {{
  localStorage["vlm-arena"] ??= JSON.stringify({{ token: "{OWNER_KEY}" }});
}} catch {{}}  // a blank page has no storage"""


class OwnersBrowser:
    """One that has opened the owner's link before. `fresh` is the same Chromium without that."""

    def __init__(self, fresh):
        self.fresh = fresh

    def new_context(self, **options):
        context = self.fresh.new_context(**options)
        context.add_init_script(_REMEMBERED)
        return context


@pytest.fixture(autouse=True)
def known_owner_key(home):
    (home / "owner.key").write_text(OWNER_KEY)


@pytest.fixture(scope="package")
def browser():
    installed = next(filter(None, map(shutil.which, BROWSERS)), None)
    with sync_playwright() as playwright:
        try:
            launched = playwright.chromium.launch(executable_path=installed)
        except Error:
            if os.environ.get("CI"):
                raise
            pytest.skip("no browser: install Chromium, or run `playwright install chromium`")
        yield OwnersBrowser(launched)
        launched.close()


@pytest.fixture
def blank_page(browser):
    context = browser.new_context(viewport={"width": 1366, "height": 850}, locale="en-US")
    page, errors = context.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    context.close()
    assert errors == []


@pytest.fixture
def url(arena):
    with serving(arena) as address:
        yield address


@pytest.fixture
def page(url, blank_page):
    blank_page.goto(url)
    expect(blank_page.locator(".scene")).to_have_count(3)
    return blank_page


@pytest.fixture(autouse=True)
def no_real_model(monkeypatch):
    """A check or a pointed-at claim would otherwise load whatever model has been downloaded."""
    monkeypatch.setattr(Looker, "downloaded", property(lambda self: os.path.isabs(self.spec.entry.id)))
    monkeypatch.setattr("arena.workflows.check.choosing.is_downloaded", lambda spec: False)
