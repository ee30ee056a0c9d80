"""Triggers and rounds, chosen on the page."""

from playwright.sync_api import expect

from tests.support.captions import captioner


def test_a_run_is_refined_as_chosen(page, chat):
    for model in ("qwen-x", "other-x", "third-x"):
        chat.play(model, captioner("A dog, a cat and a cow."))
    page.get_by_role("link", name="Benchmark", exact=True).click()
    page.get_by_label("Cases").fill("1")
    page.get_by_label("Self-verify the captions").select_option("paper")
    page.get_by_text("Ask more, and repeat").click()
    page.get_by_label("Triggers to ask about").fill("2")
    page.get_by_label("Rounds").fill("3")
    page.get_by_role("button", name="Start the run").click()
    expect(page.get_by_text("The paper's method triggers=2 rounds=3").first).to_be_attached()
