from playwright.sync_api import expect

from tests.browser.conftest import OWNER_KEY
from tests.support.calls import png
from tests.support.pages import add_picture, press


def test_a_stranger_is_told_how_to_get_in_and_the_link_is_remembered(browser, url):
    with browser.fresh.new_context(locale="en-US") as context:
        page, addresses = context.new_page(), []
        page.on("request", lambda request: addresses.append(request.url + request.headers.get("referer", "")))
        page.goto(url)
        expect(page.get_by_text("open the link that it printed")).to_be_visible()
        press(page, "Sign in")
        page.get_by_label("Owner's key").fill("間違い")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_have_text("That is not this arena's key.")

        page.goto(f"{url}#token={OWNER_KEY}")  # in the same tab, where only the fragment changes
        expect(page.get_by_label("Your name")).to_be_visible()
        assert OWNER_KEY not in page.url
        add_picture(page, png())
        expect(page.locator(".viewer img")).to_have_js_property("naturalWidth", 30)

        page = context.new_page()
        page.goto(f"{url}#token=stale")
        expect(page.get_by_label("Your name")).to_be_visible()
        assert not any(OWNER_KEY in address for address in addresses)
