"""A real Chromium, pointed at the real app."""

import os
import shutil

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from arena.ui.server import serving

expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def browser():
    installed = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    with sync_playwright() as playwright:
        try:
            launched = playwright.chromium.launch(executable_path=installed)
        except Error:
            if os.environ.get("CI"):
                raise
            pytest.skip("no browser: install Chromium, or run `playwright install chromium`")
        yield launched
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
