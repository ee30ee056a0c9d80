from playwright.sync_api import expect

from tests.support.chat_server import Says
from tests.support.pages import ask, choose_named


def test_adding_trying_correcting_using_and_removing_a_model(page, chat):
    chat.play("served", Says("A <b>bridge</b>."))
    choose_named(page)
    page.get_by_role("button", name="Your own models…").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_role("button", name="Endpoint").click()
    dialog.get_by_label("Address").fill("localhost")
    dialog.get_by_label("The server's id").fill("sevred")
    dialog.get_by_label("Name here").fill("mine")
    page.keyboard.press("Enter")
    expect(dialog.get_by_role("alert")).to_contain_text("must look like")
    dialog.get_by_label("Address").fill(chat.url)
    page.keyboard.press("Enter")
    expect(dialog.get_by_role("button", name="Ask")).to_be_focused()
    page.keyboard.press("Enter")
    expect(dialog.locator(".problem")).to_contain_text("no model 'sevred'")

    dialog.get_by_role("button", name="Edit").click()
    dialog.get_by_label("The server's id").fill("served")
    dialog.get_by_role("button", name="Save").click()
    expect(dialog.locator(".added-model")).to_contain_text("served ·")
    dialog.get_by_role("button", name="Ask").click()
    expect(dialog.locator(".trial-answer")).to_contain_text("A <b>bridge</b>.✓ It answers")
    assert "image_url" in str(chat.requests[-1])

    dialog.get_by_role("button", name="Use it").click()
    expect(page.get_by_label("Model 2")).to_have_value("mine")
    expect(page.get_by_role("button", name="Your own models…")).to_be_focused()
    ask(page)
    expect(page.locator(".answer:not(.live)").last).to_contain_text("bridge")

    page.get_by_role("link", name="Check", exact=True).click()
    page.get_by_text("More options").click()
    page.locator(".verify").get_by_label("Model 1").select_option("mine")
    page.get_by_role("button", name="Your own models…").click()
    page.once("dialog", lambda asked: asked.accept())
    dialog.get_by_role("button", name="Remove").click()
    expect(dialog.locator(".added-model")).to_have_count(0)
    page.keyboard.press("Escape")
    expect(page.get_by_label("Model 1")).to_have_value("qwen-x")
    expect(page.get_by_role("button", name="Your own models…")).to_be_focused()
