from playwright.sync_api import expect

from arena.config.accounts import set_account
from tests.support.calls import png
from tests.support.pages import add_picture, ask, press, sign_in


def test_a_visitor_compares_and_an_admin_signs_in_and_erases_them(url, blank_page, arena, home):
    page = blank_page
    set_account(home, "lead", "admin", "correct horse")
    page.goto(url)
    expect(page.locator("#arena nav a")).to_have_text(["Compare", "Label", "Leaderboard", "History"])
    expect(page.get_by_text("uploads, questions and votes are stored")).to_be_visible()
    add_picture(page, png())
    expect(page.locator(".viewer img")).to_have_js_property("naturalWidth", 30)
    ask(page)
    press(page, "Tie")
    expect(page.locator(".receipt")).to_be_visible()
    page.reload()  # a guest stays the same guest
    expect(page.locator(".receipt")).to_be_visible()
    expect(page.get_by_role("button", name="Ask the judge")).to_have_count(0)

    press(page, "Sign in")
    sign_in(page, "lead", "correct horse")
    page.get_by_role("link", name="Export", exact=True).click()
    page.get_by_text("Erase a person, an import or a picture").click()
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("row", name="guest-").get_by_role("button").click()
    expect(page.get_by_text("Erased")).to_be_visible()
    assert list(arena.store.answers.all()) == []
    press(page, "Sign out")
    expect(page.get_by_role("button", name="Sign in")).to_be_visible()
