import re

from PIL import Image
from playwright.sync_api import expect

from tests.support.captions import CAPTION, REWRITE, captioner, doubting_fireworks, prompt_of
from tests.support.chat_server import Says
from tests.support.exports import add_answer, add_picture, fill
from tests.support.findings import add_check
from tests.support.pages import ballots, choose_named, more_options, press


def open_verify(page):
    page.get_by_role("link", name="Check", exact=True).click()
    expect(page.locator(".verify .scene")).to_have_count(3)
    press(page, "Tokyo")


def check(page):
    page.locator(".composer .primary").click()


def check_two_blind(page):
    open_verify(page)
    more_options(page)
    press(page, "Add a model")
    page.get_by_role("switch").check()
    check(page)


def test_an_answer_is_sent_from_compare_and_each_claim_shows_once_with_its_doubt(page, chat):
    chat.play("qwen-x", captioner(f"{CAPTION} The tower stands."))
    chat.play("sarashina-x", captioner("A tower."))
    press(page, "Tokyo")
    choose_named(page)
    press(page, "Ask")
    page.get_by_role("link", name="Check this answer").first.click()
    press(page, "Check this answer")
    expect(page.locator(".trace")).to_contain_text("Checked by sarashina-x")  # not by its writer
    things = page.locator("summary.finding", has_text="object")
    expect(things.locator(".verdict")).to_have_text(["✕ Refuted", "✓ Supported"])
    expect(things.first).to_contain_text(
        "doubt 100% · not measured for this kind · written at 50% · a trigger"
    )
    expect(page.locator(".evidence").first).to_contain_text("the verifier said “No” (yes 0%)")
    expect(page.locator("mark.refuted")).to_have_text(["fireworks"])
    expect(page.locator("mark.supported")).to_have_text(["tower", "tower"])
    expect(page.locator("del")).to_contain_text("fireworks")
    expect(page.locator(".trace .note")).to_contain_text("uncalibrated")
    expect(page.locator(".verify")).not_to_contain_text(re.compile("Trigger below|prompt that was sent"))


def test_a_paper_check_of_a_cut_caption_opens_its_unasked_claims_and_reopens_as_paper(page, chat):
    things = ["tower", "boat", "car", "dog", "cat", "bus", "tree"]
    text = " ".join(f"There is a {thing}." for thing in things)
    chat.play("sarashina-x", captioner(Says(text, probability=0.5, finish="length"), REWRITE))
    open_verify(page)
    more_options(page)
    page.get_by_label("Method").select_option("paper")
    check(page)
    expect(page.locator(".trace")).to_contain_text("Cut off at the token limit")
    page.reload()
    expect(page.get_by_label("Method")).to_have_value("paper")
    expect(page.get_by_text("The prompt that was sent")).to_be_visible()
    expect(page.locator(".text .trigger")).to_have_text(things)
    sent = len(chat.requests)
    page.get_by_role("slider").fill("0.4")
    expect(page.locator(".text .trigger")).to_have_count(0)
    page.get_by_text("Not asked: 6").click()
    expect(page.locator(".finding.unasked:visible")).to_have_count(6)
    assert len(chat.requests) == sent


def test_a_thorough_check_of_the_first_release_keeps_its_triggers_and_prompt(url, blank_page, arena):
    fill(arena.store)
    blank_page.goto(f"{url}#/history/kind=check")
    blank_page.locator(".entry").click()
    expect(blank_page.locator(".text .trigger")).to_have_text(["Three"])
    expect(blank_page.locator(".trace")).to_contain_text("Trigger below 50%")
    expect(blank_page.get_by_text("The prompt that was sent")).to_be_visible()


def test_a_check_says_what_it_covers_and_on_a_phone_comes_into_view(url, blank_page, arena, chat):
    page = blank_page
    page.set_viewport_size({"width": 390, "height": 600})
    page.goto(f"{url}#/verify/{add_check(arena.store).id}")
    expect(page.locator(".counts")).to_contain_text("2 refuted (2 corrected), 1 unsure, 1 not checked")
    expect(page.locator(".counts")).to_be_in_viewport()
    expect(page.locator("summary.finding").first).to_contain_text("Eiffel Tower → Tokyo Tower")
    expect(page.locator(".claims .doubted-sentence mark")).to_have_text(
        ["Eiffel Tower", "left", "behind a", "boat"]
    )
    sign = "mark => getComputedStyle(mark, '::before').content"
    assert "○" in page.locator("mark.unchecked").evaluate(sign)
    assert page.locator("mark.supported").first.evaluate(sign) == "none"

    chat.play("sarashina-x", doubting_fireworks)
    press(page, "Check the same caption again")
    expect(page.locator(".trace")).to_contain_text("Checked by sarashina-x")
    expect(page.locator(".outcome")).to_be_in_viewport()


