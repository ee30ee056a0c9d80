"""Back, a reload and another tab leave a page where it should be."""

from threading import Event

from playwright.sync_api import expect

from arena.config.accounts import set_account
from arena.workflows.compare.voting import vote
from tests.support.calls import png
from tests.support.chat_server import Fails, Says
from tests.support.comparisons import ME, compare, held_until
from tests.support.pages import add_picture, ask, choose_named, drag_box, drag_over, follow, press, sign_in
from tests.support.queues import judge_marks, queue_of
from tests.support.runs import planted, questions
from tests.support.sets import colour_set, run_set


def leave_by(page, control):
    """Returns how far the page was scrolled."""
    page.keyboard.press("Shift")  # a return to a place yields to a person, but not to a script that scrolls
    control.hover()
    top = page.evaluate("scrollY")
    control.click()
    assert top > 0
    return top


def go_back_to(page, top):
    page.go_back()
    page.wait_for_function("top => Math.abs(scrollY - top) < 2", arg=top)


def test_back_returns_to_the_filter_and_the_place(blank_page, url, arena):
    page, items = blank_page, [*questions(14, "art"), *questions(14, "law")]
    old = planted(arena.store, "old", items, [True] * 14 + [False] * 14)
    new = planted(arena.store, "new", items, [False] * 14 + [True] * 14)
    vote(arena, compare(arena, mode="blind", prompt="Which bird?").id, ME, 0)
    cards, to_compare = page.locator(".item"), page.get_by_role("button", name="Open in Compare")

    def show_all_and_visit_the_last():
        press(page, "Show more")
        expect(cards).to_have_count(14)
        top = leave_by(page, to_compare.last)
        expect(page.locator(".compare .answer")).to_have_count(2)
        go_back_to(page, top)
        expect(cards).to_have_count(14)
        return top

    page.goto(f"{url}#/benchmarks/diff-{old.id}-{new.id}")
    press(page, "law, Fixed: 14")
    expect(cards.first).to_contain_text("Is it law0?")
    show_all_and_visit_the_last()
    expect(page.get_by_label("By category")).to_have_value("law")
    expect(cards.last).to_contain_text("Is it law13?")

    page.goto(f"{url}#/benchmarks/{new.id}/outcome=wrong")
    expect(cards.first).to_contain_text("Is it art0?")
    show_all_and_visit_the_last()
    top = leave_by(page, page.get_by_role("button", name="Clear the filters"))
    expect(cards).to_have_count(12)
    go_back_to(page, top)
    expect(cards).to_have_count(14)
    expect(page.get_by_label("Outcome")).to_have_value("wrong")

    follow(page, "Leaderboard")
    press(page, "qwen-x@low against sarashina-x@low")
    top = leave_by(page, meeting := page.get_by_role("link", name="Which bird?"))
    expect(page.locator(".receipt")).to_be_visible()
    go_back_to(page, top)
    expect(meeting).to_be_in_viewport()


def test_a_retest_outlives_a_reload(page, chat):
    choose_named(page)
    add_picture(page, png())
    ask(page)
    expect(page.locator(".ballot")).to_be_visible()
    chat.play("qwen-x", held_until(go := Event(), Says("Only sky.")))
    try:
        press(page, "Draw a box")
        drag_box(page, (0.05, 0.05), (0.95, 0.95))
        press(page, "With the box hidden")
        expect(stop := page.locator(".retest").get_by_role("button", name="Stop")).to_be_visible()
        page.reload()
        expect(stop).to_be_visible()
    finally:
        go.set()
    expect(page.locator(".retest")).to_contain_text(["Only sky."])
    expect(stop).to_have_count(0)


def test_a_phone_shows_causes_marks_and_quotes_until_another_tab_signs_out(
    blank_page, url, arena, chat, tmp_path
):
    page = blank_page
    page.set_viewport_size({"width": 375, "height": 740})
    set_account(arena.home, "lead", "admin", "correct horse")
    chat.play("qwen-x", Says("Two cranes."), Fails(400, {"message": "The picture is too small"}))
    (run,) = run_set(arena, colour_set(tmp_path / "set")).runs
    [answer] = [each for each in arena.store.answers.all() if each.reply.text]
    judge_marks(arena.store, answer, "Two")
    queue, _ = queue_of(arena.store, "A tall red tower stands there.", picture_id=answer.picture_id)
    page.goto(f"{url}#/benchmarks")
    press(page, "Sign in")
    sign_in(page, "lead", "correct horse")
    expect(page.locator(".unfinished")).to_contain_text("The picture is too small")
    page.goto(f"{url}#/benchmarks/{run.id}")
    expect(page.locator("p.note", has_text="3 of the answers")).to_contain_text("The picture is too small")
    expect(page.locator(".item .verdicts")).to_contain_text("Two → two")

    page.goto(f"{url}#/label/{queue.id}")
    page.locator(".raw").scroll_into_view_if_needed()
    drag_over(page, "tall red tower")
    press(page, "invention")
    expect(quote := page.locator(".quote span")).to_have_text("tall red tower")
    assert quote.evaluate("own => own.scrollWidth <= own.clientWidth && own.clientHeight < 30")

    page.goto(f"{url}#/label/review-{queue.id}")
    expect(page.locator(".review")).to_be_visible()
    other = page.context.new_page()
    other.goto(url)
    expect(other.get_by_role("button", name="Sign out")).to_be_visible()
    expect(page.locator(".review")).to_be_visible()
    press(other, "Sign out")
    expect(page.locator("#arena")).to_have_text("You are no longer signed in.Reload the page")
    press(page, "Reload the page")
    expect(page.get_by_role("button", name="Sign in").first).to_be_visible()
