"""A redraw never takes what someone is doing."""

from contextlib import contextmanager
from threading import Event

import pytest
from playwright.sync_api import expect

from arena.workflows.compare.voting import vote
from tests.support.calls import png
from tests.support.captions import CAPTION, captioner
from tests.support.chat_server import Says
from tests.support.comparisons import ME, compare, held_until, until
from tests.support.judges import crane_lover
from tests.support.pages import ask, choose_named, drag_over, press
from tests.support.queues import queue_of
from tests.support.sets import colour_set, run_set


@contextmanager
def typing_in(field):
    """Stops in the middle of the text, with an IME's word still open, and goes on afterwards."""
    page, kind = field.page, field.evaluate("field => field.type")
    field.fill("19")
    page.keyboard.press("ArrowLeft")
    devtools = page.context.new_cdp_session(page)
    if kind != "number":
        devtools.send("Input.imeSetComposition", {"text": "まんな", "selectionStart": 3, "selectionEnd": 3})
    yield
    middle = "5" if kind == "number" else "真ん中"
    devtools.send("Input.insertText", {"text": middle})
    assert field.input_value() == f"1{middle}9"
    expect(field).to_be_focused()


@contextmanager
def drawn_again(witness):
    """Waits until an element near the field is replaced, so that no case passes for want of a redraw."""
    old = witness.first.element_handle()
    yield
    old.wait_for_element_state("hidden")


def held(page, address, send):
    """Keeps back the next request to `address`, which `send` causes."""
    routes = []
    page.route(f"**/arena/{address}", lambda route: routes.append(route), times=1)
    send()
    until(lambda: page.wait_for_timeout(10) or routes)  # requests are handed over while the page is waited on
    return routes[0]


def waiting_for(event, reply):
    return lambda request: event.wait(60) and reply(request)


def while_uploads_end(page, *fields):
    chooser = page.locator("input[type=file]")
    for field in fields:
        file = {"name": "red.png", "mimeType": "image/png", "buffer": png("red")}
        upload = held(page, "upload/*", lambda file=file: chooser.set_input_files(file))
        with typing_in(field), drawn_again(page.locator(".welcome")):
            upload.continue_()


def compare_page(page, url, chat, **_):
    chat.play("qwen-x", held_until(answer := Event(), Says("A crane.")))
    page.goto(url)
    choose_named(page)
    page.get_by_text("Settings", exact=True).click()
    page.get_by_text("System prompt", exact=True).first.click()
    question = page.get_by_label("Question", exact=True)
    while_uploads_end(page, page.get_by_label("System prompt 1"), question, page.get_by_label("Seed"))
    ask(page)
    expect(page.get_by_role("button", name="Stop")).to_be_visible()
    with typing_in(question):
        answer.set()
        expect(page.locator(".ballot")).to_be_visible()
    with typing_in(page.locator(".reason")), drawn_again(page.locator(".choices")):
        page.get_by_label("Shade by confidence").dispatch_event("click")


def check_page(page, url, chat, **_):
    chat.play("sarashina-x", captioner(CAPTION))
    chat.play("qwen-x", waiting_for(answer := Event(), captioner(CAPTION)))
    page.goto(f"{url}#/verify")
    page.get_by_text("More options").click()
    page.get_by_text("Settings", exact=True).click()
    fields = page.get_by_label("Token limit"), page.get_by_label("Question"), page.locator("textarea")
    while_uploads_end(page, *fields)
    page.locator("textarea").fill("")
    press(page, "Add a model")
    page.get_by_role("switch").check()
    page.locator(".composer .primary").click()
    with typing_in(page.locator(".reason").first), drawn_again(page.get_by_role("button", name="Stop")):
        answer.set()


def audit(page, url, chat, arena, folder, **_):
    (run,) = run_set(arena, colour_set(folder)).runs
    chat.play("sarashina-x", waiting_for(answer := Event(), captioner(CAPTION)))
    page.goto(f"{url}#/verify/audits")
    with typing_in(page.get_by_label("Path on the server")), drawn_again(page.get_by_label("Picture detail")):
        page.get_by_label("Picture detail").select_option("low")
    page.get_by_label("Captions", exact=True).select_option(run.id)
    press(page, "Start the audit")
    press(page, "Rename")
    with (
        typing_in(page.get_by_label("Name", exact=True)),
        drawn_again(page.get_by_role("link", name="← Audits")),
    ):
        answer.set()


def benchmark(page, url, chat, arena, folder, **_):
    run_set(arena, table := colour_set(folder), limit=1)
    chat.play("qwen-x", held_until(answer := Event(), Says("red")))
    page.goto(f"{url}#/benchmarks")
    page.get_by_label("Set", exact=True).select_option("own")
    press(page, "Name and note")
    listing = page.get_by_text("The ticked runs make")
    found = held(page, "call/list_runs", lambda: press(page, "In use"))
    with typing_in(page.get_by_label("Name of the run")), drawn_again(listing):
        found.continue_()
    path = page.get_by_label("Path on the server")
    path.fill(str(table))
    started = held(page, "call/start_run", lambda: press(page, "Start the run"))
    with typing_in(path), drawn_again(page.get_by_role("button", name="Start the run")):
        started.continue_()
    with typing_in(page.get_by_label("Note on the run")), drawn_again(listing):
        answer.set()
        expect(page.get_by_role("button", name="Start the run")).to_be_visible()


def judge(page, url, chat, arena, **_):
    vote(arena, compare(arena, mode="blind").id, ME, "tie")
    chat.play("sarashina-x", waiting_for(answer := Event(), crane_lover))
    page.goto(f"{url}#/judge")
    page.get_by_label("Judge model").select_option("sarashina-x")
    press(page, "Start judging")
    with typing_in(page.get_by_label("Call limit")), drawn_again(page.get_by_role("button", name="Stop")):
        answer.set()


