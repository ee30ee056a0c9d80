"""Managing queues, and presses that must not count twice."""

from dataclasses import replace

from playwright.sync_api import expect

from arena.records.annotations import Queue, Work
from arena.records.answers import Actor
from arena.workflows.label import labelling
from tests.store.test_changing_queues import retyped
from tests.support.comparisons import compare
from tests.support.pages import clock_stopped, drag_over, follow, keys, press
from tests.support.queues import LEAD, label_next, mark, queue_of, standing
from tests.workflows.label.test_correcting import checked

TEXT = "Three red cranes"


def test_a_lead_makes_changes_and_archives_a_queue(url, blank_page, arena):
    page, store, held = blank_page, arena.store, []
    compare(arena)
    page.goto(f"{url}#/label")
    page.get_by_label("Guidelines").fill("Short spans.")
    page.get_by_label("Number of items").fill("1")
    follow(page, "Leaderboard")
    follow(page, "Label")
    press(page, "日本語")
    expect(page.get_by_label("ガイドライン")).to_have_value("Short spans.")
    press(page, "English")
    page.route("**/make_queue", lambda route: held.append(route))
    with page.expect_request("**/make_queue"):
        page.get_by_role("button", name="Make the queue").press("Enter")
    page.keyboard.press("Enter")
    held[0].continue_()
    expect(page.get_by_text("0 of 1 complete")).to_be_visible()
    (queue,) = store.queues.all()
    assert (len(held), store.assignments.take(queue, Actor("one")).position) == (
        1,
        0,
    )  # the lead holds nothing

    labelling.skip(store, queue, 0, Actor("one"), "blurred")
    follow(page, "Add answers")
    press(page, "Add to the queue")
    expect(page.get_by_text("0 of 2 complete")).to_be_visible()
    page.get_by_label("Give the ticked ones to").select_option("one")
    press(page, "Reassign")
    expect(page.get_by_text("Waits for one")).to_be_visible()

    follow(page, "Queue settings")
    page.get_by_label("Name", exact=True).fill("Birds")
    page.get_by_label("Type 1").fill("made up")
    for name in "abcd":
        press(page, "Add a type")
        page.keyboard.type(name)
    press(page, "Save the changes")
    follow(page, "Start")
    expect(page.locator(".types button").first).to_contain_text("made up")
    colours = page.locator(".types button").evaluate_all(
        "all => all.map(b => getComputedStyle(b).borderColor)"
    )
    assert len(set(colours)) == 9

    page.goto(f"{url}#/label/review-{queue.id}")
    press(page, "Archive the queue")
    expect(page.get_by_text("annotators no longer see it")).to_be_visible()
    follow(page, "Queues")
    expect(page.get_by_text("Archived queues (1)")).to_be_visible()
    changed = store.queues.get(queue.id)
    assert (changed.name, changed.guidelines, changed.archived) == ("Birds", "Short spans.", True)


def test_an_annotator_s_slips_cost_nothing(url, blank_page, arena):
    page, (queue, _) = blank_page, queue_of(arena.store, "A dog", TEXT)
    page.goto(f"{url}#/label/{queue.id}")
    expect(page.locator(".raw")).to_be_visible()
    with clock_stopped(page):
        page.keyboard.press("n")
        expect(page.locator(".raw")).to_have_text(TEXT)
        page.keyboard.press("n")
    for quote in ("cranes", "Three"):
        drag_over(page, quote)
        page.keyboard.press("1")
    page.locator(".correction").last.click()
    page.keyboard.type("herons\nmgrey\n\n")
    expect(page.get_by_text("Nothing is left")).to_be_visible()
    (answer,) = [each for each in standing(arena.store) if each.work.marks]
    assert [(m.correction, m.note) for m in answer.work.marks] == [(None, ""), ("herons", "grey")]

    follow(page, "Your answers")
    follow(page, TEXT)
    page.get_by_label("Remove", exact=True).first.click()
    labelling.submit(
        arena.store, queue, 1, answer.actor, Work((mark(TEXT, "red"),)), clean=False
    )  # another tab
    page.keyboard.press("Enter")
    expect(page.get_by_text("from another tab")).to_be_visible()
    expect(page.get_by_text("Submitted: red")).to_be_visible()
    press(page, "Dismiss")
    follow(page, "Your answers")
    expect(page.get_by_role("row").filter(has_text=TEXT)).to_contain_text("Revision not submitted")
    follow(page, TEXT)
    press(page, "Discard the changes")
    expect(page.locator(".quote span")).to_have_text(["red"])
    follow(page, "Queues")
    expect(page.locator(".queue")).to_contain_text("Nothing is left for you")
    expect(page.locator(".queue a.button")).to_have_count(0)


def test_the_desk_shows_the_corrected_text_and_keeps_to_its_types_through_a_swap(url, blank_page, arena):
    page, store = blank_page, arena.store
    (dog,), _ = checked(store, text := "A cat and a dog sit on a sofa.", {"object/dog/": "refuted"})
    (caption,) = (each for each in store.answers.all() if each.reply.text == text)
    store.queues.add(queue := Queue("Pets", "spans", LEAD), [caption.id])
    page.goto(f"{url}#/label/{queue.id}")
    expect(page.locator(".suggestion")).to_contain_text("delete this text")
    keys(page, "a")
    expect(page.locator(".corrected .text")).to_have_text("A cat sits on a sofa.")
    retyped(store, queue, invention="other", other="invention")
    keys(page, "Enter")
    expect(page.get_by_text("Nothing is left for you")).to_be_visible()
    assert [each.work.marks for each in standing(store)] == [(replace(dog, label="other"),)]


def test_a_lead_breaks_a_tie_once_and_withdraws_the_ruling(url, blank_page, arena):
    page, (queue, _) = blank_page, queue_of(arena.store, TEXT, "A dog", per_item=2)
    for name, label in (("one", "OCR"), ("two", "other")):
        label_next(arena.store, queue, name, mark(TEXT, "red", label, correction=name))
        label_next(arena.store, queue, name)
    page.goto(f"{url}#/label/review-{queue.id}.0")
    expect(page.locator(".quote kbd")).to_have_text("?")
    page.locator(".opinion .chip").last.click()
    with clock_stopped(page):
        page.keyboard.press("Enter")
        expect(page.locator(".raw")).to_have_text("A dog")
        page.keyboard.press("Enter")
    labelling.submit(arena.store, queue, 0, Actor("one"), Work(), clean=True)
    follow(page, "Review")
    expect(page.get_by_role("row").filter(has_text=TEXT)).to_contain_text("Changed since the ruling")
    (ruling,) = [each for each in standing(arena.store) if each.final]
    assert [(m.text, m.label, m.correction) for m in ruling.work.marks] == [("red", "other", "two")]
    follow(page, TEXT)
    press(page, "Withdraw the ruling")
    expect(page.get_by_text("The ruling is withdrawn")).to_be_visible()
    assert (page.locator(".mark").count(), any(each.final for each in standing(arena.store))) == (0, False)
    page.keyboard.press("u")
    expect(page.locator(".quote span")).to_have_text(["red"])
