from playwright.sync_api import expect

from tests.support.planted import judge_all, label, planted_runs, queue_from


def test_a_lead_reads_the_rates_and_is_told_why_there_are_none(blank_page, url, arena, tmp_path):
    page, store = blank_page, arena.store
    runs = planted_runs(arena, tmp_path, 40, alpha=0.3)
    judge_all(store)
    label(store, queue_from(store, runs, name="suspects", order="suspect"), 3)
    page.goto(f"{url}#/label/review-suspects")
    rates = page.locator(".rates")
    expect(rates).to_contain_text("come from a most-suspect-first queue")
    expect(rates.get_by_text("Not random")).to_be_visible()

    label(store, queue_from(store, runs, name="random"), 15)
    page.goto(f"{url}#/label/review-random")
    expect(rates).to_contain_text("as precise as")
    expect(page.get_by_role("columnheader", name="IoU of marking nothing")).to_be_visible()
    with page.expect_request(lambda request: '"margin":0.1' in (request.post_data or "")):
        rates.get_by_label("Wanted precision").select_option("10")
    expect(rates.get_by_role("row", name="alpha")).to_contain_text("Needs more answers")