def importing(page, url, **_):
    page.goto(f"{url}#/import/set")
    table = {"name": "set.csv", "mimeType": "text/csv", "buffer": b"question,answer\nWhy?,Because.\n"}
    page.locator("input[type=file][multiple]").set_input_files(table)
    name = page.get_by_label("Name of the set")
    expect(name).to_be_visible()
    preview = held(
        page, "call/import_preview", lambda: page.get_by_label("Question", exact=True).select_option("answer")
    )
    with typing_in(name), drawn_again(page.get_by_role("button", name="Store it")):
        preview.continue_()


def export_and_report(page, url, arena, folder, **_):
    run_set(arena, colour_set(folder))
    page.goto(f"{url}#/data")
    page.get_by_label("Test split").select_option("0.2")
    with typing_in(page.get_by_label("Seed of the split")), drawn_again(page.locator(".kind")):
        page.locator(".kind").first.dispatch_event("click")
        expect(page.locator(".preview h3")).to_have_text("Rows: 4")
    page.goto(f"{url}#/data/report")
    page.locator("fieldset input").first.check()
    started = held(page, "call/start_export", lambda: press(page, "Download"))
    page.get_by_label("File format").focus()  # this form has nothing to type in
    with drawn_again(page.get_by_label("File format")):
        started.continue_()
    expect(page.get_by_label("File format")).to_be_focused()


def queue_and_desk(page, url, arena, **_):
    queue, _ = queue_of(arena.store, "Three red cranes")
    page.goto(f"{url}#/label/settings-{queue.id}")
    saving = held(page, "call/edit_queue", lambda: press(page, "Save the changes"))
    with typing_in(page.get_by_label("Guidelines")):
        saving.abort()
        expect(page.get_by_role("alert")).to_be_visible()
    page.goto(f"{url}#/label/{queue.id}")
    expect(page.locator(".raw")).to_be_visible()
    for quote in ("Three", "cranes"):
        drag_over(page, quote)
        page.keyboard.press("1")
    for field in (page.locator(".correction").last, page.locator(".remark").first):
        with typing_in(field), drawn_again(page.locator(".quote")):
            page.locator(".scores button").first.click()  # which leaves the keyboard where it is


def history(page, url, arena, **_):
    compare(arena)
    page.goto(f"{url}#/history")
    expect(page.locator(".entry")).to_be_visible()
    found = held(page, "call/history", lambda: press(page, "Grid"))
    press(page, "Add a note")
    with typing_in(page.get_by_label("Note", exact=True)), drawn_again(page.locator(".entry")):
        found.continue_()
    found = held(page, "call/history", lambda: press(page, "List"))
    with typing_in(page.get_by_role("searchbox")), drawn_again(page.locator(".entry")):
        found.continue_()


def added_models(page, url, chat, **_):
    page.goto(f"{url}#/verify")
    page.get_by_text("More options").click()
    press(page, "Your own models…")
    dialog = page.get_by_role("dialog")
    press(page, "Endpoint")
    dialog.get_by_label("Address").fill(chat.url)
    dialog.get_by_label("The server's id").fill("served")
    page.keyboard.press("Enter")
    expect(dialog.get_by_role("button", name="Ask")).to_be_focused()
    for label in ("Question", "Name here"):
        joining = held(page, "call/set_in_lineup", dialog.get_by_role("switch").click)
        with typing_in(dialog.get_by_label(label)), drawn_again(dialog.get_by_role("switch")):
            joining.continue_()


FORMS = [
    compare_page,
    check_page,
    audit,
    benchmark,
    judge,
    importing,
    export_and_report,
    queue_and_desk,
    history,
    added_models,
]


@pytest.mark.parametrize("form", FORMS)
def test_typing_outlasts_a_redraw(form, blank_page, url, arena, chat, tmp_path):
    form(page=blank_page, url=url, arena=arena, chat=chat, folder=tmp_path / "set")


_DRAW_TWICE = """async ([address, before, after]) => {
  const { button, fill, h } = await import(address);
  const rows = (list) => list.map(([id, label]) => h("div", { "data-id": id }, button("", label, () => {})));
  const element = document.body.appendChild(fill(h("div"), rows(before)));
  element.querySelectorAll("button")[1].focus();
  fill(element, rows(after));
  const at = [...element.querySelectorAll("button")].indexOf(document.activeElement);
  element.remove();
  return at < 0 ? null : after[at];
}"""

_MOVE_A_SELECTION = """async (address) => {
  const { fill, h } = await import(address);
  const field = h("input", { value: "a crane" });
  const element = document.body.appendChild(h("div", {}, h("label", {}, field)));
  field.focus();
  field.setSelectionRange(2, 5, "backward");
  await fill(element, h("p", {}, h("span", {}, field)));
  const { selectionStart, selectionEnd, selectionDirection } = field;
  return [document.activeElement === field, selectionStart, selectionEnd, selectionDirection];
}"""


def test_focus_goes_back_to_the_same_control_or_to_none(page, url):
    address = f"{url}arena/static/lib/dom.js"
    a, b, c = (["a", "Remove"], ["b", "Remove"], ["c", "Remove"])
    nameless, back = [None, "Remove"], ["b", "Bring back"]
    for before, after, focused in [
        ([a, b], [c, a, b], b),
        ([a, b, c], [a, c], None),
        ([nameless] * 3, [nameless] * 2, None),
        ([a, ["b", "Archive"]], [a, back], back),
        ([a, b], [a, c], None),
    ]:
        assert page.evaluate(_DRAW_TWICE, [address, before, after]) == focused
    assert page.evaluate(_MOVE_A_SELECTION, address) == [True, 2, 5, "backward"]
