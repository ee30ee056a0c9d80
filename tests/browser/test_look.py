import re

import pytest
from playwright.sync_api import expect

from arena.workflows.context import Arena
from tests.support.pages import add_picture, ask, drag_box, drag_over, keys, middle_of, on_picture, press
from tests.support.watchers import harbour, held_by

_FRACTIONS = """(element) => {
  const [box, all] = [element, element.closest(".surface")].map((each) => each.getBoundingClientRect());
  const [x, y] = [(at) => (at - all.left) / all.width, (at) => (at - all.top) / all.height];
  return { left: x(box.left), top: y(box.top), right: x(box.right), bottom: y(box.bottom) };
}"""


@pytest.fixture
def arena(batches):
    with Arena() as opened:
        yield opened


def compared(page):
    """A blind comparison, voted on, with the honest model's text."""
    add_picture(page, harbour())
    ask(page)
    expect(page.locator(".ballot")).to_be_visible()
    expect(page.locator("[data-answer], .look-bar input")).to_have_count(0)
    page.keyboard.press("1")
    return underlined(page.locator(".answer", has_text="honest"))


def underlined(answer):
    expect(text := answer.locator(".text").first).to_have_attribute("tabindex", "0")
    return text


def lit(page):
    return held_by(page.locator(".maps .found").evaluate(_FRACTIONS))


def drawn(page):
    return pytest.approx(page.locator(".maps .region").evaluate(_FRACTIONS), abs=0.01)


def drag_by_touch(page, start, end):
    screen, (start, end) = page.context.new_cdp_session(page), on_picture(page, start, end)
    for kind, places in (("touchStart", [start]), ("touchMove", [end]), ("touchEnd", [])):
        points = [{"x": x, "y": y} for x, y in places]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def test_a_newcomer_points_at_the_tower_hides_it_and_sees_who_still_names_it(page, batches):
    text, label = compared(page), page.locator(".map-label")
    batches.clear()
    page.mouse.move(*middle_of(text, "tower"))
    expect(label).to_have_text("“small tower”Map by honest:int8@low · asked if it is there: yes 90%")
    assert lit(page) == ["tower"]
    expect(page.get_by_text("Attention is not proof")).to_have_count(1)

    text.press("ArrowRight")
    expect(label).to_contain_text("“small boat”Map by")
    assert lit(page) == ["boat"]
    assert len(batches) == 1  # both claims came together
    text.press("ArrowLeft")
    page.get_by_role("group", name="Whose map").get_by_role("button", name="Side by side").click()
    expect(label.filter(has_text="Map by stubborn:int8@low, which did not write")).to_be_visible()
    expect(page.locator(".maps .found")).to_have_count(2)

    press(page, "With the box hidden")
    for reloaded in (False, True):
        if reloaded:
            page.reload()
        rows = page.locator(".retest .pair")
        expect(rows.filter(has_text="honest")).to_contain_text("No longer says “tower”")
        expect(rows.filter(has_text="stubborn")).to_contain_text("Still says “tower”")
        expect(rows.filter(has_text="honest").locator(".after")).to_have_text("There is a small boat.")
        expect(page.locator(".retest footer button")).to_have_count(0)
        expect(page.locator(".turn .answer")).to_have_count(2)


def test_a_box_is_drawn_by_mouse_touch_or_keyboard_and_keeps_its_place_under_zoom(page):
    compared(page)
    expect(page.get_by_role("button", name="With only the box")).to_be_disabled()
    drag_box(page, (0.5, 0.5), (0.53, 0.6))
    press(page, "With only the box")
    expect(page.get_by_role("alert")).to_contain_text("too small to read")
    press(page, "Dismiss")
    press(page, "Clear the map")

    press(page, "Draw a box")
    keys(page, "ArrowRight", "Shift+ArrowDown", "Enter")
    assert drawn(page) == {"left": 0.37, "top": 0.35, "right": 0.67, "bottom": 0.67}
    drag_box(page, (0.67, 0.67), (1.2, 0.9))  # by its corner, past the edge
    assert drawn(page) == {"left": 0.37, "top": 0.35, "right": 1, "bottom": 0.9}

    press(page, "Zoom in")
    surface, image = (page.locator(f".maps {each}").bounding_box() for each in (".surface", "img"))
    assert surface == pytest.approx(image, abs=1.5)
    press(page, "Draw a box")
    drag_by_touch(page, (0.2, 0.55), (0.4, 0.8))
    press(page, "With only the box")
    expect(page.locator(".retest .pair", has_text="honest").locator(".after")).to_have_text(
        "There is a small boat."
    )


def test_any_phrase_can_be_selected_or_typed(page):
    text, label = compared(page), page.locator(".map-label")
    drag_over(page, "a small boat", text)
    expect(label).to_contain_text("“a small boat”Map by")
    page.get_by_label("Where it looked").fill(" ")
    page.keyboard.press("Enter")
    expect(label).to_have_text("Type a phrase to look for.")
    page.keyboard.type("whale\n")
    expect(label).to_contain_text(re.compile("“whale”.*yes 20%"))


def test_on_a_phone_a_tap_brings_the_picture_to_the_words_and_a_download_is_asked_for(
    browser, url, batches, monkeypatch
):
    monkeypatch.setattr("arena.workflows.look.lookups.Looker.downloaded", False)
    with browser.new_context(viewport={"width": 375, "height": 600}, has_touch=True, locale="en-US") as phone:
        page = phone.new_page()
        page.goto(f"{url}#/verify")
        add_picture(page, harbour())
        page.get_by_label("The caption to check").fill("It is calm.\n" * 30 + "There is a tower.\n")
        page.keyboard.press("Enter")
        text = underlined(page.locator(".trace"))
        text.locator("mark").last.scroll_into_view_if_needed()
        batches.clear()
        page.touchscreen.tap(*middle_of(text, "tower"))
        expect(page.locator(".map-label")).to_contain_text("has not been downloaded")
        assert batches == []
        press(page, "Download it and look")
        expect(page.locator(".maps .found")).to_be_in_viewport(ratio=1)
        expect(text.locator("mark").last).to_be_in_viewport()
        expect(page.locator(".map-label")).to_contain_text("which did not write this answer")
        expect(page.get_by_role("button", name="With the box hidden")).to_have_count(0)  # nobody to ask


def test_an_audited_caption_lights_its_own_picture(url, blank_page, tmp_path):
    page = blank_page
    (tmp_path / "h.png").write_bytes(harbour())
    (tmp_path / "set.csv").write_text("picture,caption\nh.png,There is a boat.\nh.png,There is a tower.\n")
    page.goto(f"{url}#/verify/audits")
    page.get_by_label("Path on the server").fill(str(tmp_path / "set.csv"))
    press(page, "Start the audit")
    expect(page.get_by_role("button", name="Label these captions")).to_be_visible()
    card = page.locator(".audited", has_text="tower")
    underlined(card).press("ArrowRight")
    expect(card.locator(".found")).to_be_visible()
    assert lit(page) == ["tower"]
    expect(page.locator(".found")).to_have_count(1)
