from playwright.sync_api import expect

from tests.support.captions import answering, captioner
from tests.support.chat_server import Fails, Says
from tests.support.comparisons import ME
from tests.support.pages import ask, choose_named, follow, press


def test_after_the_vote_one_key_lines_up_the_answers_and_another_rules(page, chat, arena):
    checker = answering({"blue": "No", "fireworks": "No"})
    chat.play("qwen-x", captioner("The tower is **red**. There is a boat.", checker=checker))
    chat.play(
        "sarashina-x", captioner("The tower is blue. There is a boat. There are fireworks.", checker=checker)
    )
    press(page, "Tokyo")
    ask(page)
    expect(page.locator(".ballot")).to_be_visible()
    expect(page.locator(".disputes")).to_have_count(0)
    page.keyboard.press("t")
    expect(page.locator(".receipt")).to_be_visible()
    page.keyboard.press("w")

    dispute = page.locator(".dispute")
    expect(dispute.locator(".favoured")).to_contain_text("red")
    expect(dispute.locator(".why")).to_contain_text("The witnesses favour")
    expect(page.locator(".map-label").first).to_contain_text("tower")
    expect(page.locator(".answer", has_text="sarashina-x").locator("mark.disputed")).to_contain_text("blue")
    expect(page.locator(".answer .refuted")).to_have_text("fireworks")
    expect(page.locator(".points", has_text="What only one says")).to_contain_text("fireworks")
    expect(page.locator(".points", has_text="What all say")).to_contain_text("boat")
    expect(page.locator(".disputes")).to_contain_text("Agreement between models is no proof.")

    page.keyboard.press(dispute.locator(".favoured .letter").inner_text().lower())
    expect(dispute.locator("del")).to_contain_text("blue")
    answers = {each.id: each.reply.model.name for each in arena.store.answers.all()}
    ((answer_id, (labels,)),) = arena.store.annotations.of_answers(answers).items()
    assert (answers[answer_id], labels.actor) == ("sarashina-x", ME)

    follow(page, "Leaderboard")
    expect(page.locator(".board tr", has_text="sarashina-x")).to_contain_text("1 of 4")
    expect(page.locator(".board thead")).to_contain_text("Model-made")
    follow(page, "History")
    page.locator(".entry", has_text="They disagree").click()
    expect(dispute.locator("del")).to_contain_text("blue")


def test_code_blocks_beside_a_failed_answer_stay_on_the_screen(page, chat):
    for model in ("qwen-x", "sarashina-x", "third-x"):
        chat.play(model, Says(f"```\n{'print(tower); ' * 20}\n```"))
    chat.play("fourth-x", Fails(400))
    choose_named(page)
    press(page, "Add a model")
    press(page, "Add a model")
    ask(page)
    expect(page.locator(".ballot")).to_be_visible()
    expect(page.locator(".answer.failed")).to_have_count(1)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    edges = page.locator(".answer").evaluate_all("all => all.map(each => each.getBoundingClientRect().right)")
    assert max(edges) <= page.viewport_size["width"]
