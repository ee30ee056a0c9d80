"""What holds on every page: fitting the screen, the header, and moving about."""

import pytest
from playwright.sync_api import expect

from arena.config.accounts import set_account
from arena.ui.server import serving
from arena.workflows.context import Arena
from tests.support.pages import sign_in
from tests.support.queues import queue_of
from tests.support.sets import run_set
from tests.support.stores import fill

# Each page: the tab's address, the links to follow from there, and something that shows once it has loaded.
PAGES = (
    ("compare", (), ".scene"),
    ("history", (), ".entry"),
    ("history", (".entry[href^='#/compare']",), ".verdicts :is(dl, button):visible"),
    ("verify", (), ".entry"),
    ("verify", (".entry",), ".trace"),
    ("benchmarks", (), ".cell"),
    ("benchmarks", (".cell",), ".item"),
    ("label", (), ".queue"),
    ("label", (".queue:has(progress[max='1']) a.button",), ".raw"),
    ("label", (".queue:has(progress[max='2']) a.link",), ".excerpt"),
    ("label", (".queue:has(progress[max='2']) a.link", ".excerpt"), ".opinion"),
    ("judge", (), ".report table"),
    ("leaderboard", (), ".matrix"),
    ("data", (), ".preview table"),
)


@pytest.mark.parametrize("language", ["en", "ja"])
def test_every_page_and_every_tab_fits_a_phone(page, arena, chat, tmp_path, language):
    fill(arena, chat, tmp_path)
    queue_of(arena.store, "unbroken" * 30)
    page.set_viewport_size({"width": 390, "height": 800})
    if language == "ja":
        page.get_by_role("button", name="日本語").click()
    for name, links, loaded in PAGES:
        page.evaluate("name => location.hash = `#/${name}`", name)
        for link in links:
            page.locator(link).first.click()
        expect(page.locator(loaded).first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, (name, links)
    edges = page.locator("#arena nav a").evaluate_all("all => all.map(a => a.getBoundingClientRect().right)")
    assert len(edges) == 9
    assert max(edges) <= 390


def test_the_header_has_room_for_an_account_on_a_phone(page, home):
    set_account(home, "lead", "admin", "correct horse")
    page.set_viewport_size({"width": 390, "height": 800})
    page.reload()
    page.get_by_role("button", name="日本語").click()
    expect(page.get_by_role("button", name="サインイン")).to_be_visible()
    assert page.locator("#arena h1").evaluate("title => title.scrollWidth <= title.clientWidth")


def test_the_keyboard_keeps_its_place_among_the_tabs(page):
    page.get_by_role("link", name="Compare").focus()
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    expect(page).to_have_title("Check · VLM Arena")
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Benchmark", exact=True)).to_be_focused()


def test_one_is_singular_and_ids_are_put_into_words(page, url, arena):
    (run,) = run_set(arena, "starter-conbench", limit=1).runs
    page.goto(f"{url}#/benchmarks/{run.id}")
    expect(page.get_by_role("heading", name="Shapes and signs (1 case)")).to_be_visible()
    expect(page.get_by_role("rowheader", name="Yes or no")).to_be_visible()
    expect(page.locator(".item").first.locator(".asked .tag").last).to_have_text("Yes or no")


def test_without_models_nothing_offers_to_run_one(blank_page, chat, home):
    page, settings = blank_page, home / "arena.toml"
    settings.write_text(f"serve_models = false\n{settings.read_text()}")
    with Arena() as arena, serving(arena) as url:
        page.goto(f"{url}#/verify/answer-1")  # a link from when there were models
        expect(page.get_by_role("heading", name="Queues")).to_be_visible()
        expect(page.get_by_text("That link needs models")).to_be_visible()
        page.get_by_role("link", name="Compare").click()
        expect(page.get_by_text("This arena serves no models")).to_be_visible()
        expect(page.get_by_role("button", name="Ask")).to_have_count(0)
        page.get_by_role("link", name="Benchmark", exact=True).click()
        expect(page.get_by_role("heading", name="Results")).to_be_visible()
        expect(page.get_by_role("button", name="Start the run")).to_have_count(0)


def test_a_desk_that_was_left_does_not_show_while_the_queues_load(page, url, arena):
    queue, _ = queue_of(arena.store, "A crane.")
    page.goto(f"{url}#/label/{queue.id}")
    expect(page.locator(".raw")).to_be_visible()
    held = []
    page.route("**/call/queues", lambda route: held.append(route))
    with page.expect_request("**/call/queues"):
        page.get_by_role("link", name="Queues").click()
    expect(page.locator(".raw")).to_have_count(0)
    expect(page.get_by_text("Loading…")).to_be_visible()
    held[0].continue_()
    expect(page.locator(".queue")).to_be_visible()


def test_a_link_that_cannot_be_opened_ends_in_a_message_and_a_way_on(blank_page, url, arena, home):
    page, (queue, _) = blank_page, queue_of(arena.store, "A crane.")
    set_account(home, "lead", "admin", "correct horse")
    for address in (f"label/review-{queue.id}", f"label/review-{queue.id}.0", "label/gone"):
        page.goto(f"{url}#/{address}")
        expect(page.get_by_role("heading", name="This could not be opened")).to_be_visible()
        expect(page.get_by_text("Loading…")).to_have_count(0)
        page.get_by_role("link", name="Go to Label").click()
        expect(page.get_by_role("heading", name="Queues")).to_be_visible()

    page.goto(f"{url}#/verify/audit")
    expect(page.get_by_role("status").filter(has_text="more rights")).to_be_visible()

    page.goto(f"{url}#/judge")
    expect(page).to_have_title("Compare · VLM Arena")
    page.route("**/call/trust", lambda route: route.abort(), times=1)
    page.get_by_role("status").filter(has_text="more rights").get_by_role("button", name="Sign in").click()
    sign_in(page, "lead", "correct horse")
    expect(page.get_by_role("alert")).to_contain_text("The server did not respond")
    page.get_by_role("button", name="Try again").click()
    expect(page).to_have_title("Judge · VLM Arena")
    expect(page.locator(".dead-end, .loading")).to_have_count(0)
