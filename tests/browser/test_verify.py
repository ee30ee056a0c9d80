import re

from playwright.sync_api import expect

from tests.support.captions import CAPTION, REWRITE, captioner, prompt_of
from tests.support.chat_server import Says
from tests.support.pages import ballots, press


def open_verify(page):
    page.get_by_role("link", name="Verify", exact=True).click()
    expect(page.locator(".verify .scene")).to_have_count(3)
    press(page, "Tokyo")


def check(page):
    page.locator(".composer .primary").click()


def test_an_answer_is_sent_from_compare_and_the_threshold_remarks_without_generating(page, chat):
    chat.play("qwen-x", captioner(CAPTION, REWRITE))
    press(page, "Tokyo")
    press(page, "Named")
    expect(page.locator(".model-row")).to_have_count(2)
    press(page, "Ask")
    page.get_by_role("link", name="Verify this answer").first.click()
    page.get_by_label("Method").select_option("thorough")
    press(page, "Check this answer")
    expect(page.locator("summary.finding").first).to_contain_text("RefutedAre there any fireworks")
    expect(page.locator("del")).to_contain_text("fireworks")
    expect(page.locator(".trace .note")).to_have_text("New and unchecked: boat")
    page.reload()
    expect(page.locator(".text .trigger")).to_have_text(["tower", "fireworks"])
    sent = len(chat.requests)
    page.get_by_role("slider").fill("0.4")
    expect(page.locator(".text .trigger")).to_have_count(0)
    assert len(chat.requests) == sent


def test_two_models_and_a_blind_vote_before_the_steps(page, chat, arena):
    chat.play("qwen-x", captioner("There is a tower."))
    chat.play("sarashina-x", captioner(CAPTION, REWRITE))
    open_verify(page)
    press(page, "Add a model")
    page.get_by_label("Method").select_option("thorough")
    page.get_by_role("switch").check()
    check(page)
    voted, plain = page.locator(".trace").first, page.locator(".trace").last
    expect(plain).to_contain_text("Nothing was refuted")
    expect(voted.locator(".side")).to_have_count(2)
    expect(voted).not_to_contain_text(re.compile("Before|After|Refuted"))
    page.keyboard.press(str(voted.locator(".side .text").all_text_contents().index(REWRITE) + 1))
    expect(voted.locator(".side", has_text="After")).to_contain_text(REWRITE)
    expect(voted).to_contain_text("Refuted")
    assert [ballot.blind for ballot in ballots(arena)] == [True]


def test_the_consistency_probe_shows_a_contradiction(page, chat):
    def fickle(request):
        replies = {"Is the": "Yes", "What color is the crane? ": "Blue.", "Describe": "There is a red crane."}
        return Says(next((r for start, r in replies.items() if prompt_of(request).startswith(start)), "Hmm"))

    chat.play("sarashina-x", fickle)
    open_verify(page)
    press(page, "Consistency probe")
    page.locator("textarea").fill("Hello!")
    check(page)
    expect(page.get_by_role("alert")).to_contain_text("There is a crane")
    page.locator("textarea").fill("The crane is red.")
    check(page)
    expect(page.locator(".trace .problem")).to_contain_text(
        "Yes or no ≠ Short answer, Short answer ≠ Caption"
    )
    page.reload()
    expect(page.locator(".verdict")).to_contain_text(["Agrees", "Does not say", "Disagrees", "Agrees"])
