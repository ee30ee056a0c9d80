import re

import pytest
from playwright.sync_api import expect

from tests.support.demos import served_demo
from tests.support.pages import ask, ballots, follow, press


@pytest.mark.parametrize("showcase", [False, True])
def test_the_first_page_and_its_three_steps(showcase, home, monkeypatch, blank_page):
    page = blank_page
    with served_demo(home, monkeypatch, showcase=showcase) as (arena, url):
        page.goto(url)
        expect(page.locator(".caught ins")).to_contain_text(["Tokyo", "Yokohama", "マヨネーズ"])
        expect(page.locator(".caught small")).to_contain_text(["own answer", "own answer", "to be checked"])
        page.get_by_role("link", name="See the evidence").first.click()
        expect(page.locator(".trace")).to_contain_text("Checked by smolvlm-500m")

        follow(page, "Demo")
        follow(page, "Two answers disagree")
        expect(page.locator(".talk")).to_contain_text("The witnesses favour B")
        expect(page.locator(".talk").get_by_text("there is no bridge")).to_have_count(2)  # in the dispute too

        follow(page, "Demo")
        follow(page, "Vote blind")
        expect(page.get_by_text("8 left")).to_be_visible()
        expect(page.locator(".talk")).not_to_contain_text("smolvlm")
        press(page, "Tie")
        expect(page.locator(".talk")).to_contain_text("smolvlm-500m")
        press(page, "Next battle")
        expect(page.get_by_text("7 left")).to_be_visible()
        assert [ballot.choice for ballot in ballots(arena)] == ["tie"]

        follow(page, "Demo")
        follow(page, "Label a caption")
        expect(page.locator(".raw")).not_to_be_empty()

        follow(page, "Demo")
        follow(page, "Compare two runs")
        expect(page.locator(".item").first).to_be_visible()
        expect(page.get_by_role("link", name="Write a report")).to_have_count(0 if showcase else 1)
        expect(page.get_by_role("alert")).to_have_count(0)


@pytest.mark.parametrize(("locale", "right"), [("en", "Tokyo"), ("ja", "東京タワー")])
def test_a_phone_shows_a_correction_on_its_first_screen(locale, right, home, monkeypatch, browser):
    with (
        served_demo(home, monkeypatch) as (_, url),
        browser.new_context(locale=locale, viewport={"width": 375, "height": 667}) as phone,
    ):
        (page := phone.new_page()).goto(url)
        expect(page.locator(".caught")).to_have_count(3)
        expect(page.locator(".caught ins", has_text=right)).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("locale", ["en", "ja"])
def test_the_header_is_one_row_on_a_laptop_with_a_scroll_bar(locale, home, monkeypatch, browser):
    with (
        served_demo(home, monkeypatch) as (_, url),
        browser.new_context(locale=locale, viewport={"width": 1280 - 15, "height": 800}) as laptop,
    ):
        (page := laptop.new_page()).goto(url)
        expect(page.locator(".caught")).to_have_count(3)
        assert len({link.bounding_box()["y"] for link in page.locator(".top nav a").all()}) == 1


def test_a_new_question_asks_before_it_downloads(home, monkeypatch, blank_page):
    page, asked = blank_page, []
    page.route("**/call/ask", lambda route: (asked.append(route.request), route.abort()))
    with served_demo(home, monkeypatch) as (_, url):
        page.goto(f"{url}#/compare")
        ask(page, "What is new?")
        expect(page.get_by_role("dialog")).to_contain_text(re.compile(r"smolvlm-256m 0\.5 GB.*500m 1\.0 GB"))
        press(page, "Not now")
        expect(page.get_by_role("dialog")).to_have_count(0)
        expect(page.get_by_label("Question", exact=True)).to_have_value("What is new?")
        assert not asked and page.get_by_role("alert").count() == 0
        ask(page, "What is new?")
        with page.expect_request("**/call/ask"):
            press(page, "Download and go on")
