from playwright.sync_api import expect

from tests.support.runs import marked, planted, questions


def test_a_report_keeps_the_judge_that_was_chosen_on_the_diff(arena, url, blank_page):
    page, store, items = blank_page, arena.store, questions(12, gold=(), reference="A crane.")
    old, new = (planted(store, name, items, ["A bird."] * 12, benchmark="heron") for name in ("old", "new"))
    for run, usual, other in ((old, 4, 8), (new, 6, 2)):
        marked(store, run, "first", [usual] * 12)
        marked(store, run, "acme/second-8b", [other] * 4)
    page.goto(f"{url}#/benchmarks/diff-{old.id}-{new.id}")
    page.get_by_label("Judge").select_option("acme/second-8b")
    expect(page.get_by_text("100.0% → 25.0%")).to_be_visible()
    page.get_by_role("link", name="Write a report").click()
    expect(page.frame_locator(".report-page iframe").get_by_text("from 100.0% to 25.0%")).to_be_visible()