def test_two_models_and_a_blind_vote_before_the_steps(page, chat, arena):
    chat.play("qwen-x", captioner("There is a tower."))
    chat.play("sarashina-x", captioner(CAPTION))
    check_two_blind(page)
    voted, plain = page.locator(".trace").first, page.locator(".trace").last
    expect(plain).to_contain_text("Every claim that was found is supported")
    expect(voted.locator(".side")).to_have_count(2)
    expect(voted).not_to_contain_text(re.compile("Before|After|Refuted"))
    page.keyboard.press(str(voted.locator(".side .text").all_text_contents().index("There is a tower.") + 1))
    expect(voted.locator(".side", has_text="After").locator(".text")).to_have_text("There is a tower.")
    expect(voted).to_contain_text("Refuted")
    assert [ballot.blind for ballot in ballots(arena)] == [True]


def test_voting_in_one_column_keeps_the_reason_typed_in_the_other(page, chat):
    for model in ("qwen-x", "sarashina-x"):
        chat.play(model, captioner(CAPTION))
    check_two_blind(page)
    expect(page.locator("input.reason")).to_have_count(2)
    page.locator("input.reason").last.fill("No fireworks")
    page.locator(".trace").first.locator(".choices button").first.click()
    expect(page.locator(".receipt")).to_have_count(1)
    expect(page.locator("input.reason")).to_have_value("No fireworks")


def test_a_pasted_caption_is_checked_and_can_be_checked_again_by_another(page, chat):
    for model in ("sarashina-x", "third-x"):
        chat.play(model, doubting_fireworks)
    open_verify(page)
    controls = page.locator(".verify .talk").locator("button, input, select, textarea").filter(visible=True)
    expect(controls).to_have_count(2)
    page.get_by_label("The caption to check").fill(text := "There is a <b>tower</b>.\nThere are fireworks.")
    more_options(page)
    for tab in ("Check a caption", "Consistency probe", "Check a caption"):  # none of these erases it
        press(page, tab)
    check(page)
    expect(page.locator("mark.refuted")).to_have_text("fireworks")
    assert page.locator(".claims").text_content() == text
    expect(page.locator(".trace")).not_to_contain_text("written at")
    expect(page.locator(".question")).to_have_count(0)
    page.get_by_label("Checked by").select_option("third-x")
    press(page, "Check the same caption again")
    expect(page.locator(".trace")).to_contain_text("Checked by third-x")
    press(page, "New check")
    expect(page.locator(".entry")).to_contain_text("There are fireworks.")
    expect(page.locator(".entry")).not_to_contain_text("Describe")


def test_an_imported_answer_is_offered_only_other_verifiers(url, blank_page, arena, chat):
    chat.play("sarashina-x", doubting_fireworks)
    answer = add_answer(arena.store, CAPTION, "elsewhere", picture_id=add_picture(arena.store))
    blank_page.goto(f"{url}#/verify/answer-{answer.id}")
    expect(blank_page.get_by_label("Checked by")).to_have_value("sarashina-x")
    expect(blank_page.get_by_label("Method")).to_have_count(0)
    press(blank_page, "Check this answer")
    expect(blank_page.locator("mark.refuted")).to_have_text("fireworks")


def test_the_consistency_probe_shows_a_contradiction(page, chat):
    def fickle(request):
        replies = {"Is the": "Yes", "What color is the crane? ": "Blue.", "Describe": "There is a red crane."}
        return Says(next((r for start, r in replies.items() if prompt_of(request).startswith(start)), "Hmm"))

    chat.play("sarashina-x", fickle)
    open_verify(page)
    more_options(page)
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


def test_a_question_being_typed_outlasts_the_end_of_an_upload(page, tmp_path):
    Image.new("RGB", (64, 48), "red").save(tmp_path / "red.png")
    held = []
    page.route("**/arena/upload/*", lambda route: held.append(route))
    page.get_by_role("link", name="Check", exact=True).click()
    question = page.locator(".verify textarea")
    expect(question).to_be_visible()
    with page.expect_request("**/arena/upload/*"):
        page.locator("input[type=file]").set_input_files(tmp_path / "red.png")
    question.click()
    devtools = page.context.new_cdp_session(page)
    devtools.send("Input.imeSetComposition", {"text": "まんな", "selectionStart": 3, "selectionEnd": 3})
    heading = page.locator(".verify .welcome").element_handle()
    held[0].continue_()
    heading.wait_for_element_state("hidden")  # the form has been drawn again
    devtools.send("Input.insertText", {"text": "真ん中"})
    expect(question).to_have_value("真ん中")
    expect(question).to_be_focused()


def test_enter_during_an_upload_checks_the_new_picture(page, arena, chat, tmp_path):
    chat.play("qwen-x", captioner(CAPTION))
    Image.new("RGB", (64, 48), "red").save(tmp_path / "red.png")
    held = []
    page.route("**/arena/upload/*", lambda route: held.append(route))
    page.get_by_role("link", name="Check", exact=True).click()
    page.locator(".verify .scene").first.click()
    with page.expect_request("**/arena/upload/*"):
        page.locator("input[type=file]").set_input_files(tmp_path / "red.png")
    page.locator(".verify textarea").press("Enter")
    held[0].continue_()
    caption = page.locator(".trace[data-answer]").first.get_attribute("data-answer")
    assert arena.store.pictures.get(arena.store.answers.get(caption).picture_id).width == 64
