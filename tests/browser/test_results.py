"""The list of runs, a candidate against its baseline, and runs that were cut short."""

from threading import Event
from urllib.parse import urlparse

from playwright.sync_api import expect

from arena.ui.server import serving
from tests.support.chat_server import Says
from tests.support.comparisons import held_until, until
from tests.support.pages import press
from tests.support.runs import planted, questions


def test_runs_are_named_compared_and_put_away(blank_page, url, arena):
    page, items = blank_page, [*questions(14, "art"), *questions(14, "law")]
    planted(arena.store, "m", items, [True] * 14 + [False] * 14)
    planted(arena.store, "m", items, [False] * 13 + [True] * 13 + [False] * 2, max_tokens=16)
    planted(arena.store, "odd", questions(1), [True], name="ad hoc", imported=True)
    page.goto(f"{url}#/benchmarks")
    rows, listed = page.locator(".scores tbody tr"), page.locator(".listed-run")
    expect(rows).to_contain_text(["Token limit: 64", "Token limit: 16"])
    press(page, "Add them")
    expect(rows).to_have_count(3)
    listed.first.get_by_role("button", name="Archive").click()
    expect(rows).to_have_count(2)
    expect(listed).to_have_count(2)

    listed.last.get_by_role("button", name="Name and note").click()
    page.keyboard.type("<i>old</i>")
    press(page, "日本語")
    page.get_by_label("実行の名前").press("Enter")
    expect(rows.first).to_contain_text("<i>old</i>")
    press(page, "English")
    page.get_by_role("searchbox").fill("OLD")
    expect(listed).to_have_count(1)

    page.get_by_role("link", name="Baseline against candidate").click()
    expect(page.get_by_text("Regressed: 13. Fixed: 12.")).to_be_visible()
    expect(page.get_by_role("row", name="Token limit")).to_contain_text("6416")
    expect(page.locator(".changes tbody tr").first).to_contain_text("▼ Fell")
    press(page, "Show more")
    expect(page.locator(".item")).to_have_count(13)
    press(page, "Swap")
    expect(page.get_by_text("Regressed: 12. Fixed: 13.")).to_be_visible()
    page.go_back()
    press(page, "law, Fixed: 12")
    expect(page.locator(".item").first).to_contain_text("Is it law0?")


def test_one_resume_goes_on_with_both_models_after_a_restart(blank_page, arena, chat):
    page, go = blank_page, Event()
    chat.play("qwen-x", held_until(go, Says("Yes.")))
    with serving(arena) as url:
        page.goto(f"{url}#/benchmarks")
        page.get_by_label("Cases").fill("1")
        press(page, "Start the run")
        until(lambda: chat.requests)
        expect(page.get_by_role("button", name="Cancel")).to_be_visible()
        page.route("**/call/run_status", lambda route: route.abort())  # so that it never sees the run end
        expect(page.get_by_text("The answers so far are kept")).to_be_visible()
    go.set()
    with serving(arena, port=urlparse(url).port):
        page.unroute("**/call/run_status")
        expect(page.get_by_role("button", name="Resume")).to_have_count(1)
        expect(page.get_by_role("button", name="Start the run")).to_be_visible()
        press(page, "Resume")
        expect(page.locator(".scores tbody tr")).to_have_count(2)
        expect(page.locator(".unfinished")).to_have_count(0)
